"""The result of `falsify`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from theorycheck.core.errors import InputError
from theorycheck.core.verdict import Verdict
from theorycheck.present.sections import Section, labels, listing
from theorycheck.results.base import Options, Result
from theorycheck.results.verify import VerifyResult, meanings
from theorycheck.studies.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, kw_only=True)
class FalsifyResult(Result):
    """A search for a counterexample. Finding none is only evidence."""

    inputs: dict[str, object]
    """The options of the search."""
    statement: str
    """What was attacked."""
    claim: Verdict
    """It fails if a counterexample was found."""
    tried: dict[str, int]
    """By kind, the studies that met the hypotheses and were judged."""
    undecided: int
    """How many more met them, but had runs that decided nothing."""
    verification: VerifyResult | None
    """That of the counterexample."""
    horizons: tuple[int, ...]
    """A counterexample fails at each of these."""

    kind = "falsify"
    pictures = VerifyResult.pictures
    _keys = (
        *("inputs", "statement", "claim", "tried", "undecided", "study", "verification"),
        "horizons",
    )

    @property
    def study(self) -> Study | None:
        """The counterexample."""
        return self.verification.study if self.verification else None

    def deciding(self) -> list[Verdict]:
        return [self.claim]

    def sections(self) -> list[Section]:
        name = self.inputs["claim"]
        section = Section(
            "Search for a counterexample to",
            subject=name if isinstance(name, str) else "your claim",
        )
        section.add("statement", self.statement)
        section.add("claim", self.claim)
        section.add("tried", ", ".join(f"{count} {kind}" for kind, count in self.tried.items()))
        parts = [section]
        if self.verification is not None:
            parts += [listing("Counterexample", self.verification.study.to_dict())]
            parts.append(self.verification.sections()[0])
        return [*parts, *labels(parts, meanings())]

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        if self.verification is None:
            raise InputError("there is no counterexample to draw")
        self.verification._draw(ax, kind, options)
