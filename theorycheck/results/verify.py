"""The result of `verify`."""

# `inspect.signature` would otherwise look up the names that only type checkers import.
from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from theorycheck.bounds.study import Bound, Bounds
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import NotCovered, Undecided
from theorycheck.core.verdict import Verdict
from theorycheck.dynamics.match import MEASURES
from theorycheck.formula.writing import latex, pretty
from theorycheck.io import outputs
from theorycheck.io.text import PathLike
from theorycheck.present.document import Document
from theorycheck.present.sections import Fact, Section, labels
from theorycheck.results.base import Options, Result, nested
from theorycheck.results.family import LABELS, FamilyResult, described
from theorycheck.results.fit import FitResult
from theorycheck.results.numbers import Numbers, RoundsNeeded, SomeRound
from theorycheck.results.run import RunResult
from theorycheck.results.schedule import ScheduleResult
from theorycheck.studies.study import Study
from theorycheck.theorems import hypotheses
from theorycheck.theorems.catalog import theorems
from theorycheck.theorems.guarantee import Guarantee, Level
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.results.theorem_a import CUMULATIVE

if TYPE_CHECKING:
    import sympy as sp
    from matplotlib.axes import Axes

    from theorycheck.results.cases import Case

_CAPTIONS = {
    "gap": "The largest gap of each window, with the slope of λ_t/t, the fit and proved bounds.",
    "family": "The two quantities that must vanish in a decomposable game, from CVXPY.",
    "path": "The opening of the path.",
}


def meanings() -> dict[str, str]:
    """What each label in a result stands for."""
    statements = {
        one.name: one.statement[0].upper() + one.statement[1:] + "." for one in theorems()
    }
    return (
        statements
        | LABELS
        | {
            "Assumption 1": hypotheses.assumption_1.statement,
            "(S)": hypotheses.standing.statement,
            "(A)": f"With η_t = 1/λ_t, for every strategy u: {CUMULATIVE.statement}",
        }
    )


