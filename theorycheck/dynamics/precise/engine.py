"""Runs to a given number of digits. Float64 only points out the rounds whose gap may be largest."""

from collections.abc import Callable
from math import log2
from typing import Any

import numpy as np

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.fast.values import FLOOR, Values
from theorycheck.dynamics.methods import steps
from theorycheck.dynamics.methods.learner import Learner
from theorycheck.dynamics.methods.rules import X
from theorycheck.dynamics.played import Certainty, Played
from theorycheck.dynamics.precise.responses import GUARD_BITS, ResponsePath
from theorycheck.dynamics.precise.rounds import Round
from theorycheck.dynamics.precise.selfplay import SelfPlayPath
from theorycheck.dynamics.precise.values import PreciseValues


class PreciseEngine:
    """What the two kinds of play share."""

    def __init__(self, game: Game, learner: Learner, digits: int, series: bool) -> None:
        self.game, self.learner, self.digits, self.series = game, learner, digits, series
        self.screen, self.values = Values(game), PreciseValues()

    def _played(
        self, block: Block, best: Any, rounds: list[Round], worst: np.ndarray, error: float,
        exact_worst: Callable[[int], Any], **rest: Any,
    ) -> Played:  # fmt: skip
        mp = rounds[0].game.mp
        sizes = [round_.unscaled(1 << round_.game.bits) for round_ in (rounds[0], rounds[-1])]
        floor = max(*sizes, block.scale.max()) * mp.mpf(10) ** -(self.digits + 10)

        def gap(r: int) -> Any:
            found = exact_worst(r) - self.values.value(rounds[r])
            noise = rounds[r].unscaled(1 << 48)
            return found if found > noise else mp.zero

        slack = 2 * (error + FLOOR) * block.scale.max() + 1e-290
        candidates = np.arange(len(block))
        if not self.series:
            candidates, near = self.screen.leaders(block, worst, float(best), slack)
            candidates = np.sort(candidates[near >= near.max(initial=float(best)) - slack])
        gaps = [gap(r) for r in candidates.tolist()]
        peak = max(
            zip(gaps, (block.first + candidates).tolist()), key=lambda pair: pair[0], default=None
        )
        return Played(peak, floor, worst, last_gap=lambda: gap(len(block) - 1), gaps=gaps, **rest)


class PreciseResponses(PreciseEngine):
    def __init__(self, game: Game, learner: Learner, digits: int, series: bool) -> None:
        super().__init__(game, learner, digits, series)
        self.path = ResponsePath(game, learner, digits)

    def play(self, block: Block, best: Any) -> Played:
        stretch = self.path.play(block)
        state, mp = self.path.state, self.path.precise.mp

        def worst(r: int) -> Any:
            return mp.fdot(stretch.states[r].point, stretch.rounds[r].column(stretch.columns[r]))

        return self._played(
            block, best, stretch.rounds, stretch.worst, stretch.error, worst,
            columns=stretch.columns, duality=None, x=state.point, dual=state.dual, y=None,
            certainty=Certainty(self.path.certain_until, block.last, self.path.ties),
            strategies=[before.point for before in stretch.states] if self.series else None,
        )  # fmt: skip


class PreciseSelfPlay(PreciseEngine):
    """Self-play may be chaotic. A coarser copy runs alongside, and where the two part, the run is
    played again at twice the precision, up to a cap."""

    def __init__(self, game: Game, learner: Learner, digits: int, series: bool) -> None:
        super().__init__(game, learner, digits, series)
        self.bits = int(digits * log2(10)) + GUARD_BITS
        self.cap, self.doubt = 16 * self.bits, None
        self.history: list[tuple[int, int]] = []
        self._replay()

    def _replay(self) -> None:
        self.paths = [SelfPlayPath(self.game, self.learner, self.bits - less) for less in (0, 48)]
        for piece in self.history:
            for path in self.paths:
                path.play(self.game.block(*piece))

    def play(self, block: Block, best: Any) -> Played:
        while True:
            (path, coarse), doubt = self.paths, self.doubt
            record = path.play(block)
            solved = steps.miss(path.constants) * 10 ** (self.digits + 10) < 1
            if doubt is None:
                coarse.play(block)
                if solved and abs(path.strategies - coarse.strategies).max() * 10**self.digits < 1:
                    break
            if doubt is not None or self.bits >= self.cap:
                if not solved:
                    raise steps.unsolved(block.last)
                self.doubt = doubt or block.first  # type: ignore[assignment]
                break
            self.bits *= 2
            self._replay()
        self.history.append((block.first, len(block)))
        rounds, strategies, worst, duality = map(list, zip(*record))
        certain = block.last if self.doubt is None else self.doubt - 1
        return self._played(
            block, best, rounds, np.array(worst, float), block.error, worst.__getitem__,
            columns=None, duality=max(duality), x=path.row[X].copy(), dual=None,
            y=path.column[X].copy(), certainty=Certainty(certain, block.last),
            strategies=strategies,
        )  # fmt: skip
