"""All that is known of a study before it is run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import cast

from theorycheck.asymptotics.size import Size
from theorycheck.certify.families import certify_family
from theorycheck.certify.schedules import certify_schedule
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided, at
from theorycheck.core.verdict import Verdict, unknown
from theorycheck.dynamics.match import Match
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.check import check
from theorycheck.families.terms import Family
from theorycheck.formula.given import given_steps
from theorycheck.schedules.schedule import ScheduleAnalysis
from theorycheck.theorems.assumption import check_assumption, exponent_range
from theorycheck.theorems.standing import Standing, standing


@dataclass(frozen=True, kw_only=True)
class Premises:
    match: Match
    family: FamilyAnalysis
    schedule: ScheduleAnalysis
    standing: Standing
    finite: str | None = None
    """Why the steps serve a finite horizon only, if they do. Then no theorem applies."""
    _facts: dict[Callable, object] = field(default_factory=dict)

    def verdict(self, check: Callable[[Premises], Verdict]) -> Verdict:
        """Theorems share hypotheses, so each is checked once."""
        if check not in self._facts:
            try:
                self._facts[check] = within(limits.HYPOTHESIS_SECONDS, lambda: check(self))
            except Undecided as error:
                self._facts[check] = unknown(str(error))
        return cast(Verdict, self._facts[check])


def fact[R](find: Callable[[Premises], R]) -> Callable[[Premises], R]:
    """It is found once for each study, and so is that it cannot be."""

    @wraps(find)
    def known(study: Premises) -> R:
        if find not in study._facts:
            try:
                study._facts[find] = find(study)
            except Undecided as error:
                study._facts[find] = error
        if isinstance(found := study._facts[find], Undecided):
            raise found
        return cast(R, found)

    return known


def premises_of(family: Family, match: Match) -> Premises:
    return premises_for(check(family), match)


def shown_analysis(family: Family) -> FamilyAnalysis:
    return certify_family(check(family), family.c)


def shown_premises(analysis: FamilyAnalysis, match: Match) -> Premises:
    """Certified, for a study that is played, whose steps need only last for that long."""
    schedule = match.learner.schedule
    cause = "the steps are given round by round"
    if given_steps(schedule) is None:
        try:
            return premises_for(analysis, match, certify=True)
        except InputError as error:
            cause = str(error).removeprefix("learner.schedule: ").split("; ")[0]
    reason = f"{cause}, and a claim about t → ∞ needs positive steps for all t"
    eps, q = (exponent_range(rate)[0] for rate in (analysis.eps_rate, analysis.q_rate))
    steps = ScheduleAnalysis.undecided(schedule, eps, q, reason)
    start = standing(match, analysis)
    return Premises(match=match, family=analysis, schedule=steps, standing=start, finite=reason)


def premises_for(analysis: FamilyAnalysis, match: Match, certify: bool = False) -> Premises:
    with at("learner.schedule"):
        schedule = check_assumption(match.learner.schedule, analysis)
    if certify:
        rates = analysis.eps_rate, analysis.q_rate
        exact = analysis.family.split and all(
            isinstance(rate, Size) and rate.exact for rate in rates
        )
        schedule = certify_schedule(schedule, exponents_are_exact=exact)
    start = standing(match, analysis)
    return Premises(match=match, family=analysis, schedule=schedule, standing=start)
