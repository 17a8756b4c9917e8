"""One game, on which many schedules are tried. Its payoffs and values are worked out once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import inf

import numpy as np
import sympy as sp

from theorycheck.dynamics.blocks import USUAL_BLOCK, Game
from theorycheck.dynamics.kernels.fast.brackets import Brackets
from theorycheck.dynamics.kernels.fast.engine import float_engine
from theorycheck.dynamics.kernels.fast.values import baseline
from theorycheck.dynamics.match import Match
from theorycheck.families.terms import Sum

Steps = Callable[[range], np.ndarray]
SHORTEST = 256
# Blocks are kept while they hold fewer numbers than this.
_ROOM = 1 << 25


@dataclass(frozen=True)
class Score:
    """About the round from which the gap stays below the level, and how many were `played`."""

    rounds: float
    played: int


class Course:
    def __init__(self, c: Sum, match: Match, level: float, rounds: int) -> None:
        opposing, self.share_steps = (
            None if match.share_steps else match.opposing,
            match.share_steps,
        )
        self.game = Game(c, sp.S.One, match.has_pure_responses, opposing)
        self.level, self.first, self.rounds = level, c.first_round, rounds
        self.engine, self.values = (
            float_engine(self.game, match, self.first),
            baseline(self.game, match),
        )
        self.kept: dict[int, Brackets] = {}
        self.room = _ROOM

    def _blocks(self, horizon: int) -> Iterator[Brackets]:
        """None spans a power of two, so that every horizon can use them."""
        first = self.first
        while first <= horizon:
            end = max(SHORTEST // 2, 1 << (first - 1).bit_length())
            last = min(self.rounds, end, first + min(self.game.longest_block, USUAL_BLOCK) - 1)
            if (found := self.kept.get(first)) is None:
                found = Brackets(self.values, self.game.block(first, last - first + 1))
                self.room -= found.block.weights.size + found.block.extra.size + 4 * (last - first)
                if self.room > 0:
                    self.kept[first] = found
            yield found
            first = last + 1

    def score(self, steps: Steps, horizon: int, bar: float = inf) -> Score:
        """A gap that is too large after half the horizon is expected to fall like 1/t. The run is
        given up once its score passes the `bar`."""
        self.engine.restart()
        stays_from, late, last = self.first, 0.0, 0
        for brackets in self._blocks(horizon):
            block, last = brackets.block, brackets.block.last
            eta = steps(block.rounds)
            opposing = eta if self.share_steps else block.opposing
            worst = self.engine.measured(replace(block, eta=eta, opposing=opposing))
            if (above := next(brackets.above(worst, self.level), None)) is not None:
                stays_from = block.first + above + 1
                if 2 * last > horizon:
                    late = max(late, brackets.largest(worst) / self.level)
            is_known = not late or (horizon == self.rounds and stays_from <= last)
            if (stays_from if horizon == self.rounds or not late else horizon * late) > bar:
                break
        return Score(stays_from if is_known else horizon * late, last)
