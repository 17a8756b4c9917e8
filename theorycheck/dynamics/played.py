"""What an engine hands back for each block of rounds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from theorycheck.dynamics.blocks import Block
from theorycheck.io.series import Series


@dataclass(frozen=True)
class Certainty:
    """How far the run is known to be the true trajectory."""

    certain_until: int
    checked_until: int
    ties: int = 0


@dataclass(frozen=True, kw_only=True)
class Path:
    """Where the block left the players. An opponent that learns has a `y`.

    Against a best response, `squares` is the block's σ·Σ K_t/λ_t².
    """

    x: np.ndarray
    dual: np.ndarray | None = None
    squares: float | None = None
    y: np.ndarray | None = None
    duality_gap: float | None = None


@dataclass(frozen=True)
class Totals:
    """Sums over the rounds so far, in float64."""

    rounds: int
    x: np.ndarray
    y: np.ndarray
    loss: np.ndarray
    payoff: float

    @staticmethod
    def none(shape: tuple[int, int]) -> Totals:
        return Totals(0, np.zeros(shape[0]), np.zeros(shape[1]), np.zeros(shape[0]), 0.0)

    @staticmethod
    def of(trail: np.ndarray, replies: np.ndarray, losses: np.ndarray) -> Totals:
        x, y, loss = (part.sum(axis=0) for part in (trail, replies, losses))
        return Totals(len(trail), x, y, loss, (trail * losses).sum())

    def __add__(self, other: Totals) -> Totals:
        x, y, loss = self.x + other.x, self.y + other.y, self.loss + other.loss
        return Totals(self.rounds + other.rounds, x, y, loss, self.payoff + other.payoff)

    @property
    def regret(self) -> float:
        """Against the best fixed row in hindsight."""
        return float(self.payoff - self.loss.min())


@dataclass(frozen=True, kw_only=True)
class Played:
    """Numbers are floats or mpmath's. `peak` is None if no gap beats the window's largest.

    `gap` gives that of one round of the block. One found from `worst` may be off by `doubt`.
    """

    peak: tuple[float, int] | None
    floor: float
    worst: np.ndarray
    path: Path
    gap: Callable[[int], float]
    doubt: float
    certainty: Certainty
    totals: Totals
    series: Series | None


class Engine(Protocol):
    def play(self, block: Block, best: float) -> Played: ...
