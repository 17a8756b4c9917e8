"""Run a study for a given horizon, or until its fit settles."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from time import monotonic
from typing import Any

import numpy as np

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at
from theorycheck.core.numbers import whole
from theorycheck.dynamics.result import RunResult
from theorycheck.dynamics.run import Plan, run
from theorycheck.dynamics.windows import Windows
from theorycheck.io.series import series_file
from theorycheck.io.text import PathLike
from theorycheck.studies.study import Study, as_study
from theorycheck.theorem.fit import fit_windows, predicted_exponent

Progress = Callable[[int, int | None], None]


def simulate(
    study: Any,
    *,
    rounds: int | None = None,
    digits: int | None = None,
    series: bool | PathLike = False,
    progress: Progress | None = None,
) -> RunResult:
    """Play the study up to round `rounds`, in float64 or to `digits` digits in mpmath.

    With no horizon here or in the study, the run goes on until its fit settles or a time budget
    ends. `series` keeps every gap and strategy, or writes them to the file that it names.
    Ctrl-C returns the run so far.
    """
    study = as_study(study)
    with at("learner.schedule"):
        predicted_exponent(study.learner.schedule)  # refuses a λ_t that turns negative late
    return play(study, rounds, digits, series=series, progress=progress)


def horizon(study: Study, rounds: int | None, digits: int | None) -> tuple[int | None, int | None]:
    """The last round and the digits: those given, if they are valid, or else the study's."""
    rounds = study.rounds if rounds is None else whole(rounds, "rounds", 1, limits.ROUNDS)
    digits = study.digits if digits is None else whole(digits, "digits", 1, limits.DIGITS)
    length = study.family.c.length
    if length is not None and (rounds := rounds or length) > length:
        raise InputError(f"the stack holds {length:,} rounds; play no more than that")
    return rounds, digits


def play(
    study: Study,
    rounds: int | None,
    digits: int | None,
    *,
    series: bool | PathLike = False,
    progress: Progress | None = None,
    reference: np.ndarray | None = None,
    proved: bool = False,
) -> RunResult:
    rounds, digits = horizon(study, rounds, digits)
    settling = None if rounds else _Settling(study, digits, proved)

    def watch(windows: Windows) -> str | None:
        if progress:
            progress(windows[-1].last, rounds)
        return settling(windows) if settling else None

    most = limits.SERIES_NUMBERS // (20 * study.family.c.shape[0]) if series else limits.ROUNDS
    opened = series_file(series, digits) if isinstance(series, str | os.PathLike) else nullcontext()
    with opened as file:
        plan = Plan(rounds or most, digits, bool(series), reference, watch=watch, file=file)
        result = run(study.family.c, study.learner, plan)
    return replace(result, study=study, notes=(*study.files.notes, *result.notes))


class _Settling:
    """Ends a run once three doublings in a row agree. A refutation needs a longer run, and a run
    whose rate is `proved` ends early only when it agrees."""

    def __init__(self, study: Study, digits: int | None, proved: bool) -> None:
        self.schedule, self.proved = study.learner.schedule, proved
        self.least = 1 << (13 if digits else 17 if study.family.c.sampled else 20)
        self.deadline = monotonic() + limits.RUN_SECONDS
        self.seen: list[str | None] = []

    def __call__(self, windows: Windows) -> str | None:
        last = windows[-1].last
        if last & (last - 1) == 0 and 4 * last >= self.least:
            fit = fit_windows(windows, self.schedule, None)
            self.seen.append(status := fit.rate.status if fit.settled else None)
            enough = status == "holds" or (status and not self.proved and last >= 4 * self.least)
            if enough and self.seen[-3:] == [status] * 3:
                return "settled"
        return "time budget" if monotonic() > self.deadline else None
