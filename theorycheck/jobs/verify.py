"""The three answers together: do the assumptions hold, what is guaranteed, does a run agree?"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from theorycheck.core.errors import InputError, at
from theorycheck.core.numbers import rational
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict, all_of, proof, unknown
from theorycheck.dynamics.result import RunResult
from theorycheck.families.check import check
from theorycheck.families.result import FamilyResult
from theorycheck.io import outputs
from theorycheck.io.text import PathLike
from theorycheck.jobs.simulate import Progress, horizon, play
from theorycheck.studies.study import Study, as_study
from theorycheck.theorem.assumption import check_assumption
from theorycheck.theorem.fit import FitResult, predicted_exponent
from theorycheck.theorem.foresight import Foresight
from theorycheck.theorem.guarantee import DELTA, Guarantee, guarantee, standing
from theorycheck.theorem.horizon import guaranteed_gaps
from theorycheck.theorem.schedule import ScheduleResult
from theorycheck.theorem.target import Target, orders
from theorycheck.theorem.trend import Trend, heads_for_zero

_TARGETS = (1.0, 0.1, 0.01, 0.001)


@dataclass(frozen=True)
class Premises:
    """All that is known of a study before it is run."""

    schedule: ScheduleResult
    family: FamilyResult
    hypotheses: Verdict
    standing: Verdict
    details: Guarantee
    point: np.ndarray | None


def premises(study: Study) -> Premises:
    learner, family = study.learner, check(study.family)
    with at("learner.schedule"):
        schedule = check_assumption(learner.schedule, family)
    start, point = standing(learner, family)
    parts = [family.decomposable, schedule.assumption1]
    if learner.rule:
        parts.insert(0, proof(False, "the theorem is about play against a best response"))
    hypotheses = all_of(parts, "the game is decomposable, and Assumption 1 holds")
    details = guarantee(learner, schedule, family, start, point)
    return Premises(schedule, family, hypotheses, start, details, point and np.array(point, float))  # type: ignore[arg-type]


@dataclass(frozen=True, repr=False)
class VerifyResult(Result, Premises):
    """`hypotheses` judges the paper's own, and `theorem` its conclusion gap = o(λ_t/t)."""

    study: Study
    run: RunResult
    fit: FitResult
    theorem: Verdict
    claim: Verdict | None
    targets: tuple[float, ...] = _TARGETS
    kind = "verify"

    @property
    def guarantee(self) -> str:
        """ "last-iterate", "density-one" or "none"; `details` says why."""
        return self.details.level

    @cached_property
    def _guaranteed(self) -> list[tuple[int, float]]:
        if self.point is None or self.guarantee == "none":
            return []
        return guaranteed_gaps(
            self.study.family.c, self.study.learner, self.point, self.run.first_round
        )

    def rounds_for(self, gap: float) -> int | None:
        """A true bound on the horizon within which, by (A), some round has at most this gap.

        None without a guarantee, or past 10^15 rounds.
        """
        return next((rounds for rounds, reached in self._guaranteed if reached <= gap), None)

    def save_report(self, path: PathLike) -> None:
        """Write one self-contained HTML page."""
        outputs.write(path, import_module("theorycheck.present.page").report(self), outputs.REPORT)

    def deciding(self) -> list[Verdict]:
        contract = [self.schedule.assumption1, self.family.decomposable, self.theorem]
        return contract if self.claim is None else [*contract, self.claim]

    def fields(self) -> dict[str, Any]:
        gaps = self.targets if self._guaranteed else ()
        return {
            "inputs": self.study,
            "name": self.study.name,
            "theorem": self.theorem,
            "guarantee": self.guarantee,
            "guarantee_details": self.details,
            "hypotheses": self.hypotheses,
            "standing": self.standing,
            "rounds_needed": [{"gap": gap, "rounds": self.rounds_for(gap)} for gap in gaps],
            "schedule": self.schedule,
            "family": self.family,
            "run": replace(self.run, study=None),
            "fit": self.fit,
        } | ({} if self.claim is None else {"claim": self.claim})


def verify(
    study: Any,
    *,
    rounds: int | None = None,
    digits: int | None = None,
    gaps: Iterable[float] = _TARGETS,
    progress: Progress | None = None,
) -> VerifyResult:
    """Check the schedule and the family, name the guarantee, run the study and fit its rate.

    The result also says how many rounds guarantee each of `gaps`.
    """
    study, targets = as_study(study), tuple(map(_target, gaps))
    horizon(study, rounds, digits)
    known = premises(study)
    proved = known.details.level == "last-iterate"
    run = play(study, rounds, digits, progress=progress, reference=known.point, proved=proved)
    return replace(conclude(study, known, run), targets=targets)


def _target(gap: object) -> float:
    with at("gap"):
        if not 1e-300 < (number := rational(gap)) < 1e300:
            raise InputError("must be a positive number, such as 0.01")
    return float(number)


def conclude(
    study: Study, known: Premises, run: RunResult, trust_proof: bool = True
) -> VerifyResult:
    """Without `trust_proof` the run may contradict the last-iterate results, which are on trial."""
    schedule, details = study.learner.schedule, known.details

    def judged(trend: Trend) -> Verdict:
        verdict = trend.verdict()
        doubt = _doubt(verdict, trend, known, run, trust_proof)
        return unknown(f"{verdict.reason}, but {doubt}") if doubt else verdict

    trend = Trend(run.windows, Target(schedule))
    fit = FitResult(judged(trend), trend.slope, predicted_exponent(schedule), run.windows, schedule)
    theorem = fit.rate
    if trust_proof and details.level == "last-iterate":
        theorem = proof(True, f"gap = o(λ_t/t) by {details.results[0]}: {details.reason}")
    claim = None if study.rate is None else judged(Trend(run.windows, Target(schedule, study.rate)))
    return VerifyResult(**vars(known), study=study, run=run, fit=fit, theorem=theorem, claim=claim)


def _doubt(
    verdict: Verdict, trend: Trend, known: Premises, run: RunResult, trust_proof: bool
) -> str | None:
    """What the premises have against the verdict that the run's gaps alone would give."""
    if verdict.status == "unknown":
        return None
    ahead = Foresight(run.learner, known.family, known.standing, trend.target)
    proved = _is_proved(trend.target, known.details)
    if proved and verdict.status == "holds":
        return None
    if ahead.changes_after(run.rounds):
        return "the game names a round or a period that the run has hardly reached"
    if verdict.status == "holds":
        return ahead.hidden_floor(trend.vanished)
    expected = trust_proof and (proved or ahead.expects_the_rate())
    if expected or _is_transient(known, run):
        return "the run has not reached its asymptotic regime"
    return None


def _is_proved(target: Target, details: Guarantee) -> bool:
    """Whether the guarantee implies the target."""
    if details.level != "last-iterate" or target.claim is None:
        return details.level == "last-iterate"
    bound = Target(target.schedule).orders
    if details.rate is not None and not details.rate.has(DELTA):
        bound = orders(details.rate)
    return bound is not None and target.allows(bound.most)


def _is_transient(known: Premises, run: RunResult) -> bool:
    """Whether the learner is still on its way to x*, or does not yet show what Theorem A proves."""
    if run.inequality is None:
        return False
    if heads_for_zero(*run.inequality.approach):
        return True
    return known.details.level != "none" and run.inequality.transient
