"""Check along a run the inequality that holds for every T and every strategy u:

    Σ f_t/λ_t + D(u, x_(T+1))  ≤  D(u, x_1) + Σ γ_t(u)/λ_t + Σ K_t/λ_t².        (A)

The values v_t* cancel from f_t − γ_t(u) = V_t(x_t) − V_t(u), so every round is counted exactly.
"""

from bisect import bisect, bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from math import inf
from typing import NamedTuple, cast

import numpy as np

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.forms import largest_form
from theorycheck.dynamics.kernels.fast.values import FLOOR, Values
from theorycheck.dynamics.match import Player
from theorycheck.dynamics.mirrors.steps import first_state
from theorycheck.dynamics.played import Path, Played
from theorycheck.dynamics.windows import window_end

Samples = dict[int, float]  # scattered rounds of a window, with their V_t(x_t)
_SHARES = np.arange(1, 33) * 0.6180339887 % 1
# The share of Σ K_t/λ_t² by which D can fall over a window through chatter alone.
_CHATTER = 0.1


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
            for t, worst in stage.samples.items():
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


class Checkpoint(NamedTuple):
    """The sums of (A) up to the `last` round, and where that leaves the learner."""

    last: int
    sums: tuple[float, float, float]
    path: Path
    samples: Samples


@lru_cache(maxsize=256)
def _marks(first: int) -> list[int]:
    """Scattered rounds, from this one to the end of its window."""
    width = window_end(first) - first + 1
    return sorted({*(first + (_SHARES * width).astype(int)).tolist()})


class Audit:
    def __init__(self, game: Game, learner: Player, reference: np.ndarray) -> None:
        self.game, self.learner, self.reference = game, learner, reference
        self.against = reference @ game.matrices
        self.regret = self.squares = self.travel = 0.0
        self.samples: Samples = {}
        self.marks: list[int] = []

    def add(self, block: Block, played: Played) -> None:
        assert played.path.squares is not None
        self._sample(block, played)
        worst = block.once(("worst", self.reference.tobytes()), lambda: self._worst(block))
        self.regret += block.eta @ played.worst - block.eta @ worst
        self.squares += played.path.squares
        self.travel += block.reach.travel

    def _worst(self, block: Block) -> np.ndarray:
        """V_t(u) in each round."""
        if self.game.sampled:
            return self.game.gains(block, np.tile(self.reference, (len(block), 1))).max(axis=1)
        return largest_form(block.weights, self.against)

    def _sample(self, block: Block, played: Played) -> None:
        if not self.marks or window_end(block.first - 1) < block.first:
            self.marks = _marks(block.first)
        inside = self.marks[bisect_left(self.marks, block.first) : bisect(self.marks, block.last)]
        self.samples.update(zip(inside, played.worst[np.array(inside, int) - block.first].tolist()))

    def checkpoint(self, block: Block, played: Played) -> Checkpoint:
        samples, self.samples = self.samples, {}
        sums = self.regret, self.squares, self.travel
        return Checkpoint(block.last, sums, played.path, samples)

    def inequality(self, checkpoints: Sequence[Checkpoint]) -> Inequality:
        mirror = self.learner.mirror
        assert mirror.sigma
        points, duals = ([part] for part in first_state(mirror, self.learner.start))
        points += [one.path.x for one in checkpoints]
        duals += [cast(np.ndarray, one.path.dual) for one in checkpoints]
        states = np.array([points, duals], float)
        initial, *finals = mirror.divergences(self.reference, *states).tolist()
        regrets, squares, travels = np.transpose([one.sums for one in checkpoints])
        variances = squares / mirror.sigma
        stages = zip(checkpoints, finals, variances)
        return Inequality(
            initial_divergence=initial,
            weighted_excess=regrets[-1],
            weighted_squares=variances[-1],
            final_divergence=finals[-1],
            least_slack=min(inf, *(initial + variances - regrets - finals)),
            tolerance=1e-9 * (1 + travels[-1] + variances[-1] + initial),
            game=self.game,
            stages=tuple(
                Stage(one.last, final, variance, one.samples)
                for one, final, variance in stages
                if len(one.samples) > 2
            ),
        )
