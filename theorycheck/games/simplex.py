"""The simplex method without rounding, over integers or over any ordered ring."""

from collections.abc import Callable, Sequence

import numpy as np

from theorycheck.core.errors import Undecided
from theorycheck.games.matrix import to_flint

# Entries are integers, or polynomials that an eventual sign orders as if they were.
Sign = Callable[[int], int]


def integer_sign(x: int) -> int:
    return (x > 0) - (x < 0)


class Tableau:
    """Maximise c·u subject to A·u ≤ b and u ≥ 0.

    Entries are numerators over the positive `scale`, and every division is exact. Variables are
    numbered with u first and the slacks after; the last row is the objective, the last column b.
    """

    def __init__(
        self, a: Sequence[Sequence], b: Sequence, c: Sequence, sign: Sign = integer_sign
    ) -> None:
        self.zero = c[0] * 0
        self.rows = [[*row, bound] for row, bound in zip(a, b)] + [[*(-x for x in c), self.zero]]
        self.scale, self.sign = self.zero + 1, sign
        self.nonbasic = list(range(len(c)))
        self.basic = list(range(len(c), len(c) + len(b)))

    def maximise(self) -> Tableau:
        """From a feasible basis. Bland's rule takes over whenever a pivot makes no progress."""
        stalled = False
        while entering := [j for j, x in enumerate(self.rows[-1][:-1]) if self.sign(x) < 0]:
            greedy = self.sign is integer_sign and not stalled
            j = min(entering, key=(self.rows[-1] if greedy else self.nonbasic).__getitem__)
            column = [row[j] for row in self.rows[:-1]]
            i = self._ratio_test([row[-1] for row in self.rows[:-1]], column, self.basic)
            stalled = self.rows[i][-1] == 0
            self._pivot(i, j)
        return self

    def _ratio_test(self, tops: list, bottoms: list, labels: list[int]) -> int:
        usable = [k for k in np.argsort(labels).tolist() if self.sign(bottoms[k]) > 0]
        if not usable:
            raise Undecided("the signs contradict each other, so a class of rounds may be empty")
        best = usable[0]
        for k in usable[1:]:
            if self.sign(tops[k] * bottoms[best] - tops[best] * bottoms[k]) < 0:
                best = k
        return best

    def _pivot(self, i: int, j: int) -> None:
        flip = self.sign(self.rows[i][j])
        chosen = [x * flip for x in self.rows[i]]
        pivot, before = chosen[j], self.scale
        for k, row in enumerate(self.rows):
            factor = row[j]
            if k != i and (factor != 0 or pivot != before):
                self.rows[k] = [(x * pivot - factor * y) // before for x, y in zip(row, chosen)]
                self.rows[k][j] = -factor * flip
        chosen[j] = before * flip
        self.rows[i], self.scale = chosen, pivot
        self.basic[i], self.nonbasic[j] = self.nonbasic[j], self.basic[i]

    def enter(self, rows: list[int], columns: list[int]) -> bool:
        """Make `columns` basic in `rows`, pivot by pivot; whether that basis is feasible."""
        waiting = list(rows)
        for j in columns:
            if (i := next((i for i in waiting if self.sign(self.rows[i][j])), None)) is not None:
                self._pivot(i, j)
                waiting.remove(i)
        return all(self.sign(row[-1]) >= 0 for row in self.rows[:-1])

    def jump(self, rows: list[int], columns: list[int]) -> None:
        """Make `columns` basic in `rows` at once, then restore feasibility. Integers only."""
        whole = np.array(self.rows, object)
        corner = to_flint(whole[np.ix_(rows, columns)])
        if (scale := abs(corner.det())) == 0:
            return
        inverse = (corner.inv() * scale).numer_denom()[0]
        # With ±1 added on the corner's diagonal, one Schur complement gives all four blocks.
        top, side, diagonal = whole[rows], whole[:, columns], range(len(rows))
        top[diagonal, columns] += 1
        side[rows, diagonal] -= 1
        result = to_flint(whole) * scale - to_flint(side) * (inverse * to_flint(top))
        self.rows, self.scale = result.tolist(), scale
        for i, j in zip(rows, columns):
            self.basic[i], self.nonbasic[j] = self.nonbasic[j], self.basic[i]
        self._restore_feasibility()

    def _restore_feasibility(self) -> None:
        """The dual method, on a copy of the objective that is made optimal by rounding it up."""
        costs = [(max(0, x * 2**80 // self.scale) + 1) * self.scale for x in self.rows[-1]]
        self.rows.append(costs)
        stalled = False
        while negative := [i for i in range(len(self.basic)) if self.rows[i][-1] < 0]:
            i = min(negative, key=lambda i: self.basic[i] if stalled else self.rows[i][-1])
            j = self._ratio_test(self.rows[-1], [-x for x in self.rows[i][:-1]], self.nonbasic)
            stalled = self.rows[-1][j] == 0
            self._pivot(i, j)
        self.rows.pop()

    @property
    def value(self) -> int:
        return self.rows[-1][-1]

    @property
    def primal(self) -> list:
        values = {label: row[-1] for label, row in zip(self.basic, self.rows)}
        return [values.get(j, self.zero) for j in range(len(self.nonbasic))]

    @property
    def dual(self) -> list:
        values = dict(zip(self.nonbasic, self.rows[-1]))
        return [values.get(len(self.nonbasic) + i, self.zero) for i in range(len(self.basic))]


def deepest(cone: Sequence[Sequence], sign: Sign = integer_sign) -> tuple[list, list[bool]]:
    """A u ≥ 0 with cone·u ≤ 0 that is strict in every row where any is, and those rows."""
    zero, count, size = cone[0][0] * 0, len(cone), len(cone[0])
    units = [[zero + (i == k) for k in range(count)] for i in range(count)]
    a = [[*row, *unit] for row, unit in zip(cone, units)] + [[zero] * size + u for u in units]
    b, c = [zero] * count + [zero + 1] * count, [zero] * size + [zero + 1] * count
    solution = Tableau(a, b, c, sign).maximise().primal
    return solution[:size], [sign(slack) > 0 for slack in solution[size:]]
