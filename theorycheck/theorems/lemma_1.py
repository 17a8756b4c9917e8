"""Lemma 1, on which every result rests. proofs/one_step.py has its proof."""

import numpy as np

from theorycheck.games.matrix import Matrix
from theorycheck.games.solve import solve_game
from theorycheck.theorems.path import Path
from theorycheck.theorems.theorem import Inequality


def _check(path: Path) -> None:
    __tracebackhide__ = True
    points, rounds = path.comparators(), range(len(path.played) + 1)
    divergences = np.array([[path.divergence(u, k) for u in points] for k in rounds])
    for k, (eta, coefficient) in enumerate(zip(path.eta, path.coefficients())):
        if path.has_underflowed(k) or path.has_underflowed(k + 1):
            continue
        left = eta * path.responses(k) @ (path.x(k) - points).T
        with np.errstate(invalid="ignore"):
            right = divergences[k] - divergences[k + 1] + coefficient * eta**2
        path.require("Lemma 1 (left side minus right side)", k, _least_excess(left - right), 0)


def _least_excess(excesses: np.ndarray) -> float:
    """Rows are pure responses, and columns comparators. The excess is linear in the response, so
    the best mixture leaves the value of this matrix as a game."""
    pure = excesses.max(axis=1).min()
    if pure <= 0 or len(excesses) == 1 or not np.isfinite(excesses).all():
        return float(pure)
    return float(solve_game(Matrix(excesses)).value)


ONE_STEP = Inequality(
    name="Lemma 1",
    statement="η_t·⟨g_t, x_t − u⟩ ≤ D(u, x_t) − D(u, x_(t+1)) + K_t·η_t² for every strategy u.",
    check=_check,
    rounds=30,
)
