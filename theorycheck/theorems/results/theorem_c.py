"""Theorem C: projected gradient descent in sharp games."""

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.core.verdict import Verdict, proof
from theorycheck.dynamics.mirrors.maps import Euclidean
from theorycheck.games.matrix import Matrix
from theorycheck.games.nash import NashSet
from theorycheck.theorems.hypotheses import (
    STANDING,
    monotone_or_regular,
    sharp,
    sharp_rate,
    steps_add_up,
)
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import Conclusion, Inequality, Search, Theorem, hypothesis


@hypothesis("the method PGD", "ψ(x) = x²/2.")
def pgd(study: Premises) -> Verdict:
    holds = isinstance(study.match.learner.mirror, Euclidean)
    return proof(holds, f"the learner is {'' if holds else 'not '}PGD")


def _rate(study: Premises) -> sp.Expr | None:
    return sharp_rate(study) if steps_add_up(study) else None


def _check(path: Path) -> None:
    """Z is the Nash set of the last A_t. Then ρ_t and δ_t are at most osc(C_t − that game)."""
    __tracebackhide__ = True
    if not isinstance(path.mirror, Euclidean):
        raise InputError("inequality (C) is about projected gradient descent")
    target = NashSet(Matrix(base := path.last_a()))
    if (mu := target.sharpness) is None:
        raise InputError("the game is too degenerate for its sharpness to be computed")
    if mu == np.inf:
        return  # every strategy lies in Z
    errors = np.ptp(path.games - base, axis=(1, 2))
    thetas = 2 * (2 * errors + path.coefficients() * path.eta) / mu
    radius = target.distance(path.x(0))
    for k, (eta, theta) in enumerate(zip(path.eta, thetas)):
        radius = max(radius - mu * eta / 2, theta + mu * eta / 2)
        path.require("inequality (C)", k, target.distance(path.x(k + 1)), radius)


RADIUS = Inequality(
    name="(C)",
    statement="dist(x_t, Z) ≤ r_t, where r_(t+1) = max(r_t − μη_t/2, θ_t + μη_t/2) and "
    "θ_t = 2(ρ_t + δ_t + K_t·η_t)/μ.",
    check=_check,
    rounds=100,
)

THEOREM = Theorem(
    name="Theorem C",
    statement="PGD in games that are sharp about a fixed set gives gap = o(λ_t/t)",
    source="this project",
    proof="theorem_c.md",
    coq="theorem_C",
    hypotheses=(*STANDING, pgd, sharp, monotone_or_regular),
    conclusion=Conclusion.LAST_ITERATE,
    addendum=", and gap = O(1/λ_t + t^−m) if λ_t is Θ(t^α·log^ν t) with α < 1, or Θ(t)",
    rate=_rate,
    inequalities=(RADIUS,),
    search=Search(
        games=("fixed", "perturbed", "periodic", "drifting"),
        schedules=("power", "shifted", "logarithmic", "stepped", "oscillating"),
        methods=("pgd",),
    ),
)
