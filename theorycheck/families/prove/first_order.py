"""Large games whose limit is degenerate, but whose ties are broken to first order.

A late round suggests the basis, and Lemma "First order" confirms it for all later ones.
"""

from contextlib import suppress
from fractions import Fraction

import numpy as np
import sympy as sp
from flint import fmpq, fmpq_mat

from theorycheck.asymptotics.bounds import at_least
from theorycheck.asymptotics.size import Size
from theorycheck.asymptotics.wobbles import POSITIVE
from theorycheck.core.errors import Undecided
from theorycheck.families.limit import Limit
from theorycheck.families.prove.regimes import Regime
from theorycheck.formula.nodes import at_a_sample
from theorycheck.games.matrix import Matrix, Vector, support

# Up to this many entries the general proof is quick, and it finds more.
_SMALL = 150


def by_first_order(regimes: list[Regime]) -> Limit | None:
    rows, columns = regimes[0].games.matrices[0].shape
    if rows * columns <= _SMALL or any(regime.limit is None for regime in regimes):
        return None
    found = [_followed(regime) for regime in regimes]
    points = {one[0] for one in found if one}
    if None in found or len(points) > 1 or not all(regime.tail.recurs() for regime in regimes):
        return None
    distance = Size.largest(one[1] for one in found if one)
    return Limit(tuple(map(sp.Rational, points.pop())), distance)


def _followed(regime: Regime) -> tuple[Vector, Size] | None:
    """The limit of the optimal strategies, and their distance from it."""
    matrices = regime.games.matrices
    for near in _late_rounds(regime):
        solution = regime.snapshot(near).solution
        rows, columns = support(solution.x), support(solution.y)
        with suppress(Undecided, ZeroDivisionError):
            x = _Weights(regime, [matrix.transposed for matrix in matrices], rows, columns)
            y = _Weights(regime, [-matrix for matrix in matrices], columns, rows)
            if x.stay_optimal() and y.stay_optimal():
                return x.limit, x.distance()
    return None


def _late_rounds(regime: Regime) -> list[int]:
    """Rounds in which the game is near its limit, but at first not too near for floats."""
    decay = at_a_sample(regime.remainder.decay)
    slowness = 1 / float(decay) if 0 < decay < sp.oo else 1
    return [int(10 ** min(digits * slowness, 300)) + 2 for digits in (5, 7, 12)]


class _Weights:
    """A minimiser's weights on `own` that make the `replies` pay the same, to first order.

    `payoffs` has a row for each reply. The unknowns are those weights and the common payoff.
    """

    def __init__(
        self, regime: Regime, payoffs: list[Matrix], own: list[int], replies: list[int]
    ) -> None:
        if len(own) != len(replies):
            raise Undecided("the supports differ in size")
        self.regime, self.payoffs, self.own, self.replies = regime, payoffs, own, replies
        direction = [Fraction(w.p, w.q) for w in regime.direction]
        pairs = [(f, m) for f, m in zip(regime.deviations, payoffs) if f != 0]
        self.deviations = [f for f, _ in pairs]
        game, *terms = (
            m.rational(own) for m in (Matrix.combine(direction, payoffs), *(m for _, m in pairs))
        )
        system, *changes = (self._equations(m, m is game) for m in (game, *terms))
        self.is_singular = system.rank() < system.nrows()
        if self.is_singular and len(changes) == 1:
            system, changes = _divided(system, changes[0])
        solution = system.solve(fmpq_mat([[0]] * len(own) + [[1]]))
        zero = fmpq_mat(game.nrows(), 1)
        self.slacks = _slacks(game, solution, zero)
        weights = fmpq_mat(solution.tolist()[:-1])
        self.slopes = [
            _slacks(game, system.solve(-change * solution), term * weights)
            for change, term in zip(changes, terms)
        ]

    def _equations(self, payoffs: fmpq_mat, is_limit: bool) -> fmpq_mat:
        table, one = payoffs.tolist(), int(is_limit)
        return fmpq_mat([*([*table[j], -one] for j in self.replies), [*[one] * len(self.own), 0]])

    @property
    def limit(self) -> Vector:
        at = {i: Fraction(int(w.p), int(w.q)) for i, w in zip(self.own, self.slacks)}
        return tuple(at.get(i, Fraction(0)) for i in range(self.payoffs[0].shape[1]))

    def distance(self) -> Size:
        if not self.is_singular:
            return self.regime.differences(self.limit, self.replies)
        moves = any(slope != 0 for slope in self.slopes[0][: len(self.own)])
        return self.regime.remainder if moves else Size(self.regime.remainder.upper)

    def stay_optimal(self) -> bool:
        """Whether late weights are positive, and every other reply pays less or is a copy."""
        rows = list(map(tuple, np.hstack([matrix.exact[0] for matrix in self.payoffs])))
        played = {rows[j] for j in self.replies}
        is_copy = [False] * len(self.own) + [row in played for row in rows]
        return all(
            is_copy[k] or slack > 0 or (slack == 0 and self._rises(k))
            for k, slack in enumerate(self.slacks)
        )

    def _rises(self, k: int) -> bool:
        """Whether the first-order term of slack k is positive, and outweighs the second order."""
        tail, remainder = self.regime.tail, self.regime.remainder.upper
        shares = (sp.Rational(int(slope[k].p), int(slope[k].q)) for slope in self.slopes)
        first = sp.Add(*(share * f for share, f in zip(shares, self.deviations)))
        if remainder is None or tail.signs(first) != POSITIVE:
            return False
        return at_least(tail, first) > remainder**2 * self.regime.lead[0]


def _slacks(game: fmpq_mat, solution: fmpq_mat, offsets: fmpq_mat) -> list[fmpq]:
    """The weights, and then by how much each reply pays less than the common payoff."""
    *weights, value = solution.entries()
    paid = game * fmpq_mat([[weight] for weight in weights]) + offsets
    return [*weights, *(value - one for one in paid.entries())]


def _divided(system: fmpq_mat, change: fmpq_mat) -> tuple[fmpq_mat, list[fmpq_mat]]:
    """The equations (system + s·change), where each combination that is a multiple of s is divided
    by it. That happens where both players mix strategies that are equal in the limit."""
    null, count = system.numer_denom()[0].transpose().nullspace()
    combinations = fmpq_mat(null.transpose().tolist()[:count]).rref()[0]
    limits, changes = system.tolist(), change.tolist()
    for weights, divided in zip(combinations.tolist(), (combinations * change).tolist()):
        if weights[-1] != 0:
            raise Undecided("the weights do not stay bounded")
        first = next(k for k, weight in enumerate(weights) if weight != 0)
        limits[first], changes[first] = divided, [0] * len(divided)
    return fmpq_mat(limits), [fmpq_mat(changes)]
