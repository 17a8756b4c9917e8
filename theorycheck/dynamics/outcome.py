"""All that a run leaves."""

from dataclasses import dataclass

import numpy as np

from theorycheck.dynamics.audit import Inequality
from theorycheck.dynamics.played import Certainty
from theorycheck.dynamics.reaching import Reached
from theorycheck.dynamics.windows import Windows
from theorycheck.io.series import Series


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
    series: Series | None
    average_x: np.ndarray
    average_y: np.ndarray
    regret: float

    @property
    def first_round(self) -> int:
        return self.windows[0].first

    @property
    def rounds(self) -> int:
        return self.windows[-1].last
