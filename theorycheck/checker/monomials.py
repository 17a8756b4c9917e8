"""Products exp(a_1·k_1)·exp(a_2·k_2)⋯ with exact exponents a_i, where each key k_i tends to ∞.

The key n ≥ 1 stands for the n-th iterated logarithm of t. So t^a is {1: a}, and log^b t is {2: b}.
Any other key is itself a monomial: exp(−√t) has the key √t.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, cmp_to_key, lru_cache

import sympy as sp

from theorycheck.checker.rejection import require
from theorycheck.formula import outward
from theorycheck.formula.balls import enclosure, sign_of, value_at
from theorycheck.formula.nodes import canonical
from theorycheck.formula.outward import Interval


@lru_cache(maxsize=4096)
def interval(constant: sp.Expr) -> Interval:
    if constant.is_Rational:
        return Interval.of(Fraction(constant.p, constant.q))
    low, high = enclosure(value_at(constant, 1, outward.BITS))
    return Interval.of(low) | Interval.of(high)


@dataclass(frozen=True)
class Monomial:
    factors: frozenset[tuple[Key, sp.Expr]] = frozenset()

    @staticmethod
    def of(factors: Iterable[tuple[Key, sp.Expr]]) -> Monomial:
        sums: dict[Key, sp.Expr] = {}
        for key, exponent in factors:
            sums[key] = canonical(sums.get(key, 0) + exponent)
        return Monomial(frozenset(pair for pair in sums.items() if sign_of(pair[1])))

    def __mul__(self, other: Monomial) -> Monomial:
        return _product(self, other)

    def __pow__(self, power: sp.Expr | int) -> Monomial:
        return Monomial.of((key, exponent * power) for key, exponent in self.factors)

    def __truediv__(self, other: Monomial) -> Monomial:
        return self * other.inverse

    def __lt__(self, other: Monomial) -> bool:
        return (self / other).trend < 0

    @cached_property
    def inverse(self) -> Monomial:
        return self**-1

    @cached_property
    def lead(self) -> tuple[Key, sp.Expr]:
        """The factor with the largest key."""
        largest = max((key for key, _ in self.factors), key=cmp_to_key(_compare_keys))
        return largest, dict(self.factors)[largest]

    @cached_property
    def trend(self) -> int:
        """1 if it tends to ∞, −1 if it tends to 0, and 0 for the constant 1."""
        return sign_of(self.lead[1]) if self.factors else 0

    @property
    def exponent(self) -> sp.Expr:
        """The limit of log(self)/log t."""
        if self.factors and _compare_keys(self.lead[0], 1) > 0:
            return self.trend * sp.oo
        return dict(self.factors).get(1, sp.S.Zero)

    @property
    def degree(self) -> int:
        """k, if this is t^k for a whole number k ≥ 1; else 0."""
        is_power = len(self.factors) == 1 and self.lead[0] == 1
        return int(k) if is_power and (k := self.lead[1]).is_Integer and k > 0 else 0

    @property
    def depth(self) -> int:
        """The deepest iterated logarithm among the keys, at any level."""
        return max((k if isinstance(k, int) else k.depth for k, _ in self.factors), default=0)


Key = int | Monomial
ONE = Monomial()
T = Monomial.of([(1, sp.S.One)])


@lru_cache(maxsize=1 << 14)
def _product(a: Monomial, b: Monomial) -> Monomial:
    return Monomial.of([*a.factors, *b.factors])


def from_key(key: Key) -> Monomial:
    return Monomial.of([(key + 1, sp.S.One)]) if isinstance(key, int) else key


def to_key(growing: Monomial) -> Key:
    key, exponent = growing.lead
    is_logarithm = len(growing.factors) == 1 and isinstance(key, int) and key > 1 and exponent == 1
    return key - 1 if is_logarithm and isinstance(key, int) else growing


def _compare_keys(a: Key, b: Key) -> int:
    if isinstance(a, int) and isinstance(b, int):
        return b - a
    return (from_key(a) / from_key(b)).trend


@lru_cache(maxsize=1 << 14)
def values(monomial: Monomial, first: int) -> Interval:
    """The range of the monomial over all real t ≥ first."""
    if monomial.trend >= 0:
        return outward.ONE / values(monomial.inverse, first) if monomial.trend else outward.ONE
    # log(monomial) = lead·(a + Σ a_i·k_i/lead), in which the bracket must stay negative.
    lead, a = monomial.lead
    bracket = interval(a)
    for key, exponent in monomial.factors - {(lead, a)}:
        bracket += interval(exponent) * _ratio(key, lead, first)
    require(bracket.high < 0, "a vanishing term is small from the stated round on")
    least = logarithm(lead, first) if isinstance(lead, int) else values(lead, first)
    return (bracket * least).exp() | outward.ZERO


def logarithm(times: int, first: int) -> Interval:
    """The range of an iterated logarithm, which must be positive."""
    inner = Interval.of(first) if times == 1 else logarithm(times - 1, first)
    require(inner.low > 1, "every logarithm is positive from the stated round on")
    return Interval(inner.log().low, outward.REALS.high)


def _ratio(small: Key, large: Key, first: int) -> Interval:
    if not (isinstance(small, int) and isinstance(large, int)):
        return values(from_key(small) / from_key(large), first)
    # (log x)/x is at most 1/e, and falls once x ≥ 3.
    logarithm(small, first)
    ratio = outward.UNIT
    for times in range(large, small):
        x = Interval(least := logarithm(times, first).low, least)
        ratio *= x.log() / x if least >= 3 else Interval.of(Fraction(3, 8))
    return ratio
