"""Assumption 1 for the exponents that a family was found to have."""

from dataclasses import replace

import sympy as sp

from theorycheck.asymptotics.size import Size
from theorycheck.core.verdict import all_of, unknown
from theorycheck.families.analysis import FamilyAnalysis, Rate
from theorycheck.families.sample.evidence import Estimate
from theorycheck.schedules.conditions import conditions, decide
from theorycheck.schedules.exponent import Exponent
from theorycheck.schedules.schedule import ALL_HOLD, ScheduleAnalysis, judge


def proved_exponent(size: Size) -> Exponent:
    return Exponent(size.decay, size.attained or size.decay == 0)


def exponent_range(rate: Rate) -> tuple[Exponent, Exponent]:
    """The least and the most that the exponent can be."""
    if rate is None:
        return Exponent(sp.S.Zero), Exponent(sp.oo)
    if isinstance(rate, Estimate):
        low, high = (sp.oo if x > 1e9 else sp.Rational(f"{x:.3f}") for x in (rate.low, rate.high))
        return Exponent(low), Exponent(high)
    return proved_exponent(rate), proved_exponent(Size(rate.lower))


def check_assumption(schedule: sp.Expr, family: FamilyAnalysis) -> ScheduleAnalysis:
    """The third condition is decided only if both ends of the exponents' ranges agree on it."""
    rates = family.eps_rate, family.q_rate
    (least_eps, most_eps), (least_q, most_q) = map(exponent_range, rates)
    result = judge(schedule, least_eps, least_q)
    drift = result.drift_converges
    if drift.status == "fails":
        if family.family.split:
            most = [most_eps, most_q]
            cause = "the family has none" if None in rates else "they are not known well enough"
        else:
            # The split is ours, so its exponents refute nothing. What counts is what any can reach.
            most = [proved_exponent(Size(family.unavoidable))]
            cause = "another split of C_t may have larger ones"
        # The series is the larger, the smaller the exponent: so it diverges if one of them does.
        verdicts = [decide(conditions(m)["drift_converges"], result.growths) for m in most]
        failures = [verdict for verdict in verdicts if verdict.status == "fails"]
        drift = (*failures, unknown(f"this depends on the exponents ε and q, and {cause}"))[0]
    if drift.basis and any(isinstance(rate, Estimate) for rate in rates):
        drift = replace(drift, basis="evidence", reason=f"{drift.reason}, for the fitted ε and q")
    overall = all_of([result.steps_diverge, result.squares_converge, drift], ALL_HOLD)
    return replace(result, drift_converges=drift, assumption1=overall)
