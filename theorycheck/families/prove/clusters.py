"""Refute X* from games that A_t keeps approaching, where they are irrational or oscillate.

A point of X* is optimal in every such game G_k. So none exists if some y_k ≥ 0 make
Σ_k (G_k − value of G_k)·y_k positive in every row (Lemma "Separation"). Floats propose the y_k, and
fractions confirm.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import sympy as sp

from theorycheck.families.prove.regimes import Regime, rounded
from theorycheck.formula.balls import enclosure, value_at
from theorycheck.games.nash import NashSet
from theorycheck.games.solve import approximate

_MOST_REGIMES, _SAMPLES = 12, 4


@dataclass(frozen=True)
class Cluster:
    """A rational game, within `error` in each entry of one that the regime keeps approaching."""

    regime: Regime
    game: NashSet
    error: Fraction

    def least_excess(self, y: np.ndarray) -> np.ndarray:
        """A lower bound on (G − value of G)·y in the true game, row by row."""
        weights = [Fraction(weight) for weight in y.tolist()]
        losses = np.array(self.game.matrix.transposed.against(weights))
        # The error enters once through the entries, and once through the value.
        return losses - (self.game.value + 2 * self.error) * sum(weights)


def clearly_apart(regimes: list[Regime]) -> list[Regime] | None:
    """Regimes whose limit games have no common optimal strategy, if some are found."""
    reach = sum(abs(matrix.floats).max() for matrix in regimes[0].games.matrices)
    clusters, blocks = [], []
    for cluster in (found for regime in regimes[:_MOST_REGIMES] for found in _clusters(regime)):
        clusters.append(cluster)
        blocks.append((cluster.game.matrix.floats - float(cluster.game.value)) / reach)
        if len(blocks) > 1 and (guess := approximate((np.hstack(blocks) + 2) / 4)):
            shares = np.maximum(guess[1], 0).reshape(len(blocks), -1)
            used = [(one, y) for one, y in zip(clusters, shares) if y.any()]
            if np.min(sum(one.least_excess(y) for one, y in used)) > 0:
                return [one.regime for one, _ in used]
    return None


def _clusters(regime: Regime) -> Iterator[Cluster]:
    tail = regime.tail
    symbols = set().union(*(weight.free_symbols for weight in regime.direction))
    if not tail.recurs() or not tail.wobbles.dense(symbols):
        return
    if symbols and (tail.guards or tail.on_sparse):
        return  # these rounds may keep away from a part of the box
    for sample in tail.wobbles.samples(symbols, _SAMPLES):
        yield _rounded(regime, [weight.xreplace(sample) for weight in regime.direction])


def _rounded(regime: Regime, weights: list[sp.Expr]) -> Cluster:
    near = tuple(map(rounded, weights))
    error = Fraction(0)
    for weight, guess, matrix in zip(weights, near, regime.games.matrices):
        low, high = enclosure(value_at(weight, 1))
        error += max(high - guess, guess - low) * matrix.largest
    # Games.nash scales the largest weight to 1.
    return Cluster(regime, regime.games.nash(near), error / (max(map(abs, near)) or 1))
