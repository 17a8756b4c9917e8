"""Runs to a given number of digits. Float64 only points out the rounds whose gap may be largest."""

from collections.abc import Callable
from math import log2

import numpy as np
from mpmath import mpf

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.values import FLOOR, Values
from theorycheck.dynamics.kernels.precise.responses import GUARD_BITS, ResponsePath
from theorycheck.dynamics.kernels.precise.rounds import Round
from theorycheck.dynamics.kernels.precise.selfplay import SelfPlayPath
from theorycheck.dynamics.kernels.precise.values import PreciseValues
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.played import Certainty, Path, Played


class PreciseEngine:
    """What the two kinds of play share."""

    def __init__(self, game: Game, match: Match, digits: int, series: bool) -> None:
        self.game, self.match, self.digits, self.series = game, match, digits, series
        self.screen, self.values = Values(game), PreciseValues()

    def _played(
        self,
        block: Block,
        best: mpf,
        rounds: list[Round],
        worst: np.ndarray,
        error: float,
        exact_worst: Callable[[int], mpf],
        path: Path,
        certainty: Certainty,
        strategies: list,
    ) -> Played:
        mp = rounds[0].game.mp
        sizes = [round_.unscaled(1 << round_.game.bits) for round_ in (rounds[0], rounds[-1])]
        floor = max(*sizes, block.scale.max()) * mp.mpf(10) ** -(self.digits + 10)

        def gap(r: int) -> mpf:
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
        return Played(
            peak=peak,
            floor=floor,
            worst=worst,
            path=path,
            gap=gap,
            doubt=slack,
            certainty=certainty,
            gaps=np.array(gaps, object),
            strategies=np.array(strategies if self.series else [], object),
        )


class PreciseResponses(PreciseEngine):
    def __init__(self, game: Game, match: Match, digits: int, series: bool) -> None:
        super().__init__(game, match, digits, series)
        self.path = ResponsePath(game, match.learner, digits)

    def play(self, block: Block, best: mpf) -> Played:
        stretch = self.path.play(block)
        state, mp = self.path.state, self.path.precise.mp

        def worst(r: int) -> mpf:
            return mp.fdot(stretch.states[r].point, stretch.rounds[r].column(stretch.columns[r]))

        return self._played(
            block,
            best,
            stretch.rounds,
            stretch.worst,
            stretch.error,
            worst,
            path=Path(x=np.array(state.point, object), dual=state.dual, columns=stretch.columns),
            certainty=Certainty(self.path.certain_until, block.last, self.path.ties),
            strategies=[before.point for before in stretch.states] if self.series else [],
        )


class PreciseSelfPlay(PreciseEngine):
    """Self-play may be chaotic. A coarser copy runs alongside, and where the two part, the run is
    played again at twice the precision, up to a cap."""

    def __init__(self, game: Game, match: Match, digits: int, series: bool) -> None:
        super().__init__(game, match, digits, series)
        self.bits = int(digits * log2(10)) + GUARD_BITS
        self.cap = 16 * self.bits
        self.doubt: int | None = None
        self.history: list[tuple[int, int]] = []
        self._replay()

    def _replay(self) -> None:
        self.paths = [SelfPlayPath(self.game, self.match, self.bits - less) for less in (0, 48)]
        for piece in self.history:
            for path in self.paths:
                path.play(self.game.block(*piece))

    def play(self, block: Block, best: mpf) -> Played:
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
                self.doubt = doubt or block.first
                break
            self.bits *= 2
            self._replay()
        self.history.append((block.first, len(block)))
        rounds, strategies, worst, duality = map(list, zip(*record))
        certain = block.last if self.doubt is None else self.doubt - 1
        return self._played(
            block,
            best,
            rounds,
            np.array(worst, float),
            block.error,
            worst.__getitem__,
            path=Path(x=path.row.x.copy(), y=path.column.x.copy(), duality_gap=max(duality)),
            certainty=Certainty(certain, block.last),
            strategies=strategies,
        )
