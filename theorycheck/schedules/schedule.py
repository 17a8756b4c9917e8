"""Does a schedule meet Assumption 1?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

import sympy as sp

from theorycheck.asymptotics.branches import SHORT_PERIOD, Branch, branches
from theorycheck.asymptotics.expansion import NotReal
from theorycheck.asymptotics.growth import Growth, growth_on
from theorycheck.asymptotics.monotone import classes_differ, decreases
from theorycheck.asymptotics.periodic import crests, likely_period, periodic_atoms
from theorycheck.asymptotics.scale import ONE, T
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE, ZERO
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.verdict import Verdict, all_of, proof, unknown
from theorycheck.formula.domain import step_range
from theorycheck.formula.writing import pretty
from theorycheck.schedules.conditions import conditions, decide
from theorycheck.schedules.exponent import Exponent
from theorycheck.schedules.steps import Steps

SERIES = ("steps_diverge", "squares_converge", "drift_converges")
ALL_HOLD = "all three conditions hold"


@dataclass(frozen=True, kw_only=True)
class ScheduleAnalysis:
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
    notes: tuple[str, ...] = ()

    @staticmethod
    def undecided(formula: sp.Expr, eps: Exponent, q: Exponent, reason: str) -> ScheduleAnalysis:
        doubt = unknown(reason)
        return ScheduleAnalysis(
            formula=formula,
            eps=eps,
            q=q,
            steps_diverge=doubt,
            squares_converge=doubt,
            drift_converges=doubt,
            assumption1=doubt,
            monotone=doubt,
        )

    def with_series(self, verdicts: dict[str, Verdict]) -> ScheduleAnalysis:
        return replace(
            self,
            assumption1=all_of(list(verdicts.values()), ALL_HOLD),
            steps_diverge=verdicts["steps_diverge"],
            squares_converge=verdicts["squares_converge"],
            drift_converges=verdicts["drift_converges"],
        )


def judge(expr: sp.Expr, eps: Exponent, q: Exponent) -> ScheduleAnalysis:
    """The verdicts on a parsed schedule."""
    result = judge_series(expr, eps, q)
    with suppress(Undecided):
        result = within(limits.SCHEDULE_SECONDS / 3, lambda: _details(result))
    return replace(result, monotone=monotonicity(expr, result.growths))


def judge_series(expr: sp.Expr, eps: Exponent, q: Exponent) -> ScheduleAnalysis:
    result = ScheduleAnalysis.undecided(expr, eps, q, "not decided")
    try:
        result = within(limits.SCHEDULE_SECONDS, lambda: _by_growth(result))
    except Undecided as error:
        result = ScheduleAnalysis.undecided(expr, eps, q, f"λ_t is not decided: {error}")
    with suppress(Undecided):
        result = within(limits.SCHEDULE_SECONDS / 3, lambda: _by_bounds(result))
    return result


@lru_cache(maxsize=256)
def growth_classes(expr: sp.Expr, longest: float = SHORT_PERIOD) -> list[Growth]:
    """λ_t on each class of rounds; InputError unless it is positive and real for all large t."""
    try:
        return list(_growths(expr, branches((expr,), longest)))
    except Undecided:
        if longest != SHORT_PERIOD or not periodic_atoms((expr,)):
            raise
    _refuse_at_a_crest(expr)
    return growth_classes(expr, float("inf"))


def _refuse_at_a_crest(expr: sp.Expr) -> None:
    """A cosine decay ends at a crest, which a walk through a long period would reach too late."""
    for residue in crests((expr,)):
        tail = Tail(period=likely_period((expr,)), residue=residue)
        with suppress(Undecided):
            list(_growths(expr, branches((expr,), within=tail)))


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


def _by_growth(result: ScheduleAnalysis) -> ScheduleAnalysis:
    wanted = conditions(result.eps.smaller(result.q))
    growths = growth_classes(result.formula)
    verdicts = {name: decide(series, growths) for name, series in wanted.items()}
    if any(v.status == "unknown" for v in verdicts.values()) and periodic_atoms((result.formula,)):
        growths = growth_classes(result.formula, float("inf"))
        verdicts = {name: decide(series, growths) for name, series in wanted.items()}
    return replace(result, growths=growths).with_series(verdicts)


def _by_bounds(result: ScheduleAnalysis) -> ScheduleAnalysis:
    """A series that the growth of λ_t leaves open may yield to a bound on one side."""
    m = result.eps.smaller(result.q)
    verdicts = {name: getattr(result, name) for name in SERIES}
    waiting = {
        name: series for name, series in conditions(m).items() if verdicts[name].status == "unknown"
    }
    if not waiting:
        return result
    steps = Steps(result.formula)
    verdicts |= {name: found for name, one in waiting.items() if (found := steps.decide(one)).basis}
    return result.with_series(verdicts)


def _details(result: ScheduleAnalysis) -> ScheduleAnalysis:
    """What is worth pointing out."""
    notes = []
    if (first := step_range(result.formula).first) > 1:
        notes.append(
            f"λ_t is undefined or not positive at t = {first - 1}; rounds start at {first}"
        )
    scales = [growth.scale for growth in result.growths]
    if scales and all(scale is not None and scale < ONE for scale in scales):
        notes.append("λ_t shrinks, so the step 1/λ_t grows. Did you mean the step (--step, step=)?")
    if vacuous := _vacuous(result.growths):
        notes.append("the rate is vacuous: λ_t/t → ∞, so every bounded gap is o(λ_t/t)")
    return replace(result, first_round=first, vacuous=vacuous, notes=tuple(notes))


def _vacuous(growths: list[Growth]) -> bool | None:
    """Whether λ_t/t → ∞, so that any bounded gap is o(λ_t/t)."""
    known = [(growth.tail, growth.scale) for growth in growths if growth.scale is not None]
    slow = [tail for tail, scale in known if scale <= T]
    if any(tail.recurs() for tail in slow):
        return False
    return True if known and len(known) == len(growths) and not slow else None


def monotonicity(expr: sp.Expr, growths: list[Growth]) -> Verdict:
    try:
        return within(limits.SCHEDULE_SECONDS / 3, lambda: _monotone(expr, growths))
    except Undecided as error:
        return unknown(f"not decided: {error}")


def _monotone(expr: sp.Expr, growths: list[Growth]) -> Verdict:
    if classes_differ(growths):
        return proof(False, "λ_t keeps jumping by a factor between classes of rounds")
    if (tail := decreases(expr)) is None:
        tex = r"We have $\lambda_{t+1} \ge \lambda_t$ for all large $t$."
        return proof(True, "λ_(t+1) ≥ λ_t for all large t", tex)
    tex = rf"We have $\lambda_{{t+1}} < \lambda_t$ infinitely often, around {tail.latex}."
    return proof(False, f"λ_t falls infinitely often, around {tail}", tex)
