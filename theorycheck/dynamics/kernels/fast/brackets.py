"""Which rounds of a block have a gap on one side of a level, with few games solved."""

from collections.abc import Iterator

import numpy as np

from theorycheck.dynamics.blocks import Block
from theorycheck.dynamics.kernels.fast.values import Values

# A round above the level is mostly among so many last ones, if there is any.
_FIRST_LOOK = 256


class Brackets:
    """Each v_t* lies within `radius` of `centre`: a value moves no more than the payoffs do."""

    def __init__(self, values: Values, block: Block) -> None:
        self.values, self.block = values, block
        self.centre, self.radius = np.zeros(len(block)), np.zeros(len(block))
        for phase in range(min(values.period, len(block)) * values.moves):
            same = slice(phase, None, values.period)
            rounds = range(len(block))[same]
            anchor = rounds[len(rounds) // 2]
            self.centre[same] = values.values(block, np.array([anchor]))[0]
            for weights in block.weights:
                self.radius[same] += abs(weights[same] - weights[anchor])
            if block.samples:
                sampled = block.scale - abs(block.weights).sum(axis=0)
                self.radius[same] += abs(sampled[same]) + abs(sampled[anchor])

    def above(self, worst: np.ndarray, level: float) -> Iterator[int]:
        """The rounds with a larger gap, latest first. `worst` holds V_t(x_t)."""
        end, size = len(worst), _FIRST_LOOK
        while end:
            part, end, size = slice(max(end - size, 0), end), max(end - size, 0), 16 * size
            may_be = worst[part] - self.centre[part] + self.radius[part] > level
            yield from self._confirmed(part.start + may_be.nonzero()[0][::-1], worst, level, True)

    def within(self, worst: np.ndarray, level: float) -> Iterator[int]:
        """The other rounds, earliest first."""
        rounds = (worst - self.centre - self.radius <= level).nonzero()[0]
        return self._confirmed(rounds, worst, level, False)

    def largest(self, worst: np.ndarray) -> float:
        """The largest gap, to within a few hundredths of it."""
        size = 1
        while True:
            gaps = worst - self.centre
            sure = max((gaps - self.radius).max(), 0.0)
            rivals = np.flatnonzero((gaps + self.radius > 1.03 * sure) & (self.radius > 0))
            if not rivals.size:
                return float(sure)
            self._solve(np.sort(rivals[np.argsort(-(gaps + self.radius)[rivals])[:size]]))
            size *= 4

    def _solve(self, rounds: np.ndarray) -> None:
        self.centre[rounds], self.radius[rounds] = self.values.values(self.block, rounds), 0

    def _confirmed(
        self, rounds: np.ndarray, worst: np.ndarray, level: float, is_above: bool
    ) -> Iterator[int]:
        size = 1
        while rounds.size:
            batch, rounds, size = rounds[:size], rounds[size:], 4 * size
            unsure = batch[abs(worst[batch] - self.centre[batch] - level) < self.radius[batch]]
            if unsure.size:
                self._solve(unsure)
            yield from batch[(worst[batch] - self.centre[batch] > level) == is_above].tolist()
