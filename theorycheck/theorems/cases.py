"""A study with free parameters: what is proved of it in each case of them."""

from dataclasses import dataclass, fields, replace
from functools import partial

import sympy as sp

from theorycheck.asymptotics.size import Size
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.match import Match
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.check import check_by_proof
from theorycheck.families.limit import Point
from theorycheck.families.switching import qualified
from theorycheck.families.terms import Family
from theorycheck.formula.balls import sign_of
from theorycheck.parameters.case import Case, Ranges, Split
from theorycheck.parameters.partition import Partition
from theorycheck.theorems.guarantee import Level, guarantee
from theorycheck.theorems.hypotheses import papers_hypotheses
from theorycheck.theorems.premises import premises_for

_FAILURES = {
    "bounded": "A_t is unbounded",
    "vanishing": "‖E_t‖ falls like no power of t",
    "converging": "no strategy is approached by the Nash sets like a power of t",
}
_SERIES = {
    "steps_diverge": "Σ 1/λ_t converges",
    "squares_converge": "Σ 1/λ_t² diverges",
    "drift_converges": "Σ t^−m/λ_t diverges",
}


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Its reasons name no value, so that cases with the same finding can be joined.

    The exponents and the limit point are those of a decomposable split.
    """

    decomposable: Verdict
    eps: sp.Expr | None = None
    q: sp.Expr | None = None
    are_suprema: bool | None = None
    limit_point: Point | None = None
    hypotheses: Verdict | None = None
    theorem: Verdict | None = None
    guarantee: Level = "none"
    rests_on: tuple[str, ...] = ()

    def covers(self, other: Finding, case: Case) -> bool:
        """Whether this one's formulas give the other's, in the other's case."""
        formulas = "eps", "q", "limit_point"
        plain = (f.name for f in fields(self) if f.name not in formulas)
        if any(getattr(self, name) != getattr(other, name) for name in plain):
            return False
        ours, theirs = ((one.eps, one.q, *(one.limit_point or ())) for one in (self, other))
        return all(_agree(*pair, case) for pair in zip(ours, theirs))


def _agree(general: sp.Expr | None, special: sp.Expr | None, case: Case) -> bool:
    if general is None or special is None or sp.oo in (general, special):
        return general == special
    try:
        return sign_of(sp.cancel(case.fill(general) - case.fill(special))) == 0
    except InputError, Split, Undecided:
        return False


def family_cases(family: Family, ranges: Ranges) -> Partition[Finding]:
    def work(case: Case) -> Finding:
        return _about_the_split(check_by_proof(_filled(family, case)), case)

    return Partition.of(ranges, work, lambda doubt: Finding(decomposable=unknown(doubt)))


def admissible(family: Family, match: Match, ranges: Ranges) -> sp.Basic:
    """Where the paper's hypotheses are proved to hold."""
    if not match.against_best_response:
        return sp.false
    found = Partition.of(ranges, partial(_finding, family, match, False), _undecided)
    return found.where(lambda one: one.hypotheses is not None and one.hypotheses.proved)


def study_cases(family: Family, match: Match, ranges: Ranges) -> Partition[Finding]:
    """The hypotheses are settled first, so that a hard theorem costs them nothing."""
    first = Partition.of(ranges, partial(_finding, family, match, False), _undecided)
    return first.refined(partial(_finding, family, match, True))


def _undecided(doubt: str) -> Finding:
    return Finding(decomposable=unknown(doubt), hypotheses=unknown(doubt), theorem=unknown(doubt))


def _finding(family: Family, match: Match, with_theorems: bool, case: Case) -> Finding:
    analysis = check_by_proof(_filled(family, case))
    found = _about_the_split(analysis, case)
    try:
        learner = replace(match.learner, schedule=case.fill(match.learner.schedule))
        known = premises_for(analysis, replace(match, learner=learner))
    except InputError:
        invalid = proof(False, "λ_t is not positive")
        return replace(found, hypotheses=invalid, theorem=unknown(invalid.reason))
    hypotheses = papers_hypotheses(known)
    failed = [why for name, why in _SERIES.items() if getattr(known.schedule, name) is hypotheses]
    if analysis.decomposable is hypotheses:
        hypotheses = found.decomposable
    elif hypotheses.proved or failed:
        hypotheses = proof(hypotheses.proved, failed[0] if failed else "they all hold")
    theorem = unknown("no theorem here settles it")
    if not with_theorems:
        return replace(found, hypotheses=hypotheses, theorem=theorem)
    promised = guarantee(known)
    if promised.level == "last-iterate" or promised.refuted_by:
        by = promised.refuted_by or promised.rests_on[0]
        theorem = proof(promised.refuted_by is None, f"by {by}")
    return replace(
        found,
        hypotheses=hypotheses,
        theorem=theorem,
        guarantee=promised.level,
        rests_on=promised.rests_on[:1],
    )


def _filled(family: Family, case: Case) -> Family:
    try:
        return replace(family, a=family.a.mapped(case.fill), e=family.e.mapped(case.fill))
    except InputError as error:
        raise Undecided(f"the game has no value here: {error}") from None


def _about_the_split(found: FamilyAnalysis, case: Case) -> Finding:
    verdict, eps, q = found.decomposable, found.eps_rate, found.q_rate
    if verdict.status == "fails":
        why = (why for name, why in _FAILURES.items() if getattr(found, name).status == "fails")
        return Finding(decomposable=qualified(proof(False, next(why)), found.family.c))
    if not (verdict.proved and isinstance(eps, Size) and isinstance(q, Size)):
        return Finding(decomposable=unknown("; ".join(found.notes) or verdict.reason))
    return Finding(
        decomposable=qualified(proof(True, "all three clauses hold"), found.family.c),
        eps=case.plain(eps.decay),
        q=case.plain(q.decay),
        are_suprema=eps.exact and q.exact,
        limit_point=tuple(sp.factor(case.plain(weight)) for weight in found.limit.point or ()),
    )
