"""The result of `check_family`."""

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import sympy as sp

from theorycheck.asymptotics.size import Size
from theorycheck.core.errors import brief
from theorycheck.core.verdict import Basis, Verdict
from theorycheck.families.analysis import FamilyAnalysis, Rate, exponent
from theorycheck.families.bound import bound
from theorycheck.families.limit import Point
from theorycheck.families.sample.evidence import Estimate
from theorycheck.families.terms import Sum
from theorycheck.formula.writing import pretty
from theorycheck.present.document import Document
from theorycheck.present.sections import Section, labels, rounded_up, vector
from theorycheck.results.base import Options, Result, nested
from theorycheck.results.cases import Case
from theorycheck.studies.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABELS = {"X*": "The strategies that are limits of optimal strategies of A_t."}
_DETAILS = ("attained", "is_supremum", "order", "interval")


class FamilyResult(Result):
    """The verdict on one split C_t = A_t + E_t."""

    study: Study
    """The study that was checked."""
    decomposable: Verdict
    """Whether the split meets the definition."""
    clauses: dict[str, Verdict]
    """Its three parts: `bounded`, `vanishing` and `converging`."""
    eps: sp.Expr | None
    """The supremum of the exponents of E_t: exact where proved, and a SymPy float where fitted."""
    q: sp.Expr | None
    """The same for the best limit point; None where X* is empty."""
    eps_attained: bool | None
    """Whether ε itself is an exponent, where it is proved; likewise `q_attained`."""
    eps_is_supremum: bool | None
    """False if ε is only a proved lower bound; likewise `q_is_supremum`."""
    eps_order: sp.Expr | None
    """The proved order of ‖E_t‖; likewise `q_order`, for the distance."""
    eps_interval: tuple[sp.Expr, sp.Expr] | None
    """The range of a fitted ε; likewise `q_interval`."""
    q_attained: bool | None
    q_is_supremum: bool | None
    q_order: sp.Expr | None
    q_interval: tuple[sp.Expr, sp.Expr] | None
    limit_point: Point | None
    """The best point x* of X*."""
    structure: list[str]
    """What is proved of A_t, such as "fixed" or "sharp"."""
    split: dict[str, Sum] | None
    """`A` and `E`, if only C_t was given."""
    alternative: FamilyResult | None
    """Another split that works, if the one given does not."""
    notes: tuple[str, ...]
    """What is worth pointing out."""
    region: sp.Basic | None = None
    """With free parameters, where the split is proved to be decomposable."""
    cases: list[Case] | None = None
    """With free parameters, what is proved in each part of their ranges."""

    kind = "family"
    _title = "The game"
    pictures = ("family",)
    _keys: ClassVar[tuple[str, ...]] = (
        *("inputs", "decomposable", "clauses", "eps", "q", "limit_point", "bound", "bound_basis"),
        *("structure", "notes"),
    )
    _optional_keys: ClassVar[tuple[str, ...]] = (
        *(f"{name}_{detail}" for name in ("eps", "q") for detail in _DETAILS),
        *("split", "alternative"),
    )

    def __init__(self, *, study: Study, analysis: FamilyAnalysis) -> None:
        self.study, self._analysis, family = study, analysis, analysis.family
        self.decomposable, self.notes = analysis.decomposable, analysis.notes
        self.clauses = {
            "bounded": analysis.bounded,
            "vanishing": analysis.vanishing,
            "converging": analysis.converging,
        }
        eps, q = analysis.eps_rate, analysis.q_rate
        self.eps, self.q = exponent(eps), exponent(q)
        self.eps_attained, self.eps_is_supremum, self.eps_order = _proved(eps)
        self.q_attained, self.q_is_supremum, self.q_order = _proved(q)
        self.eps_interval, self.q_interval = _interval(eps), _interval(q)
        self.limit_point, self.structure = analysis.limit.point, analysis.structure.names
        self.split = None if family.split else {"A": family.a, "E": family.e}
        other = analysis.alternative
        self.alternative = None if other is None else FamilyResult(study=study, analysis=other)

    @property
    def inputs(self) -> Study:
        """The study, under the name that JSON has for it."""
        return self.study

    @cached_property
    def bound(self) -> float | None:
        """A proved M for the entrywise ℓ₁ norm of A_t, if one is found."""
        is_bounded = self._analysis.bounded.status == "holds"
        return bound(self._analysis.family.a) if is_bounded else None

    @property
    def bound_basis(self) -> Basis | None:
        """ "proof", if there is a bound."""
        return None if self.bound is None else "proof"

    def _saved(self, key: str) -> object:
        value = super()._saved(key)
        return nested(value) if isinstance(value, FamilyResult) else value

    def deciding(self) -> list[Verdict]:
        return [self.decomposable]

    def sections(self) -> list[Section]:
        parts = self._parts()
        return [*parts, *labels(parts, LABELS)]

    def _proof(self) -> Document:
        from theorycheck.writing.proposition import about_a_family

        return about_a_family(self._analysis, described(self.study))

    def _parts(self) -> list[Section]:
        section = Section("Game family (the row player minimises)", notes=self.notes)
        section.add("decomposable", self.decomposable)
        section.add("  A_t bounded", self.clauses["bounded"])
        section.add("  E_t vanishes", self.clauses["vanishing"])
        section.add("  Nash sets converge", self.clauses["converging"])
        self._add_split(section)
        section.add("ε", _in_words(self._analysis.eps_rate))
        section.add("q", _in_words(self._analysis.q_rate))
        if self.bound is not None:
            section.add("M", f"{rounded_up(self.bound)} (a bound on the entrywise ℓ₁ norm)")
        elif self.clauses["bounded"].status == "holds":
            section.add("M", "no number is proved")
        section.add("limit point", vector(self.limit_point) if self.limit_point else None)
        section.add("structure", ", ".join(self.structure) or None)
        if self.alternative is None:
            return [section]
        offer = Section("A split that works")
        self.alternative._add_split(offer)
        offer.add("decomposable", self.alternative.decomposable)
        return [section, offer]

    def _add_split(self, section: Section) -> None:
        for letter, part in (self.split or {}).items():
            small = part.shape[0] * part.shape[1] <= 400 or all(term.name for term in part.terms)
            written = part.to_dict() if small else None
            text = brief(str(written).replace("'", ""), 300) if written else "too large to show"
            section.add(f"{letter}_t", text)

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        from theorycheck.present.charts import curves

        curves.family(ax, self._analysis)


