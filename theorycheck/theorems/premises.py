"""All that is known of a study before it is run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from theorycheck.core.errors import at
from theorycheck.core.verdict import Verdict
from theorycheck.dynamics.match import Match
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.check import check
from theorycheck.families.terms import Family
from theorycheck.schedules.schedule import ScheduleAnalysis
from theorycheck.theorems.assumption import check_assumption
from theorycheck.theorems.standing import Standing, standing


@dataclass(frozen=True, kw_only=True)
class Premises:
    match: Match
    family: FamilyAnalysis
    schedule: ScheduleAnalysis
    standing: Standing
    _verdicts: dict[Callable[[Premises], Verdict], Verdict] = field(default_factory=dict)

    def verdict(self, check: Callable[[Premises], Verdict]) -> Verdict:
        """Theorems share hypotheses, so each is checked once."""
        if check not in self._verdicts:
            self._verdicts[check] = check(self)
        return self._verdicts[check]


def premises_of(family: Family, match: Match) -> Premises:
    analysis = check(family)
    with at("learner.schedule"):
        schedule = check_assumption(match.learner.schedule, analysis)
    start = standing(match, analysis)
    return Premises(match=match, family=analysis, schedule=schedule, standing=start)
