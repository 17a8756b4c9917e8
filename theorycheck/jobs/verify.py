"""The three answers together: do the assumptions hold, what is guaranteed, does a run agree?"""

from collections.abc import Iterable

from theorycheck.bounds.every_round import References
from theorycheck.bounds.some_round import LONGEST
from theorycheck.bounds.study import Bounds
from theorycheck.core.numbers import whole
from theorycheck.core.verdict import unknown
from theorycheck.dynamics.match import MEASURES
from theorycheck.dynamics.outcome import Run
from theorycheck.evidence.conclusion import Judge
from theorycheck.evidence.target import Target
from theorycheck.evidence.trend import Trend
from theorycheck.jobs.simulate import Progress, horizon, levels, listed, play
from theorycheck.results.family import FamilyResult
from theorycheck.results.fit import FitResult
from theorycheck.results.regions import VerifyRegion
from theorycheck.results.run import RunResult
from theorycheck.results.schedule import ScheduleResult
from theorycheck.results.verify import VerifyResult
from theorycheck.studies.study import Study, StudyLike, as_study
from theorycheck.theorems.cases import study_cases
from theorycheck.theorems.guarantee import Guarantee, conclusion, guarantee
from theorycheck.theorems.hypotheses import papers_hypotheses
from theorycheck.theorems.premises import Premises, shown_analysis, shown_premises

GAPS = 1.0, 0.1, 0.01, 0.001


def verify(
    study: StudyLike,
    *,
    rounds: int | None = None,
    digits: int | None = None,
    gaps: Iterable[float] = GAPS,
    at: Iterable[int] = (),
    progress: Progress | None = None,
) -> VerifyResult:
    """Check the schedule and the family, name the guarantee, run the study and fit its rate.

    The result also says how many rounds guarantee each of `gaps`, and `bounds` the gap from each
    round in `at` on. With free parameters there is no run, and it has the `region` in which the
    paper's hypotheses hold, and their `cases`.
    """
    study, targets = as_study(study), levels(gaps)
    marks = tuple(sorted({whole(round_, "at", 1, LONGEST) for round_ in listed(at)}))
    if study.free and not marks:
        return VerifyRegion(study, study_cases(study.family, study.match, study.free))
    study.require_values()
    rounds, digits = horizon(study, rounds, digits)
    known = shown_premises(shown_analysis(study.family), study.match)
    promised = guarantee(known)
    proved, point = promised.level == "last-iterate", known.standing.reference
    run = play(
        study, rounds, digits, gaps=targets, progress=progress, reference=point, proved=proved
    )
    references = References(study.family.c, study.learner.mirror)
    return judged(study, known, promised, run, references, targets, marks)


def judged(
    study: Study,
    known: Premises,
    promised: Guarantee,
    run: Run,
    references: References,
    targets: tuple[float, ...],
    marks: tuple[int, ...] = (),
) -> VerifyResult:
    judge, schedule = Judge(known, promised, run), study.learner.schedule
    trend = Trend(run.windows, Target(schedule))
    rate, settled = judge.verdict(trend), conclusion(promised, known)
    if settled is None and (measure := study.match.measure) != "gap":
        settled = unknown(f"no theorem settles it, and the run measures the {MEASURES[measure]}")
    return VerifyResult(
        study=study,
        hypotheses=papers_hypotheses(known),
        standing=known.standing.verdict,
        theorem=rate if settled is None else settled,
        claim=None if study.claim is None else judge.claim(study.claim),
        guarantee_details=promised,
        schedule=ScheduleResult._of(known.schedule),
        family=FamilyResult(study=study, analysis=known.family),
        run=RunResult._of(study, run),
        fit=FitResult._of(trend, rate, has_limit=known.finite is None),
        _premises=known,
        _targets=targets,
        _marks=marks,
        _bounds=Bounds(references, study.match, run, known.standing.reference),
    )
