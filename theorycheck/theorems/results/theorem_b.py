"""Theorem B: the last iterate, for any ψ, in games that change slowly or periodically."""

import numpy as np

from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.measures import gap
from theorycheck.schedules.conditions import regular_exponent
from theorycheck.theorems.hypotheses import STANDING, can_move_into_e, moved
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import Conclusion, Inequality, Search, Theorem, hypothesis


@hypothesis(
    "a fixed, periodic or scaled game",
    "A_t is fixed or periodic up to O(t^−r) with Σ t^−r/λ_t < ∞, or is a_t·A with a_t ≥ 0 "
    "non-increasing.",
)
def steady(study: Premises) -> Verdict:
    structure = study.family.structure
    if can_move_into_e(structure.settles, study):  # Lemma "Nearly periodic"
        period = structure.period
        kind = "one fixed game" if period == 1 else f"a sequence of games with period {period}"
        is_exact = structure.settles is not None and structure.settles.upper is None
        near = "" if is_exact else f"within {moved(structure.settles)} of "
        return proof(True, f"A_t is {structure.settling}", f"for large $t$, $A_t$ is {near}{kind}")
    if structure.scaled:
        return proof(True, "A_t is scaled")
    return unknown("A_t is not shown to be fixed, periodic or scaled, or to settle fast enough")


@hypothesis(
    "a regular, monotone schedule", "λ_t = Θ(t^α·log^ν t), and is eventually non-decreasing."
)
def regular_and_monotone(study: Premises) -> Verdict:
    if not study.schedule.monotone.proved:
        return study.schedule.monotone
    if regular_exponent(study.schedule.growths) is None:
        return unknown("λ_t is not shown to be regular")
    return proof(True, "λ_t is regular and monotone")


def _check(path: Path) -> None:
    """With L = 0, on the last stretch of the second half in which λ_t does not fall."""
    __tracebackhide__ = True
    count = len(path.played)
    first = max([count // 2, *(np.flatnonzero(np.diff(path.eta) > 0) + 1)])
    games, eta = path.games[first:], path.eta[first:]
    weighted = path.measured(gap)[first:] * eta
    change = max(np.ptp(games - game, axis=(1, 2)).max() for game in games)
    cost = change * eta[0] + 2 * path.coefficients().max() * eta[0] ** 2
    right = weighted.mean() + cost * np.log(len(eta))
    path.require("inequality (B)", count - 1, weighted[-1], right)


LAST_ITERATE = Inequality(
    name="(B)",
    statement="Over N rounds from n to T in which gaps change by at most w, "
    "η_T·f_T ≤ (1/N)·Σ η_t·f_t + (w·η_n + 2K·η_n²)·log N.",
    check=_check,
    rounds=60,
)

THEOREM = Theorem(
    name="Theorem B",
    statement="fixed, periodic or scaled games with a regular, monotone λ_t give gap = o(λ_t/t)",
    source="this project, by the suffix averaging of Shamir and Zhang, ICML 2013",
    proof="theorem_b.py",
    coq="theorem_B",
    hypotheses=(*STANDING, steady, regular_and_monotone),
    conclusion=Conclusion.LAST_ITERATE,
    inequalities=(LAST_ITERATE,),
    search=Search(
        games=("fixed", "perturbed", "periodic", "drifting", "scaled"),
        schedules=("power", "shifted", "logarithmic", "stepped"),
    ),
)
