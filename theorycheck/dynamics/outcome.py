"""All that a run leaves."""

from dataclasses import dataclass

import numpy as np

from theorycheck.dynamics.audit import Inequality
from theorycheck.dynamics.played import Certainty
from theorycheck.dynamics.reaching import Reached
from theorycheck.dynamics.windows import Windows


@dataclass(frozen=True, kw_only=True)
class Run:
    """`x` is the strategy after the last update, and `gap` belongs to the last round played.

    `states` has the strategy in float64 for the round after each window.
    """

    digits: int | None
    x: np.ndarray
    y: np.ndarray | None
    gap: float
    windows: Windows
    states: dict[int, np.ndarray]
    reached: tuple[Reached, ...]
    certainty: Certainty
    stopped: str
    inequality: Inequality | None
    gaps: np.ndarray | None
    strategies: np.ndarray | None

    @property
    def first_round(self) -> int:
        return self.windows[0].first

    @property
    def rounds(self) -> int:
        return self.windows[-1].last
