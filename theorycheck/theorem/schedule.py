"""Does a schedule meet Assumption 1?"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from theorycheck.asymptotics.branches import SHORT_PERIOD, Branch, branches
from theorycheck.asymptotics.expansion import NotReal
from theorycheck.asymptotics.growth import Growth, growth_on
from theorycheck.asymptotics.monotone import classes_differ, decreases
from theorycheck.asymptotics.periodic import periodic_atoms
from theorycheck.asymptotics.scale import ONE, T
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE, ZERO
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided, at
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict, all_of, proof, unknown
from theorycheck.formula.domain import first_round
from theorycheck.formula.nodes import is_smooth, t
from theorycheck.formula.reading import parse_schedule
from theorycheck.formula.writing import latex, pretty, source_text, sympy_text
from theorycheck.theorem.conditions import conditions, decide, describe
from theorycheck.theorem.exponent import Exponent, read_exponent
from theorycheck.theorem.inequalities import Cases, both, holds
from theorycheck.theorem.region import drift_region, positive_leads, regions

SERIES = ("steps_diverge", "squares_converge", "drift_converges")
ALL_HOLD = "all three conditions hold"


@dataclass(frozen=True, repr=False)
class ScheduleResult(Result):
    """The verdicts on λ_t, where the step is 1/λ_t."""

    formula: sp.Expr
    eps: Exponent
    q: Exponent
    steps_diverge: Verdict
    squares_converge: Verdict
    drift_converges: Verdict
    assumption1: Verdict
    monotone: Verdict
    growths: list[Growth] = field(default_factory=list)
    region: sp.Basic | None = None
    first_round: int = 1
    vacuous: bool | None = None
    recommended: sp.Expr | None = None
    notes: tuple[str, ...] = ()
    kind = "schedule"

    @property
    def growth(self) -> str | None:
        return describe(self.growths)[0] if self.growths else None

    @property
    def predicted_rate(self) -> sp.Expr:
        """λ_t/t, by its growth class where that is known."""
        classes = {growth.expr for growth in self.growths}
        return (classes.pop() if len(classes) == 1 else self.formula) / t

    def deciding(self) -> list[Verdict]:
        is_region = self.region not in (None, sp.true, sp.false)
        return [] if is_region else [self.assumption1]

    def fields(self) -> dict[str, Any]:
        inputs = {"formula": source_text(self.formula)}
        inputs |= {"eps": source_text(self.eps.value), "q": source_text(self.q.value)}
        classes = [{"rounds": str(g.tail), "growth": source_text(g.expr)} for g in self.growths]
        return {
            "inputs": inputs,
            "formula": inputs["formula"],
            "latex": latex(self.formula),
            **{name: getattr(self, name) for name in (*SERIES, "assumption1", "monotone")},
            "growth": self.growth,
            "predicted_rate": source_text(self.predicted_rate),
            "vacuous": self.vacuous,
            "first_round": self.first_round,
            **({} if self.region is None else {"region": sympy_text(self.region)}),
            **({} if self.recommended is None else {"recommended": self.recommended}),
            "notes": self.notes,
            "certificates": {"classes": classes},
        }


def check_schedule(
    formula: object = None, *, eps: object = None, q: object = None, step: object = None
) -> ScheduleResult:
    """Decide Assumption 1 for λ_t = `formula`, or for the step 1/λ_t = `step`.

    An omitted `eps` or `q` is a free parameter. With no formula the result is for t^a, and
    recommends an exponent.
    """
    exponents = read_exponent(eps, "eps"), read_exponent(q, "q")
    if formula is None and step is None:
        result = judge(t ** sp.Symbol("a", real=True), *exponents)
        m = exponents[0].smaller(exponents[1]).value
        least = sp.Max(sp.S.Half, 1 - m)
        note = "the recommended exponent lies a third of the way up the admissible range"
        return replace(result, recommended=t ** ((2 * least + 1) / 3), notes=(note,))
    with at("schedule" if step is None else "step"):
        expr = parse_schedule(formula, step, free=True)
        return judge(expr, *exponents)


def judge(expr: sp.Expr, eps: Exponent, q: Exponent) -> ScheduleResult:
    """The verdicts on a parsed schedule."""

    def undecided(reason: str) -> ScheduleResult:
        doubt = unknown(reason)
        return ScheduleResult(expr, eps, q, doubt, doubt, doubt, doubt, doubt)

    result = undecided("not decided")
    try:
        if expr.free_symbols - {t}:
            return within(limits.SCHEDULE_SECONDS, lambda: _with_parameters(result))
        result = within(limits.SCHEDULE_SECONDS, lambda: _without_parameters(result))
    except Undecided as error:
        result = undecided(f"λ_t is not decided: {error}")
    if expr.free_symbols - {t}:
        return result
    try:
        details = within(limits.SCHEDULE_SECONDS / 3, lambda: _details(result))
    except Undecided as error:
        return replace(result, monotone=unknown(f"not decided: {error}"))
    return details


def growth_classes(expr: sp.Expr, longest: float = SHORT_PERIOD) -> list[Growth]:
    """λ_t on each class of rounds; InputError unless it is positive and real for all large t."""
    try:
        return list(_growths(expr, branches((expr,), longest)))
    except Undecided:
        if longest != SHORT_PERIOD or not periodic_atoms((expr,)):
            raise
    return growth_classes(expr, float("inf"))


def _growths(expr: sp.Expr, classes: Iterator[Branch]) -> Iterator[Growth]:
    doubt = None
    for tail, (resolved,) in classes:
        remedy = "a schedule must be positive and real for all large t"
        try:
            if tail.signs(resolved) == POSITIVE:
                yield growth_on(tail, resolved, expr)
                continue
            for signs, word in ((ZERO, "zero"), (NEGATIVE, "negative")):
                if tail.takes(resolved, signs):
                    often = "" if tail.signs(resolved) == signs else "infinitely often "
                    raise InputError(f"λ_t = {pretty(expr)} is {word} {often}for {tail}; {remedy}")
            doubt = Undecided("it could not be shown to be positive for all large t")
        except Undecided as error:
            if isinstance(error, NotReal) and tail.recurs() or tail.leaves_domain(resolved):
                cause = error if isinstance(error, NotReal) else "it leaves a function's domain"
                raise InputError(f"λ_t has no real value for {tail}: {cause}; {remedy}") from None
            doubt = error
    if doubt:
        raise doubt


def _without_parameters(result: ScheduleResult) -> ScheduleResult:
    m = result.eps.smaller(result.q)
    wanted = conditions(m if not m.value.free_symbols else Exponent(sp.oo))
    growths = growth_classes(result.formula)
    verdicts = {name: decide(series, growths) for name, series in wanted.items()}
    if any(v.status == "unknown" for v in verdicts.values()) and periodic_atoms((result.formula,)):
        growths = growth_classes(result.formula, float("inf"))
        verdicts = {name: decide(series, growths) for name, series in wanted.items()}
    result = replace(result, growths=growths)
    if m.value.free_symbols:
        exponents = result.eps.value, result.q.value
        try:
            drift = drift_region(growths, exponents, _positive_exponents(result))
            verdicts["drift_converges"], region = drift.verdict, drift.condition
        except Undecided as error:
            verdicts["drift_converges"], region = unknown(f"not decided: {error}"), None
        first_two = all_of([verdicts[name] for name in SERIES[:2]], "")
        if first_two.status != "unknown":
            result = replace(result, region=region if first_two.proved else sp.false)
    overall = all_of(list(verdicts.values()), ALL_HOLD)
    return replace(result, assumption1=overall, **verdicts)  # type: ignore[arg-type]


def _positive_exponents(result: ScheduleResult) -> Cases:
    values = (result.eps.value, result.q.value)
    return both(*(holds(value, ">") for value in values if value.free_symbols))


def _with_parameters(result: ScheduleResult) -> ScheduleResult:
    if not (positive := positive_leads(result.formula)):
        raise InputError("λ_t is positive for no value of its parameters")
    found = regions(positive, (result.eps.value, result.q.value), _positive_exponents(result))
    # A smooth formula that tends to infinity is eventually increasing; others may be so too.
    rising = found["monotone"]
    if not is_smooth(result.formula):
        monotone = unknown("not decided for free parameters with an oscillating part")
    else:
        monotone = rising.verdict if rising.always else rising.partly("λ_t may not grow")
    return replace(
        result,
        steps_diverge=found["steps_diverge"].verdict,
        squares_converge=found["squares_converge"].verdict,
        drift_converges=found["drift_converges"].verdict,
        assumption1=found["assumption1"].verdict,
        monotone=monotone,
        region=found["assumption1"].condition,
    )


def _details(result: ScheduleResult) -> ScheduleResult:
    """Monotonicity, and what is worth pointing out."""
    notes = []
    if (first := first_round(result.formula, positive=True)) > 1:
        notes.append(
            f"λ_t is undefined or not positive at t = {first - 1}; rounds start at {first}"
        )
    scales = [growth.scale for growth in result.growths]
    if scales and all(scale is not None and scale < ONE for scale in scales):
        notes.append("λ_t shrinks, so the step 1/λ_t grows. Did you mean the step (--step, step=)?")
    if vacuous := _vacuous(result.growths):
        notes.append("the rate is vacuous: λ_t/t → ∞, so every bounded gap is o(λ_t/t)")
    try:
        monotone = _monotone(result)
    except Undecided as error:
        monotone = unknown(f"not decided: {error}")
    return replace(
        result, monotone=monotone, first_round=first, vacuous=vacuous, notes=tuple(notes)
    )


def _vacuous(growths: list[Growth]) -> bool | None:
    """Whether λ_t/t → ∞, so that any bounded gap is o(λ_t/t)."""
    known = [(growth.tail, growth.scale) for growth in growths if growth.scale is not None]
    slow = [tail for tail, scale in known if scale <= T]
    if any(tail.recurs() for tail in slow):
        return False
    return True if known and len(known) == len(growths) and not slow else None


def _monotone(result: ScheduleResult) -> Verdict:
    if classes_differ(result.growths):
        return proof(False, "λ_t keeps jumping by a factor between classes of rounds")
    if (tail := decreases(result.formula)) is None:
        tex = r"We have $\lambda_{t+1} \ge \lambda_t$ for all large $t$."
        return proof(True, "λ_(t+1) ≥ λ_t for all large t", tex)
    tex = rf"We have $\lambda_{{t+1}} < \lambda_t$ infinitely often, around {tail.latex}."
    return proof(False, f"λ_t falls infinitely often, around {tail}", tex)
