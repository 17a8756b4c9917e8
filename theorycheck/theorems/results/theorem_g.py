"""Theorem G: a game that drifts smoothly to its limit, however slowly."""

import sympy as sp

from theorycheck.asymptotics.scale import ONE
from theorycheck.asymptotics.size import size_of
from theorycheck.core.verdict import Verdict, proof
from theorycheck.dynamics.mirrors.maps import Euclidean
from theorycheck.formula.nodes import is_smooth, t
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import (
    pgd_or_hedge,
    reaches_every_row,
    regular,
    squares_converge,
    up_to,
)
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.results.theorem_e import EVERY_ROUND
from theorycheck.theorems.theorem import BEYOND, Conclusion, Theorem, hypothesis

_ENTIRE_ON_THE_LINE = sp.exp, sp.sin, sp.cos, sp.atan, sp.tanh, sp.erf


def _is_power_series(expr: sp.Expr) -> bool:
    """Whether it is a convergent series in real powers of t, by the way it is built."""
    if expr == t or not expr.has(t):
        return True
    if expr.is_Add or expr.is_Mul:
        return all(map(_is_power_series, expr.args))
    if expr.is_Pow:
        return not expr.exp.has(t) and _is_power_series(expr.base)
    if not isinstance(expr, (*_ENTIRE_ON_THE_LINE, sp.log)) or not _is_power_series(expr.args[0]):
        return False
    size = size_of(expr.args[0])
    return size.upper == ONE if isinstance(expr, sp.log) else size.bounded


@hypothesis(
    "a smooth drift",
    "C_t = A_t + E_t, where A_t is a bounded, convergent series in powers of t, and ‖E_t‖/λ_t is "
    "at most a smooth function with a finite sum. For PGD, A_t may also have exp and log in it.",
)
def smooth_drift(study: Premises) -> Verdict:
    core, is_pgd = facts.summable_core(study), isinstance(study.match.learner.mirror, Euclidean)
    parts = core.games.coefficients
    is_tame = all(map(_is_power_series, parts)) or (is_pgd and all(map(is_smooth, parts)))
    facts.require(is_tame, "the drift is not a series in powers of t")
    largest = max(filter(None, (facts.envelope(parts), core.error)), default=ONE)
    facts.require(largest <= ONE, "the game is not bounded")
    return proof(True, f"C_t drifts smoothly{up_to(core.error)}")


THEOREM = Theorem(
    name="Theorem G",
    statement="PGD and Hedge have gap = o(λ_t/t) in a game that drifts smoothly, whatever q",
    source="this project",
    proof="theorem_g.md",
    hypotheses=(
        best_response,
        pgd_or_hedge,
        reaches_every_row,
        regular,
        squares_converge,
        smooth_drift,
    ),
    conclusion=Conclusion.LAST_ITERATE,
    inequalities=(EVERY_ROUND,),
    search=BEYOND,
)
