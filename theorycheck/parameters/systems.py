"""Systems of inequalities in the parameters.

Linear ones are decided exactly, by Fourier–Motzkin elimination. A non-linear term counts as one
more variable, with the sign and the range that its factors give it. So a system that is called
empty is truly empty.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import sympy as sp

from theorycheck.formula.balls import sign_of
from theorycheck.formula.intervals import Enclosures
from theorycheck.formula.outward import ONE, REALS, Interval


class Atom(NamedTuple):
    """expr > 0 if it is `strict`, and else expr ≥ 0."""

    expr: sp.Expr
    strict: bool

    @staticmethod
    def of(expr: sp.Expr, strict: bool) -> Atom:
        return Atom(sp.expand(expr, power_exp=False, log=False).as_content_primitive()[1], strict)

    def negated(self) -> Atom:
        return Atom(-self.expr, not self.strict)


System = frozenset[Atom]
Bound = tuple[sp.Expr, bool]  # a number, and whether it is left out


def with_sign(expr: sp.Expr, sign: int) -> System:
    return frozenset(Atom.of(side * expr, bool(sign)) for side in ([sign] if sign else [1, -1]))


@lru_cache(maxsize=1 << 16)
def feasible(system: System) -> bool:
    """False only if it has no solution."""
    if not _is_consistent(_eliminate(system)):
        return False
    terms = {term for atom in system for term in _linear(atom.expr) if not term.is_Symbol}
    linear = frozenset(atom for atom in system if not terms & _linear(atom.expr).keys())
    known = frozenset(atom for term in terms for atom in _about(term, linear))
    return not known or _is_consistent(_eliminate(system | known))


def _is_consistent(constants: Iterable[Atom]) -> bool:
    return all(sign_of(expr) >= strict for expr, strict in constants)


@lru_cache(maxsize=1 << 14)
def _linear(expr: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    weights: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(expr) if expr.free_symbols else ():
        weight, variable = term.as_independent(*expr.free_symbols, as_Add=False)
        if variable != 1:
            weights[variable] = weights.get(variable, 0) + weight
    return weights


@lru_cache(maxsize=1 << 16)
def _eliminate(system: System, kept: sp.Expr | None = None) -> System:
    """What follows for the variable that is `kept`, or for none."""
    variables = {variable for atom in system for variable in _linear(atom.expr)} - {kept}
    if not variables:
        return system
    uses = {v: sum(v in _linear(atom.expr) for atom in system) for v in variables}
    variable = min(variables, key=lambda v: (uses[v], str(v)))
    sides: dict[int, list[Atom]] = {-1: [], 0: [], 1: []}
    for expr, strict in system:
        weight = _linear(expr).get(variable, sp.S.Zero)
        side = sign_of(weight)
        rest = sp.Add(*(term for term in sp.Add.make_args(expr) if variable not in _linear(term)))
        sides[side].append(Atom(_scaled(rest, side / weight) if side else rest, strict))
    sums = (Atom(a + b, s or r) for (a, s), (b, r) in product(sides[-1], sides[1]))
    left = {*sides[0], *(one for one in sums if not (one.expr.is_Rational and one.expr > 0))}
    return _eliminate(frozenset(left), kept)


def _scaled(expr: sp.Expr, factor: sp.Expr) -> sp.Expr:
    return sp.Add(*(term * factor for term in sp.Add.make_args(expr)))


@lru_cache(maxsize=1 << 14)
def bounds(system: System, variable: sp.Expr) -> tuple[Bound, Bound]:
    """The variable lies between them."""
    low, high = (-sp.oo, True), (sp.oo, True)
    for expr, strict in sorted(_eliminate(system, variable), key=lambda atom: atom.strict):
        if side := sign_of(weight := _linear(expr).get(variable, sp.S.Zero)):
            end = sp.expand(-expr.xreplace({variable: sp.S.Zero}) / weight)
            if side > 0 and (low[0].is_infinite or sign_of(end - low[0]) >= 0):
                low = end, strict
            elif side < 0 and (high[0].is_infinite or sign_of(end - high[0]) <= 0):
                high = end, strict
    return low, high


def span(system: System, expr: sp.Expr) -> tuple[float, float]:
    """Floats between which `expr` lies."""
    enclosures = Enclosures(ONE)
    for symbol in expr.free_symbols:
        low, high = (
            REALS if end.is_infinite else enclosures.range(end) for end, _ in bounds(system, symbol)
        )
        enclosures.ranges[symbol] = Interval(low.low, high.high)
    return enclosures.range(expr).floats()


@lru_cache(maxsize=1 << 14)
def _about(term: sp.Expr, system: System) -> list[Atom]:
    low, high = span(system, term)
    ends = ((side, end) for side, end in ((1, low), (-1, high)) if abs(end) < 1e300)
    known = [Atom(side * (term - sp.Rational(end)), False) for side, end in ends]
    signed = term.xreplace({s: _with_its_sign(*bounds(system, s)) for s in term.free_symbols})
    if signed.is_positive or signed.is_negative:
        known.append(Atom(term if signed.is_positive else -term, True))
    return known


def _with_its_sign(low: Bound, high: Bound) -> sp.Dummy:
    if low[0].is_finite and sign_of(low[0]) + low[1] > 0:
        return sp.Dummy(positive=True)
    if high[0].is_finite and sign_of(high[0]) - high[1] < 0:
        return sp.Dummy(negative=True)
    return sp.Dummy(real=True)


def solutions(system: System, symbols: list[sp.Symbol]) -> Iterator[dict[sp.Symbol, sp.Expr]]:
    """A few, well inside the system where it has an inside; perhaps none."""
    if not feasible(system):
        return
    if not symbols:
        yield {}
        return
    (low, _), (high, _) = bounds(system, symbol := symbols[0])
    low = (-2 if high.is_infinite else high - 3) if low.is_infinite else low
    high = low + 5 if high.is_infinite else high
    for share in ("3/7", "10/11", "1/13", "1", "0"):
        at = {symbol: low + (high - low) * sp.Rational(share)}
        values = [(expr.xreplace(at), strict) for expr, strict in system]
        if all(value.free_symbols or value.is_real for value, _ in values):
            rest = frozenset(Atom.of(*pair) for pair in values)
            yield from (at | others for others in solutions(rest, symbols[1:]))
