"""What an engine hands back for each block of rounds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from theorycheck.dynamics.blocks import Block


@dataclass(frozen=True)
class Certainty:
    """How far the run is known to be the true trajectory."""

    certain_until: int
    checked_until: int
    ties: int = 0


@dataclass(frozen=True, kw_only=True)
class Path:
    """Where the block left the players. A best response has `columns`, and a learner a `y`."""

    x: np.ndarray
    dual: np.ndarray | None = None
    columns: np.ndarray | None = None
    y: np.ndarray | None = None
    duality_gap: float | None = None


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
    gaps: np.ndarray
    strategies: np.ndarray


class Engine(Protocol):
    def play(self, block: Block, best: float) -> Played: ...
