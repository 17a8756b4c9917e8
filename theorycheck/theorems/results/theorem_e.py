"""Theorem E: the last iterate, for any ψ, in one game whose size is modulated."""

import numpy as np
import sympy as sp

from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import (
    reaches_every_row,
    regular,
    shown,
    strongly_convex,
    up_to,
)
from theorycheck.theorems.facts import require
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import BEYOND, Conclusion, Inequality, Theorem, hypothesis


@hypothesis(
    "a modulated game",
    "C_t = a_t·A + E_t, where a_t > 0 is of the order of a smooth function between two powers of "
    "t, and ‖E_t‖/λ_t and ‖C_t‖²/λ_t² are at most such functions with finite sums.",
)
def modulated(study: Premises) -> Verdict:
    core = facts.summable_core(study)
    size, regimes = core.games.magnitude, core.games.regimes
    is_one_game = len({tuple(regime.direction) for regime in regimes}) == 1
    require(
        is_one_game and all(regime.constant for regime in regimes), "the game changes its shape"
    )
    if size is None or not size.exponent.is_finite:
        return unknown("the size of the game is not steady")
    largest = max(filter(None, (size, core.error)))
    require(facts.has_finite_total((largest * facts.step(study)) ** 2), "the steps are too long")
    return proof(True, f"C_t is Θ({shown(size)}) times one game{up_to(core.error)}")


@hypothesis("an optimum at a finite divergence", "ψ is finite at some optimal strategy of A.")
def finite_at_an_optimum(study: Premises) -> Verdict:
    if sp.oo in study.match.learner.mirror.ends:
        limit = facts.summable_core(study).games.regimes[0].limit
        is_inside = limit and 0 < min(centre := limit.polytope.centre) <= max(centre) < 1
        require(is_inside, "ψ is infinite on the boundary, where the optimal strategies may lie")
    return proof(True, "ψ is finite at an optimal strategy")


def _check(path: Path) -> None:
    """F is the worst payoff in the last game, so that e_t also pays for the changes of the game."""
    __tracebackhide__ = True
    games, eta, last = path.games, path.eta, len(path.played) - 1
    errors = eta * (path.coefficients() * eta + np.ptp(games - games[-1], axis=(1, 2)))
    ahead = np.cumsum(eta[::-1])[::-1]
    for n in range(0, last, 7):
        paid = (errors[n:-1] / ahead[n + 1 :]).sum() + errors[-1] / eta[-1]
        for u in (path.x(n), *path.comparators()):
            if not path.has_underflowed(n):
                right = (u @ games[-1]).max() + path.divergence(u, n) / ahead[n] + paid
                path.require("inequality (E)", last, (path.x(last) @ games[-1]).max(), right)


EVERY_ROUND = Inequality(
    name="(E)",
    statement="If p_t·(F(x_t) − F(u)) ≤ D(u, x_t) − D(u, x_(t+1)) + e_t for a convex F, and "
    "S_t = p_t + … + p_T, then F(x_T) ≤ F(u) + D(u, x_n)/S_n + Σ e_t/S_(t+1) + e_T/p_T.",
    check=_check,
    rounds=30,
)

THEOREM = Theorem(
    name="Theorem E",
    statement="a modulated game with a regular λ_t, monotone or not, gives gap = o(λ_t/t) for any "
    "ψ",
    source="this project, by the moving comparator of Zamani and Glineur, 2023",
    proof="theorem_e.md",
    coq="theorem_E",
    hypotheses=(
        best_response,
        strongly_convex,
        reaches_every_row,
        regular,
        modulated,
        finite_at_an_optimum,
    ),
    conclusion=Conclusion.LAST_ITERATE,
    inequalities=(EVERY_ROUND,),
    search=BEYOND,
)
