"""Run a study for a given horizon, or until its fit settles."""

import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext

import numpy as np

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at
from theorycheck.core.numbers import rational, whole
from theorycheck.dynamics.outcome import Run
from theorycheck.dynamics.run import Plan, run
from theorycheck.dynamics.windows import Windows
from theorycheck.evidence.settling import Settling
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
    gaps: Iterable[float] = (),
    progress: Progress | None = None,
) -> RunResult:
    """Play the study up to round `rounds`, in float64 or to `digits` digits in mpmath.

    With no horizon here or in the study, the run goes on until its fit settles or its budget
    ends. `series` keeps every gap and strategy, or writes them to the file that it names.
    The result says when the run `reached` each of `gaps`. Ctrl-C returns the run so far.
    """
    (study := as_study(study)).require_values()
    run = play(study, rounds, digits, series=series, gaps=levels(gaps), progress=progress)
    return RunResult._of(study, run)


def listed(values: object) -> Iterable[object]:
    """One value stands for a list of it."""
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def levels(gaps: object) -> tuple[float, ...]:
    with at("gap"):
        numbers = tuple(map(rational, listed(gaps)))
        if not all(1e-300 < number < 1e300 for number in numbers):
            raise InputError("must be a positive number, such as 0.01")
    return tuple(map(float, numbers))


def horizon(study: Study, rounds: int | None, digits: int | None) -> tuple[int | None, int | None]:
    """The last round and the digits: those given, if they are valid, or else the study's."""
    rounds = study.rounds if rounds is None else whole(rounds, "rounds", 1, limits.ROUNDS)
    digits = study.digits if digits is None else whole(digits, "digits", 1, limits.DIGITS)
    if (length := study.length) is not None and (rounds := rounds or length) > length:
        holder = "stack" if length == study.family.c.length else "list of steps"
        raise InputError(f"the {holder} holds {length:,} rounds; play no more than that")
    if rounds is None and study.given_steps:
        raise InputError("steps from a function need a horizon; give rounds")
    return rounds, digits


def play(
    study: Study,
    rounds: int | None,
    digits: int | None,
    *,
    series: bool | PathLike = False,
    gaps: tuple[float, ...] = (),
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
        plan = Plan(
            rounds or most, digits, bool(series), reference, watch=watch, file=file, gaps=gaps
        )
        return run(c, study.match, plan)
