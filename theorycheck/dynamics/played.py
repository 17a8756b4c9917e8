"""What an engine hands back for each block of rounds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from theorycheck.dynamics.blocks import Block


@dataclass(frozen=True)
class Certainty:
    """How far the run is known to be the true trajectory."""

    certain_until: int
    checked_until: int
    ties: int = 0


@dataclass(frozen=True)
class Played:
    """Numbers are floats or mpmath's. `peak` is None if no gap beats the window's largest."""

    peak: tuple[Any, int] | None
    floor: Any
    worst: np.ndarray
    columns: np.ndarray | None
    duality: Any
    x: Any
    dual: Any
    y: Any
    last_gap: Callable[[], Any]
    certainty: Certainty
    gaps: Any = None
    strategies: Any = None


class Engine(Protocol):
    def play(self, block: Block, best: Any) -> Played: ...
