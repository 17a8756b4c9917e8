"""A part of the parameters' ranges, which tells the provers the signs of constants."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil, floor, prod

import sympy as sp

from theorycheck.core.errors import InputError, Undecided
from theorycheck.formula.balls import sign_of
from theorycheck.formula.nodes import Parameter, substituted, t
from theorycheck.formula.writing import pretty
from theorycheck.parameters.systems import Atom, System, feasible, solutions, span, with_sign

Ranges = Mapping[sp.Symbol, tuple[sp.Expr, sp.Expr]]
# A whole part is found by splitting only if it has at most this many values.
_MOST_STEPS = 8


class Split(Exception):
    """The sign of `expr` differs within the case."""

    def __init__(self, expr: sp.Expr) -> None:
        self.expr = expr


@dataclass(frozen=True, eq=False)
class Case:
    """The points of `domain` that meet `facts`. There some parameters equal `values`, which are
    formulas in the `free` ones, and these meet `system`."""

    domain: System
    free: tuple[sp.Symbol, ...]
    system: System
    facts: System = frozenset()
    values: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    _signs: dict[sp.Expr, int] = field(default_factory=dict)

    @staticmethod
    def of(ranges: Ranges) -> Case:
        sides = (side for s, (low, high) in ranges.items() for side in (s - low, high - s))
        domain = frozenset(Atom.of(side, False) for side in sides if not side.has(sp.oo, -sp.oo))
        return Case(domain, tuple(ranges), domain)._tightened()

    @cached_property
    def _parameters(self) -> dict[sp.Symbol, Parameter]:
        return {symbol: Parameter(symbol, self) for symbol in self.free}

    def fill(self, expr: sp.Expr) -> sp.Expr:
        """The formula as the provers take it. InputError if a constant in it has no real value."""
        try:
            expr = substituted(expr, dict(self.values))
        except Undecided:
            expr = sp.nan
        if expr is sp.nan or expr.has(sp.zoo, sp.I):
            raise InputError("a formula is undefined")
        constants = expr.replace(lambda node: node.free_symbols and not node.has(t), self._resolved)
        return constants.xreplace(self._parameters)

    def _resolved(self, node: sp.Basic) -> sp.Basic:
        if isinstance(node, sp.Abs):
            return node.args[0] * self._sign(node.args[0])
        if isinstance(node, sp.Max | sp.Min):
            best, side = node.args[0], 1 if isinstance(node, sp.Max) else -1
            for other in node.args[1:]:
                best = other if self._sign(other - best) == side else best
            return best
        is_root = node.is_Pow and node.exp.is_Rational and not node.exp.is_Integer
        is_pole = isinstance(node, sp.log) or (node.is_Pow and node.exp.is_negative)
        if (is_pole or is_root) and node.args[0].free_symbols:
            sign = self._sign(node.args[0])
            if (sign == 0 and is_pole) or (sign < 0 and (is_root or not node.is_Pow)):
                raise InputError(f"{pretty(node)} has no real value")
        return node

    def plain(self, expr: sp.Expr) -> sp.Expr:
        """What a prover found, in the parameters' own symbols."""
        return expr.xreplace({parameter: symbol for symbol, parameter in self._parameters.items()})

    @cached_property
    def sample(self) -> dict[Parameter, sp.Expr] | None:
        """One point, for guesses and for the cross-check."""
        point = next(solutions(self.system, list(self.free)), None)
        return None if point is None else {self._parameters[s]: x for s, x in point.items()}

    def sign(self, constant: sp.Expr) -> int:
        """It is the same throughout the case, or else Split is raised."""
        return self._sign(self.plain(constant))

    def floor(self, constant: sp.Expr) -> int:
        if (found := self._floor(self.plain(constant))) is None:
            raise Undecided(f"the whole part of {pretty(constant)} has too many values")
        return found

    def _floor(self, expr: sp.Expr) -> int | None:
        low, high = span(self.system, expr)
        if not high - low <= _MOST_STEPS:
            return None
        return next(k for k in range(floor(low), ceil(high) + 1) if self._sign(expr - k - 1) < 0)

    def _sign(self, expr: sp.Expr) -> int:
        if not expr.free_symbols:
            return sign_of(expr)
        if expr not in self._signs:
            self._signs[expr] = self._by_rules(expr)
        return self._signs[expr]

    def _by_rules(self, expr: sp.Expr) -> int:
        if expr.is_Mul:
            return prod(map(self._sign, expr.args))
        if expr.is_Pow:
            sign = self._sign(expr.base)
            if sign < 1 and not (expr.exp.is_Integer and (sign or expr.exp > 0)):
                raise Undecided(f"{pretty(expr)} may have no real value")
            return 1 if sign > 0 else sign ** abs(int(expr.exp))
        if isinstance(expr, sp.exp):
            return 1
        if isinstance(expr, sp.log):
            return self._sign(expr.args[0] - 1)
        if isinstance(expr, sp.atan | sp.tanh | sp.erf):
            return self._sign(expr.args[0])
        if isinstance(expr, sp.sin | sp.cos):
            turns = sp.expand(expr.args[0] / sp.pi) + sp.S.Half * int(isinstance(expr, sp.cos))
            if (whole := self._floor(turns)) is not None:
                return self._sign(turns - whole) * (-1) ** (whole % 2)
        if (square := _as_a_square(expr)) is not None:
            return self._sign(square)
        possible = [sign for sign in (1, 0, -1) if feasible(self.system | with_sign(expr, sign))]
        if len(possible) < 2:
            return min(possible, default=1)  # in an empty case, anything is true
        if (simpler := _as_a_product(expr)) is not None:
            return self._sign(simpler)
        raise Split(expr)

    def split(self, expr: sp.Expr) -> list[Case]:
        try:
            parts = (self._narrowed(with_sign(expr, sign)) for sign in (1, -1, 0))
            tight = (part._tightened() for part in parts if feasible(part.system))
            return [part for part in tight if part._may_exist()]
        except Split as first:
            return self.split(first.expr)

    def _narrowed(self, facts: System) -> Case:
        return Case(self.domain, self.free, self.system | facts, self.facts | facts, self.values)

    def _may_exist(self) -> bool:
        """A wave's sign may have been taken before its angle was confined."""
        waves = (a for a in self.system if a.expr.has(sp.sin, sp.cos))
        return feasible(self.system) and all(self._allows(atom) for atom in waves)

    def _allows(self, atom: Atom) -> bool:
        try:
            return self._sign(atom.expr) >= atom.strict
        except Split:
            return True

    def _tightened(self) -> Case:
        """Each equation that holds throughout is solved for a parameter, where that is easy."""
        for expr, strict in sorted(self.system, key=str):
            if not strict and expr.free_symbols and not feasible(self.system | {Atom(expr, True)}):
                for symbol, value in self._solved(expr):
                    return self._with_value(symbol, value)._tightened()
        return self

    def _solved(self, expr: sp.Expr) -> Iterator[tuple[sp.Symbol, sp.Expr]]:
        slopes = {s: sp.expand(expr.diff(s)) for s in reversed(self.free) if expr.has(s)}
        for symbol in sorted(slopes, key=lambda s: len(slopes[s].free_symbols)):
            if expr.is_polynomial(symbol) and not slopes[symbol].has(symbol):
                try:
                    if self._sign(slopes[symbol]):
                        yield (
                            symbol,
                            sp.cancel(-expr.xreplace({symbol: sp.S.Zero}) / slopes[symbol]),
                        )
                except Split:
                    continue

    def _with_value(self, symbol: sp.Symbol, value: sp.Expr) -> Case:
        at, system = {symbol: value}, set()
        for expr, strict in self.system:
            top, bottom = sp.fraction(sp.together(expr.xreplace(at)))
            if (atom := Atom.of(top * self._sign(bottom), strict)).expr.is_real is not False:
                system.add(atom)
        values = {other: sp.cancel(one.xreplace(at)) for other, one in self.values.items()} | at
        free = tuple(other for other in self.free if other != symbol)
        return Case(self.domain, free, frozenset(system), self.facts, values)


