"""Runs in float64, whose opening rounds are checked against mpmath."""

from typing import Any

import numpy as np

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.fast.drift import Drift
from theorycheck.dynamics.fast.responses import response_loop, workspace
from theorycheck.dynamics.fast.selfplay import selfplay_loop
from theorycheck.dynamics.fast.values import ACCURACY, FLOOR, Values
from theorycheck.dynamics.methods import steps
from theorycheck.dynamics.methods.learner import Learner
from theorycheck.dynamics.methods.rules import DUAL, X
from theorycheck.dynamics.played import Certainty, Played
from theorycheck.dynamics.precise.responses import ResponsePath
from theorycheck.dynamics.precise.selfplay import SelfPlayPath

_EPS = float(np.finfo(float).eps)
_AGREEMENT = 1e-9
_OPENING, _LONGEST_OPENING = 64, 4096
# Past this the strategy itself is in doubt, however clear the best column is.
_WIDEST_GUARD = 1e-3
_MORE_DIGITS = "play it with --digits, or rescale ψ"


def arrays(game: Game, block: Block) -> tuple:
    return game.matrices, game.transposed, block.weights, block.extra, block.extra_weight


class FloatEngine:
    """What the two kinds of play share."""

    def __init__(self, game: Game, learner: Learner, first: int, series: bool, check: bool) -> None:
        self.game, self.learner, self.first, self.series = game, learner, first, series
        self.values = Values(game)
        self.step, self.constants = (
            steps.step_of(learner.mirror)[0],
            steps.constants(learner.mirror),
        )
        self.certain = self.checked = first - 1 if check else -1

    def _buffers(self, block: Block) -> tuple[np.ndarray, np.ndarray]:
        return np.empty(len(block)), np.empty((len(block) * self.series, self.game.shape[0]))

    def _agrees(self, block: Block, ours: np.ndarray, theirs: np.ndarray) -> bool:
        agrees = self.certain == block.first - 1 and abs(ours - theirs).max() < _AGREEMENT
        self.checked = block.last if agrees else self.checked
        return agrees

    def _played(
        self, block: Block, best: Any, worst: np.ndarray, trail: np.ndarray, ties: int, **rest: Any
    ) -> Played:
        if not steps.miss(self.constants) < _AGREEMENT:
            raise steps.unsolved(block.last, _MORE_DIGITS)
        scale = block.scale.max()
        if self.series:
            rounds, gaps = np.arange(len(block)), self.values.gaps(block, worst)
        else:
            rounds, gaps = self.values.leaders(block, worst, best, -ACCURACY * scale)
        peak = (max(gaps.max(), 0.0), block.first + rounds[gaps.argmax()]) if gaps.size else None
        return Played(
            peak, (FLOOR + block.error) * scale, worst,
            last_gap=lambda: self.values.gaps(block, worst, np.array([len(block) - 1]))[0],
            certainty=Certainty(self.certain, self.checked, ties),
            gaps=gaps, strategies=trail, **rest,
        )  # fmt: skip


class FloatResponses(FloatEngine):
    """The path is certain while mpmath picks the columns, and then while each margin is larger
    than a bound on the rounding errors so far."""

    def __init__(self, game: Game, learner: Learner, first: int, series: bool, check: bool) -> None:
        super().__init__(game, learner, first, series, check)
        m, n = game.shape
        self.loop = response_loop(self.step, learner.mirror.kind)
        self.player = (*steps.first_state(learner.mirror, learner.start), np.empty(m), np.empty(n))
        self.space = workspace(game.matrices)
        self.exact = ResponsePath(game, learner, 0)
        self.unchecked: list[tuple[int, int]] = []
        self.drift = Drift(learner.mirror.kind == "entropy", m)
        self.bounded = learner.mirror.kind in ("entropy", "euclidean")
        self.longest_opening = _LONGEST_OPENING if self.bounded else min(_OPENING, 500 // m)

    def play(self, block: Block, best: Any) -> Played:
        before = [array.copy() for array in self.player]
        (worst, trail), chosen = self._buffers(block), np.empty(len(block), int)
        certain, guard = self.certain == block.first - 1, self._guard(block)

        def run(forced: np.ndarray) -> int:
            return self.loop(
                arrays(self.game, block), block.eta, block.scale, forced, guard * certain,
                self.player, self.constants, self.space, (worst, chosen, trail),
            )  # fmt: skip

        played = block.first - self.first
        close = run(np.empty(0, int))
        if certain and (played < min(_OPENING, self.longest_opening) or guard > _WIDEST_GUARD):
            close = 0
        if close >= 0 and played < self.longest_opening:
            # mpmath catches up, and settles the close calls.
            for piece in self.unchecked:
                self.exact.play(self.game.block(*piece))
            self.unchecked = []
            for array, saved in zip(self.player, before):
                array[:] = saved
            run(self.exact.play(block).columns)
            if self._agrees(block, self.player[X], self.exact.state.floats):
                self.certain = self.exact.certain_until
            elif certain and not self.bounded:
                # The columns were the same, so ψ′ itself has lost its digits in float64.
                raise steps.unsolved(block.last, _MORE_DIGITS)
        elif certain:
            self.unchecked += [(block.first, len(block))] * (played < self.longest_opening)
            self.certain = block.last if close < 0 else block.first + close - 1
        x, dual = self.player[X].copy(), self.player[DUAL].copy()
        return self._played(
            block, best, worst, trail, self.exact.ties,
            columns=chosen, duality=None, x=x, y=None,
            dual=x if self.learner.mirror.kind == "euclidean" else dual,
        )  # fmt: skip

    def _guard(self, block: Block) -> float:
        """A bound on the error of a margin in the block, relative to the round's scale.

        For maps other than Hedge's and PGD's there is no such bound, and every call is close.
        """
        if self.certain < block.first - 1 or not self.bounded:
            return 4.0
        # A margin is the difference of two payoffs, each a sum over the rows and the terms.
        fresh = 4 * (block.error + (self.game.shape[0] + len(block.weights) + 2) * _EPS)
        return 2 * self.drift.over(block, self.player[DUAL]) + fresh


class FloatSelfPlay(FloatEngine):
    """Self-play may be chaotic, so only the rounds compared with mpmath are certain."""

    def __init__(self, game: Game, learner: Learner, first: int, series: bool, check: bool) -> None:
        super().__init__(game, learner, first, series, check)
        self.loop = selfplay_loop(self.step, learner.mirror.kind, str(learner.rule))
        self.row, self.column = (
            steps.first_player(learner.mirror, start)
            for start in (learner.start, learner.opponent_start)
        )
        self.opening = min(_OPENING, 100_000 // (game.shape[0] * game.shape[1]))
        self.exact = SelfPlayPath(game, learner, 128)

    def play(self, block: Block, best: Any) -> Played:
        (worst, trail), duality = self._buffers(block), np.empty(len(block))
        self.loop(
            arrays(self.game, block), block.eta, self.row, self.column, self.constants, worst,
            duality, trail,
        )  # fmt: skip
        x, y = self.row[X].copy(), self.column[X].copy()
        if self.certain == block.first - 1 and block.first - self.first < self.opening:
            self.exact.play(block)
            if self._agrees(block, np.concatenate([x, y]), self.exact.strategies.astype(float)):
                self.certain = block.last
        return self._played(
            block, best, worst, trail, 0,
            columns=None, duality=max(duality.max(), 0.0), x=x, dual=None, y=y,
        )  # fmt: skip