@dataclass(frozen=True, repr=False, kw_only=True, eq=False)
class VerifyResult(Result):
    """Do the assumptions hold, what is guaranteed, and does a run agree?"""

    study: Study
    """The study that was verified."""
    hypotheses: Verdict
    """The paper's own: a decomposable split, and Assumption 1."""
    standing: Verdict
    """Hypothesis (S)."""
    theorem: Verdict
    """The paper's conclusion gap = o(λ_t/t), whatever the hypotheses."""
    claim: Verdict | None
    """The study's own `rate`, if it has one."""
    guarantee_details: Guarantee
    """The theorems that it `rests_on`, its `reason` and `rate`, and what is `missing`; also the
    `exact_rate`, and the theorem that it is `refuted_by`."""
    schedule: ScheduleResult
    """The check of Assumption 1."""
    family: FamilyResult
    """The check of the split."""
    run: RunResult
    """The run."""
    fit: FitResult
    """Its fitted rate."""
    region: sp.Basic | None = None
    """With free parameters, where the paper's hypotheses are proved to hold."""
    cases: list[Case] | None = None
    """With free parameters, what is proved in each part of their ranges."""
    _premises: Premises
    _targets: tuple[float, ...]
    _marks: tuple[int, ...]
    _bounds: Bounds

    kind = "verify"
    _title = "The game, the schedule and the gap"
    pictures: ClassVar[tuple[str, ...]] = tuple(_CAPTIONS)
    _keys: ClassVar[tuple[str, ...]] = (
        *("inputs", "name", "theorem", "guarantee", "guarantee_details", "hypotheses", "standing"),
        *("rounds_needed", "bounds", "some_round", "schedule", "family", "run", "fit"),
    )
    _optional_keys: ClassVar[tuple[str, ...]] = ("claim",)

    @property
    def inputs(self) -> Study:
        """The study, under the name that JSON has for it."""
        return self.study

    @property
    def name(self) -> str:
        """The study's name."""
        return self.study.name

    @property
    def guarantee(self) -> Level:
        """How much is proved; `guarantee_details` says why."""
        return self.guarantee_details.level

    @cached_property
    def _numbers(self) -> Numbers:
        return Numbers(self._premises, self._bounds, self._targets, self._marks)

    def rounds_for(self, gap: float) -> int | None:
        """A horizon within which, by (A), some round has at most this gap, if one is proved."""
        return self._numbers.rounds_for(gap)

    @property
    def rounds_needed(self) -> list[RoundsNeeded]:
        """For each gap asked for: that horizon, and the round from which the gap stays below."""
        return self._numbers.rounds_needed

    @property
    def bounds(self) -> list[Bound]:
        """For each round in `at`: proved bounds on all gaps from then on."""
        return self._numbers.bounds

    @property
    def some_round(self) -> list[SomeRound]:
        """For each round in `at` that has no such bound from the start: that of Theorem A."""
        return self._numbers.some_round

    def save_report(self, path: PathLike) -> None:
        """Write one self-contained HTML page."""
        from theorycheck.present.page import report

        captions, options = self._report()
        command = f"theorycheck verify study.toml{options}"
        page = report(
            name=self.name,
            sections=self.sections(),
            proof=self._proof(),
            pictures={text: partial(self.plot, kind=kind) for kind, text in captions.items()},
            study=self.study.to_toml(),
            command=None if self.study.has_function else command,
            record=self.to_dict(),
        )
        outputs.write(path, page, outputs.REPORT)

    def save_coq(self, folder: PathLike) -> None:
        """Write a folder in which `make` has Coq check that this study's gap is o(λ_t/t).

        For a study that is not covered it writes nothing, and raises `NotCovered`.
        """
        from theorycheck.export.folder import write_folder
        from theorycheck.export.study import study_file

        if self.study.free:
            raise NotCovered("the study has free parameters")
        try:
            write = partial(study_file, self._premises, self.run.first_round)
            source = within(limits.FAMILY_SECONDS, write)
        except Undecided as error:
            raise NotCovered(str(error)) from None
        write_folder(folder, source)

    def _report(self) -> tuple[dict[str, str], str]:
        """The pictures with their captions, and the options that repeat the result."""
        kinds = [kind for kind in _CAPTIONS if kind != "path" or len(self.run.x) == 3]
        digits = f" --digits {self.run.digits}" if self.run.digits else ""
        marks = f" --at {','.join(map(str, self._marks))}" if self._marks else ""
        options = f" --rounds {self.run.rounds}{digits}{marks}"
        return {kind: _CAPTIONS[kind] for kind in kinds}, options

    def _saved(self, key: str) -> object:
        return nested(getattr(self, key)) if key in ("family", "run") else super()._saved(key)

    def deciding(self) -> list[Verdict]:
        contract = [self.schedule.assumption1, self.family.decomposable, self.theorem]
        return contract if self.claim is None else [*contract, self.claim]

    def sections(self) -> list[Section]:
        (run,) = self.run.sections()
        run.rows.insert(0, ("hypothesis (S)", self.standing))
        (fit,) = self.fit.sections()
        fit.title += f" of the {MEASURES[self.run.measure]}" * (self.run.measure != "gap")
        checks = [*self.schedule.sections(), *self.family._parts()]
        parts = [self._answer(), *self._numbers.sections(), *checks, run, fit]
        return [*parts, *labels(parts, meanings())]

    def _proof(self) -> Document:
        from theorycheck.writing.study import about_a_study

        descriptions = described(self.study)
        return about_a_study(self._premises, self.guarantee_details, self.theorem, descriptions)

    def _answer(self) -> Section:
        answer, details = Section("Answer for", subject=self.name), self.guarantee_details
        if details.theorems or details.refutation:
            answer.notes = ("the theorem's further hypotheses have no certificate yet",)
        answer.add("paper's hypotheses", self.hypotheses)
        answer.add("gap = o(λ_t/t)", self.theorem)
        answer.add("your rate", self.claim)
        basis = f", by {' and '.join(details.rests_on)}" if details.rests_on else ""
        why = "" if details.level == "last-iterate" else f": {details.reason}"
        answer.add("guarantee", f"{details.level}{basis}{why}")
        answer.add(
            "its proof", "; ".join(f"{name}: {how}" for name, how in details.proofs.items()) or None
        )
        answer.add("missing", details.missing)
        if (rate := details.rate) is not None:
            answer.add("proved rate", Fact(f"O({pretty(rate)})", rf"O\left({latex(rate)}\right)"))
        if (exact := details.exact_rate) is not None:
            answer.add("exact rate", f"max(f_t, f_(t+1)) = Θ({pretty(exact)}), by Theorem F")
        return answer

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        parts = {None: self.fit, "gap": self.fit, "family": self.family, "path": self.run}
        parts[kind]._draw(ax, kind, options)
        if kind in (None, "gap") and "label" not in options and self.run.measure == "gap":
            self._numbers.draw(ax)
