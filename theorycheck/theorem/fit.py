"""Does a run's gap fall as o(λ_t/t)? A finite run gives evidence, never proof."""

import os
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from theorycheck.asymptotics.empirical import Slope
from theorycheck.core.errors import InputError, at
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict
from theorycheck.dynamics.windows import Windows
from theorycheck.formula.reading import parse_schedule
from theorycheck.formula.writing import source_text
from theorycheck.io.logs import read_log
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
    columns: dict[str, str | None] | None = None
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
        } | ({"columns": self.columns} if self.columns else {})


def fit_rate(
    rounds: Any,
    gaps: Any = None,
    *,
    schedule: object = None,
    step: object = None,
    column: str | None = None,
    round_column: str | None = None,
) -> FitResult:
    """Fit the envelope of logged gaps, and compare it with λ_t/t.

    Given one sequence, it holds the gaps of the rounds 1, 2, …. Given the path of a log,
    `column` may name its gaps and `round_column` its rounds. A NaN is a round not logged.
    """
    with at("schedule" if step is None else "step"):
        expr = parse_schedule(schedule, step)
        predicted = predicted_exponent(expr)
    if isinstance(rounds, str | os.PathLike):
        log = read_log(rounds, column, round_column)
        with at(rounds):
            windows = windows_of(log.rounds, log.gaps, expr)
        return replace(fit_windows(windows, expr, predicted), columns=log.columns)
    if column or round_column:
        raise InputError("columns are chosen only in a file; give its path")
    rounds, gaps = (None, rounds) if gaps is None else (rounds, gaps)
    return fit_windows(windows_of(rounds, gaps, expr), expr, predicted)


def predicted_exponent(schedule: sp.Expr) -> float | None:
    """Where λ_t has several growth classes, the largest counts."""
    found = proved_orders(schedule)
    return float(found.most.exponent - 1) if found and found.most.exponent.is_finite else None


def fit_windows(windows: Windows, schedule: sp.Expr, predicted: float | None) -> FitResult:
    trend = Trend(windows, Target(schedule))
    return FitResult(trend.verdict(), trend.slope, predicted, windows, schedule)
