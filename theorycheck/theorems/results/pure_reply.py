"""Where the opponent's optimal strategy is pure, even constant steps come to rest."""

from fractions import Fraction

import numpy as np
import sympy as sp

from theorycheck.asymptotics.scale import ONE
from theorycheck.asymptotics.size import limit_superior
from theorycheck.core.verdict import Verdict, proof
from theorycheck.games.matrix import Matrix, support
from theorycheck.games.nash import NashSet
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import (
    reaches_every_row,
    regular,
    steps_diverge,
    strongly_convex,
)
from theorycheck.theorems.facts import require
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.lemma_1 import ONE_STEP
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import BEYOND, Conclusion, Theorem, hypothesis


@hypothesis("a finite ψ", "ψ(0) and ψ′(1) are finite.")
def finite_psi(study: Premises) -> Verdict:
    mirror = study.match.learner.mirror
    holds = sp.oo not in (mirror.at_zero, mirror.slopes[1])
    return proof(holds, f"ψ is {'' if holds else 'not '}finite on the simplex")


@hypothesis(
    "a pure reply with a margin",
    "Responses are pure. C_t is of order 1, and tends to a game with a strict saddle point in row "
    "u; or it is a multiple of one game, whose value is that of a constant column. Against u, or "
    "some strategy u, each other column pays less than the value by more than limsup K_t/λ_t, or "
    "has its least entry in u.",
)
def pure_reply(study: Premises) -> Verdict:
    require(study.match.has_pure_responses, "the responses are not pure")
    games = facts.games(study)
    require(facts.magnitude(study) == ONE, "the game is not of order 1")
    limit = games.common_limit
    require(limit, "the game has no limit")
    assert limit is not None
    rows = support(limit.solution.x)
    if len(rows) == 1 and 0 not in (margins := _at_a_saddle(limit, rows[0])).values():
        reason = "the game tends to a strict saddle point"
    else:
        is_fixed = facts.noise(study) is None and all(regime.constant for regime in games.regimes)
        require(is_fixed, "the game has no strict saddle point, and is not fixed")
        margins, reason = _beside_a_flat(limit), "the gap is 0 on an open set of strategies"
    pulls = facts.pulls(study.match.learner.mirror, limit.matrix)
    step = limit_superior(games.multiple / study.schedule.formula) if margins else 0
    is_short = all(step * Fraction(pulls[j]) ** 2 / 2 < margin for j, margin in margins.items())
    require(is_short, "the steps are too long for the margin")
    return proof(True, f"{reason}, which the steps do not overshoot")


def _at_a_saddle(limit: NashSet, row: int) -> dict[int, Fraction]:
    """The margins of the columns that may push the learner away from the row."""
    entries = limit.matrix.exact[0]
    is_best = (np.delete(entries, row, axis=0) > entries[row]).all(axis=0)
    return {j: limit.value - limit.matrix[row, j] for j in np.flatnonzero(~is_best).tolist()}


def _beside_a_flat(limit: NashSet) -> dict[int, Fraction]:
    entries, denominator = limit.matrix.exact
    varying = np.flatnonzero((entries != entries[0]).any(axis=0)).tolist()
    if not varying:
        return {}
    margin = limit.value - NashSet(Matrix(entries[:, varying], denominator)).value
    require(margin > 0, "the opponent's optimal strategy is not pure")
    return dict.fromkeys(varying, margin)


THEOREM = Theorem(
    name="the pure-reply theorem",
    statement="at a strict saddle point or on a flat Nash set, even constant steps give "
    "gap = o(λ_t/t)",
    source="this project, by the argument for the perceptron",
    proof="pure_reply.md",
    hypotheses=(
        best_response,
        strongly_convex,
        finite_psi,
        reaches_every_row,
        regular,
        steps_diverge,
        pure_reply,
    ),
    conclusion=Conclusion.LAST_ITERATE,
    inequalities=(ONE_STEP,),
    search=BEYOND,
)
