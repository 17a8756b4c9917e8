"""Games A_r that stand for C_t, and strategies u to measure the learner against.

F is the sum of their gap functions. They are exact, and `games` are floats close to them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.bounds.boxes import seminorms
from theorycheck.bounds.recursion import NO_DEVIATIONS, NO_SHARPNESS, Deviations, Sharpness
from theorycheck.bounds.sharpness import deviations_of, sharpness_of
from theorycheck.bounds.stretches import Model
from theorycheck.dynamics.kernels.fast.pivoting import nearly_optimal
from theorycheck.games.matrix import Matrix, Vector
from theorycheck.games.solve import Solution, solve_game

_EPS = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Comparator:
    """`excess` bounds F(u), and what the rounding of the games adds to it."""

    u: Vector
    excess: float
    sharpness: Sharpness
    deviations: Deviations


class Reference:
    def __init__(self, model: Model, offsets: np.ndarray) -> None:
        self.model, self.offsets = model, offsets
        self.games = np.tensordot(model.limits + offsets, model.game.matrices, 1)
        # An entry or a payoff is a sum of at most this many products, of at most this size.
        count = sum(model.game.shape) + len(model.game.terms) + 4
        size = (abs(model.limits) + abs(offsets)).sum(axis=1).max()
        self.rounding = 4 * count * _EPS * float(size)
        self.width = float(np.ptp(self.games, axis=(1, 2)).max()) + self.rounding
        radius = seminorms(self.games, model.mirror.hoeffding).max()
        self.radius = float(radius) + self.rounding * model.game.shape[0]

    @cached_property
    def _solutions(self) -> list[Solution]:
        distinct = {game.tobytes(): game for game in self.games}
        solved = {
            key: solve_game(Matrix(game), nearly_optimal(game)) for key, game in distinct.items()
        }
        return [solved[game.tobytes()] for game in self.games]

    @cached_property
    def optimum(self) -> Comparator:
        """That of the game which is surest to share it with the others."""
        r = max(range(len(self.games)), key=lambda r: self._solutions[r].nondegenerate)
        sharpness = sharpness_of(self.games[r], self._solutions[r], self.model.mirror)
        return self.comparator(self._solutions[r].x, sharpness)

    def comparator(self, u: Vector, sharpness: Sharpness = NO_SHARPNESS) -> Comparator:
        weights, deviations = np.array(u, float), NO_DEVIATIONS
        gaps = (weights @ self.games).max(axis=1) - [float(one.value) for one in self._solutions]
        excess = float(np.maximum(gaps, 0).sum() + 2 * len(gaps) * self.rounding)
        if self.model.mirror.hoeffding:
            deviations = deviations_of(np.hstack(list(self.games)), weights)
        return Comparator(u, excess, sharpness, deviations)
