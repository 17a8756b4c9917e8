"""Formulas over whole ranges of t, for true bounds.

An enclosure holds every real value that the formula takes in the range. It may be far wider, or
unbounded. Where t occurs once, plain intervals are as good as any. Elsewhere they are intersected
with the range of a power sum.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from math import inf, isqrt
from operator import add, mul, or_

import sympy as sp

from theorycheck.formula.nodes import Lookup, Mod, Root, lowered
from theorycheck.formula.outward import (
    BITS,
    EULER,
    HALF,
    ONE,
    PI,
    REALS,
    SIGNS,
    UNIT,
    ZERO,
    Interval,
)
from theorycheck.formula.powersums import CONSTANT, LEAST_T, LINEAR, Order, PowerSum

Function = Callable[[Interval], Interval]
Variable = tuple[tuple[Order, Interval], ...]  # what the formula's symbol is, as terms in t

ROUND: Variable = ((LINEAR, ONE),)
# Past this, an interval no longer tells neighbouring rounds apart.
FARTHEST = 2 ** (BITS - 8)

_SQUARE = Fraction(2)
_CONSTANTS = {sp.pi: PI, sp.E: ONE.exp(), sp.EulerGamma: EULER}
# Each function with its derivative.
_SMOOTH: dict[type, tuple[Function, Function]] = {
    sp.exp: (Interval.exp, Interval.exp),
    sp.sin: (Interval.sin, Interval.cos),
    sp.cos: (Interval.cos, lambda x: -x.sin()),
    sp.atan: (lambda x: x.rising("atan"), lambda x: ONE / (ONE + x.power(_SQUARE))),
    sp.tanh: (lambda x: x.rising("tanh"), lambda x: ONE - x.rising("tanh").power(_SQUARE)),
    sp.erf: (
        lambda x: x.rising("erf"),
        lambda x: (-x.power(_SQUARE)).exp() * (Interval.of(4) / PI).power(1 / _SQUARE),
    ),
}


def value_range(expr: sp.Expr, first: float, last: float = inf) -> tuple[float, float]:
    """Bounds on `expr` for first ≤ t ≤ last, which may be infinite."""
    return Enclosures(Interval.between(first, last)).range(expr).floats()


def halves(first: int, last: float) -> tuple[tuple[int, float], tuple[int, float]]:
    """Two ranges of rounds that make up this one, cut on a logarithmic scale."""
    middle = min(max(2, first * first), FARTHEST) if last == inf else isqrt(first * int(last))
    return (first, middle), (middle + 1, last)


class Enclosures:
    """Formulas in one symbol, for t in `rounds`."""

    def __init__(self, rounds: Interval, variable: Variable = ROUND) -> None:
        self.rounds, self.variable = rounds, variable
        self.with_sums = rounds.high > rounds.low >= LEAST_T
        self.ranges: dict[sp.Expr, Interval] = {}
        self.sums: dict[sp.Expr, PowerSum] = {}

    def fix(self, symbol: sp.Symbol, values: Interval) -> None:
        """The symbol stands for some constant among the values."""
        self.ranges[symbol], self.sums[symbol] = values, self._constant(values)

    def range(self, expr: sp.Expr) -> Interval:
        if expr not in self.ranges:
            node = lowered(expr)
            found = self._plain(node)
            if self.with_sums and (node.is_Add or node.is_Mul or node.is_Pow) and _repeats(node):
                found &= self.sum(node).range
                for spelling in _without_exponentials(node):
                    found &= self.sum(spelling).range
            self.ranges[expr] = found
        return self.ranges[expr]

    def sign(self, expr: sp.Expr) -> int | None:
        """The sign throughout the range, even of a function that tends to 0; None if not shown."""
        found = self.range(expr)
        if found.has_zero and self.with_sums:
            found = self.sum(lowered(expr)).factor
        if not found.has_zero or found == ZERO:
            return (found.low > 0) - (found.high < 0)
        if isinstance(expr, sp.exp) or (expr.is_Pow and self.sign(expr.base) == 1):
            return 1
        signs = [self.sign(arg) for arg in expr.args] if expr.is_Add or expr.is_Mul else [None]
        if None in signs:
            return None
        return reduce(mul, signs) if expr.is_Mul else signs[0] if len(set(signs)) == 1 else None

    def _plain(self, node: sp.Expr) -> Interval:
        if node.is_Symbol:
            return sum((c * self.rounds.power(p) for (p, _), c in self.variable), ZERO)
        if node.is_Rational:
            return Interval.of(Fraction(node.p, node.q))
        if not node.args:
            return _CONSTANTS.get(node, REALS)
        if isinstance(node, Lookup):
            index, table = self.range(node.args[0]), node.args[1]
            return reduce(or_, map(self.range, table.around(index)))
        if isinstance(node, sp.Piecewise):
            return reduce(or_, [self.range(piece) for piece in self._pieces(node)] or [REALS])
        if node.is_Mul and node.args[0].is_Rational and node.args[0].q > 1:
            # Dividing last keeps t/3 exact where it is whole.
            rest = reduce(mul, map(self.range, node.args[1:]))
            return rest * Interval.of(node.args[0].p) / Interval.of(node.args[0].q)
        args = [self.range(arg) for arg in node.args]
        if node.is_Add or node.is_Mul:
            return reduce(add if node.is_Add else mul, args)
        if isinstance(node, sp.Pow | Root):
            exponent = node.args[1]
            if exponent.is_Rational:
                return args[0].power(Fraction(exponent.p, exponent.q))
            return _power(*args)
        if isinstance(node, Mod):
            return _remainder(args[0], args[1], whole=bool(node.is_integer))
        if isinstance(node, sp.Max | sp.Min):
            pick = max if isinstance(node, sp.Max) else min
            return Interval(pick(x.low for x in args), pick(x.high for x in args))
        return _function(node, args[0]) if len(args) == 1 else REALS

    def sum(self, node: sp.Expr) -> PowerSum:
        if node not in self.sums:
            self.sums[node] = self._sum(node) or self._constant(self._plain(node))
        return self.sums[node]

    def _constant(self, value: Interval) -> PowerSum:
        return PowerSum(self.rounds, [(CONSTANT, value)])

    def _sum(self, node: sp.Expr) -> PowerSum | None:
        """None where the plain interval says as much."""
        if node.is_Symbol:
            return PowerSum(self.rounds, self.variable)
        if not node.free_symbols:
            return None
        if isinstance(node, sp.Piecewise):
            pieces = self._pieces(node)
            return reduce(or_, map(self.sum, pieces)) if pieces else None
        if isinstance(node, sp.Max | sp.Min):
            return reduce(or_, map(self.sum, self._contenders(node)))
        if node.is_Add or node.is_Mul:
            return reduce(add if node.is_Add else mul, map(self.sum, node.args))
        if isinstance(node, Mod):
            modulus = node.args[1]
            return self._constant(UNIT) * self.sum(modulus) if modulus.free_symbols else None
        inner = self.sum(node.args[0])
        if node.is_Pow:
            if node.exp.is_Rational:
                return inner.power(Fraction(node.exp.p, node.exp.q))
            if node.base.is_Rational and node.base > 0:
                return self.sum(_logarithm(node)).exp()
            if not (sign := self.sign(node.base)):
                return None
            size = (self.sum(node.exp) * (inner * self._constant(Interval.of(sign))).log()).exp()
            return size if sign > 0 else size * self._constant(SIGNS)
        if isinstance(node, sp.exp | sp.log):
            return inner.exp() if isinstance(node, sp.exp) else inner.log()
        if isinstance(node, sp.Abs):
            sign = self.sign(node.args[0])
            return inner * self._constant(SIGNS if sign is None else Interval.of(sign))
        if isinstance(node, sp.floor | sp.ceiling) and inner.order > CONSTANT:
            return inner + self._constant(-UNIT if isinstance(node, sp.floor) else UNIT)
        if isinstance(node, sp.harmonic) and self.range(node.args[0]).low >= 0:
            # H_x − log(x + 1) rises from 0 to Euler's constant.
            return (inner + self._constant(ONE)).log() + self._constant(ZERO | EULER)
        if isinstance(node, sp.gamma) and self.range(node.args[0]).low >= 1:
            # Stirling: log Γ(x) − (x − 1/2)·log x + x falls from 1 to log √(2π) = 0.9189…
            main = (inner + self._constant(-HALF)) * inner.log() + inner * self._constant(-ONE)
            return (main + self._constant(Interval.between(0.918, 1))).exp()
        smooth = _smooth(node)
        return inner.through(*smooth) if smooth else None

    def _contenders(self, node: sp.Expr) -> list[sp.Expr]:
        """The arguments that may be the largest of a Max, or the least of a Min."""
        beaten = -1 if isinstance(node, sp.Max) else 1
        left = list(node.args)
        for arg in node.args:
            if any(self.sign(arg - other) == beaten for other in left if other is not arg):
                left.remove(arg)
        return left

    def _pieces(self, node: sp.Expr) -> list[sp.Expr]:
        """The pieces that may apply somewhere in the range, and have a value."""
        found = []
        for piece, test in node.args:
            truths = self._truths(test)
            if True in truths and piece is not sp.nan:
                found.append(piece)
            if False not in truths:
                break
        return found

    def _truths(self, test: sp.Basic) -> set[bool]:
        """The truth values that `test` may take in the range."""
        if isinstance(test, sp.Rel):
            difference = self.range(test.lhs - test.rhs)
            possible = {-1: difference.low < 0, 0: difference.has_zero, 1: difference.high > 0}
            return {bool(test.func(sign, 0)) for sign in possible if possible[sign]}
        if not test.args:
            return {bool(test)}
        if not isinstance(test, sp.And | sp.Or):
            return {True, False}
        # One argument settles an Or by being true, and an And by being false.
        settles, parts = isinstance(test, sp.Or), [self._truths(arg) for arg in test.args]
        found = {settles} if any(settles in part for part in parts) else set()
        return found | {not settles} if all((not settles) in part for part in parts) else found


@lru_cache(maxsize=4096)
def _repeats(node: sp.Expr) -> bool:
    return sum(part.is_Symbol for part in sp.preorder_traversal(node)) > 1


@lru_cache(maxsize=4096)
def _without_exponentials(node: sp.Expr) -> list[sp.Expr]:
    """A quotient with both sides divided by an exponential of its denominator, for each of them.

    Power sums cannot cancel the two in 2^t/(2^t + 1), but they do bound 1/(1 + 2^−t).
    """
    spellings = []
    for factor in node.args if node.is_Mul else ():
        if factor.is_Pow and factor.base.is_Add and factor.exp.is_Rational and factor.exp < 0:
            rest = sp.Mul(*(arg for arg in node.args if arg != factor))
            for part in dict.fromkeys(p for a in factor.base.args for p in sp.Mul.make_args(a)):
                base, exponent = part.as_base_exp()
                if exponent.free_symbols and (base is sp.E or (base.is_Rational and base > 0)):
                    top = sp.expand_mul(rest * part**factor.exp, deep=False)
                    bottom = sp.expand_mul(factor.base / part, deep=False)
                    spellings.append(sp.Mul(top, bottom**factor.exp, evaluate=False))
    return spellings


@lru_cache(maxsize=4096)
def _logarithm(power: sp.Expr) -> sp.Expr:
    """Without floors and multiplied out, so that log 2 cancels exactly in 2^⌊log t/log 2⌋."""
    exponent = power.exp.xreplace(
        {node: node.args[0] - Mod(node.args[0], 1) for node in power.exp.atoms(sp.floor)}
        | {node: node.args[0] + Mod(-node.args[0], 1) for node in power.exp.atoms(sp.ceiling)}
    )
    return sp.expand_mul(exponent * sp.log(power.base))


def _smooth(node: sp.Expr) -> tuple[Function, Function] | None:
    return next((pair for kind, pair in _SMOOTH.items() if isinstance(node, kind)), None)


def _power(base: Interval, exponent: Interval) -> Interval:
    if base.low >= 0:
        return base.real_power(exponent)
    if exponent.low == exponent.high == exponent.floor().low and abs(exponent).high < FARTHEST:
        return base.power(Fraction(int(exponent.low)))
    # A negative base has a real power only at whole exponents, and there of either sign.
    return SIGNS * abs(base).real_power(exponent)


def _remainder(a: Interval, b: Interval, whole: bool) -> Interval:
    possible = ZERO | (b - ONE if whole and b.low >= 1 else b)
    return (a - b * (a / b).floor()) & possible


def _function(node: sp.Expr, x: Interval) -> Interval:
    if smooth := _smooth(node):
        return smooth[0](x)
    if isinstance(node, sp.log):
        return x.log()
    if isinstance(node, sp.Abs):
        return abs(x)
    if isinstance(node, sp.sign):
        return Interval.between(*((end > 0) - (end < 0) for end in (x.low, x.high)))
    if isinstance(node, sp.floor | sp.ceiling):
        return x.floor() if isinstance(node, sp.floor) else -(-x).floor()
    if isinstance(node, sp.harmonic) and x.low > -1:
        return (x + ONE).rising("digamma") + EULER
    if isinstance(node, sp.gamma) and x.low > 0:
        # Γ is convex on x > 0, with its least value 0.8856… at 1.4616…
        first, last = (Interval(end, end).rising("gamma") for end in (x.low, x.high))
        monotone = x.high < 1.46 or x.low > 1.47
        return first | last if monotone else first | last | Interval.between(0.88, 0.88)
    return REALS