def _as_a_square(expr: sp.Expr) -> sp.Expr | None:
    """1 + cos u is 2·cos²(u/2)."""
    constant, varying = expr.as_coeff_Add()
    weight, wave = varying.as_coeff_Mul()
    if not isinstance(wave, sp.sin | sp.cos) or abs(constant) != abs(weight):
        return None
    angle = (
        wave.args[0] - sp.pi / 2 * int(isinstance(wave, sp.sin)) + sp.pi * int(constant != weight)
    )
    return constant * sp.cos(sp.expand(angle / 2)) ** 2


def _as_a_product(expr: sp.Expr) -> sp.Expr | None:
    """A product or a logarithm with the sign of this sum, if there is one with simpler parts."""
    if not expr.is_Add:
        return None
    constant, varying = expr.as_independent(*expr.free_symbols, as_Add=True)
    weights = varying.as_coefficients_dict()
    if all(isinstance(term, sp.log) for term in weights):
        return sp.log(sp.exp(constant) * prod(term.args[0] ** w for term, w in weights.items()))
    ((term, weight), *more) = weights.items()
    if not more and isinstance(term, sp.exp) and sign_of(constant * weight) < 0:
        return weight * (term.args[0] - sp.log(-constant / weight))
    (symbol, *others), factored = expr.free_symbols, sp.factor(sp.together(expr))
    parts = [part for part in sp.Mul.make_args(factored) if part.free_symbols]
    if len(parts) > 1 or not parts or not parts[0].is_Add:
        return factored
    if sp.denom(sp.together(expr)).free_symbols:
        return factored  # a denominator cancels
    polynomial = None if others else expr.as_poly(symbol)
    if polynomial is not None and polynomial.degree() == 2 and polynomial.domain.is_Numerical:
        roots = list(sp.roots(polynomial, filter="R", multiple=True))
        return sp.Mul(polynomial.LC(), *(symbol - root for root in roots), evaluate=False)
    return None
