"""Runs in float64, whose opening rounds are checked against mpmath."""

import numpy as np

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.drift import drift_of
from theorycheck.dynamics.kernels.fast.responses import response_loop, workspace
from theorycheck.dynamics.kernels.fast.selfplay import selfplay_loop
from theorycheck.dynamics.kernels.fast.values import ACCURACY, FLOOR, Values
from theorycheck.dynamics.kernels.precise.responses import ResponsePath
from theorycheck.dynamics.kernels.precise.selfplay import SelfPlayPath
from theorycheck.dynamics.match import Match, Player
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.mirrors.maps import Euclidean
from theorycheck.dynamics.played import Certainty, Path, Played
from theorycheck.dynamics.rules import State

_EPS = float(np.finfo(float).eps)
_AGREEMENT = 1e-9
_OPENING, _LONGEST_OPENING = 64, 4096
# Past this the strategy itself is in doubt, however clear the best column is.
_WIDEST_GUARD = 1e-3
_MORE_DIGITS = "play it with --digits, or rescale ψ"


class FloatEngine:
    """What the two kinds of play share."""

    def __init__(self, game: Game, match: Match, first: int, series: bool, check: bool) -> None:
        self.game, self.first, self.series = game, first, series
        self.values = Values(game)
        self.mirror = match.learner.mirror
        self.constants = steps.constants(self.mirror)
        self.beginning: list[tuple[np.ndarray, np.ndarray]] = []
        self.certain = self.checked = first - 1 if check else -1

    def play(self, block: Block, best: float) -> Played:
        raise NotImplementedError

    def worst(self, block: Block) -> np.ndarray:
        """Play the block with no check, and give V_t(x_t) alone."""
        raise NotImplementedError

    def restart(self) -> None:
        for array, first in self.beginning:
            array[:] = first

    def _buffers(self, block: Block) -> tuple[np.ndarray, np.ndarray]:
        return np.empty(len(block)), np.empty((len(block) * self.series, self.game.shape[0]))

    def _agrees(self, block: Block, ours: np.ndarray, theirs: np.ndarray) -> bool:
        agrees = self.certain == block.first - 1 and abs(ours - theirs).max() < _AGREEMENT
        self.checked = block.last if agrees else self.checked
        return agrees

    def _played(
        self, block: Block, best: float, worst: np.ndarray, trail: np.ndarray, ties: int, path: Path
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
            peak=peak,
            floor=(FLOOR + block.error) * scale,
            worst=worst,
            gap=lambda r: self.values.gaps(block, worst, np.array([r]))[0],
            doubt=0.0,
            certainty=Certainty(self.certain, self.checked, ties),
            gaps=gaps,
            strategies=trail,
            path=path,
        )


class FloatResponses(FloatEngine):
    """The path is certain while mpmath picks the columns, and then while each margin is larger
    than a bound on the rounding errors so far."""

    def __init__(self, game: Game, match: Match, first: int, series: bool, check: bool) -> None:
        super().__init__(game, match, first, series, check)
        m, n = game.shape
        self.loop = response_loop(self.mirror)
        self.x, self.dual = steps.first_state(self.mirror, match.learner.start)
        self.player = self.x, self.dual, np.empty(m), np.empty(n)
        self.space = workspace(game.matrices)
        self.beginning = [(array, array.copy()) for array in self.player]
        self.exact = ResponsePath(game, match.learner, 0)
        self.unchecked: list[tuple[int, int]] = []
        self.drift = drift_of(self.mirror, m)
        self.longest_opening = _LONGEST_OPENING if self.drift else min(_OPENING, 500 // m)

    def _run(self, block: Block, forced: np.ndarray, guard: float, record: tuple) -> int:
        arrays, player = self.game.arrays(block), self.player
        return self.loop(
            arrays,
            block.eta,
            block.scale,
            forced,
            guard,
            player,
            self.constants,
            self.space,
            record,
        )

    def worst(self, block: Block) -> np.ndarray:
        (worst, trail), chosen = self._buffers(block), np.empty(len(block), int)
        self._run(block, np.empty(0, int), 0.0, (worst, chosen, trail))
        return worst

    def play(self, block: Block, best: float) -> Played:
        before = [array.copy() for array in self.player]
        (worst, trail), chosen = self._buffers(block), np.empty(len(block), int)
        certain, guard = self.certain == block.first - 1, self._guard(block)

        def run(forced: np.ndarray) -> int:
            return self._run(block, forced, guard * certain, (worst, chosen, trail))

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
            if self._agrees(block, self.x, self.exact.state.floats):
                self.certain = self.exact.certain_until
            elif certain and self.drift is None:
                # The columns were the same, so ψ′ itself has lost its digits in float64.
                raise steps.unsolved(block.last, _MORE_DIGITS)
        elif certain:
            self.unchecked += [(block.first, len(block))] * (played < self.longest_opening)
            self.certain = block.last if close < 0 else block.first + close - 1
        # A projection forgets its dual point: ψ′(x) is x itself.
        dual = self.x if isinstance(self.mirror, Euclidean) else self.dual
        path = Path(x=self.x.copy(), dual=dual.copy(), columns=chosen)
        return self._played(block, best, worst, trail, self.exact.ties, path)

    def _guard(self, block: Block) -> float:
        """A bound on the error of a margin in the block, relative to the round's scale.

        For maps other than Hedge's and PGD's there is no such bound, and every call is close.
        """
        if self.certain < block.first - 1 or self.drift is None:
            return 4.0
        # A margin is the difference of two payoffs, each a sum over the rows and the terms.
        fresh = 4 * (block.error + (self.game.shape[0] + len(block.weights) + 2) * _EPS)
        return 2 * self.drift.over(block, self.dual) + fresh


class FloatSelfPlay(FloatEngine):
    """Self-play may be chaotic, so only the rounds compared with mpmath are certain."""

    def __init__(self, game: Game, match: Match, first: int, series: bool, check: bool) -> None:
        super().__init__(game, match, first, series, check)
        self.loop = selfplay_loop(self.mirror, match.learner.rule)
        assert isinstance(match.opponent, Player)
        self.row, self.column = (
            State.first(*steps.first_state(self.mirror, player.start))
            for player in (match.learner, match.opponent)
        )
        self.opening = min(_OPENING, 100_000 // (game.shape[0] * game.shape[1]))
        self.exact = SelfPlayPath(game, match, 128)
        self.beginning = [(array, array.copy()) for array in (*self.row, *self.column)]

    def worst(self, block: Block) -> np.ndarray:
        return self._run(block)[0]

    def _run(self, block: Block) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        (worst, trail), duality = self._buffers(block), np.empty(len(block))
        self.loop(
            self.game.arrays(block),
            block.eta,
            self.row,
            self.column,
            self.constants,
            worst,
            duality,
            trail,
        )
        return worst, duality, trail

    def play(self, block: Block, best: float) -> Played:
        worst, duality, trail = self._run(block)
        x, y = self.row.x.copy(), self.column.x.copy()
        if self.certain == block.first - 1 and block.first - self.first < self.opening:
            self.exact.play(block)
            if self._agrees(block, np.concatenate([x, y]), self.exact.strategies.astype(float)):
                self.certain = block.last
        path = Path(x=x, y=y, duality_gap=max(duality.max(), 0.0))
        return self._played(block, best, worst, trail, 0, path)
