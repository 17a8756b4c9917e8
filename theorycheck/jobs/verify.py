"""The three answers together: do the assumptions hold, what is guaranteed, does a run agree?"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from theorycheck.core.errors import at
from theorycheck.core.files import PathLike, write
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict, all_of, proof, unknown
from theorycheck.dynamics.result import RunResult
from theorycheck.families.check import FamilyResult, check
from theorycheck.jobs.simulate import Progress, play
from theorycheck.studies.study import Study, as_study
from theorycheck.theorem.assumption import check_assumption
from theorycheck.theorem.fit import FitResult, fit_against, fit_windows, predicted_exponent
from theorycheck.theorem.guarantee import Guarantee, guarantee, standing
from theorycheck.theorem.horizon import guaranteed_gaps
from theorycheck.theorem.schedule import ScheduleResult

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
        """An estimate of the horizon within which, by (A), some round has at most this gap.

        None without a guarantee, or past 10^15 rounds.
        """
        return next((rounds for rounds, reached in self._guaranteed if reached <= gap), None)

    def save_report(self, path: PathLike) -> None:
        """Write one self-contained HTML page."""
        write(path, import_module("theorycheck.present.page").report(self))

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
    study = as_study(study)
    known = premises(study)
    proved = known.details.level == "last-iterate"
    run = play(study, rounds, digits, progress=progress, reference=known.point, proved=proved)
    return replace(conclude(study, known, run), targets=tuple(map(float, gaps)))


def conclude(
    study: Study, known: Premises, run: RunResult, trust_proof: bool = True
) -> VerifyResult:
    schedule, details = study.learner.schedule, known.details
    fit = fit_windows(run.windows, schedule, predicted_exponent(schedule))
    proved = trust_proof and details.level == "last-iterate"
    if fit.rate.status == "fails" and (proved or is_transient(known, run)):
        reason = f"by round {run.rounds:,} the run has not reached its asymptotic regime"
        fit = replace(fit, rate=unknown(reason))
    theorem = fit.rate
    if proved:
        theorem = proof(True, f"gap = o(λ_t/t) by {details.results[0]}: {details.reason}")
    claim = None if study.rate is None else fit_against(run.windows, study.rate)
    if claim is not None and claim.status == "fails" and is_transient(known, run):
        claim = unknown(f"{claim.reason}, but the run has not reached its asymptotic regime")
    return VerifyResult(**vars(known), study=study, run=run, fit=fit, theorem=theorem, claim=claim)


def is_transient(known: Premises, run: RunResult) -> bool:
    """Whether the run does not yet show even what Theorem A proves of it."""
    return known.details.level != "none" and run.inequality is not None and run.inequality.transient
