"""A formula over many ranges of rounds at once, as an enclosed factor times a power of t."""

from functools import cached_property, lru_cache
from math import inf

import numpy as np
import sympy as sp

from theorycheck.dynamics.windows import window_end
from theorycheck.families.splitting import decay_of
from theorycheck.formula.intervals import value_range
from theorycheck.formula.nodes import t

Ranges = tuple[np.ndarray, np.ndarray]
# Covers the rounding of a round, of an exponent up to _STEEPEST, and of their power.
OUTWARD, _STEEPEST = 1e-11, 4
TINY = 1e-140
_SLACK = sp.Rational(1, 100)


def _stretch_ends() -> list[float]:
    ends = [1]
    while ends[-1] < 2**32:
        ends.append(window_end(ends[-1] + 1))
    return [*ends, 2**36, 2**42, 2**50, 2**64, 2**100, inf]


_ENDS = np.array(_stretch_ends(), float)
_STARTS = np.array([1, *_ENDS[:-1] + 1])


class Envelope:
    """The exponent is only a guess that makes the enclosures tight."""

    def __init__(self, formula: sp.Expr) -> None:
        self.formula, decay = formula, decay_of(formula)
        self.is_steep = bool(decay > _STEEPEST)
        self.decay = sp.S.Zero if self.is_steep else _rational(decay)

    @cached_property
    def _factors(self) -> np.ndarray:
        factor = self.formula * t**self.decay
        if not factor.has(t):
            return np.array([value_range(factor, 1, 1)])
        return np.array([value_range(factor, *stretch) for stretch in zip(_STARTS, _ENDS)])

    def over(self, first: np.ndarray, last: np.ndarray) -> Ranges:
        """The least and the largest value in each range."""
        low, high = self._factors.T
        if len(low) > 1:
            slack = 1 + 1e-15
            meets = (last[:, None] * slack >= _STARTS) & (first[:, None] <= _ENDS * slack)
            low, high = np.where(meets, low, inf).min(1), np.where(meets, high, -inf).max(1)
        early, late = first ** -float(self.decay), last ** -float(self.decay)
        low, high = np.minimum(low * early, low * late), np.maximum(high * early, high * late)
        return low - OUTWARD * abs(low), high + OUTWARD * abs(high)

    def late(self, first: float) -> tuple[float, float, float]:
        """Numbers a, b and s, such that from `first` on the formula is between a and b times
        (t/first)^−s. Here s is as large as it can be."""
        most = sp.Integer(_STEEPEST) if self.is_steep else self.decay
        for exponent in (most, max(most - _SLACK, most / 2), sp.S.Zero):
            low, high = self._late(first, exponent)
            if max(-low, high) < inf:
                break
        return low, high, float(exponent)

    def late_floor(self, first: float) -> tuple[float, float]:
        """Numbers a and s, such that the formula is at least a·(t/first)^−s. Here s is small."""
        for exponent in (self.decay, self.decay + _SLACK):
            if (low := self._late(first, exponent)[0]) > 0:
                break
        return low, float(exponent)

    def _late(self, first: float, exponent: sp.Expr) -> tuple[float, float]:
        low, high = value_range(self.formula * t**exponent, first * (1 - 1e-15))
        low, high = (end * first ** -float(exponent) for end in (low, high))
        return low - OUTWARD * abs(low), high + OUTWARD * abs(high)


def _rational(number: sp.Expr) -> sp.Expr:
    return number if number.is_Rational else sp.Rational(round(float(number) * 1000), 1000)


envelope = lru_cache(maxsize=256)(Envelope)
