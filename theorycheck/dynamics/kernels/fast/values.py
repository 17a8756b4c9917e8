"""The values v_t* along a run, without a linear program for each round.

Any y gives the cheap bound v_t* ≥ min_i (C_t y)_i, and so a ceiling on the round's gap. Only rounds
whose ceiling could beat the window's largest gap are solved, and most share one optimal basis.
"""

from collections import defaultdict

import numpy as np

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.forms import largest_form
from theorycheck.dynamics.kernels.fast.pivoting import Basis, equalisers, optimal_basis
from theorycheck.dynamics.match import Match
from theorycheck.games.matrix import Matrix
from theorycheck.games.solve import solve_game

# Relative to the size of the payoffs: how well a value is certified, and where gaps become noise.
ACCURACY, FLOOR = 2e-14, 1e-13
_PHASES = 64
# So many games are solved together in the time of one alone.
_BATCH = 64


class Solver:
    """Follows the optimal basis of a game as it changes."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.basis: Basis | None = None
        # Whether the optimum has just moved within its basis, so that the last pair is stale.
        self.is_moving = False
        self.x, self.y = (np.full(size, 1 / size) for size in game.shape)

    def values(self, block: Block, rounds: np.ndarray) -> np.ndarray:
        values, waiting = np.empty(len(rounds)), np.arange(len(rounds))
        longest, size = max(1, (1 << 18) // sum(self.game.shape) ** 2 * 4), 16
        while waiting.size:
            batch, waiting = waiting[: min(size, longest)], waiting[min(size, longest) :]
            for attempt in (self._same_pair, self._same_basis)[self.is_moving :]:
                if batch.size:
                    values[batch], sure = attempt(block, rounds[batch])
                    batch = batch[~sure]
            size = 2 if batch.size else 4 * size
            if batch.size:
                values[batch[0]] = self._solve(block, rounds[batch[:1]])
                waiting = np.concatenate([batch[1:], waiting])
        return values

    def opponent(self, weights: np.ndarray) -> np.ndarray:
        """A strategy of the opponent, optimal up to rounding, for these weights of the matrices."""
        nothing, scale = np.empty(0), abs(weights).sum(keepdims=True)
        block = Block(1, weights[:, None], nothing, nothing, np.ones(1), nothing, scale, 0.0, ())
        self.values(block, np.zeros(1, int))
        return self.y

    def floors(self, block: Block, rounds: np.ndarray | slice) -> np.ndarray:
        """Lower bounds on the values, from the latest y."""
        against = self.game.matrices @ self.y
        weights = np.ascontiguousarray(block.weights[:, rounds])
        if not self.game.sampled:
            return -largest_form(weights, -against)
        drawn = block.extra_weight[rounds, None] * (block.extra[rounds] @ self.y)
        return (weights.T @ against + drawn).min(axis=1)

    def _certify(self, block: Block, rounds: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple:
        weights = block.weights[:, rounds, None]
        upper = (weights * (x @ self.game.matrices)).sum(axis=0)
        lower = (weights * (y @ self.game.transposed)).sum(axis=0)
        if self.game.sampled:
            extra, weight = block.extra[rounds], block.extra_weight[rounds, None]
            upper += weight * (x[:, None, :] @ extra)[:, 0]
            lower += weight * (extra @ y[:, :, None])[:, :, 0]
        upper, lower = upper.max(axis=1), lower.min(axis=1)
        return (upper + lower) / 2, upper - lower <= ACCURACY * block.scale[rounds]

    def _same_pair(self, block: Block, rounds: np.ndarray) -> tuple:
        return self._certify(block, rounds, self.x[None], self.y[None])

    def _same_basis(self, block: Block, rounds: np.ndarray) -> tuple:
        failure = 0, np.zeros(len(rounds), bool)
        if self.basis is None:
            return failure
        rows, columns = self.basis
        parts = self.game.matrices[:, rows[:, None], columns].reshape(-1, len(rows) ** 2)
        corners = (block.weights[:, rounds].T @ parts).reshape(-1, len(rows), len(rows))
        if self.game.sampled:
            extra = block.extra[np.ix_(rounds, rows, columns)]
            corners += block.extra_weight[rounds, None, None] * extra
        x, y = (np.zeros((len(rounds), size)) for size in self.game.shape)
        try:
            with np.errstate(all="ignore"):
                x[:, rows], y[:, columns] = equalisers(corners)
        except np.linalg.LinAlgError:
            return failure
        values, sure = self._certify(block, rounds, x, y)
        if sure.any():
            self.is_moving = bool(abs(y[sure][-1] - self.y).max() > FLOOR)
            self.x, self.y = x[sure][-1], y[sure][-1]
        return values, sure

    def _solve(self, block: Block, rounds: np.ndarray) -> float:
        matrix = self.game.matrix(block, rounds[0])
        for start in (self.basis, None):
            self.basis = optimal_basis(matrix, start)
            values, sure = self._same_basis(block, rounds)
            if sure[0]:
                return values[0]
        exact, self.is_moving = solve_game(Matrix(matrix)), False
        self.x, self.y = np.array(exact.x, float), np.array(exact.y, float)
        return float(exact.value)


class Values:
    moves = True

    def __init__(self, game: Game) -> None:
        self.game = game
        self.period = game.period if game.period <= _PHASES else 1
        self.solvers: dict[int, Solver] = defaultdict(lambda: Solver(game))

    def solver(self, block: Block, r: int) -> Solver:
        return self.solvers[(block.first + r) % self.period]

    def gaps(self, block: Block, worst: np.ndarray, rounds: np.ndarray | None = None) -> np.ndarray:
        """The gaps of some rounds of the block, by default all, given each round's V_t(x_t)."""
        rounds = np.arange(len(block)) if rounds is None else rounds
        return np.maximum(worst[rounds] - self.values(block, rounds), 0)

    def values(self, block: Block, rounds: np.ndarray) -> np.ndarray:
        known = self._all(block)
        return self._solved(block, rounds) if known is None else known[rounds]

    def _all(self, block: Block) -> np.ndarray | None:
        """The values of all rounds, if so many runs share them that this saves time."""
        if len(block) > _BATCH * (block.runs - 1):
            return None
        return block.once("values", lambda: self._solved(block, np.arange(len(block))))

    def _solved(self, block: Block, rounds: np.ndarray) -> np.ndarray:
        if self.period == 1:
            return self.solver(block, 0).values(block, rounds)
        values, phases = np.empty(len(rounds)), rounds % self.period
        for phase in np.unique(phases):
            same = phases == phase
            values[same] = self.solver(block, phase).values(block, rounds[same])
        return values

    def _floors(self, block: Block) -> np.ndarray:
        """Lower bounds on all values."""
        if self.period == 1:
            return self.solver(block, 0).floors(block, slice(None))
        floors = np.empty(len(block))
        for r in range(min(self.period, len(block))):
            phase = slice(r, None, self.period)
            floors[phase] = self.solver(block, r).floors(block, phase)
        return floors

    def leaders(
        self, block: Block, worst: np.ndarray, best: float, slack: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rounds and gaps that include every gap above the largest minus `slack`, and above `best`.

        A negative `slack` passes over gaps that beat the largest by no more than rounding.
        """
        if (known := self._all(block)) is not None:
            found = worst - known
            is_top = found >= found[found.argmax()] - max(slack, 0)
            rounds = (is_top & (found > best - slack)).nonzero()[0]
            return rounds, found[rounds]
        solved, gaps = [np.empty(0, int)], [np.empty(0)]
        floors = block.once("floors", lambda: self._floors(block))
        ceilings = worst - floors
        for r in range(min(self.period, len(block))):
            size, top = 1, r + self.period * ceilings[r :: self.period].argmax(keepdims=True)
            alive = None
            while ceilings[top].max() > best - slack:
                solved.append(top)
                gaps.append(worst[top] - self.values(block, top))
                best, ceilings[top] = max(best, gaps[-1].max()), -1e301
                if alive is None:
                    alive = r + self.period * np.flatnonzero(
                        ceilings[r :: self.period] > best - slack
                    )
                if not (alive := alive[ceilings[alive] > best - slack]).size:
                    break
                # The solver's latest y is nearer, and gives all runs better floors.
                floors[alive] = np.maximum(
                    floors[alive], self.solver(block, r).floors(block, alive)
                )
                ceilings[alive] = worst[alive] - floors[alive]
                size = min(len(alive), 1 if len(solved) < 6 else 2 * size)
                top = np.sort(alive[np.argpartition(-ceilings[alive], size - 1)[:size]])
        return np.concatenate(solved), np.concatenate(gaps)


class Zeros(Values):
    """The baseline of a measure that needs no value."""

    moves = False

    def _all(self, block: Block) -> np.ndarray:
        return np.zeros(len(block))


def baseline(game: Game, match: Match) -> Values:
    """What is taken off the worst payoffs to give the measure."""
    return Zeros(game) if match.measure == "duality-gap" else Values(game)
