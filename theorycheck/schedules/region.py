"""Schedules and exponents with free parameters: the region in which each condition holds."""

from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError
from theorycheck.core.verdict import Verdict, all_of, proof, unknown
from theorycheck.formula.balls import compare
from theorycheck.formula.nodes import t
from theorycheck.parameters.case import Case, Ranges
from theorycheck.parameters.partition import Partition
from theorycheck.parameters.regions import Region
from theorycheck.schedules.exponent import Exponent
from theorycheck.schedules.schedule import (
    SERIES,
    ScheduleAnalysis,
    growth_classes,
    judge,
    judge_series,
    monotonicity,
)

Verdicts = dict[str, Verdict]
_MOST_FOR_MONOTONY = 15
_NOT_A_SCHEDULE: Verdicts = {"assumption1": proof(False, "λ_t is not positive")}


def judge_anywhere(schedule: sp.Expr, eps: Exponent, q: Exponent) -> ScheduleAnalysis:
    """Each parameter ranges over all real numbers for which ε and q are positive."""
    own = schedule.free_symbols - {t}
    if not (symbols := own | eps.value.free_symbols | q.value.free_symbols):
        return judge(schedule, eps, q)

    def series(case: Case) -> Verdicts | None:
        exponents = [Exponent(case.fill(exponent.value)) for exponent in (eps, q)]
        if any(compare(exponent.value, 0) <= 0 for exponent in exponents):
            return None
        found = judge_series(case.fill(schedule), *exponents)
        return {name: getattr(found, name) for name in (*SERIES, "assumption1")}

    def rises(case: Case) -> Verdicts:
        formula = case.fill(schedule)
        growths = within(limits.SCHEDULE_SECONDS, lambda: growth_classes(formula))
        return {"monotone": monotonicity(formula, growths)}

    # With the largest exponents, so that what does not depend on them is found once.
    fixed = None if own else judge(schedule, Exponent(sp.oo), Exponent(sp.oo))
    cases = _partition(symbols, series, limits.CASES)
    if all(answer is _NOT_A_SCHEDULE for answer in cases.answers):
        raise InputError("λ_t is positive for no value of its parameters")
    whole = Region.of(cases, lambda answer: answer["assumption1"])
    verdicts = {name: _where_positive(cases, name) for name in SERIES}
    if fixed is None:
        monotone = _where_positive(_partition(own, rises, _MOST_FOR_MONOTONY), "monotone")
        fixed = replace(ScheduleAnalysis.undecided(schedule, eps, q, ""), monotone=monotone)
        overall = whole.verdict
    else:
        verdicts |= {name: getattr(fixed, name) for name in SERIES[:2]}
        overall = all_of(list(verdicts.values()), whole.verdict.reason)
    return replace(
        fixed.with_series(verdicts),
        eps=eps,
        q=q,
        assumption1=overall,
        region=None if whole.doubt else whole.condition,
    )


def _partition(
    symbols: set[sp.Symbol], work: Callable[[Case], Verdicts | None], most: int
) -> Partition[Verdicts]:
    def judged(case: Case) -> Verdicts | None:
        try:
            return work(case)
        except InputError:
            return _NOT_A_SCHEDULE

    ranges: Ranges = dict.fromkeys(sorted(symbols, key=str), (-sp.oo, sp.oo))
    names = (*SERIES, "assumption1", "monotone")
    return Partition.of(ranges, judged, lambda doubt: dict.fromkeys(names, unknown(doubt)), most)


def _where_positive(cases: Partition[Verdicts], name: str) -> Verdict:
    positive = cases.only(lambda answer: answer is not _NOT_A_SCHEDULE)
    verdict = Region.of(positive, lambda answer: answer[name]).verdict
    if verdict.proved and len(positive.answers) < len(cases.answers):
        return replace(verdict, reason=f"{verdict.reason} that give a positive λ_t")
    return verdict
