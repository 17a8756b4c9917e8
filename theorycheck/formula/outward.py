"""Intervals of real numbers. MPFR rounds each lower end down, and each upper end up.

An infinite end means that there is no bound on that side: every value is a real number. A function
is enclosed over the part of its argument on which it has a real value.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import inf, nextafter

import gmpy2
from gmpy2 import mpfr

BITS = 128
# In float64, it covers the rounding of fewer than 10^6 operations on numbers that are not negative.
ROUNDING = 1 + 1e-9
# Python's operators would round to nearest in gmpy2's shared context, so ends never meet them.
_DOWN = gmpy2.context(precision=BITS, round=gmpy2.RoundDown)
_UP = gmpy2.context(precision=BITS, round=gmpy2.RoundUp)
_ZERO = mpfr(0)


def _exact(number: float) -> mpfr:
    return mpfr(number, max(53, number.bit_length()) if isinstance(number, int) else 53)


@dataclass(frozen=True, slots=True)
class Interval:
    low: mpfr
    high: mpfr

    @staticmethod
    def between(low: float, high: float) -> Interval:
        return Interval(_DOWN.plus(_exact(low)), _UP.plus(_exact(high)))

    @staticmethod
    def of(number: Fraction | int) -> Interval:
        top, bottom = _exact(int(number.numerator)), _exact(int(number.denominator))
        return Interval(_DOWN.div(top, bottom), _UP.div(top, bottom))

    def floats(self) -> tuple[float, float]:
        low, high = float(self.low), float(self.high)
        return (
            low if low <= self.low else nextafter(low, -inf),
            high if high >= self.high else nextafter(high, inf),
        )

    @property
    def bounded(self) -> bool:
        return gmpy2.is_finite(self.low) and gmpy2.is_finite(self.high)

    @property
    def has_zero(self) -> bool:
        return self.low <= 0 <= self.high

    def __or__(self, other: Interval) -> Interval:
        """The hull of both."""
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def __and__(self, other: Interval) -> Interval:
        """What both enclosures allow. They are disjoint only if there is no value to enclose."""
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Interval(low, high) if low <= high else REALS

    def __neg__(self) -> Interval:
        return Interval(_DOWN.minus(self.high), _UP.minus(self.low))

    def __abs__(self) -> Interval:
        return (self | -self) & NONNEGATIVE if self.has_zero else self if self.low > 0 else -self

    def __add__(self, other: Interval) -> Interval:
        return Interval(_DOWN.add(self.low, other.low), _UP.add(self.high, other.high))

    def __sub__(self, other: Interval) -> Interval:
        return self + -other

    def __mul__(self, other: Interval) -> Interval:
        if self.low > 0 and other.low > 0:
            return Interval(_DOWN.mul(self.low, other.low), _UP.mul(self.high, other.high))
        # Zero times an infinite end is zero, since every value is finite.
        corners = [
            (a, b) if a and b else (_ZERO, _ZERO)
            for a in (self.low, self.high)
            for b in (other.low, other.high)
        ]
        return Interval(
            min(_DOWN.mul(*corner) for corner in corners),
            max(_UP.mul(*corner) for corner in corners),
        )

    def __truediv__(self, other: Interval) -> Interval:
        if other.low == other.high > 0:
            # One rounding only, so that 6/3 is exactly 2.
            return Interval(_DOWN.div(self.low, other.low), _UP.div(self.high, other.low))
        if other.low >= 0 and other.high > 0:
            most = _UP.div(ONE.low, other.low) if other.low else REALS.high
            return self * Interval(_DOWN.div(ONE.low, other.high), most)
        return -self / -other if other.low < 0 and other.high <= 0 else REALS

    def power(self, exponent: Fraction) -> Interval:
        """A negative number has only whole powers."""
        if exponent <= 0:
            return ONE / self.power(-exponent) if exponent else ONE
        if exponent.denominator > 1:
            return self.real_power(Interval.of(exponent)) if self.high >= 0 else REALS
        base, n = self if exponent.numerator % 2 else abs(self), _exact(exponent.numerator)
        return Interval(_DOWN.pow(base.low, n), _UP.pow(base.high, n))

    def real_power(self, exponent: Interval) -> Interval:
        """The powers of the part that is not negative; they are monotone in each argument."""
        bases = [end if end > 0 else _ZERO for end in (self.low, self.high)]
        corners = {(base, end) for base in bases for end in (exponent.low, exponent.high)}
        return Interval(
            min(_DOWN.pow(*corner) for corner in corners),
            max(_UP.pow(*corner) for corner in corners),
        )

    def rising(self, name: str) -> Interval:
        """The image under MPFR's function of this name, which must not decrease here."""
        return Interval(getattr(_DOWN, name)(self.low), getattr(_UP, name)(self.high))

    def exp(self) -> Interval:
        return self.rising("exp")

    def log(self) -> Interval:
        return (self & NONNEGATIVE).rising("log") if self.high > 0 else REALS

    def floor(self) -> Interval:
        return self.rising("rint_floor")

    def sin(self) -> Interval:
        return self._wave("sin", Interval.of(Fraction(1, 4)))

    def cos(self) -> Interval:
        return self._wave("cos", ZERO)

    def _wave(self, name: str, crest: Interval) -> Interval:
        """The extremes are at the ends, unless a crest or a trough may lie between them."""
        turns = self / (PI + PI) - crest
        extremes = [
            extreme
            for extreme, phase in ((ONE, turns), (-ONE, turns - HALF))
            if phase.floor().high >= phase.low
        ]
        if len(extremes) == 2:
            return SIGNS
        first, last = (Interval(end, end).rising(name) for end in (self.low, self.high))
        return first | last | extremes[0] if extremes else first | last


ZERO, HALF, ONE = Interval.of(0), Interval.of(Fraction(1, 2)), Interval.of(1)
SIGNS, UNIT = Interval.between(-1, 1), Interval.between(0, 1)
REALS, NONNEGATIVE = Interval.between(-inf, inf), Interval.between(0, inf)
PI = Interval(_DOWN.const_pi(), _UP.const_pi())
EULER = Interval(_DOWN.const_euler(), _UP.const_euler())
