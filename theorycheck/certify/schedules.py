"""Certificates for the verdicts on a schedule."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import sympy as sp

from theorycheck.asymptotics.growth import Growth
from theorycheck.certify import search
from theorycheck.certify.search import Attempt, certified, conjunction, uncertified
from theorycheck.checker.schedules import Series, check_monotone, check_series
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict
from theorycheck.formula.nodes import t
from theorycheck.formula.writing import source_text
from theorycheck.schedules.conditions import Condition, conditions, decide
from theorycheck.schedules.exponent import Exponent
from theorycheck.schedules.schedule import ALL_HOLD, SERIES, ScheduleAnalysis


def certify_schedule(found: ScheduleAnalysis, exponents_are_exact: bool = True) -> ScheduleAnalysis:
    """With exponents that are only lower bounds, a divergent drift has no certificate."""
    schedule, exponents = found.formula, sp.Tuple(found.eps.value, found.q.value)
    if schedule.free_symbols - {t}:
        verdicts = {name: uncertified(getattr(found, name)) for name in SERIES}
        overall, monotone = uncertified(found.assumption1), uncertified(found.monotone)
        return replace(found.with_series(verdicts), assumption1=overall, monotone=monotone)
    m = Exponent(sp.Min(*exponents)) if exponents.free_symbols else found.eps.smaller(found.q)

    @cache
    def bounds(numbers: tuple[int, ...]) -> Record | None:
        growths = [found.growths[k] for k in numbers]
        if any(growth.scale is None for growth in growths):
            return None
        return search.written(partial(_growth, schedule, growths))

    def find(verdict: Verdict, condition: Condition) -> Record | None:
        converges = verdict.proved == condition.should_converge
        is_unsure = not converges and condition.extra.value != 0 and not exponents_are_exact
        if is_unsure or condition.extra.value.free_symbols:
            return None
        if not found.growths:
            return _one_sided(schedule, _series(condition), converges)
        everywhere = tuple(range(len(found.growths)))
        if converges:
            return bounds(everywhere)
        # The series diverges on one class, which the checker must know to recur.
        divergent = (
            (k,)
            for k, growth in enumerate(found.growths)
            if not growth.tail.guards
            and not (growth.tail.on_sparse and growth.tail.period > 1)
            and decide(condition, [growth]).status == verdict.status
        )
        return next(filter(None, map(bounds, divergent)), None)

    verdicts = {}
    for name, condition in conditions(m).items():
        verdict = getattr(found, name)
        series = _series(condition)
        converges = verdict.proved == condition.should_converge
        check = partial(check_series, schedule=schedule, series=series, converges=converges)
        verdicts[name] = certified(verdict, partial(find, verdict, condition), check)
    overall = conjunction(verdicts, ALL_HOLD)
    rises = found.monotone.proved
    return replace(
        found.with_series(verdicts),
        assumption1=overall,
        monotone=certified(
            found.monotone,
            partial(_monotone, schedule, rises),
            partial(check_monotone, schedule=schedule, rises=rises),
        ),
    )


def _series(condition: Condition) -> Series:
    return Series(condition.power, condition.extra.value, condition.extra.attained)


def _one_sided(schedule: sp.Expr, series: Series, converges: bool) -> Record | None:
    def attempt(classes: list[Record], head: Record) -> Record:
        parts = []
        for rounds in classes:
            step = search.on(head, rounds)(1 / schedule)
            ratio = step.over(step.order)
            constant = search.above(abs(ratio)) if converges else search.below(ratio)
            parts.append({"rounds": rounds, "order": search.text(step.order), "constant": constant})
        check_series(
            head | (rest := {"kind": "step", "classes": parts}), schedule, series, converges
        )
        return rest

    singles = ([rounds] for rounds in search.witnesses([schedule]))
    choices = search.covers([schedule]) if converges else singles
    return search.first_written((partial(attempt, classes) for classes in choices), (3,))


def _growth(schedule: sp.Expr, growths: list[Growth], head: Record) -> Record:
    """The growth is the prover's, and the constants are those of the checker's own leading term."""
    classes = []
    for growth in growths:
        enclosure = search.on(head, rounds := search.saved(growth.tail))(schedule)
        ratio = enclosure.over(enclosure.order)
        ends = {"lower": search.below(ratio), "upper": search.above(ratio)}
        classes.append({"rounds": rounds, "growth": source_text(growth.expr)} | ends)
    return {"kind": "growth", "classes": search.distinct(classes)}


def _monotone(schedule: sp.Expr, rises: bool) -> Record | None:
    def attempt(kind: str, classes: list[Record], head: Record) -> Record:
        rest = {"kind": kind, "classes": [{"rounds": rounds} for rounds in classes]}
        check_monotone(head | rest, schedule, rises)
        return rest

    def steps() -> Iterator[Attempt]:
        formulas = schedule, schedule.xreplace({t: t - 1})
        singles = ([rounds] for rounds in search.witnesses([schedule]))
        for classes in search.covers(formulas) if rises else singles:
            yield partial(attempt, "steps", classes)

    by_slope = search.written(partial(attempt, "slope", []))
    return by_slope or search.first_written(steps(), (3, 6, 10) if rises else (3,))
