"""Refute X* from games that A_t keeps approaching, where they are irrational or oscillate.

A point of X* is optimal in every such game G_k. So none exists if some y_k ≥ 0 make
Σ_k (G_k − value of G_k)·y_k positive in every row (Lemma "Separation"). Floats propose the y_k, and
fractions confirm.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np
import sympy as sp

from theorycheck.families.prove.regimes import Regime, rounded
from theorycheck.formula.balls import enclosure, value_at
from theorycheck.formula.nodes import Parameter
from theorycheck.games.nash import NashSet
from theorycheck.games.solve import approximate

_MOST_REGIMES, _SMALL = 40, 400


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
    found = (one for regime in regimes[:_MOST_REGIMES] for one in _clusters(regime))
    clusters: list[Cluster] = []
    while more := list(islice(found, max(2, len(clusters)))):
        clusters += more
        if separation := separate(clusters):
            return [one.regime for one in separation.clusters]
    return None


class Separation(NamedTuple):
    """Every strategy has at least this `gap` in one of the true games near these `clusters`."""

    gap: Fraction
    clusters: list[Cluster]


def separate(clusters: list[Cluster]) -> Separation | None:
    excesses = np.hstack([one.game.matrix.floats - float(one.game.value) for one in clusters])
    if not (guess := approximate((excesses / (abs(excesses).max() or 1) + 1) / 2)):
        return None
    shares = np.maximum(guess[1], 0).reshape(len(clusters), -1)
    used = [(one, y) for one, y in zip(clusters, shares) if y.any()]
    least = np.min(sum(one.least_excess(y) for one, y in used))
    total = sum(map(Fraction, shares.ravel().tolist()))
    return Separation(least / total, [one for one, _ in used]) if least > 0 else None


def _clusters(regime: Regime) -> Iterator[Cluster]:
    if sp.Tuple(*regime.direction).has(Parameter):
        return
    symbols = set().union(*(weight.free_symbols for weight in regime.direction))
    is_small = regime.games.matrices[0].floats.size <= _SMALL
    count = 1 if not symbols else 30 if is_small else 4
    for sample in islice(regime.tail.visited(symbols), count):
        yield cluster(regime, [weight.xreplace(sample) for weight in regime.direction])


def cluster(regime: Regime, weights: list[sp.Expr]) -> Cluster:
    near = tuple(map(rounded, weights))
    error = Fraction(0)
    for weight, guess, matrix in zip(weights, near, regime.games.matrices):
        low, high = enclosure(value_at(weight, 1))
        error += max(high - guess, guess - low) * matrix.largest
    # Games.nash scales the largest weight to 1.
    return Cluster(regime, regime.games.nash(near), error / (max(map(abs, near)) or 1))
