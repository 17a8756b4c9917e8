"""The compiled loop plays a block ahead of mpmath, from the true state.

Until its first close call it meets the true columns, by Lemma "Drift". In those rounds mpmath has
only to take the steps.
"""

from collections.abc import Sequence

import numpy as np

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.drift import drift_of
from theorycheck.dynamics.kernels.fast.kernels import Responses
from theorycheck.dynamics.kernels.fast.record import Record
from theorycheck.dynamics.kernels.precise.states import State
from theorycheck.dynamics.match import Match

# Past this the strategy itself is in doubt.
_WIDEST_GUARD = 1e-6


class Scout:
    def __init__(self, game: Game, match: Match, first: int) -> None:
        self.kernel = Responses(game, match, first)

    def ahead(
        self, block: Block, state: State, waiting: Sequence[list[int]]
    ) -> tuple[Record, int, float]:
        """The record, how many of its rounds are safe, and the relative error of their payoffs.

        `waiting` holds the latest responses, which a delay may yet bring.
        """
        kernel, shape = self.kernel, self.kernel.game.shape
        kernel.states[0].x[:], kernel.states[0].dual[:] = state.floats, state.dual
        for done, response in enumerate(waiting, block.first - kernel.first - len(waiting)):
            kernel.past[done % len(kernel.past), : len(response) + 1] = len(response), *response
        drift = drift_of(kernel.match.learner.mirror, shape[0])
        assert drift
        # Rounding the state costs less than the rounds of the block do.
        guard = 2 * drift.guard(block, np.array(state.dual, float))
        record = Record.empty(len(block), shape, with_trail=True)
        if guard > _WIDEST_GUARD:
            return record, 0, 0.0
        close = kernel.run(block, record, guard=guard + 2 * kernel.margin)
        # A margin says nothing where the payoffs may have underflowed.
        unsafe = np.append(block.scale < 1e-280, True)
        unsafe[close] = True
        return record, int(unsafe.argmax()), guard
