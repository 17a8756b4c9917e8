"""Sums Σ c·m of monomials that equal a formula in every round from a given one on.

A coefficient is an exact constant, or an interval within which it may vary from round to round.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul

import sympy as sp
from flint import arb, fmpq

from theorycheck.checker.monomials import (
    ONE,
    Monomial,
    from_key,
    interval,
    logarithm,
    to_key,
    values,
)
from theorycheck.checker.rejection import require
from theorycheck.formula import outward
from theorycheck.formula.balls import compiled, enclosure, precision, sign_of
from theorycheck.formula.nodes import canonical, power
from theorycheck.formula.outward import Interval

type Coefficient = sp.Expr | Interval
Term = tuple[Monomial, Coefficient]
X = sp.Dummy("x", real=True)


def loosely(c: Coefficient) -> Interval:
    return c if isinstance(c, Interval) else interval(c)


def _combine(operation: Callable, a: Coefficient, b: Coefficient) -> Coefficient:
    if isinstance(a, Interval) or isinstance(b, Interval):
        return operation(loosely(a), loosely(b))
    return canonical(operation(a, b))


def ball(range_: Interval) -> arb:
    require(range_.bounded, "a part stays bounded")
    ends = (fmpq(*map(int, end.as_integer_ratio())) for end in _moderate(range_))
    return arb(next(ends)).union(arb(next(ends)))


def _moderate(range_: Interval) -> tuple:
    """Ends that have few digits: those that are astronomically small are moved outward."""
    require(abs(range_).high < 2**9000, "a part has a moderate size")
    widened = range_ + Interval.of(Fraction(1, 2**9000)) * outward.SIGNS
    return widened.low, widened.high


def from_ball(value: arb | fmpq) -> Interval:
    low, high = enclosure(value)
    return Interval.of(low) | Interval.of(high)


@dataclass(frozen=True)
class Late:
    """The rounds from `first` on, over which sums keep at most this many `terms`."""

    first: int
    terms: int

    def sum(self, terms: Iterable[Term]) -> Enclosure:
        sums: dict[Monomial, Coefficient] = {}
        for monomial, c in terms:
            sums[monomial] = _combine(add, sums[monomial], c) if monomial in sums else c
        kept = [(m, c) for m, c in sums.items() if isinstance(c, Interval) or sign_of(c)]
        kept.sort(key=lambda term: term[0], reverse=True)
        if len(kept) > self.terms:
            # The smaller terms join the coefficient of the last one that is kept.
            last = kept[self.terms - 1][0]
            rest = Enclosure(self, tuple(kept[self.terms - 1 :])).over(last)
            kept[self.terms - 1 :] = [(last, rest)]
        return Enclosure(self, tuple(kept))

    def constant(self, c: Coefficient | int, monomial: Monomial = ONE) -> Enclosure:
        return self.sum([(monomial, c if isinstance(c, Interval) else sp.S(c))])


@dataclass(frozen=True)
class Enclosure:
    """The largest term comes first."""

    late: Late
    terms: tuple[Term, ...]

    def __add__(self, other: Enclosure) -> Enclosure:
        return self.late.sum(self.terms + other.terms)

    def __mul__(self, other: Enclosure) -> Enclosure:
        pairs = ((m * n, _combine(mul, c, d)) for m, c in self.terms for n, d in other.terms)
        return self.late.sum(pairs)

    def times(self, c: Coefficient | int, monomial: Monomial = ONE) -> Enclosure:
        return self * self.late.constant(c, monomial)

    def __sub__(self, other: Enclosure) -> Enclosure:
        return self + other.times(-1)

    def __or__(self, other: Enclosure) -> Enclosure:
        """In each round, the one or the other."""
        ours, theirs, zero = dict(self.terms), dict(other.terms), sp.S.Zero
        pairs = ((m, ours.get(m, zero), theirs.get(m, zero)) for m in ours | theirs)
        return self.late.sum((m, c if c == d else loosely(c) | loosely(d)) for m, c, d in pairs)

    @property
    def order(self) -> Monomial:
        return self.terms[0][0] if self.terms else ONE

    def over(self, unit: Monomial) -> Interval:
        """The range of self/unit."""
        parts = (loosely(c) * values(m / unit, self.late.first) for m, c in self.terms)
        return reduce(add, parts, outward.ZERO)

    @property
    def signs(self) -> set[int]:
        """Those that it may take."""
        found = {-1, 0, 1}
        for range_ in (self.over(self.order), self.over(ONE)):
            found &= {-1} if range_.high < 0 else {1} if range_.low > 0 else {-1, 0, 1}
            found -= {-1} if range_.low >= 0 else set()
            found -= {1} if range_.high <= 0 else set()
            if len(found) == 1:
                break
        return found

    def apply(self, function: sp.Expr, image: Callable[[Interval], Interval]) -> Enclosure:
        """A smooth function of X at a bounded sum, by Taylor's theorem with Lagrange's remainder.

        `image` encloses it on an interval, for a sum that has no exact limit.
        """
        centre, whole = dict(self.terms).get(ONE, sp.S.Zero), self.over(ONE)
        require(self.order.trend <= 0, "the argument of a function stays bounded")
        if isinstance(centre, Interval):
            return self.late.constant(image(whole))
        small, count = self - self.late.constant(centre), self.late.terms
        total, product = self.late.constant(0), self.late.constant(1)
        for k in range(count if small.terms else 1):
            total += product.times(_taylor(function, k).xreplace({X: centre}))
            product *= small
        if not small.terms:
            return total
        with precision(outward.BITS):
            last = compiled(_taylor(function, count))({X: ball(whole | interval(centre))})
            return total + product.times(from_ball(last))

    def __pow__(self, p: sp.Expr) -> Enclosure:
        if (
            p.is_Integer
            and 0 < p <= 6
            and not isinstance(dict(self.terms).get(self.order), Interval)
        ):
            return reduce(mul, [self] * p)
        unit = self.times(1, self.order.inverse)
        range_ = unit.over(ONE)
        is_real = p.is_Integer or range_.low >= 0
        require(is_real and (sign_of(p) > 0 or not range_.has_zero), "a power is defined")
        if not self.terms:
            return self

        def image(x: Interval) -> Interval:
            return x.power(Fraction(int(p))) if p.is_Integer else x.real_power(interval(p))

        if isinstance(c := self.terms[0][1], Interval) or range_.has_zero:
            return self.late.constant(image(range_), self.order**p)
        leading = self.late.constant(power(c, p), self.order**p)
        return leading if len(self.terms) == 1 else unit.times(1 / c).apply(X**p, image) * leading

    def log(self) -> Enclosure:
        unit = self.times(1, self.order.inverse)
        require(unit.over(ONE).low > 0, "the argument of a logarithm is positive")
        for key, _ in self.order.factors:
            if isinstance(key, int):
                logarithm(key, self.late.first)
        own = self.late.sum((from_key(key), exponent) for key, exponent in self.order.factors)
        return own + unit.apply(sp.log(X), Interval.log)

    def exp(self) -> Enclosure:
        large = [(m, c) for m, c in self.terms if m.trend > 0]
        if any(isinstance(c, Interval) for _, c in large):
            require((image := self.over(ONE).exp()).bounded, "an exponent has a limit or a bound")
            return self.late.constant(image)
        rest = Enclosure(self.late, self.terms[len(large) :])
        growth = Monomial.of((to_key(m), c) for m, c in large)
        return rest.apply(sp.exp(X), Interval.exp).times(1, growth)


@lru_cache(maxsize=1024)
def _taylor(function: sp.Expr, k: int) -> sp.Expr:
    return _taylor(function, k - 1).diff(X) / k if k else function
