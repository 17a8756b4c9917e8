"""Does a run's gap fall as o(λ_t/t)? A finite run gives evidence, never proof."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from theorycheck.asymptotics.empirical import Slope
from theorycheck.core.errors import at
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict
from theorycheck.dynamics.windows import Windows
from theorycheck.formula.reading import parse_schedule
from theorycheck.formula.writing import source_text
from theorycheck.theorem.logs import windows_of
from theorycheck.theorem.target import Target, proved_orders
from theorycheck.theorem.trend import Trend


@dataclass(frozen=True, repr=False)
class FitResult(Result):
    """`exponent` is that of t in the gap's envelope, and `predicted` that of t in λ_t/t."""

    rate: Verdict
    slope: Slope | None
    predicted: float | None
    windows: Windows
    schedule: sp.Expr
    kind = "fit"

    @property
    def exponent(self) -> float | None:
        return self.slope.exponent if self.slope else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return (self.slope.low, self.slope.high) if self.slope else None

    @property
    def settled(self) -> bool:
        """Whether more rounds are unlikely to change the verdict."""
        narrow = self.slope and not self.slope.moving and self.slope.high - self.slope.low < 0.08
        return self.rate.status != "unknown" or bool(narrow)

    def deciding(self) -> list[Verdict]:
        return [self.rate]

    def fields(self) -> dict[str, Any]:
        windows = [
            [w.first, w.last, float(w.max_gap), w.at, float(w.floor), w.least_bound, w.most_bound]
            for w in self.windows
        ]
        return {
            "inputs": {"schedule": source_text(self.schedule), "windows": windows},
            "rate": self.rate,
            "exponent": self.exponent,
            "interval": self.interval,
            "predicted": self.predicted,
        }


def fit_rate(
    rounds: Any, gaps: Any = None, *, schedule: object = None, step: object = None
) -> FitResult:
    """Fit the envelope of logged gaps, and compare it with λ_t/t.

    Given one sequence, it holds the gaps of the rounds 1, 2, ….
    """
    with at("schedule" if step is None else "step"):
        expr = parse_schedule(schedule, step)
        predicted = predicted_exponent(expr)
    rounds, gaps = (None, rounds) if gaps is None else (rounds, gaps)
    return fit_windows(windows_of(rounds, gaps, expr), expr, predicted)


def predicted_exponent(schedule: sp.Expr) -> float | None:
    """Where λ_t has several growth classes, the largest counts."""
    found = proved_orders(schedule)
    return float(found.most.exponent - 1) if found and found.most.exponent.is_finite else None


def fit_windows(windows: Windows, schedule: sp.Expr, predicted: float | None) -> FitResult:
    trend = Trend(windows, Target(schedule))
    return FitResult(trend.verdict(), trend.slope, predicted, windows, schedule)
