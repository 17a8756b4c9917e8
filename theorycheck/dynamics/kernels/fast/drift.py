"""How far rounding has moved a float64 strategy from the exact one that met the same columns.

Hedge adds up log weights, and a projection does not expand, so the errors of the rounds only add
(Lemma "Drift").
"""

from abc import ABC, abstractmethod

import numpy as np

from theorycheck.dynamics.blocks import Block
from theorycheck.dynamics.mirrors.maps import Entropy, Euclidean, MirrorMap

_EPS = float(np.finfo(float).eps)
# A weight below exp(−40) of the largest is less than one rounding of a payoff.
_NEGLIGIBLE_LOG = 40
# The roundings of one coordinate in a projection: its move, the shift, the level, the result.
_PROJECTION_ROUNDINGS = 4


class Drift(ABC):
    def __init__(self, rows: int) -> None:
        self.errors = np.zeros(rows)

    def guard(self, block: Block, dual: np.ndarray) -> float:
        """A bound on the error of a margin in the block, relative to the round's scale."""
        # A margin is the difference of two payoffs, each a sum over the rows and the terms.
        fresh = 4 * (block.error + (len(dual) + len(block.weights) + 2) * _EPS)
        return 2 * self.over(block, dual) + fresh

    def over(self, block: Block, dual: np.ndarray) -> float:
        """A bound on the ℓ₁ distance up to the end of the block, which starts from `dual`."""
        # No move η·g exceeds η·scale. It is a sum over the terms, whose weights are inexact.
        self.errors += block.reach.travel * (block.error + (len(block.weights) + 2) * _EPS)
        return self._after_steps(len(block), block.reach.travel, dual)

    @abstractmethod
    def _after_steps(self, count: int, travel: float, dual: np.ndarray) -> float: ...


class ProjectionDrift(Drift):
    """`errors` bounds what the rounds have added to each weight."""

    def _after_steps(self, count: int, travel: float, dual: np.ndarray) -> float:
        self.errors += count * _PROJECTION_ROUNDINGS * _EPS
        # The ℓ₂ norm is at most √rows times an entry, and the ℓ₁ norm √rows times that.
        return float(self.errors.sum())


class HedgeDrift(Drift):
    """`errors` bounds the error of each log weight."""

    def _after_steps(self, count: int, travel: float, dual: np.ndarray) -> float:
        # A log weight is rounded twice a round, by half an ulp of its size. The largest stays
        # within 1 of 0, and another moves against it by at most twice the travel.
        depth = dual.max() - dual
        self.errors += count * _EPS * (depth + 2 * travel + 1)
        # A row keeps its error while it is negligible, and brings it back when it returns.
        least_depth = depth - 2 * travel - self.errors - self.errors[dual.argmax()]
        # Log weights that are off by at most e give a strategy that is off by at most 2e.
        return 2 * float(self.errors[least_depth < _NEGLIGIBLE_LOG].max())


def drift_of(mirror: MirrorMap, rows: int) -> Drift | None:
    """For other maps no bound is known."""
    if isinstance(mirror, Entropy):
        return HedgeDrift(rows)
    return ProjectionDrift(rows) if isinstance(mirror, Euclidean) else None
