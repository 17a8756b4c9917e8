"""Assumption 1 for one schedule."""

from dataclasses import replace

import sympy as sp

from theorycheck.certify.schedules import certify_schedule
from theorycheck.core.errors import at
from theorycheck.formula.nodes import t
from theorycheck.formula.reading import Formula, parse_schedule
from theorycheck.results.schedule import ScheduleResult
from theorycheck.schedules.exponent import Exponent, read_exponent
from theorycheck.schedules.region import judge_anywhere


def check_schedule(
    formula: Formula | None = None,
    *,
    eps: Formula | None = None,
    q: Formula | None = None,
    step: Formula | None = None,
) -> ScheduleResult:
    """Decide Assumption 1 for λ_t = `formula`, or for the step 1/λ_t = `step`.

    An omitted `eps` or `q` is a free parameter. With no formula the result is for t^a.
    """
    exponents = read_exponent(eps, "eps"), read_exponent(q, "q")
    if formula is None and step is None:
        result = _checked(t ** sp.Symbol("a", real=True), *exponents)
        return replace(result, notes=("the best of these depends on the game; `tune` finds it",))
    with at("schedule" if step is None else "step"):
        return _checked(parse_schedule(formula, step, free=True), *exponents)


def _checked(schedule: sp.Expr, eps: Exponent, q: Exponent) -> ScheduleResult:
    return ScheduleResult._of(certify_schedule(judge_anywhere(schedule, eps, q)))
