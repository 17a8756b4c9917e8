"""A start without a row that is needed."""

from contextlib import suppress

import numpy as np

from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof
from theorycheck.games.matrix import Matrix
from theorycheck.games.solve import solve_game
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import shown
from theorycheck.theorems.guarantee import guarantee
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.reachable import confined, lost_value, restricted
from theorycheck.theorems.theorem import BEYOND, Conclusion, Inequality, Theorem, hypothesis


@hypothesis(
    "missing rows that are needed",
    "Without them the value rises by c·λ_t/t or more infinitely often, or the rate fails in the "
    "game on the other rows.",
)
def needed(study: Premises) -> Verdict:
    with suppress(Undecided):
        for cost in filter(None, (size.lower for size in lost_value(study))):
            if cost >= facts.loosest_rate(study) and facts.is_below(facts.noise(study), cost):
                return proof(True, f"that keeps costing the order {shown(cost)}")
    found = guarantee(restricted(study)).refutation
    facts.require(found, "the missing rows are not shown to be needed")
    assert found is not None
    return proof(True, f"on the other rows {found.name} refutes the rate")


def _check(path: Path) -> None:
    __tracebackhide__ = True
    rows = np.flatnonzero((path.x(0) > 0) | (not path.mirror.steep))
    for k, game in enumerate(path.games):
        value = float(solve_game(Matrix(game[rows])).value)
        path.require("the bound by the other rows", k, value, (path.x(k) @ game).max())


LOST_VALUE = Inequality(
    name="the lost value",
    statement="V_t(x_t) is at least the value of C_t on the rows that x_1 uses.",
    check=_check,
    rounds=30,
)

THEOREM = Theorem(
    name="the missing-rows theorem",
    statement="the rate fails from a start that lacks a row which is needed",
    source="folklore",
    proof="missing_rows.py",
    hypotheses=(best_response, confined, needed),
    conclusion=Conclusion.FAILURE,
    inequalities=(LOST_VALUE,),
    search=BEYOND,
)
