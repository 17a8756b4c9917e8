"""Check along a run the inequality that holds for every T and every strategy u:

    Σ f_t/λ_t + D(u, x_(T+1))  ≤  D(u, x_1) + Σ γ_t(u)/λ_t + Σ K_t/λ_t².        (A)

The values v_t* cancel from f_t − γ_t(u) = V_t(x_t) − V_t(u), so every round is counted exactly.
"""

from bisect import bisect, bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from theorycheck.dynamics.blocks import Arrays, Block, Game
from theorycheck.dynamics.kernels.fast.compiling import compiled
from theorycheck.dynamics.kernels.fast.forms import largest_form
from theorycheck.dynamics.kernels.fast.responses import column
from theorycheck.dynamics.kernels.fast.values import FLOOR, Values
from theorycheck.dynamics.match import Player
from theorycheck.dynamics.mirrors.arithmetic import shared
from theorycheck.dynamics.mirrors.steps import first_state
from theorycheck.dynamics.played import Played
from theorycheck.dynamics.windows import window_end

Samples = tuple[tuple[int, float], ...]  # scattered rounds of a window, with their V_t(x_t)
_SHARES = np.arange(1, 33) * 0.6180339887 % 1
# The share of Σ K_t/λ_t² by which D can fall over a window through chatter alone.
_CHATTER = 0.1
_AT_ONCE = 256


@dataclass(frozen=True)
class Stage:
    """D(u, x_(T+1)) and Σ K_t/λ_t² at the `last` round T of a window, and samples from it."""

    last: int
    divergence: float
    variance: float
    samples: Samples


@dataclass(frozen=True, kw_only=True)
class Inequality:
    """The terms of (A) at the last round, and the least slack at the end of any window."""

    initial_divergence: float
    weighted_excess: float
    weighted_squares: float
    final_divergence: float
    least_slack: float
    tolerance: float
    game: Game
    stages: tuple[Stage, ...]

    @cached_property
    def transient(self) -> bool:
        """Whether t·f_t/λ_t is not yet falling in typical rounds, as Theorem A says it will."""
        values, typical = Values(self.game), []
        for stage in self.stages[-16:]:
            ratios = []
            for t, worst in stage.samples:
                block = self.game.block(t, 1)
                gap = values.gaps(block, np.array([worst]))[0]
                ratios.append(t * block.eta[0] * gap * (gap > 100 * FLOOR * block.scale[0]))
            # The largest samples may be the rare rounds that the theorem allows.
            typical.append(np.mean(sorted(ratios)[:-2]))
        return len(typical) < 16 or sum(typical[8:]) > max(0.95 * sum(typical[:8]), 1e-9)

    @property
    def approach(self) -> tuple[np.ndarray, np.ndarray]:
        """The late rounds T in which D(u, x_(T+1)) falls by more than chatter could, and D there.

        Such a fall pays for the gaps in (A): they are the cost of reaching u, and may end there.
        """
        moving: list[Stage] = []
        for earlier, stage in reversed(list(pairwise(self.stages))):
            fall, chatter = earlier.divergence - stage.divergence, stage.variance - earlier.variance
            if not (stage.divergence > 0 and fall > _CHATTER * chatter):
                break
            moving.insert(0, stage)
        return np.array([s.last for s in moving]), np.array([s.divergence for s in moving])

    @property
    def slack(self) -> float:
        right = self.initial_divergence + self.weighted_squares
        return right - self.weighted_excess - self.final_divergence

    @property
    def holds(self) -> bool:
        return self.least_slack >= -self.tolerance

    def to_dict(self) -> dict[str, float]:
        return {
            "holds": self.holds,
            "slack": self.slack,
            "least_slack": self.least_slack,
            "initial_divergence": self.initial_divergence,
            "weighted_excess": self.weighted_excess,
            "weighted_squares": self.weighted_squares,
            "final_divergence": self.final_divergence,
        }


@shared
def spread(g: np.ndarray, hoeffding: bool) -> float:
    """σ·K_t for the losses g: Hoeffding's osc(g)²/8 for Hedge, else ‖g − mean‖²/2."""
    low, high, mean, squares = g[0], g[0], 0.0, 0.0
    for i in range(len(g)):
        low, high, mean = min(low, g[i]), max(high, g[i]), mean + g[i]
    if hoeffding:
        return (high - low) ** 2 / 8
    for i in range(len(g)):
        squares += (g[i] - mean / len(g)) ** 2
    return squares / 2


