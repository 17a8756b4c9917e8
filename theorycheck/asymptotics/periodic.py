"""Parts of a formula that depend only on t modulo a period."""

from functools import lru_cache
from math import lcm
from typing import NamedTuple

import sympy as sp

from theorycheck.formula.nodes import Mod, t


class Periodic(NamedTuple):
    """An atom in which `inner`, a polynomial in t, matters only modulo 1."""

    inner: sp.Expr
    period: int
    rest: sp.Expr


def _split(argument: sp.Expr, alone: bool) -> Periodic | None:
    """The rational polynomial in `argument`; with `alone`, the rest must not vary."""
    inner, rest, period = sp.S.Zero, sp.S.Zero, 1
    for term in sp.Add.make_args(sp.expand(argument, power_base=False, power_exp=False, log=False)):
        factor, degree = term.as_coeff_exponent(t)
        if factor.is_Rational and degree.is_Integer and degree > 0:
            inner, period = inner + term, lcm(period, factor.q)
        else:
            rest += term
    return None if inner == 0 or (alone and rest.has(t)) else Periodic(inner, period, rest)


@lru_cache(maxsize=4096)
def _analyse(atom: sp.Expr) -> Periodic | None:
    if isinstance(atom, Mod):
        return None if atom.args[1].has(t) else _split(atom.args[0] / atom.args[1], True)
    if isinstance(atom, sp.floor | sp.ceiling):
        return _split(atom.args[0], True)
    if isinstance(atom, sp.sin | sp.cos):
        return _split(atom.args[0] / (2 * sp.pi), False)
    return _split(atom.exp / 2, True) if atom.base.is_negative else None


def periodic_atoms(exprs: tuple[sp.Expr, ...]) -> dict[sp.Expr, Periodic]:
    kinds = (Mod, sp.floor, sp.ceiling, sp.sin, sp.cos, sp.Pow)
    atoms = {atom for expr in exprs for atom in expr.atoms(*kinds)}
    return {atom: found for atom in atoms if (found := _analyse(atom))}


def on_residue(atom: sp.Expr, part: Periodic, residue: int) -> sp.Expr:
    """What `atom` equals for t ≡ residue modulo its period."""
    phase = part.inner.xreplace({t: sp.Integer(residue)}) % 1
    fixed = phase + part.rest
    if isinstance(atom, Mod):
        return atom.args[1] * (fixed - sp.floor(fixed))
    if isinstance(atom, sp.floor | sp.ceiling):
        return part.inner - phase + atom.func(fixed)
    if isinstance(atom, sp.sin | sp.cos):
        return atom.func(sp.expand_mul(2 * sp.pi * fixed))
    return (-1) ** (2 * fixed) * (-atom.base) ** atom.exp


def is_periodic(expr: sp.Expr) -> bool:
    """Whether t occurs only in atoms that repeat, such as t mod 10^4 or cos(πt/7)."""
    repeating = [
        atom
        for atom, part in periodic_atoms((expr,)).items()
        if isinstance(atom, Mod | sp.sin | sp.cos) and not part.rest.has(t)
    ]
    return not expr.xreplace({atom: sp.Dummy() for atom in repeating}).has(t)


def telling_rounds(exprs: tuple[sp.Expr, ...]) -> list[int]:
    """Rounds in which periodic conditions are likely to change: a guess, for a proof to try."""
    period = likely_period(exprs)
    numbers = {abs(int(n)) for expr in exprs for n in expr.atoms(sp.Integer)}
    quarters, others = ([period * k // parts for k in range(parts)] for parts in (4, 24))
    marks = [*quarters, *sorted(numbers), *others]
    return list(dict.fromkeys((mark + step) % period for mark in marks for step in (0, -1, 1)))


def crests(exprs: tuple[sp.Expr, ...]) -> list[int]:
    """The first rounds in which a wave with a linear angle is exactly 1, 0 or −1."""
    rounds = set()
    for atom, (inner, period, rest) in periodic_atoms(exprs).items():
        turns = inner / t
        if isinstance(atom, sp.sin | sp.cos) and turns.is_Rational and rest.is_Rational:
            # With turns = p/period, the angle is k quarters where p·t ≡ phase modulo the period.
            phases = ((sp.Rational(k, 4) - rest) * period for k in range(4))
            inverse = pow(turns.p, -1, period)
            rounds |= {int(phase) * inverse % period for phase in phases if phase.is_Integer}
    return sorted(rounds)


def likely_period(exprs: tuple[sp.Expr, ...]) -> int:
    """The least common period of the periodic atoms: a hint for speed, never for a proof."""
    return lcm(*(part.period for part in periodic_atoms(exprs).values()))
