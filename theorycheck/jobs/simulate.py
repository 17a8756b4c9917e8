"""Run a study for a given horizon, or until its fit settles."""

import os
from collections.abc import Callable
from contextlib import nullcontext

import numpy as np

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at
from theorycheck.core.numbers import whole
from theorycheck.dynamics.outcome import Run
from theorycheck.dynamics.run import Plan, run
from theorycheck.dynamics.windows import Windows
from theorycheck.evidence.settling import Settling
from theorycheck.evidence.target import predicted_exponent
from theorycheck.io.series import series_file
from theorycheck.io.text import PathLike
from theorycheck.results.run import RunResult
from theorycheck.studies.study import Study, StudyLike, as_study

# It is told how much is done, and how much there is if that is known.
Progress = Callable[[int, int | None], None]


def simulate(
    study: StudyLike,
    *,
    rounds: int | None = None,
    digits: int | None = None,
    series: bool | PathLike = False,
    progress: Progress | None = None,
) -> RunResult:
    """Play the study up to round `rounds`, in float64 or to `digits` digits in mpmath.

    With no horizon here or in the study, the run goes on until its fit settles or its budget
    ends. `series` keeps every gap and strategy, or writes them to the file that it names.
    Ctrl-C returns the run so far.
    """
    (study := as_study(study)).require_values()
    with at("learner.schedule"):
        predicted_exponent(study.learner.schedule)  # refuses a λ_t that turns negative late
    return RunResult._of(study, play(study, rounds, digits, series=series, progress=progress))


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
) -> Run:
    (rounds, digits), c = horizon(study, rounds, digits), study.family.c
    settling = None if rounds else Settling(c, study.match, digits, proved)

    def watch(windows: Windows) -> str | None:
        if progress:
            progress(windows[-1].last, rounds)
        return settling(windows) if settling else None

    most = limits.SERIES_NUMBERS // (20 * c.shape[0]) if series else limits.ROUNDS
    if series and digits:
        most //= 10 + digits // 100
    opened = series_file(series, digits) if isinstance(series, str | os.PathLike) else nullcontext()
    with opened as file:
        plan = Plan(rounds or most, digits, bool(series), reference, watch=watch, file=file)
        return run(c, study.match, plan)
