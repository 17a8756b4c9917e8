"""How many rounds guarantee a given gap.

By inequality (A), some round t ≤ T has a gap of at most B_T / Σ 1/λ_t, where B_T is its right side.
The sums run far past any simulation, so they are estimated from a few rounds of each window.
"""

import numpy as np

from theorycheck.core.errors import InputError
from theorycheck.dynamics.audit import widest_spread
from theorycheck.dynamics.blocks import Game
from theorycheck.dynamics.fast.values import Values
from theorycheck.dynamics.methods.learner import Learner
from theorycheck.dynamics.methods.steps import first_state
from theorycheck.dynamics.windows import window_end
from theorycheck.families.terms import Sum
from theorycheck.formula.floats import UndefinedAt

LONGEST = 2**50


def guaranteed_gaps(
    c: Sum, learner: Learner, point: np.ndarray, first: int
) -> list[tuple[int, float]]:
    """Pairs of a horizon T and the gap that some round up to T is sure to reach."""
    game, mirror = Game(c, learner.schedule, distinct_columns=False), learner.mirror
    values = Values(game)
    right, steps, found = mirror.divergence(point, *first_state(mirror, learner.start)), 0.0, []
    small = game.shape[0] * game.shape[1] <= 2500
    while first <= LONGEST:
        last = window_end(first)
        try:
            block = game.block(first, min(last - first + 1, max(values.period, 8 if small else 1)))
        except (InputError, UndefinedAt):
            break
        matrices = np.array([game.matrix(block, r) for r in range(len(block))])
        excess = values.gaps(block, (point @ matrices).max(axis=1))
        spreads = [widest_spread(matrix.T, mirror.kind == "entropy") for matrix in matrices]
        coefficients = np.array(spreads) / mirror.sigma
        # The window's first rounds stand for the right side, and its last for the steps.
        right += (last - first + 1) * np.mean(block.eta * (excess + coefficients * block.eta))
        whole = block.last == last
        steps += (last - first + 1) * (block if whole else game.block(last, 1)).eta.mean()
        found.append((last, right / steps))
        first = last + 1
    return found
