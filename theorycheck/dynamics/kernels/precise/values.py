"""The value of one round's game to the working precision."""

from functools import reduce

import numpy as np
from mpmath import mpf

from theorycheck.dynamics.kernels.fast.pivoting import Basis, optimal_basis
from theorycheck.dynamics.kernels.precise.rounds import Round
from theorycheck.games.matrix import Matrix
from theorycheck.games.solve import solve_game

_SLACK_BITS = 40


class PreciseValues:
    """A float64 basis is refined with exact residuals, and certified by both players' bounds."""

    def __init__(self) -> None:
        self.basis: Basis | None = None
        self.known: dict[tuple, int] = {}

    def value(self, round_: Round) -> mpf:
        key = tuple(round_.scaled[0])
        if key not in self.known:
            if len(self.known) > 5000 or round_.game.game.sampled:
                self.known.clear()
            self.known[key] = self._solve(round_) if key else 0
        return round_.unscaled(self.known[key])

    def _solve(self, round_: Round) -> int:
        bits, terms = round_.game.bits, round_.scaled[0]
        matrix = reduce(np.add, (weight / (1 << bits) * part.floats for weight, part in terms))
        self.basis = rows, columns = optimal_basis(matrix, self.basis)
        system = np.ones((len(rows) + 1,) * 2)
        system[:-1, :-1], system[-1, -1] = matrix[np.ix_(rows, columns)], 0
        if np.linalg.cond(system, 1) < 1e12:
            inverse = np.linalg.inv(system)
            upper = _refine(round_, inverse.T, rows, columns, left=True).max()
            lower = _refine(round_, inverse, columns, rows, left=False).min()
            if upper - lower < 1 << _SLACK_BITS:
                return (upper + lower) // 2
        entries = reduce(np.add, (part.whole * weight for weight, part in terms))
        return int(solve_game(Matrix(entries >> bits)).value)


def _refine(
    round_: Round, inverse: np.ndarray, support: np.ndarray, replies: np.ndarray, left: bool
) -> np.ndarray:
    """The payoffs against the strategy on `support` that makes the `replies` equal."""
    one = 1 << round_.game.bits
    strategy = np.zeros(round_.game.game.shape[not left], object)
    payoffs = np.zeros(round_.game.game.shape[left], object)
    for _ in range(round_.game.bits // 8):
        residual = np.append(payoffs[replies[0]] - payoffs[replies], one - strategy.sum())
        size = int(abs(residual).max()).bit_length()
        if size < _SLACK_BITS // 2:
            break
        change = (inverse @ (residual / (1 << size)).astype(float))[:-1]
        # NumPy would make floats of a list that has integers both below 0 and above 2^63.
        strategy[support] += np.array([int(s * 2.0**60) << size >> 60 for s in change], object)
        payoffs = round_.times(strategy, left)
    if strategy.min() < 0:
        strategy = np.maximum(strategy, 0)
        payoffs = round_.times(strategy, left)
    return payoffs * one // strategy.sum()
