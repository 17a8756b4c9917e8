"""How large a formula of any sign gets: an upper bound, and one that it keeps coming back to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from theorycheck.asymptotics.branches import SHORT_PERIOD, Branch, branches
from theorycheck.asymptotics.crosscheck import crosscheck
from theorycheck.asymptotics.periodic import periodic_atoms
from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import ANY
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import compare


@dataclass(frozen=True)
class Size:
    """|f| = O(upper), and |f| ≥ c·lower infinitely often. None stands for zero."""

    upper: Scale | None = None
    lower: Scale | None = None

    @staticmethod
    def largest(sizes: Iterable[Size]) -> Size:
        pairs = [(size.upper, size.lower) for size in sizes]
        return Size(*(max(filter(None, side), default=None) for side in zip(*pairs)))

    @property
    def bounded(self) -> bool:
        return self.upper is None or self.upper <= ONE

    @property
    def decay(self) -> sp.Expr:
        """f = O(t^−r) for every r below this, which is 0 if no positive r is proved."""
        return _decay(self.upper)

    @property
    def exact(self) -> bool:
        """Whether `decay` is proved to be the supremum."""
        return self.decay == _decay(self.lower)

    @property
    def attained(self) -> bool:
        """Whether f = O(t^−decay) is proved too; for ∞ every finite exponent works."""
        return self.upper is None or self.decay == sp.oo or self.upper <= T**-self.decay


def _decay(scale: Scale | None) -> sp.Expr:
    if scale is None:
        return sp.oo
    return -scale.exponent if compare(scale.exponent, 0) < 0 else sp.S.Zero


def size_on(tail: Tail, expr: sp.Expr) -> Size:
    series = tail.series(expr)
    if not series.terms:
        return Size(series.error)
    scale, coefficient = series.lead
    # No precision resolves an exponentially small difference, so there smallness is checked.
    crosscheck(tail, expr, series, T**-4 if scale.exponent == -sp.oo else scale)
    return Size(scale, scale if tail.recurs((coefficient, ANY)) else None)


@lru_cache(maxsize=4096)
def size_of(expr: sp.Expr) -> Size:
    def over(classes: Iterator[Branch]) -> Size:
        return Size.largest(size_on(tail, resolved) for tail, (resolved,) in classes)

    coarse = None
    try:
        coarse = over(branches((expr,), SHORT_PERIOD))
        if coarse.upper == coarse.lower or not periodic_atoms((expr,)):
            return coarse
    except Undecided:
        if not periodic_atoms((expr,)):
            raise
    found = Size()
    for branch in branches((expr,)):
        found = Size.largest([found, over(iter([branch]))])
        if coarse and found.lower == coarse.upper:
            break
    return found
