"""Games that take turns and share an optimal strategy, under a schedule that need not be
monotone."""

import sympy as sp

from theorycheck.asymptotics.scale import ONE
from theorycheck.core.verdict import Verdict, proof
from theorycheck.families.prove.prover import intersection
from theorycheck.families.prove.visits import visits
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import (
    pgd_or_hedge,
    rate_with,
    reaches_every_row,
    regular,
    squares_converge,
    steps_diverge,
    up_to,
)
from theorycheck.theorems.facts import require
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.lemma_4 import MOVEMENT
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import BEYOND, Conclusion, Theorem, hypothesis


@hypothesis(
    "games that take turns",
    "Up to a smooth error r_t with Σ r_t/λ_t < ∞, C_t is a bounded multiple a_t ≥ 0 of one of "
    "finitely many games, which share an optimal strategy. For some c > 0 and L, each of them "
    "comes with a_t ≥ c in any L late rounds in a row.",
)
def taking_turns(study: Premises) -> Verdict:
    core = facts.summable_core(study)
    regimes = core.games.regimes
    require(
        regimes and all(r.limit and r.constant for r in regimes), "the games are not finitely many"
    )
    require(facts.envelope(core.games.coefficients) == ONE, "the games are not of order 1")
    sets = list(dict.fromkeys(regime.limit for regime in regimes if regime.limit))
    require(intersection(sets), "the games share no optimal strategy")
    prompt = (one for r in regimes for one in visits(r, 1) if one.size == one.wait == ONE)
    require({one.regime.limit for one in prompt} == set(sets), "a game may stay away for long")
    return proof(True, f"games with a common optimal strategy take turns{up_to(core.error)}")


def _rate(study: Premises) -> sp.Expr | None:
    return rate_with(study, facts.summable_core(study).error) if facts.is_sublinear(study) else None


THEOREM = Theorem(
    name="the periodic theorem",
    statement="PGD and Hedge have gap = o(λ_t/t) in games that take turns, with any regular λ_t",
    source="this project",
    proof="periodic.md",
    hypotheses=(
        best_response,
        pgd_or_hedge,
        reaches_every_row,
        regular,
        steps_diverge,
        squares_converge,
        taking_turns,
    ),
    conclusion=Conclusion.LAST_ITERATE,
    addendum=", and gap = O(1/λ_t + r_t) if λ_t = O(t^α) with α < 1",
    rate=_rate,
    inequalities=(MOVEMENT,),
    search=BEYOND,
)
