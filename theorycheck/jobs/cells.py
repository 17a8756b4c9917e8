"""Verify the cells of a sweep in this process, and prove once what they share."""

from theorycheck.core.errors import InputError
from theorycheck.core.records import Json
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.terms import Family
from theorycheck.jobs.simulate import horizon
from theorycheck.jobs.verify import verified
from theorycheck.studies.study import Study
from theorycheck.theorems.premises import shown_analysis

# The JSON of `verify`, or the message of an error.
Outcome = dict[str, Json] | str
_REMEMBERED = 16


class Verifier:
    def __init__(self) -> None:
        self._known: list[tuple[Family, FamilyAnalysis]] = []

    def outcome(self, study: Study, gaps: tuple[float, ...]) -> Outcome:
        try:
            study.require_values()
            extent = horizon(study, None, None)
            study.family, analysis = self._analysed(study)
            result = verified(study, analysis, extent, gaps)
            if result.run.stopped == "interrupted":
                raise KeyboardInterrupt
            return result.to_dict()
        except Exception as error:  # reported as this cell's error, and never as a verdict
            return message(error)

    def _analysed(self, study: Study) -> tuple[Family, FamilyAnalysis]:
        """An equal family from before also has its exact matrices and its bounds at hand."""
        for family, analysis in self._known:
            if family.equals(study.family):
                return family, analysis
        found = study.family, shown_analysis(study.family)
        if not study.has_function:
            self._known = [found, *self._known[: _REMEMBERED - 1]]
        return found


def message(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else repr(error)
