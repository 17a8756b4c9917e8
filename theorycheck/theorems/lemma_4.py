"""Lemma 4: how far one step can change a payoff."""

import numpy as np

from theorycheck.games.matrix import Matrix
from theorycheck.theorems.facts import pulls
from theorycheck.theorems.path import Path
from theorycheck.theorems.theorem import Inequality


def _check(path: Path) -> None:
    __tracebackhide__ = True
    last = path.played[-1].matrix
    pull = pulls(path.mirror, Matrix(last))
    for k, (eta, coefficient) in enumerate(zip(path.eta, path.coefficients())):
        changes = abs((path.x(k + 1) - path.x(k)) @ last)
        worst = np.argmax(changes - (bounds := pull * np.sqrt(2 * coefficient) * eta))
        path.require("Lemma 4", k, changes[worst], bounds[worst])


MOVEMENT = Inequality(
    name="Lemma 4",
    statement="|⟨a, x_(t+1) − x_t⟩| ≤ G_s·G_t·η_t for each column a of C_s, where G_t = √(2K_t).",
    check=_check,
    rounds=100,
)
