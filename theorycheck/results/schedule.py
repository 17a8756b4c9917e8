"""The result of `check_schedule`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.core.verdict import Verdict
from theorycheck.formula.nodes import t
from theorycheck.formula.writing import latex, pretty, source_text, sympy_text
from theorycheck.parameters.regions import shown
from theorycheck.parameters.wording import in_words
from theorycheck.present.document import Document
from theorycheck.present.sections import Fact, Section
from theorycheck.results.base import Options, Result
from theorycheck.schedules.conditions import describe
from theorycheck.schedules.schedule import ScheduleAnalysis

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, kw_only=True)
class ScheduleResult(Result):
    """The verdicts on λ_t, where the step is 1/λ_t."""

    formula: sp.Expr
    """λ_t, in the symbol `tc.t`."""
    eps: sp.Expr
    """The exponent ε for which it was checked."""
    q: sp.Expr
    """The exponent q for which it was checked."""
    steps_diverge: Verdict
    """Σ 1/λ_t = ∞."""
    squares_converge: Verdict
    """Σ 1/λ_t² < ∞."""
    drift_converges: Verdict
    """Σ t^−min(ε, q)/λ_t < ∞."""
    assumption1: Verdict
    """All three."""
    monotone: Verdict
    """λ_t is eventually non-decreasing."""
    growth: str | None
    """Its order on each class of rounds, in words."""
    predicted_rate: sp.Expr
    """λ_t/t, by its order where that is known."""
    vacuous: bool | None
    """Whether λ_t/t → ∞, so that every bounded gap meets the rate."""
    first_round: int
    """The round from which λ_t is defined and positive."""
    region: sp.Basic | None
    """The values of the free parameters for which Assumption 1 holds."""
    notes: tuple[str, ...]
    """What is worth pointing out."""
    certificates: dict[str, list[dict[str, str]]]
    """The `classes` of rounds, each with its growth."""
    _analysis: ScheduleAnalysis

    kind = "schedule"
    _title = "The schedule"
    pictures = ("steps", "region")
    _keys = (
        *("inputs", "formula", "latex", "steps_diverge", "squares_converge", "drift_converges"),
        *("assumption1", "monotone", "growth", "predicted_rate", "vacuous", "first_round"),
        *("notes", "certificates"),
    )
    _optional_keys = ("region",)

    @staticmethod
    def _of(found: ScheduleAnalysis) -> ScheduleResult:
        orders = {growth.expr for growth in found.growths}
        classes = [{"rounds": str(g.tail), "growth": source_text(g.expr)} for g in found.growths]
        return ScheduleResult(
            formula=found.formula,
            eps=found.eps.value,
            q=found.q.value,
            steps_diverge=found.steps_diverge,
            squares_converge=found.squares_converge,
            drift_converges=found.drift_converges,
            assumption1=found.assumption1,
            monotone=found.monotone,
            growth=describe(found.growths)[0] if found.growths else None,
            predicted_rate=(orders.pop() if len(orders) == 1 else found.formula) / t,
            vacuous=found.vacuous,
            first_round=found.first_round,
            region=found.region,
            notes=found.notes,
            certificates={"classes": classes},
            _analysis=found,
        )

    @property
    def inputs(self) -> dict[str, str]:
        """The formula and the exponents, as text."""
        return {name: source_text(getattr(self, name)) for name in ("formula", "eps", "q")}

    @property
    def latex(self) -> str:
        """The formula in LaTeX."""
        return latex(self.formula)

    def _saved(self, key: str) -> object:
        if key in ("formula", "predicted_rate"):
            return source_text(getattr(self, key))
        return sympy_text(self.region) if key == "region" else super()._saved(key)

    def deciding(self) -> list[Verdict]:
        is_region = self.region not in (None, sp.true, sp.false)
        return [] if is_region else [self.assumption1]

    def sections(self) -> list[Section]:
        section = Section("Schedule (the step is 1/λ_t)", notes=self.notes)
        section.add("λ_t", formula(self.formula))
        section.add("Assumption 1", shown(self.assumption1))
        section.add("  steps diverge", shown(self.steps_diverge))
        section.add("  squares converge", shown(self.squares_converge))
        section.add("  drift converges", shown(self.drift_converges))
        section.add("monotone", shown(self.monotone))
        section.add("region", None if self.region is None else in_words(self.region))
        section.add("λ_t/t", formula(sp.powsimp(self.predicted_rate)))
        return [section]

    def _proof(self) -> Document:
        from theorycheck.writing.proposition import about_a_schedule

        return about_a_schedule(self._analysis)

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        from theorycheck.present.charts import curves, regions

        if kind == "region" or (kind is None and self.region is not None):
            if self.region is None:
                raise InputError("only a schedule with free parameters has a region")
            symbols = self.formula.free_symbols | self.eps.free_symbols | self.q.free_symbols
            regions.region(ax, self.region, symbols - {t}, options)
        elif self.formula.free_symbols - {t}:
            raise InputError("a schedule with free parameters has only the picture 'region'")
        else:
            curves.steps(ax, self.formula, self.first_round)


def formula(expr: sp.Basic | None) -> Fact | None:
    return None if expr is None else Fact(pretty(expr), latex(expr))