def described(study: Study) -> dict[str, str]:
    """How the study's random matrices are drawn, for a reader who must make them again."""
    found = {}
    for name, spec in study.document["matrices"].items():
        if isinstance(spec, dict) and "uniform" in spec:
            low, high = spec["uniform"]
            found[name] = (
                f", whose entries NumPy's default generator draws uniformly from ({low}, {high}) "
                f"with the seed {spec.get('seed', 0)}"
            )
        elif isinstance(spec, dict) and "normal" in spec:
            mean, deviation = spec["normal"]
            found[name] = (
                f", whose entries NumPy's default generator draws normally, with the mean {mean}, "
                f"the standard deviation {deviation} and the seed {spec.get('seed', 0)}"
            )
    return found


def _proved(rate: Rate) -> tuple[bool | None, bool | None, sp.Expr | None]:
    if not isinstance(rate, Size):
        return None, None, None
    return rate.attained, rate.exact, rate.upper.expr if rate.upper else sp.S.Zero


def _interval(rate: Rate) -> tuple[sp.Expr, sp.Expr] | None:
    return (sp.Float(rate.low), sp.Float(rate.high)) if isinstance(rate, Estimate) else None


def _in_words(rate: Rate) -> str | None:
    if rate is None:
        return None
    if isinstance(rate, Estimate):
        fitted = f"{rate.value:.2f} (fitted, {rate.low:.2f} to {rate.high:.2f})"
        return "∞ (fitted)" if rate.low > 1e9 else fitted
    text = pretty(rate.decay).replace("oo", "∞")
    if not rate.exact:
        return f"at least {text}"
    return text if rate.attained else f"{text}, not attained"
