"""How large a formula of any sign gets: an upper bound, and one that it keeps coming back to."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import sympy as sp

from theorycheck.asymptotics.bounds import at_least, at_most, is_summable
from theorycheck.asymptotics.branches import SHORT_PERIOD, Branch, branches, fine_branches
from theorycheck.asymptotics.crosscheck import checked_series
from theorycheck.asymptotics.periodic import periodic_atoms
from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.witnesses import witnesses
from theorycheck.asymptotics.wobbles import ANY
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import compare
from theorycheck.formula.nodes import Lookup, t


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
    series = checked_series(tail, expr)
    if not series.terms:
        return Size(series.error)
    scale, coefficient = series.lead
    return Size(scale, scale if tail.recurs((coefficient, ANY)) else None)


@lru_cache(maxsize=4096)
def size_of(expr: sp.Expr) -> Size:
    if isinstance(table := expr.as_coeff_Mul()[1], Lookup) and table.args[0].args[0] == t:
        return Size(ONE, ONE) if any(table.args[1].values) else Size()
    try:
        found = _by_series(expr)
    except Undecided:
        classes = fine_branches((expr,), SHORT_PERIOD)
        found = Size.largest(Size(at_most(tail, resolved)) for tail, (resolved,) in classes)
        found = Size(found.upper, max(reached(expr), default=None))
    if found.lower != found.upper:
        found = Size.largest([found, *(Size(None, scale) for scale in _on_witnesses(expr))])
    return found


def reached(expr: sp.Expr) -> Iterator[Scale]:
    """Orders that |expr| reaches infinitely often, whatever it does in the other rounds."""
    with suppress(Undecided):
        for tail, (resolved,) in branches((expr,), SHORT_PERIOD):
            yield from reached_on(tail, resolved)
    yield from _on_witnesses(expr)


def _on_witnesses(expr: sp.Expr) -> Iterator[Scale]:
    for tail, (resolved,) in witnesses((expr,)):
        yield from reached_on(tail, resolved)


def reached_on(tail: Tail, expr: sp.Expr, thick: bool = False) -> list[Scale]:
    """One such order on a class, or none. If `thick`, a series over those rounds may diverge."""
    with suppress(Undecided):
        scale, coefficient = tail.series(expr).lead
        if size_on(tail, expr).lower and tail.recurs((coefficient, ANY), thick=thick):
            return [scale]
    with suppress(Undecided):
        return [at_least(tail, expr)] if tail.recurs(thick=thick) else []
    return []


def limit_superior(expr: sp.Expr) -> Fraction:
    """A number that |expr| exceeds by at most o(1)."""
    ends = [Fraction(0)]
    for tail, (resolved,) in branches((expr,), SHORT_PERIOD):
        if not (series := checked_series(tail, resolved)).bounded:
            raise Undecided("a formula is not bounded")
        ends += map(abs, tail.wobbles.enclosure(series.parts()[1]))
    return max(ends)


def has_finite_sum(expr: sp.Expr) -> bool:
    """Whether Σ |expr| is proved to converge."""
    for split in (branches, fine_branches):
        with suppress(Undecided):
            sizes = ((tail, at_most(tail, f)) for tail, (f,) in split((expr,), SHORT_PERIOD))
            if all(scale is None or is_summable(tail, scale) for tail, scale in sizes):
                return True
    return False


def _by_series(expr: sp.Expr) -> Size:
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
