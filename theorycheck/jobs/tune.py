"""Find the admissible schedule under which a study's gap stays below a level soonest."""

from functools import cache
from math import inf
from typing import Protocol

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.dynamics.blocks import step_sizes
from theorycheck.dynamics.run import single_threaded
from theorycheck.evidence.settling import work_of_a_round
from theorycheck.families.check import check
from theorycheck.formula.floats import UndefinedAt
from theorycheck.formula.nodes import t, with_values
from theorycheck.formula.powers import as_array
from theorycheck.formula.writing import source_text
from theorycheck.jobs.simulate import Progress, horizon, levels, simulate
from theorycheck.jobs.sweep import DEFAULT_ROUNDS
from theorycheck.parameters.wording import in_words
from theorycheck.results.tune import Trial, TuneResult
from theorycheck.studies.study import Study, StudyLike, as_study
from theorycheck.theorems.assumption import exponent_range
from theorycheck.theorems.cases import admissible
from theorycheck.tuning.course import Course, Score
from theorycheck.tuning.search import Search
from theorycheck.tuning.spaces import Axis, Parameters, Point, Powers, Space

# The search may cost as much as this many runs. A run and a trial have these fixed costs, in
# units of about a nanosecond.
_RUNS, _RUN_COST, _TRIAL_COST = 14, 1.5e7, 4e5
_FINALISTS = 4


class Choice(Protocol):
    """What is tuned. Its `scope` says, in words, among which schedules."""

    scope: str
    trial_cost: float

    @property
    def space(self) -> Space: ...

    def score(self, point: Point, horizon: int, bar: float) -> Score: ...

    def changes(self, point: Point) -> dict[str, str]: ...


def tune(
    study: StudyLike, *, gap: float, rounds: int | None = None, progress: Progress | None = None
) -> TuneResult:
    """Search for the schedule with the earliest round from which the gap stays at most `gap`.

    It is an admissible c·(t + s)^α, or else the study's own with values for its free parameters.
    The gap must stay there up to the round `rounds`. The answer is evidence from runs.
    """
    given = as_study(study)
    if len(found := levels(gap)) != 1:
        raise InputError("gap: give one number, such as 0.01")
    study = given if given.free else given.replace(schedule="t")
    last = horizon(study, rounds, None)[0] or DEFAULT_ROUNDS
    choice: Choice = (_OwnParameters if study.free else _Power)(study, found[0], last)
    work = work_of_a_round(study.family.c, study.match, None)
    search = Search(
        choice.space,
        choice.score,
        last,
        budget=_RUNS * (last + _RUN_COST / work),
        overhead=choice.trial_cost / work,
        report=lambda done: progress(done, None) if progress else None,
    )
    with single_threaded():
        ranked = [point for point in search.run() if search.scores[point] < inf]
    if not ranked:
        raise InputError("no values of the free parameters were found that can be played")
    trials = [_played(study, choice.changes(one), found[0], last) for one in _finalists(ranked)]
    trials.sort(key=lambda trial: (trial.stays_from or inf, trial.late_gap))
    return TuneResult(
        study=given,
        gap=found[0],
        rounds=last,
        trials=trials,
        tried=search.tried,
        scope=choice.scope,
    )


def _finalists(ranked: list[Point]) -> list[Point]:
    """The two best, and then those that differ from all before them, for a user to compare."""

    def differ(one: Point, other: Point) -> bool:
        return any(abs(a - b) > 0.1 * max(abs(a), abs(b)) for a, b in zip(one, other))

    chosen = ranked[:2]
    for point in ranked[2:]:
        if len(chosen) < _FINALISTS and all(differ(point, other) for other in chosen):
            chosen.append(point)
    return chosen


def _played(study: Study, changes: dict[str, str], gap: float, rounds: int) -> Trial:
    """The search takes short cuts, so what is shown comes from an ordinary run."""
    tuned = study.replace(changes)
    run = simulate(tuned, rounds=rounds, gaps=[gap])
    values = {s: changes[f"parameters.{s}"] for s in study.free}
    # Symbols stand in for the decimals, which SymPy would print as fractions.
    decimals = {s: sp.Symbol(f"({x})" if "-" in x else x) for s, x in values.items()}
    return Trial(
        schedule=changes.get("schedule") or source_text(study.learner.schedule.xreplace(decimals)),
        parameters={s.name: x for s, x in values.items()},
        run=run,
    )


class _Power:
    trial_cost = _TRIAL_COST

    def __init__(self, study: Study, gap: float, rounds: int) -> None:
        family, c = check(study.family), study.family.c
        family = family.alternative or family
        m = min(exponent_range(rate)[0].value for rate in (family.eps_rate, family.q_rate))
        is_decomposable = family.decomposable.status == "holds" and m > 0
        least = sp.Max(sp.S.Half, 1 - m) if is_decomposable else sp.S.Half
        self.scope = f"c·(t + s)^α with {source_text(least)} < α ≤ 1, " + (
            f"which meet Assumption 1 ({family.decomposable.basis})"
            if is_decomposable
            else "though the game is not shown to be decomposable, so none may be admissible"
        )
        self.course = Course(c, study.match, gap, rounds)
        late = np.arange(max(c.first_round, rounds - 7), max(c.first_round, rounds) + 1)
        self.space = Powers(float(least), float(np.ptp(c.at(late), axis=(1, 2)).max()) / 4 or 1.0)

    def score(self, point: Point, horizon: int, bar: float) -> Score:
        c, s, alpha = point
        return self.course.score(
            lambda rounds: (as_array(rounds) + float(s)) ** -alpha / c, horizon, bar
        )

    def changes(self, point: Point) -> dict[str, str]:
        return {"schedule": Powers.text(point)}


class _OwnParameters:
    def __init__(self, study: Study, gap: float, rounds: int) -> None:
        self.study, self.gap, self.rounds = study, gap, rounds
        region = admissible(study.family, study.match, study.free)
        names = ", ".join(symbol.name for symbol in study.free)
        self.scope = f"{names} where the paper's hypotheses hold (proof): {in_words(region)}"
        if region == sp.false:
            self.scope = f"all {names}, since the paper's hypotheses are proved for none"
        axes = {symbol: Axis(*map(float, ends)) for symbol, ends in study.free.items()}
        self.space = Parameters(axes, sp.true if region == sp.false else region)
        others = [term.coefficient for term in study.family.c.terms]
        others += [] if study.match.share_steps else [study.match.opposing or t]
        self.is_one_game = all(formula.free_symbols <= {t} for formula in others)
        self.trial_cost = _TRIAL_COST * (4 if self.is_one_game else 25)
        self.shared = cache(lambda: Course(study.family.c, study.match, gap, rounds))

    def score(self, point: Point, horizon: int, bar: float) -> Score:
        try:
            course = self.shared() if self.is_one_game else self._course(point)
            schedule = with_values(self.study.learner.schedule, self.space.values(point))
            return course.score(lambda rounds: step_sizes(1 / schedule, rounds)[0], horizon, bar)
        except InputError, UndefinedAt:
            return Score(inf, 0)

    def _course(self, point: Point) -> Course:
        fixed = self.study.replace(self.changes(point))
        return Course(fixed.family.c, fixed.match, self.gap, self.rounds)

    def changes(self, point: Point) -> dict[str, str]:
        return {f"parameters.{s}": f"{x:.15g}" for s, x in zip(self.space.axes, point)}
