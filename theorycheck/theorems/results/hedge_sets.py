"""Hedge in games that are sharp about any fixed set."""

from dataclasses import replace

from theorycheck.asymptotics.size import has_finite_sum
from theorycheck.core.verdict import Verdict, proof
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import (
    rate_with,
    reaches_every_row,
    squares_converge,
    steps_die_out,
    up_to,
)
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.lemma_1 import ONE_STEP
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.results.theorem_d import hedge
from theorycheck.theorems.theorem import BEYOND, Conclusion, Theorem, hypothesis


@hypothesis(
    "games with one Nash set",
    "Up to an error r_t = o(λ_t/t) with Σ r_t/λ_t < ∞, the gap is 0 on a fixed convex set Z and is "
    "at least μ·dist(x, Z) at every x.",
)
def one_nash_set(study: Premises) -> Verdict:
    core = facts.small_core(study)
    facts.require(facts.has_a_fixed_set(core.games), "the games are not shown to share a Nash set")
    is_summable = core.error is None or has_finite_sum(core.error.expr / study.schedule.formula)
    facts.require(is_summable, "the errors are not summable against the steps")
    return proof(True, f"the games are sharp about a fixed set{up_to(core.error)}")


THEOREM = Theorem(
    name="the Nash-set theorem",
    statement="Hedge has gap = o(λ_t/t) in games that are sharp about any fixed set",
    source="this project",
    proof="hedge_sets.md",
    hypotheses=(
        best_response,
        hedge,
        reaches_every_row,
        squares_converge,
        steps_die_out,
        one_nash_set,
    ),
    conclusion=Conclusion.LAST_ITERATE,
    addendum=", and gap = O(r_t + the longest step near t)",
    rate=lambda study: rate_with(study, facts.small_core(study).error),
    inequalities=(ONE_STEP,),
    search=replace(BEYOND, methods=("hedge",)),
)
