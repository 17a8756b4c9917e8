"""Theorem A: what the paper's hypotheses and (S) do give."""

import numpy as np

from theorycheck.theorems.hypotheses import STANDING
from theorycheck.theorems.lemma_1 import ONE_STEP
from theorycheck.theorems.path import Path
from theorycheck.theorems.theorem import Conclusion, Inequality, Theorem


def _check(path: Path) -> None:
    __tracebackhide__ = True
    squares = np.cumsum(path.coefficients() * path.eta**2)
    horizons = np.unique(np.geomspace(1, len(path.played), 12).astype(int)) - 1
    shortfalls = list(map(path.shortfall, range(len(path.played))))
    for u in path.comparators():
        excesses = [(one.x @ one.matrix).max() - (u @ one.matrix).max() for one in path.played]
        weighted = np.cumsum(path.eta * (np.array(excesses) - shortfalls))
        for k in horizons:
            final = 0 if path.has_underflowed(k + 1) else path.divergence(u, k + 1)
            right = path.divergence(u, 0) + squares[k]
            path.require("inequality (A)", k, weighted[k] + final, right)


CUMULATIVE = Inequality(
    name="(A)",
    statement="Σ η_t·(V_t(x_t) − V_t(u)) + D(u, x_(T+1)) ≤ D(u, x_1) + Σ K_t·η_t². A response "
    "that is ξ_t short of the best adds η_t·ξ_t.",
    check=_check,
    rounds=100,
)

THEOREM = Theorem(
    name="Theorem A",
    statement="the paper's hypotheses and (S) give gap = o(λ_t/t) on a set of rounds of density 1",
    source="this project; the telescoping sum is the usual one for mirror descent",
    proof="theorem_a.md",
    coq="theorem_A_density",
    hypotheses=STANDING,
    conclusion=Conclusion.DENSITY_ONE,
    inequalities=(ONE_STEP, CUMULATIVE),
)
