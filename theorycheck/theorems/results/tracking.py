"""PGD follows a sharp equilibrium that moves by less than its step."""

from dataclasses import replace

from theorycheck.asymptotics.scale import ONE, T
from theorycheck.core.verdict import Verdict, proof
from theorycheck.families.prove.bases import firm_solution
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import rate_with, steps_die_out, up_to
from theorycheck.theorems.facts import require
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.results.theorem_c import RADIUS, pgd
from theorycheck.theorems.theorem import BEYOND, Conclusion, Theorem, hypothesis


@hypothesis(
    "games that are sharp about a slowly moving set",
    "Up to an error r_t = o(λ_t/t), the gap is 0 on a convex set Z_t and is at least μ·dist(x, "
    "Z_t) at every x. From one round to the next, Z_t moves by o(1/λ_t).",
)
def slowly_moving(study: Premises) -> Verdict:
    core = facts.small_core(study)
    games, error = core.games, up_to(core.error)
    if facts.has_a_fixed_set(games):
        return proof(True, f"the games are sharp about a fixed set{error}")
    require(games.magnitude == ONE, "the size of the game is not steady")
    require(all(map(firm_solution, games.regimes)), "a limit game may be degenerate")
    speed = facts.speed(games)
    require(facts.is_below(speed, (facts.loosest_rate(study) * T) ** -1), "the game moves too fast")
    return proof(True, f"the equilibrium is non-degenerate and moves slowly{error}")


THEOREM = Theorem(
    name="the tracking theorem",
    statement="PGD has gap = o(λ_t/t) in sharp games whose Nash sets move by less than a step",
    source="this project",
    proof="tracking.md",
    hypotheses=(best_response, pgd, steps_die_out, slowly_moving),
    conclusion=Conclusion.LAST_ITERATE,
    addendum=", and gap = O(r_t + the longest step near t)",
    rate=lambda study: rate_with(study, facts.small_core(study).error),
    inequalities=(RADIUS,),
    search=replace(BEYOND, methods=("pgd",)),
)
