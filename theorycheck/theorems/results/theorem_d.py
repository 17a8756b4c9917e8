"""Theorem D: Hedge in games that are sharp about a single strategy."""

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.mirrors.maps import Entropy
from theorycheck.games.matrix import Matrix
from theorycheck.games.nash import NashSet
from theorycheck.theorems.hypotheses import (
    STANDING,
    is_sublinear,
    monotone_or_regular,
    sharp,
    sharp_rate,
    steps_add_up,
)
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import Conclusion, Inequality, Search, Theorem, hypothesis


@hypothesis("the method Hedge", "ψ(x) = x·log x.")
def hedge(study: Premises) -> Verdict:
    holds = isinstance(study.match.learner.mirror, Entropy)
    return proof(holds, f"the learner is {'' if holds else 'not '}Hedge")


@hypothesis(
    "games that are sharp about one strategy",
    "There is μ > 0 such that, up to errors of order t^−m, the gap is 0 at x* and is at least "
    "μ·‖x − x*‖ at every x.",
)
def sharp_about_a_point(study: Premises) -> Verdict:
    if study.family.structure.single and study.verdict(sharp.check).proved:
        return proof(
            True, "the games are sharp about one strategy", study.verdict(sharp.check).latex
        )
    return unknown("the games are not shown to be sharp about one strategy")


def _rate(study: Premises) -> sp.Expr | None:
    # At λ_t = Θ(t), a weight that belongs at 0 falls only like some power of t.
    reaches_the_point = is_sublinear(study) or study.standing.is_interior
    return sharp_rate(study) if steps_add_up(study) and reaches_the_point else None


def _check(path: Path) -> None:
    """x* is an optimal strategy of the last A_t. Unless it is the only one, μ is 0."""
    __tracebackhide__ = True
    if not isinstance(path.mirror, Entropy):
        raise InputError("inequality (D) is about Hedge")
    target = NashSet(Matrix(base := path.last_a()))
    point = np.array(target.solution.x, float)
    mu = (target.sharpness or 0) if target.dimension == 0 and len(point) > 1 else 0
    errors = np.ptp(path.games - base, axis=(1, 2))
    radius = path.divergence(point, 0)
    for k, (eta, error, coefficient) in enumerate(zip(path.eta, errors, path.coefficients())):
        if radius == np.inf or path.has_underflowed(k + 1):
            return
        least_weight = path.x(k)[point > 0].min()
        contraction = max(0, 1 - mu * least_weight * eta / np.sqrt(len(point)))
        radius = contraction * radius + eta * (2 * error + coefficient * eta)
        path.require("inequality (D)", k, path.divergence(point, k + 1), radius)


CONTRACTION = Inequality(
    name="(D)",
    statement="KL(x*, x_t) ≤ r_t, where r_(t+1) = max(0, 1 − μ·b_t·η_t/√d)·r_t + "
    "η_t·(ρ_t + δ_t + K_t·η_t), with d rows, and b_t the least weight of x_t where x* has any.",
    check=_check,
    rounds=100,
)

THEOREM = Theorem(
    name="Theorem D",
    statement="Hedge in games that are sharp about one strategy gives gap = o(λ_t/t)",
    source="this project, by Chung's lemma",
    proof="theorem_d.py",
    coq="theorem_D",
    hypotheses=(*STANDING, hedge, sharp_about_a_point, monotone_or_regular),
    conclusion=Conclusion.LAST_ITERATE,
    addendum=", and gap = O(1/λ_t + t^−m) if λ_t = Θ(t^α·log^ν t) with α < 1, or if λ_t = Θ(t) "
    "and x* is interior",
    rate=_rate,
    inequalities=(CONTRACTION,),
    search=Search(
        games=("fixed", "perturbed", "periodic", "drifting"),
        schedules=("power", "shifted", "logarithmic", "stepped", "oscillating"),
        methods=("hedge",),
    ),
)
