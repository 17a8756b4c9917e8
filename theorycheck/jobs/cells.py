"""Verify the cells of a sweep in this process. What they share is proved once."""

from functools import cache, partial

from theorycheck.bounds.every_round import References
from theorycheck.core.errors import InputError
from theorycheck.core.records import Json
from theorycheck.dynamics.run import Plan
from theorycheck.dynamics.together import run_together
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.terms import Family
from theorycheck.jobs.simulate import horizon, play
from theorycheck.jobs.verify import judged
from theorycheck.studies.document import Document
from theorycheck.studies.study import Study
from theorycheck.theorems.guarantee import guarantee
from theorycheck.theorems.premises import shown_analysis, shown_premises

# Studies that can be played together, their name, and the gaps to ask for.
Job = tuple[list[Document], str, tuple[float, ...]]
# The JSON of `verify`, or the message of an error.
Outcome = dict[str, Json] | str
REMEMBERED = 16


class Verifier:
    def __init__(self) -> None:
        self._known: list[tuple[Family, FamilyAnalysis]] = []

    def outcomes(self, job: Job) -> list[Outcome]:
        documents, name, gaps = job
        try:
            return self._verified([Study.from_dict(one, name=name) for one in documents], gaps)
        except Exception as error:  # reported as one cell's error, and never as a verdict
            if len(documents) == 1:
                return [message(error)]
        return [found for one in documents for found in self.outcomes(([one], name, gaps))]

    def _verified(self, cells: list[Study], gaps: tuple[float, ...]) -> list[Outcome]:
        cells[0].require_values()
        rounds, digits = horizon(cells[0], None, None)
        family, analysis = self._analysed(cells[0])
        for cell in cells:
            cell.family = family
        premises = [shown_premises(analysis, cell.match) for cell in cells]
        promises, points = list(map(guarantee, premises)), [p.standing.reference for p in premises]
        if len(cells) > 1 and rounds:
            plans = [Plan(rounds, reference=point, gaps=gaps) for point in points]
            runs = run_together(family.c, [cell.match for cell in cells], plans)
        else:
            runs = [play(cells[0], rounds, digits, gaps=gaps, reference=points[0])]
        if runs[0].stopped == "interrupted":
            raise KeyboardInterrupt
        references = map(cache(partial(References, family.c)), (c.learner.mirror for c in cells))
        found = zip(cells, premises, promises, runs, references)
        return [judged(*one, gaps).to_dict() for one in found]

    def _analysed(self, study: Study) -> tuple[Family, FamilyAnalysis]:
        """An equal family from before also has its exact matrices and its bounds at hand."""
        for family, analysis in self._known:
            if family.equals(study.family):
                return family, analysis
        found = study.family, shown_analysis(study.family)
        if not study.has_function:
            self._known = [found, *self._known[: REMEMBERED - 1]]
        return found


def message(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else repr(error)
