"""Enclosures that keep the order of growth, so that t/(t + 1) is bounded on an unbounded range.

A power sum Σ I_k·t^p_k·log(t)^q_k encloses f if, at each t of the range, f(t) is that sum with some
number from each interval I_k. Where a plain interval would give ∞ − ∞ or ∞/∞, the orders cancel.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, lru_cache

from theorycheck.formula.outward import HALF, NONNEGATIVE, ONE, REALS, UNIT, ZERO, Interval

Order = tuple[Fraction, Fraction]  # p and q; as tuples compare, so do the orders of growth

# From here on, log t > 1.
LEAST_T = 3
CONSTANT, LINEAR, LOGARITHM = ((Fraction(p), Fraction(q)) for p, q in ((0, 0), (1, 0), (0, 1)))
_TERMS = 4
# A function that rises or falls faster than every power is compared with this one.
_STEEP_POWER = Fraction(32)


@lru_cache(maxsize=1024)
def _range_of(order: Order, rounds: Interval) -> Interval:
    """t^p·log(t)^q is monotone on each side of log t = −q/p."""
    p, q = order
    if not q:
        return rounds.power(p)

    def at(log: Interval) -> Interval:
        return (Interval.of(p) * log).exp() * log.power(q)

    first, last = (Interval(end, end).log() for end in (rounds.low, rounds.high))
    if rounds.bounded:
        found = at(first) | at(last)
    else:
        found = at(first) + NONNEGATIVE if order > CONSTANT else at(first) | ZERO
    turn = Interval.of(-q / p) if p else ZERO
    return found | at(turn) if first.low <= turn.high and turn.low <= last.high else found


class PowerSum:
    """`rounds` is the range of t, and starts at LEAST_T or later."""

    def __init__(self, rounds: Interval, terms: Iterable[tuple[Order, Interval]]) -> None:
        self.rounds = rounds
        merged: dict[Order, Interval] = {}
        for order, factor in terms:
            merged[order] = merged[order] + factor if order in merged else factor
        orders = sorted((order for order in merged if merged[order] != ZERO), reverse=True)
        self.terms = {order: merged[order] for order in orders}
        if len(orders) > _TERMS:
            last, *smaller = orders[_TERMS - 1 :]
            for order in smaller:
                self.terms[last] += self.terms.pop(order) * self._ratio(order, last)

    def _ratio(self, order: Order, other: Order) -> Interval:
        return _range_of((order[0] - other[0], order[1] - other[1]), self.rounds)

    def term(self, factor: Interval, order: Order = CONSTANT) -> PowerSum:
        """A single term over the same range."""
        return PowerSum(self.rounds, [(order, factor)])

    @property
    def order(self) -> Order:
        return next(iter(self.terms), CONSTANT)

    @cached_property
    def factor(self) -> Interval:
        """The range of the sum divided by its order, which is positive."""
        return sum((c * self._ratio(order, self.order) for order, c in self.terms.items()), ZERO)

    @property
    def range(self) -> Interval:
        return self.factor * _range_of(self.order, self.rounds)

    def __add__(self, other: PowerSum) -> PowerSum:
        return PowerSum(self.rounds, [*self.terms.items(), *other.terms.items()])

    def __mul__(self, other: PowerSum) -> PowerSum:
        products = (
            ((p + r, q + s), a * b)
            for (p, q), a in self.terms.items()
            for (r, s), b in other.terms.items()
        )
        return PowerSum(self.rounds, products)

    def __or__(self, other: PowerSum) -> PowerSum:
        """Encloses a function that is, at each t, one of the two."""
        orders = self.terms.keys() | other.terms.keys()
        hulls = ((o, self.terms.get(o, ZERO) | other.terms.get(o, ZERO)) for o in orders)
        return PowerSum(self.rounds, hulls)

    def _split(self) -> tuple[Interval, PowerSum]:
        """c and u such that the sum is c·(1 + u) times its order, with |u| ≤ 1/2."""
        lead, (p, q) = self.terms.get(self.order, ZERO), self.order
        if not lead.has_zero:
            smaller = list(self.terms.items())[1:]
            u = PowerSum(self.rounds, (((r - p, s - q), c / lead) for (r, s), c in smaller))
            if abs(u.range).high <= HALF.low:
                return lead, u
        return self.factor, self.term(ZERO)

    def power(self, exponent: Fraction) -> PowerSum:
        """By the mean value theorem, (1 + u)^e = 1 + e·(1 + ξ)^(e − 1)·u with ξ between 0 and u."""
        (lead, u), (p, q) = self._split(), self.order
        slope = Interval.of(exponent) * (ONE + (u.range | ZERO)).power(exponent - 1)
        main = self.term(lead.power(exponent), (p * exponent, q * exponent))
        return main * (self.term(ONE) + self.term(slope) * u)

    def log(self) -> PowerSum:
        """log c + p·log t + q·log log t + u/(1 + ξ), with ξ between 0 and u."""
        (lead, u), (p, q) = self._split(), self.order
        if self.rounds.bounded:
            log_log = self.term(self.rounds.log().log())
        else:
            # 0 < log s < √s for s = log t > 1.
            log_log = self.term(UNIT, (Fraction(0), Fraction(1, 2)))
        main = self.term(lead.log()) + self.term(Interval.of(p), LOGARITHM)
        slope = ONE / (ONE + (u.range | ZERO))
        return main + self.term(Interval.of(q)) * log_log + self.term(slope) * u

    def exp(self) -> PowerSum:
        """t^p·exp(f − p·log t), where p draws out as much of the order as it can."""
        p, logs = Fraction(0), self.terms.get(LOGARITHM, REALS)
        if self.order > LOGARITHM and not self.factor.has_zero:
            p = _STEEP_POWER if self.factor.low > 0 else -_STEEP_POWER
        elif self.order == LOGARITHM and logs.bounded:
            p = Fraction(logs.floats()[1])
        rest = self + self.term(Interval.of(-p), LOGARITHM)
        return self.term(ONE, (p, Fraction(0))) * rest.through(Interval.exp, Interval.exp)

    def through(
        self, function: Callable[[Interval], Interval], derivative: Callable[[Interval], Interval]
    ) -> PowerSum:
        """f(c + u) = f(c) + f′(c + ξ)·u, which is of use where the rest u is small."""
        constant = self.terms.get(CONSTANT, ZERO)
        u = PowerSum(self.rounds, (term for term in self.terms.items() if term[0] != CONSTANT))
        if u.order > CONSTANT or abs(u.range).high > HALF.low:
            return self.term(function(self.range))
        slope = derivative(constant + (u.range | ZERO))
        return self.term(function(constant)) + self.term(slope) * u
