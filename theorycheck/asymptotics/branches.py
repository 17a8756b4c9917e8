"""Split the late rounds into classes on which formulas have no cases and no periodic parts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from math import ceil, floor, inf, lcm

import sympy as sp

from theorycheck.asymptotics.periodic import on_residue, periodic_atoms
from theorycheck.asymptotics.sparse import Sparse
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import ANY, NEGATIVE, POSITIVE, Signs, hidden_period
from theorycheck.core import limits
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import RELATIONS
from theorycheck.formula.nodes import Mod, lowered, substituted, t

Exprs = tuple[sp.Expr, ...]
Branch = tuple[Tail, Exprs]
SHORT_PERIOD = 12


def branches(exprs: Exprs, longest: float = inf, within: Tail | None = None) -> Iterator[Branch]:
    """Classes that cover all late rounds, or those `within` one class, with what the formulas
    equal on each."""
    for number, branch in enumerate(_refine(within or Tail(), tuple(map(lowered, exprs)), longest)):
        if number >= limits.PERIOD:
            raise Undecided(f"the rounds fall into more than {limits.PERIOD:,} classes")
        yield branch


def fine_branches(exprs: Exprs, longest: float = inf) -> Iterator[Branch]:
    """The same, with a sparse set told apart even if no condition asks for that."""
    for part in _sparse_split(Tail(), sp.Tuple(*exprs)) or [Tail()]:
        yield from branches(exprs, longest, part)


def with_cases(expr: sp.Expr) -> sp.Expr:
    """Maxima, minima and absolute values as case distinctions, on which the rounds are split."""

    def cases(node: sp.Expr) -> sp.Expr:
        first, *others = node.args
        second = node.func(*others) if others else -first
        takes_first = first - second <= 0 if isinstance(node, sp.Min) else first - second >= 0
        return sp.Piecewise((first, takes_first), (with_cases(second), True))

    return expr.replace(lambda node: isinstance(node, sp.Max | sp.Min | sp.Abs), cases)


def _refine(tail: Tail, exprs: Exprs, longest: float) -> Iterator[Branch]:
    if tail.sparse and tail.on_sparse and not tail.sparse.meets(tail.residue, tail.period):
        return
    while True:
        if tail.sparse:
            exprs = tuple(map(tail.sparse.on if tail.on_sparse else tail.sparse.off, exprs))
        atoms = periodic_atoms(exprs)
        known = {
            atom: on_residue(atom, part, tail.residue)
            for atom, part in atoms.items()
            if tail.period % part.period == 0
        }
        if not known:
            periods = [lcm(tail.period, part.period) for part in atoms.values()]
            if periods and min(periods) <= longest:
                parts = _residues(tail, min(periods))
                break
            outcome = _settle_a_case(tail, exprs)
            if outcome is None:
                yield tail, exprs
                return
            if isinstance(outcome, list):
                parts = iter(outcome)
                break
            known = outcome
        exprs = tuple(substituted(expr, known) for expr in exprs)
    for part in parts:
        yield from _refine(part, exprs, longest)


def _residues(tail: Tail, period: int) -> Iterator[Tail]:
    # The last class comes second, since a restart shows there.
    size = period // tail.period
    for k in range(size):
        k = size - 1 if k == 1 else max(k - 1, 0)
        yield replace(tail, period=period, residue=tail.residue + k * tail.period)


def _settle_a_case(tail: Tail, exprs: Exprs) -> dict | list[Tail] | None:
    """A replacement for one case distinction, or the classes into which it splits the tail."""
    for expr in exprs:
        for node in _innermost_first(expr):
            if outcome := _settle(tail, node):
                return outcome
    if tail.sparse is None:
        # exp(−t·sin²(π√t)) peaks on the squares; a difference of floors marks them.
        for expr in exprs:
            nodes = [node for node in expr.atoms(sp.exp) if node.has(sp.sin)]
            nodes += [node for node in expr.atoms(sp.Add) if len(node.atoms(sp.floor)) == 2]
            for node in nodes:
                if parts := _sparse_split(tail, node):
                    return parts
    return None


def _innermost_first(expr: sp.Basic) -> Iterator[sp.Basic]:
    # A piece may be undefined where it is not chosen, so it waits for its condition.
    for arg in [expr.args[0].cond] if isinstance(expr, sp.Piecewise) else expr.args:
        yield from _innermost_first(arg)
    yield expr


def _settle(tail: Tail, node: sp.Basic) -> dict | list[Tail] | None:
    if isinstance(node, sp.Rel):
        true = frozenset(sign for sign in ANY if RELATIONS[node.rel_op](sign, 0))
        signs = tail.signs(node.lhs - node.rhs)
        if signs <= true or not signs & true:
            return {node: sp.S(signs <= true)}
        return _split(tail, node.lhs - node.rhs, true)
    if isinstance(node, sp.sign):
        x = node.args[0]
        return {node: sp.Piecewise((1, x > 0), (-1, x < 0), (0, True))}
    if isinstance(node, sp.Abs):
        signs = tail.signs(node.args[0])
        return {node: node.args[0] * min(signs - {0}, default=0)} if len(signs - {0}) < 2 else None
    if isinstance(node, sp.Max | sp.Min):
        for a, b in combinations(node.args, 2):
            signs = tail.signs(a - b if isinstance(node, sp.Max) else b - a) - {0}
            if len(signs) < 2:
                return {node: node.func(*set(node.args) - {b if signs == POSITIVE else a})}
        return _sparse_split(tail, node)
    if node.is_Pow and node.base == 0:
        return {node: sp.Piecewise((0, node.exp > 0), (1, sp.Eq(node.exp, 0)))}
    may_alternate = node.is_Pow and node.exp.is_integer and node.exp.has(t)
    if may_alternate and tail.signs(node.base) == NEGATIVE:
        return {node: (1 - 2 * Mod(node.exp, 2)) * (-node.base) ** node.exp}
    if isinstance(node, sp.sin | sp.cos) and node.has(t):
        return _as_residues(tail, node)
    if isinstance(node, Mod) and node.has(sp.floor):
        parts = node.args[0].as_content_primitive()[0].q
        if parts > 1 and (parts * node.args[0]).is_integer:
            return {node: Mod(*(parts * arg for arg in node.args)) / parts}
    if isinstance(node, Mod) and node.args[1].is_Integer and 1 < node.args[1] <= SHORT_PERIOD:
        whole, rest = node.args[0].as_coeff_Add()
        if isinstance(rest, sp.floor) and whole.is_Integer:
            size = node.args[1]
            share = Mod((rest.args[0] + whole) / size, 1)
            cases = [(k - 1, share < k / size) for k in range(1, size)]
            return {node: sp.Piecewise(*cases, (size - 1, True))}
    if isinstance(node, sp.floor | sp.ceiling):
        return _as_cases(tail, node)
    return None


def _as_residues(tail: Tail, wave: sp.Expr) -> dict | list[Tail] | None:
    """A wave may repeat with a floor in its angle, or with a term such as the πt of π·√(t² + 1)."""
    angle = wave.args[0]
    for whole in angle.atoms(sp.floor):
        turns = angle.coeff(whole) / (2 * sp.pi)
        if whole.has(t) and turns.is_Rational and turns != 0 and turns.q <= SHORT_PERIOD:
            rest = angle - angle.coeff(whole) * whole
            values = [wave.func(rest + 2 * sp.pi * turns * k) for k in range(turns.q)]
            cases = [(value, sp.Eq(Mod(whole, turns.q), k)) for k, value in enumerate(values)]
            return {wave: sp.Piecewise(*cases[:-1], (values[-1], True))}
    if angle.has(sp.pi) and not angle.is_polynomial(t):
        with suppress(Undecided):
            periods = (hidden_period(g, c / (2 * sp.pi)) for g, c in tail.parts(angle)[0])
            period = lcm(tail.period, *filter(None, periods))
            if tail.period < period <= SHORT_PERIOD:
                return list(_residues(tail, period))
    return None


def _as_cases(tail: Tail, node: sp.Expr) -> dict | None:
    """The floor of a bounded formula takes a few values, each under a condition."""
    x = node.args[0]
    series = tail.series(x)
    if not series.bounded:
        return None
    low, high = tail.wobbles.enclosure(series.parts()[1])
    values = range(ceil(low) - 1, floor(high) + 2)
    if values.stop - values.start > SHORT_PERIOD + 3:
        return None
    cases = [(k, x < k + 1 if isinstance(node, sp.floor) else x <= k) for k in values]
    return {node: sp.Piecewise(*cases[:-1], (values[-1], True))}


def _sparse_split(tail: Tail, expr: sp.Expr) -> list[Tail] | None:
    if tail.sparse is None and (sparse := Sparse.inside(expr)):
        return [replace(tail, sparse=sparse, on_sparse=on) for on in (False, True)]
    return None


def _split(tail: Tail, guard: sp.Expr, true: Signs) -> list[Tail]:
    if len(tail.guards) > SHORT_PERIOD + 3:
        raise Undecided("too many conditions oscillate")
    return _sparse_split(tail, guard) or [
        replace(tail, guards=(*tail.guards, (guard, signs))) for signs in (true, ANY - true)
    ]
