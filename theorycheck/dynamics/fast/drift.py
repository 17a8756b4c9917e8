"""How far rounding has moved a float64 strategy from the exact one that met the same columns.

Hedge adds up log weights, and a projection does not expand, so the errors of the rounds only add.
"""

import numpy as np

from theorycheck.dynamics.blocks import Block

_EPS = float(np.finfo(float).eps)
# A weight below exp(−40) of the largest is less than one rounding of a payoff.
_NEGLIGIBLE_LOG = 40
# The roundings of one coordinate in a projection: its move, the shift, the level, the result.
_PROJECTION_ROUNDINGS = 4


class Drift:
    def __init__(self, entropy: bool, rows: int) -> None:
        self.entropy = entropy
        # A bound for each row: on its log weight under Hedge, else on what the rounds added to it.
        self.errors = np.zeros(rows)

    def over(self, block: Block, dual: np.ndarray) -> float:
        """A bound on the ℓ₁ distance up to the end of the block, which starts from `dual`."""
        travel = float(block.eta @ block.scale)
        # No move η·g exceeds η·scale. It is a sum over the terms, whose weights are inexact.
        self.errors += travel * (block.error + (len(block.weights) + 2) * _EPS)
        if not self.entropy:
            self.errors += len(block) * _PROJECTION_ROUNDINGS * _EPS
            # The ℓ₂ norm is at most √rows times an entry, and the ℓ₁ norm √rows times that.
            return float(self.errors.sum())
        # A log weight is rounded twice a round, by half an ulp of its size. The largest stays
        # within 1 of 0, and another moves against it by at most twice the travel.
        depth = dual.max() - dual
        self.errors += len(block) * _EPS * (depth + 2 * travel + 1)
        # A row keeps its error while it is negligible, and brings it back when it returns.
        counts = depth - 2 * travel - self.errors - self.errors[dual.argmax()] < _NEGLIGIBLE_LOG
        # Log weights that are off by at most e give a strategy that is off by at most 2e.
        return 2 * float(self.errors[counts].max())
