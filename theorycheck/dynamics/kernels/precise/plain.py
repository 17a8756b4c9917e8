"""The plain loop in mpmath."""

from functools import partial
from typing import cast

import numpy as np

from theorycheck.dynamics import loop
from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.precise.rounds import PreciseGame, Round
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.players import MirrorLearner, Pair

# Payoffs count as tied if they agree in all but so many of the working bits.
_TIED_BITS = 48


class PlainPath:
    def __init__(self, game: Game, match: Match, bits: int) -> None:
        self.precise = PreciseGame(game, bits)
        self.pair = Pair(match, partial(MirrorLearner, mp=self.precise.mp), self.precise.mp)

    @property
    def strategies(self) -> np.ndarray:
        return self.pair.x if self.pair.y is None else np.concatenate([self.pair.x, self.pair.y])

    @property
    def miss(self) -> float:
        return max(steps.miss(learner.constants) for learner in self.pair.learners)

    def play(self, block: Block) -> tuple[list[Round], list[loop.Round]]:
        precise, clock, rounds = self.precise, self.pair.clock, self.precise.rounds(block)
        etas = [precise.number(*round_.eta) for round_ in rounds]
        clock.first, clock.rates = block.first, tuple(etas)
        if (other := precise.game.opposing) not in (None, precise.game.schedule):
            clock.rates = tuple(precise.number(*x) for x in precise.evaluate(1 / other, block))
        clock.margins = tuple(round_.unscaled(1 << _TIED_BITS) for round_ in rounds)
        numbered = zip(range(block.first, block.last + 1), cast(list[np.ndarray], rounds), etas)
        return rounds, self.pair.play(numbered)
