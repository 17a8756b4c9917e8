"""The trivial case: λ_t/t outgrows every possible gap."""

from dataclasses import replace

import numpy as np

from theorycheck.asymptotics.scale import ONE
from theorycheck.core.verdict import Verdict, proof
from theorycheck.dynamics.measures import gap
from theorycheck.families.terms import independent
from theorycheck.formula.nodes import t
from theorycheck.theorems import facts
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import BEYOND, Conclusion, Inequality, Theorem, hypothesis


@hypothesis(
    "a game that is small beside λ_t/t",
    "t·R_t/λ_t → 0, where R_t is the largest difference within a column of C_t.",
)
def small_game(study: Premises) -> Verdict:
    c, schedule = facts.whole(study), study.schedule.formula
    terms = independent([replace(term, matrix=term.matrix.from_first_row) for term in c.formulas])
    sizes = [*(term.coefficient for term in terms), *c.noise_sizes]
    ratio = facts.envelope(t * size / schedule for size in sizes)
    facts.require(facts.is_below(ratio, ONE), "t·R_t/λ_t is not shown to tend to 0")
    return proof(True, "λ_t/t outgrows every possible gap")


def _check(path: Path) -> None:
    __tracebackhide__ = True
    for k, (found, game) in enumerate(zip(path.measured(gap), path.games)):
        path.require("the bound by R_t", k, found, np.ptp(game, axis=0).max())


THEOREM = Theorem(
    name="the small-steps theorem",
    statement="any learner has gap = o(λ_t/t) if every gap is that small, as when λ_t/t → ∞",
    source="folklore",
    proof="small_steps.md",
    hypotheses=(small_game,),
    conclusion=Conclusion.LAST_ITERATE,
    inequalities=(Inequality(name="the range", statement="f_t ≤ R_t.", check=_check, rounds=30),),
    search=BEYOND,
)
