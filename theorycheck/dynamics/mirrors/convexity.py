"""Enclosures of a function of the weight x over all of (0, 1).

The interval is covered by cells. In a cell x = 1/t or x = 1 − 1/t for a range of real t ≥ 2, so
that the cells at both ends are unbounded ranges of t, where power sums show a sign.
"""

from heapq import heappop, heappush
from math import inf, sqrt
from typing import NamedTuple

import sympy as sp

from theorycheck.formula.intervals import Enclosures
from theorycheck.formula.outward import ONE, Interval
from theorycheck.formula.powersums import CONSTANT

_RECIPROCAL = CONSTANT[0] - 1, CONSTANT[1]
_NEAR_ZERO, _NEAR_ONE = ((_RECIPROCAL, ONE),), ((CONSTANT, ONE), (_RECIPROCAL, -ONE))
_MOST_CELLS, _LARGEST_T = 2000, 1e100
# A lower bound is good enough once it is this share of a value that occurs.
_NEAR = 0.95


class Cell(NamedTuple):
    near_one: bool
    first: float
    last: float

    @property
    def enclosures(self) -> Enclosures:
        rounds = Interval.between(self.first, self.last)
        return Enclosures(rounds, _NEAR_ONE if self.near_one else _NEAR_ZERO)

    @property
    def start(self) -> Cell:
        return self._replace(last=self.first)

    @property
    def place(self) -> str:
        if self.near_one and self.first > 1000:
            return f"x = 1 − {1 / self.first:.3g}"
        return f"x = {1 - 1 / self.first if self.near_one else 1 / self.first:.3g}"

    def halves(self) -> list[Cell]:
        """Empty if the cell cannot be cut."""
        middle = min(self.first * self.first, sqrt(self.first * self.last))
        if not self.first < middle < min(self.last, _LARGEST_T):
            return []
        return [self._replace(last=middle), self._replace(first=middle)]


_WHOLE = Cell(False, 2.0, inf), Cell(True, 2.0, inf)


class Doubt(NamedTuple):
    """A place at which a sign is `refuted`, or else near which it could not be shown."""

    place: str
    refuted: bool


def doubt_of_sign(expr: sp.Expr, sign: int) -> Doubt | None:
    """None if `expr` has this sign on all of (0, 1)."""
    spellings, waiting = _spellings(expr), list(_WHOLE)
    for count, cell in enumerate(waiting):
        if any(cell.enclosures.sign(spelling) == sign for spelling in spellings):
            continue
        if cell.start.enclosures.sign(expr) in (0, -sign):
            return Doubt(cell.start.place, refuted=True)
        if count > _MOST_CELLS or not cell.halves():
            return Doubt(cell.place, refuted=False)
        waiting += cell.halves()
    return None


def sign_in_the_middle(expr: sp.Expr) -> int | None:
    return _WHOLE[0].start.enclosures.sign(expr)


def lower_bound(expr: sp.Expr) -> float:
    """The cells always cover (0, 1), and the one with the least bound is cut in two."""
    spellings = _spellings(expr)

    def least(cell: Cell) -> float:
        return max(cell.enclosures.range(spelling).floats()[0] for spelling in spellings)

    cells, attained = sorted((least(cell), cell) for cell in _WHOLE), inf
    for _ in range(_MOST_CELLS):
        bound, cell = cells[0]
        attained = min(attained, least(cell.start))
        if 0 < bound >= _NEAR * attained or not cell.halves():
            break
        heappop(cells)
        for half in cell.halves():
            heappush(cells, (max(bound, least(half)), half))
    return cells[0][0]


def _spellings(expr: sp.Expr) -> list[sp.Expr]:
    """Enclosures lose what a common factor shows, so they also try it taken out."""
    simple = expr.is_polynomial() and all(power.exp < 20 for power in expr.atoms(sp.Pow))
    factored = sp.factor(expr) if simple else sp.powsimp(sp.factor_terms(expr))
    return list(dict.fromkeys([expr, factored]))
