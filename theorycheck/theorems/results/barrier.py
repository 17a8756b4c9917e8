"""A barrier keeps weight on a row that should have none."""

from dataclasses import replace

import numpy as np

from theorycheck.core.verdict import Verdict, proof
from theorycheck.dynamics.mirrors.maps import PowerMap
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import reaches_every_row
from theorycheck.theorems.facts import require
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import BEYOND, Conclusion, Inequality, Theorem, hypothesis


@hypothesis("a barrier", "ψ′(x) = c·x^p + d with p ≤ −1, as for the log barrier.")
def barrier(study: Premises) -> Verdict:
    mirror = study.match.learner.mirror
    holds = isinstance(mirror, PowerMap) and bool(mirror.numbers[1] <= -1)
    return proof(holds, f"ψ is {'a' if holds else 'no'} barrier")


@hypothesis("a regular, sublinear schedule", "λ_t = t^(α + o(1)) is regular, with α < 1.")
def sublinear(study: Premises) -> Verdict:
    require(facts.is_sublinear(study), "λ_t is not sublinear")
    return proof(True, "λ_t is regular and sublinear")


@hypothesis(
    "an optimum on the boundary",
    "Up to o(λ_t/t), the games are of order 1 and have one Nash set, which leaves out a row.",
)
def on_the_boundary(study: Premises) -> Verdict:
    games = facts.small_core(study).games
    limit = games.regimes[0].limit if facts.has_a_fixed_set(games) else None
    require(limit and 0 in limit.polytope.centre, "no row is shown to be idle")
    assert limit is not None
    return proof(True, f"no optimal strategy uses row {limit.polytope.centre.index(0) + 1}")


def _check(path: Path) -> None:
    __tracebackhide__ = True
    spent = np.cumsum(path.eta * np.ptp(path.games, axis=1).max(axis=1))
    for k, total in enumerate(spent if path.x(0).min() > 0 else ()):
        if path.x(k + 1).min() > 0:
            path.require(
                "the bound on ψ′", k, np.ptp(path.dual(k + 1)), np.ptp(path.dual(0)) + total
            )


THEOREM = Theorem(
    name="the barrier theorem",
    statement="the rate fails for the log barrier if the optimal strategies lie on the boundary",
    source="this project",
    proof="barrier.md",
    hypotheses=(best_response, barrier, reaches_every_row, sublinear, on_the_boundary),
    conclusion=Conclusion.FAILURE,
    inequalities=(
        Inequality(
            name="the spread of ψ′",
            statement="osc ψ′(x_(T+1)) ≤ osc ψ′(x_1) + Σ R_t·η_t.",
            check=_check,
            rounds=60,
        ),
    ),
    search=replace(BEYOND, methods=("log-barrier",)),
)
