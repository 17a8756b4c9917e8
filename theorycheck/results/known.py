"""What the hypotheses of a conjecture may ask about."""

from dataclasses import dataclass
from functools import cached_property

from theorycheck.core.verdict import Verdict
from theorycheck.results.family import FamilyResult
from theorycheck.results.schedule import ScheduleResult
from theorycheck.studies.study import Study
from theorycheck.theorems.guarantee import Guarantee, Level, guarantee
from theorycheck.theorems.hypotheses import papers_hypotheses
from theorycheck.theorems.premises import Premises


@dataclass(frozen=True, repr=False, eq=False)
class Known:
    """The parts of a `VerifyResult` that are known before the run."""

    study: Study
    """The study."""
    _premises: Premises

    @cached_property
    def family(self) -> FamilyResult:
        """The check of the split."""
        return FamilyResult(study=self.study, analysis=self._premises.family)

    @cached_property
    def schedule(self) -> ScheduleResult:
        """The check of Assumption 1."""
        return ScheduleResult._of(self._premises.schedule)

    @property
    def hypotheses(self) -> Verdict:
        """The paper's own."""
        return papers_hypotheses(self._premises)

    @property
    def standing(self) -> Verdict:
        """Hypothesis (S)."""
        return self._premises.standing.verdict

    @cached_property
    def guarantee_details(self) -> Guarantee:
        """The theorems that apply."""
        return guarantee(self._premises)

    @property
    def guarantee(self) -> Level:
        """How much they prove."""
        return self.guarantee_details.level
