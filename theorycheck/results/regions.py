"""The results of `check_family` and `verify` for a study with free parameters."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import sympy as sp

from theorycheck.certify.search import uncertified
from theorycheck.core.verdict import Verdict
from theorycheck.formula.writing import sympy_text
from theorycheck.parameters.partition import Partition
from theorycheck.parameters.regions import Region, shown
from theorycheck.parameters.wording import in_words, lettered
from theorycheck.present.document import Document
from theorycheck.present.sections import Section, labels
from theorycheck.results.base import Options, Result
from theorycheck.results.cases import Case
from theorycheck.results.family import FamilyResult, described
from theorycheck.results.verify import VerifyResult, meanings
from theorycheck.studies.study import Study
from theorycheck.theorems.cases import Finding

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _OverCases(Result):
    """`region` is where the `_claim` is proved to hold."""

    study: Study
    region: sp.Basic | None
    cases: list[Case] | None
    _region: Region
    _joined: list[tuple[sp.Basic, Finding]]
    _claim = ""

    def _fill(
        self, study: Study, found: Partition[Finding], about: Callable[[Finding], Verdict]
    ) -> Verdict:
        region = Region.of(found, about)
        joined = sorted(found.joined(Finding.covers), key=lambda pair: not about(pair[1]).proved)
        cases = [_case(found, *pair) for pair in joined]
        whole = found.within_the_ranges(region.condition)
        vars(self).update(
            study=study,
            region=whole,
            cases=cases,
            _region=region,
            _joined=joined,
            notes=tuple(study.files.notes),
        )
        return uncertified(region.verdict)

    def _saved(self, key: str) -> object:
        return sympy_text(self.region) if key == "region" else getattr(self, key)

    def deciding(self) -> list[Verdict]:
        return [self._region.verdict] if self._region.condition is sp.false else []

    def _ranges(self) -> str:
        ranges = self.study.free.items()
        return ", ".join(
            f"{lettered(s)} from {lettered(a)} to {lettered(b)}" for s, (a, b) in ranges
        )

    def _case_sections(self) -> list[Section]:
        parts = []
        for case in self.cases or ():
            title = (
                "For all of them"
                if case._condition is sp.true
                else f"If {in_words(case._condition)}"
            )
            parts.append(section := Section(title))
            section.add("decomposable", case.decomposable)
            for name, value in (("ε", case.eps), ("q", case.q)):
                section.add(
                    name,
                    None
                    if value is None
                    else "at least " * (not case.are_suprema) + lettered(value),
                )
            if (
                case.limit_point
                and len(text := ", ".join(map(lettered, case.limit_point[:20]))) < 200
            ):
                section.add("limit point", f"({text}{', …' * (len(case.limit_point) > 20)})")
            section.add("paper's hypotheses", case.hypotheses)
            section.add("gap = o(λ_t/t)", case.theorem)
            section.add(
                "guarantee",
                case.guarantee and ", by ".join([case.guarantee, *(case.rests_on or ())]),
            )
        return parts

    def _proof(self) -> Document:
        from theorycheck.writing.cases import about_cases

        return about_cases(
            self.study, described(self.study), self._claim, self._region, self._joined
        )

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        from theorycheck.present.charts import regions

        ranges = {s.name: (float(low), float(high)) for s, (low, high) in self.study.free.items()}
        unknown = sp.Or(*(case.when for case in self.cases or () if not _deciding(case).basis))
        regions.region(
            ax, self.region, set(self.study.free), ranges | dict(options), self._claim, unknown
        )


def _deciding(case: Case) -> Verdict:
    return case.decomposable if case.hypotheses is None else case.hypotheses


def _case(partition: Partition[Finding], condition: sp.Basic, found: Finding) -> Case:
    is_verified = found.hypotheses is not None
    return Case(
        when=partition.within_the_ranges(condition),
        decomposable=found.decomposable,
        eps=found.eps,
        q=found.q,
        are_suprema=found.are_suprema,
        limit_point=found.limit_point,
        hypotheses=found.hypotheses,
        theorem=found.theorem,
        guarantee=found.guarantee if is_verified else None,
        rests_on=found.rests_on if is_verified else None,
        _condition=condition,
    )


class FamilyRegion(_OverCases, FamilyResult):
    """For which values of the free parameters the split is decomposable.

    Of a `FamilyResult` it has `study`, `decomposable` and `notes`; the rest is in its `cases`.
    """

    pictures = ("region",)
    _keys = ("inputs", "decomposable", "region", "cases", "notes")
    _optional_keys = ()
    _claim = "the split is decomposable"

    def __init__(self, study: Study, found: Partition[Finding]) -> None:
        self.decomposable = self._fill(study, found, lambda finding: finding.decomposable)

    def sections(self) -> list[Section]:
        section = Section("Game family (the row player minimises)", notes=self.notes)
        section.add("free", self._ranges())
        section.add("decomposable", shown(self.decomposable))
        return [section, *self._case_sections()]


class VerifyRegion(_OverCases, VerifyResult):
    """For which values of the free parameters the paper's hypotheses hold. There is no run.

    Of a `VerifyResult` it has `study`, `hypotheses` and `theorem`; the rest is in its `cases`.
    """

    pictures = ("region",)
    _keys = ("inputs", "name", "hypotheses", "theorem", "region", "cases")
    _optional_keys = ()
    _claim = "the paper's hypotheses hold"

    def __init__(self, study: Study, found: Partition[Finding]) -> None:
        def part(name: str) -> Callable[[Finding], Verdict]:
            return lambda finding: getattr(finding, name)

        hypotheses = self._fill(study, found, part("hypotheses"))
        theorem = uncertified(Region.of(found, part("theorem")).verdict)
        vars(self).update(hypotheses=hypotheses, theorem=theorem)

    def sections(self) -> list[Section]:
        section = Section("Answer for", subject=self.name)
        section.add("free", self._ranges())
        section.add("paper's hypotheses", shown(self.hypotheses))
        section.add("gap = o(λ_t/t)", shown(self.theorem))
        parts = [section, *self._case_sections()]
        return [*parts, *labels(parts, meanings())]

    def _report(self) -> tuple[dict[str, str], str]:
        return {"region": "Where the paper's hypotheses hold."}, ""