class Audit:
    def __init__(self, game: Game, learner: Player, reference: np.ndarray) -> None:
        self.game, self.mirror, self.reference = game, learner.mirror, reference
        self.against = reference @ game.matrices
        initial = self.mirror.divergence(reference, *first_state(self.mirror, learner.start))
        self.sums, self.least, self.initial = np.zeros(3), np.inf, initial
        self.stages: tuple[Stage, ...] = ()
        self.last = 0
        self.samples: Samples = ()
        self.marks: list[int] = []

    def add(self, block: Block, played: Played) -> None:
        assert played.path.columns is not None
        self._sample(block, played)
        self.last = block.last
        worst = block.once(("worst", self.reference.tobytes()), lambda: self._worst(block))
        eta, squares = block.eta, self._squares(block, played.path.columns)
        self.sums += eta @ (played.worst - worst), squares, eta @ block.scale

    def _worst(self, block: Block) -> np.ndarray:
        """V_t(u) in each round."""
        if self.game.sampled:
            return self.game.gains(block, np.tile(self.reference, (len(block), 1))).max(axis=1)
        return largest_form(block.weights, self.against)

    def _squares(self, block: Block, columns: np.ndarray) -> float:
        """σ·Σ K_t/λ_t²."""
        (rows, width), hoeffding = self.game.shape, self.mirror.hoeffding
        if width > 3 * block.runs or self.game.sampled:
            return _summed(self.game.arrays(block), columns, block.eta, hoeffding, np.empty(rows))
        table = block.once(("spreads", hoeffding), lambda: self._table(block))
        return _looked_up(table, columns, block.eta)

    def _table(self, block: Block) -> np.ndarray:
        """σ·K_t for every column, and not only for that which was met."""
        rows, width = self.game.shape
        table, room = np.empty((width, len(block))), np.empty((rows, _AT_ONCE))
        _all_spreads(self.game.transposed, block.weights, self.mirror.hoeffding, table, room)
        return table

    def _sample(self, block: Block, played: Played) -> None:
        if window_end(block.first - 1) < block.first or not self.marks:
            width = window_end(block.first) - block.first + 1
            self.marks = sorted({*(block.first + (_SHARES * width).astype(int)).tolist()})
        inside = self.marks[bisect_left(self.marks, block.first) : bisect(self.marks, block.last)]
        self.samples += tuple((t, played.worst[t - block.first]) for t in inside)

    def check(self, played: Played) -> Inequality:
        regret, variance, travel = self.sums
        assert self.mirror.sigma
        variance /= self.mirror.sigma
        point, dual = (np.array(values, float) for values in (played.path.x, played.path.dual))
        final = self.mirror.divergence(self.reference, point, dual)
        self.least = min(self.least, self.initial + variance - regret - final)
        tolerance = 1e-9 * (1 + travel + variance + self.initial)
        if len(self.samples) > 2:
            self.stages += (Stage(self.last, final, variance, self.samples),)
        self.samples = ()
        return Inequality(
            initial_divergence=self.initial,
            weighted_excess=regret,
            weighted_squares=variance,
            final_divergence=final,
            least_slack=self.least,
            tolerance=tolerance,
            game=self.game,
            stages=self.stages,
        )


@compiled
def _all_spreads(
    transposed: np.ndarray,
    weights: np.ndarray,
    hoeffding: bool,
    table: np.ndarray,
    room: np.ndarray,
) -> None:
    """The losses are formed a row at a time for many rounds, since a column fills no vector."""
    for first in range(0, table.shape[1], room.shape[1]):
        for j in range(len(table)):
            spreads = table[j, first : first + room.shape[1]]
            room[:] = 0
            for k in range(len(weights)):
                part = weights[k, first:]
                for i in range(len(room)):
                    entry, losses = transposed[k, j, i], room[i]
                    for r in range(len(spreads)):
                        losses[r] += part[r] * entry
            for r in range(len(spreads)):
                spreads[r] = spread(room[:, r], hoeffding)


@compiled
def _looked_up(table: np.ndarray, columns: np.ndarray, eta: np.ndarray) -> float:
    total = 0.0
    for r in range(len(columns)):
        total += eta[r] ** 2 * table[np.uintp(columns[r]), r]
    return total


@compiled
def _summed(
    game: Arrays, columns: np.ndarray, eta: np.ndarray, hoeffding: bool, g: np.ndarray
) -> float:
    total = 0.0
    for r in range(len(columns)):
        column(game, r, columns[r], g)
        total += eta[r] ** 2 * spread(g, hoeffding)
    return total
