"""The result of a run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite.binding import get_host_cpu_name

from theorycheck.core.errors import InputError
from theorycheck.core.numbers import decimal_text
from theorycheck.core.result import Result
from theorycheck.dynamics.audit import Inequality
from theorycheck.dynamics.methods.learner import Learner
from theorycheck.dynamics.played import Certainty
from theorycheck.dynamics.windows import Window
from theorycheck.io.series import series_file
from theorycheck.io.text import PathLike


@dataclass(frozen=True, repr=False)
class RunResult(Result):
    """`x` is the strategy after the last update, and `gap` belongs to the last round played."""

    learner: Learner
    digits: int | None
    x: Any
    y: Any
    gap: Any
    windows: tuple[Window, ...]
    certainty: Certainty
    stopped: str
    inequality: Inequality | None = None
    gaps: np.ndarray | None = None
    strategies: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    study: Any = None
    kind = "simulate"

    @property
    def first_round(self) -> int:
        return self.windows[0].first

    @property
    def rounds(self) -> int:
        return self.windows[-1].last

    @property
    def certain_until(self) -> int:
        """The round up to which the path is the exact trajectory."""
        return self.certainty.certain_until

    def number(self, value: Any) -> float | str:
        """A float, or a decimal string at high precision."""
        return float(value) if self.digits is None else decimal_text(value, self.digits)

    def to_csv(self, path: PathLike) -> None:
        """Write the gap and the strategy of every round."""
        if self.gaps is None or self.strategies is None:
            raise InputError("this run kept no series; simulate it with series=True")
        with series_file(path, self.digits) as file:
            file.begin(len(self.x))
            file.add(self.first_round, self.gaps, self.strategies)

    def _window(self, window: Window) -> dict[str, Any]:
        found = {
            "first": window.first,
            "last": window.last,
            "max_gap": self.number(window.max_gap),
            "at": window.at,
            "below_floor": window.below_floor,
        }
        if window.max_duality_gap is not None:
            found["max_duality_gap"] = self.number(window.max_duality_gap)
        return found

    def fields(self) -> dict[str, Any]:
        found = {
            "method": self.learner.method,
            "first_round": self.first_round,
            "rounds": self.rounds,
            "digits": self.digits,
            "stopped": self.stopped,
            "x": [self.number(weight) for weight in self.x],
            "gap": self.number(self.gap),
            "certain_until": self.certain_until,
            "checked_until": self.certainty.checked_until,
            "ties": self.certainty.ties,
            "windows": [self._window(window) for window in self.windows],
            "notes": self.notes,
            "processor": get_host_cpu_name(),
        }
        if self.y is not None:
            found["y"] = [self.number(weight) for weight in self.y]
        if self.inequality is not None:
            found["inequality"] = self.inequality
        return found if self.study is None else {"inputs": self.study} | found
