"""The result of `fit_rate`."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import sympy as sp

from theorycheck.core.verdict import Verdict
from theorycheck.dynamics.windows import Window, Windows
from theorycheck.evidence.target import predicted_exponent
from theorycheck.evidence.trend import Trend
from theorycheck.formula.writing import source_text
from theorycheck.present.sections import Section
from theorycheck.results.base import Options, Result
from theorycheck.statistics.slopes import Slope

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A saved window is a list of these, in this order.
SAVED_WINDOW = ("first", "last", "max_gap", "at", "floor", "least_bound", "most_bound")


@dataclass(frozen=True, repr=False, kw_only=True)
class FitResult(Result):
    """Does a gap fall as o(λ_t/t)? A finite run gives evidence, never proof."""

    rate: Verdict
    """The verdict."""
    predicted: float | None
    """The exponent of t in λ_t/t."""
    windows: Windows
    """The largest gap of each stretch of rounds."""
    schedule: sp.Expr
    """λ_t."""
    columns: dict[str, str | None] | None
    """The columns of the file that were read as the `round` and the `gap`."""
    slope: Slope | None

    kind = "fit"
    pictures = ("gap",)
    _keys = ("inputs", "rate", "exponent", "interval", "predicted")
    _optional_keys = ("columns",)

    @staticmethod
    def _of(trend: Trend, rate: Verdict, has_limit: bool = True) -> FitResult:
        return FitResult(
            rate=rate,
            predicted=predicted_exponent(trend.target.schedule) if has_limit else None,
            windows=trend.windows,
            schedule=trend.target.schedule,
            columns=None,
            slope=trend.slope,
        )

    @property
    def exponent(self) -> float | None:
        """That of t in the gap's envelope."""
        return self.slope.exponent if self.slope else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The exponents that the data allow."""
        return (self.slope.low, self.slope.high) if self.slope else None

    @property
    def inputs(self) -> dict[str, object]:
        """The schedule and the windows, as JSON holds them."""
        windows = [[_number(getattr(w, name)) for name in SAVED_WINDOW] for w in self.windows]
        return {"schedule": source_text(self.schedule), "windows": windows}

    def deciding(self) -> list[Verdict]:
        return [self.rate]

    def sections(self) -> list[Section]:
        section = Section("Fitted rate")
        if self.columns:
            rounds = self.columns["round"] or "the number of the row"
            section.add("columns", f"round: {rounds}; gap: {self.columns['gap']}")
        section.add("gap = o(λ_t/t)", self.rate)
        if slope := self.slope:
            section.add("exponent", f"{slope.exponent:.3f} ({slope.low:.3f} to {slope.high:.3f})")
        if self.predicted is not None:
            section.add("exponent of λ_t/t", f"{self.predicted:.3f}")
        return [section]

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        from theorycheck.present.charts import curves

        curves.envelope(ax, self.windows, self.slope, options)


def _number(value: float) -> float:
    return value if isinstance(value, int) else float(value)


def saved_window(numbers: list[float | None]) -> Window:
    """JSON holds null for an infinite number."""
    named = {name: math.inf if x is None else x for name, x in zip(SAVED_WINDOW, numbers)}
    return Window(
        first=int(named["first"]),
        last=int(named["last"]),
        max_gap=named["max_gap"],
        at=int(named["at"]),
        floor=named["floor"],
        least_bound=named["least_bound"],
        most_bound=named["most_bound"],
    )
