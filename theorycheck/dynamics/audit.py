"""Check along a run the inequality that holds for every T and every strategy u:

    Σ f_t/λ_t + D(u, x_(T+1))  ≤  D(u, x_1) + Σ γ_t(u)/λ_t + Σ K_t/λ_t².        (A)

The values v_t* cancel from f_t − γ_t(u) = V_t(x_t) − V_t(u), so every round is counted exactly.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from theorycheck.dynamics.blocks import Arrays, Block, Game
from theorycheck.dynamics.kernels.fast.compiling import compiled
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
_AT_ONCE = 512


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
        arrays, eta = self.game.arrays(block), block.eta
        worst, spreads = np.empty((2, len(block)))
        g = np.empty(len(self.reference))
        if self.game.sampled:
            worst = self.game.gains(block, np.tile(self.reference, (len(block), 1))).max(axis=1)
        else:
            _worst_payoffs(block.weights, self.against, worst, np.empty(_AT_ONCE))
        _spreads(arrays, played.path.columns, self.mirror.hoeffding, spreads, g)
        self.sums += eta @ (played.worst - worst), (eta * eta) @ spreads, eta @ block.scale

    def _sample(self, block: Block, played: Played) -> None:
        if window_end(block.first - 1) < block.first or not self.marks:
            width = window_end(block.first) - block.first + 1
            self.marks = np.unique(block.first + (_SHARES * width).astype(int)).tolist()
        inside = (t for t in self.marks if block.first <= t <= block.last)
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
def _worst_payoffs(
    weights: np.ndarray, against: np.ndarray, worst: np.ndarray, payoffs: np.ndarray
) -> None:
    """V_t(u) in each round. The inner loops run over rounds, so they are long in a small game."""
    for first in range(0, len(worst), len(payoffs)):
        tops = worst[first : first + len(payoffs)]
        tops[:] = -1e300
        for j in range(against.shape[1]):
            payoffs[:] = 0
            for k in range(len(weights)):
                part, gain = weights[k, first:], against[k, j]
                for r in range(len(tops)):
                    payoffs[r] += part[r] * gain
            for r in range(len(tops)):
                tops[r] = max(tops[r], payoffs[r])


@compiled
def _spreads(
    game: Arrays, columns: np.ndarray, hoeffding: bool, spreads: np.ndarray, g: np.ndarray
) -> None:
    """σ·K_t in each round."""
    for r in range(len(columns)):
        column(game, r, columns[r], g)
        spreads[r] = spread(g, hoeffding)
