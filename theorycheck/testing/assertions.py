"""Assertions for pytest. An unknown verdict fails too, and every failure shows the whole result."""

from theorycheck.core.verdict import Verdict
from theorycheck.formula.reading import Formula
from theorycheck.jobs.family import check_family
from theorycheck.jobs.schedule import check_schedule
from theorycheck.jobs.verify import verify
from theorycheck.results.family import FamilyResult
from theorycheck.results.schedule import ScheduleResult
from theorycheck.results.verify import VerifyResult
from theorycheck.studies.study import StudyLike, as_study


def _require[R](verdict: Verdict, claim: str, result: R, proof: bool) -> R:
    __tracebackhide__ = True
    if verdict.status != "holds" or (proof and not verdict.proved):
        outcome = {"holds": "has only evidence", "unknown": "is unknown"}.get(
            verdict.status, "fails"
        )
        raise AssertionError(f"{claim} {outcome}: {verdict.reason}\n\n{result!r}")
    return result


def assert_decomposable(study: StudyLike, *, proof: bool = False) -> FamilyResult:
    """The study's split is decomposable. With `proof`, evidence is not enough."""
    __tracebackhide__ = True
    result = check_family(study)
    return _require(result.decomposable, "decomposability", result, proof)


def assert_admissible(
    formula: Formula, *, eps: Formula | None = None, q: Formula | None = None
) -> ScheduleResult:
    """λ_t meets Assumption 1; an omitted exponent may be any positive number."""
    __tracebackhide__ = True
    result = check_schedule(formula, eps=eps, q=q)
    return _require(result.assumption1, "Assumption 1", result, proof=True)


def assert_rate(
    study: StudyLike, rate: Formula | None = None, *, rounds: int | None = None, proof: bool = False
) -> VerifyResult:
    """The gap is o(λ_t/t) at the last iterate, or else O(`rate`), a formula in t and lambda_t."""
    __tracebackhide__ = True
    study = as_study(study) if rate is None else as_study(study).replace({"run.rate": rate})
    result = verify(study, rounds=rounds)
    if result.claim is None:
        return _require(result.theorem, "gap = o(λ_t/t)", result, proof)
    return _require(result.claim, "the claimed rate", result, proof)
