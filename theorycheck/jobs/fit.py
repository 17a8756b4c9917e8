"""The rate of a user's own gaps."""

import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError, at
from theorycheck.dynamics.windows import Windows
from theorycheck.evidence.logs import windows_of
from theorycheck.evidence.target import Target, proved_orders
from theorycheck.evidence.trend import Trend
from theorycheck.formula.reading import Formula, parse_schedule
from theorycheck.io.logs import read_log
from theorycheck.io.text import PathLike
from theorycheck.results.fit import FitResult

Numbers = Sequence[float] | np.ndarray


def fit_rate(
    rounds: Numbers | PathLike,
    gaps: Numbers | None = None,
    *,
    schedule: Formula | None = None,
    step: Formula | None = None,
    column: str | None = None,
    round_column: str | None = None,
) -> FitResult:
    """Fit the envelope of logged gaps, and compare it with λ_t/t.

    Given one sequence, it holds the gaps of the rounds 1, 2, …. Given the path of a log,
    `column` may name its gaps and `round_column` its rounds. A NaN is a round not logged.
    """
    with at("schedule" if step is None else "step"):
        expr = parse_schedule(schedule, step)
        proved_orders(expr)  # refuses a λ_t that turns negative late
    if isinstance(rounds, str | os.PathLike):
        log = read_log(rounds, column, round_column)
        with at(rounds):
            windows = windows_of(log.rounds, log.gaps, expr)
        return replace(fit_windows(windows, expr), columns=log.columns)
    if column or round_column:
        raise InputError("columns are chosen only in a file; give its path")
    windows = windows_of(None, rounds, expr) if gaps is None else windows_of(rounds, gaps, expr)
    return fit_windows(windows, expr)


def fit_windows(windows: Windows, schedule: sp.Expr) -> FitResult:
    trend = Trend(windows, Target(schedule))
    return FitResult._of(trend, trend.verdict())
