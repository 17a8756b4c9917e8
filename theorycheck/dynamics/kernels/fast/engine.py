"""Runs in float64, whose opening rounds are checked against mpmath."""

from functools import cached_property

import numpy as np

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.drift import drift_of
from theorycheck.dynamics.kernels.fast.kernels import Responses, kernel_for
from theorycheck.dynamics.kernels.fast.lanes import play_in_lanes
from theorycheck.dynamics.kernels.fast.record import Record
from theorycheck.dynamics.kernels.fast.values import ACCURACY, FLOOR, Values, baseline
from theorycheck.dynamics.kernels.precise.plain import PlainPath
from theorycheck.dynamics.kernels.precise.responses import ResponsePath
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.mirrors.maps import Euclidean
from theorycheck.dynamics.played import Certainty, Path, Played, Series, Totals

_AGREEMENT = 1e-9
_OPENING, _LONGEST_OPENING = 64, 4096
# mpmath catches up by so many rounds at a time. In more, it would find more calls close.
_PIECE = 256
# Past this the strategy itself is in doubt, however clear the best column is.
_WIDEST_GUARD = 1e-3
FEWEST_LANES = 4
_MORE_DIGITS = "play it with --digits, or rescale ψ"


class FloatEngine:
    """Play may be chaotic, so only the rounds compared with mpmath are certain.

    `last` is the run's last round. With None there is no check, and no round is certain.
    """

    def __init__(
        self, game: Game, match: Match, first: int, series: bool, last: int | None
    ) -> None:
        self.game, self.match, self.first, self.series = game, match, first, series
        self.last = last
        self.kernel, self.values = kernel_for(match)(game, match, first), baseline(game, match)
        self.has_trail = series or match.measure != "gap" or match.has_own_class
        self.totals, self.ties = Totals.none(game.shape), 0
        self.certain = self.checked = -1 if last is None else first - 1

    def restart(self) -> None:
        self.kernel.restart()
        self.totals = Totals.none(self.game.shape)

    def is_certain(self, block: Block) -> bool:
        """Whether all rounds before it are."""
        return self.certain == block.first - 1

    def measured(self, block: Block) -> np.ndarray:
        """Play the block with no check, and give the measure plus its baseline in each round."""
        self.kernel.run(block, record := self._record(block))
        return self._measured(block, record)

    def play(self, block: Block, best: float) -> Played:
        self.kernel.run(block, record := self._record(block))
        path = Path(x=self.kernel.x, y=self.kernel.y)
        if path.y is not None:
            path = Path(x=path.x, y=path.y, duality_gap=max(record.duality.max(), 0.0))
        opening = min(_OPENING, 100_000 // (self.game.shape[0] * self.game.shape[1]))
        is_opening = self.is_certain(block) and block.first - self.first < opening
        if is_opening and not self.match.has_own_class:
            self._plain.play(block)
            ours = path.x if path.y is None else np.concatenate([path.x, path.y])
            if self._agrees(block, ours, self._plain.strategies.astype(float)):
                self.certain = block.last
        return self._played(block, best, record, path)

    @cached_property
    def _plain(self) -> PlainPath:
        return PlainPath(self.game, self.match, 128)

    def _record(self, block: Block) -> Record:
        return Record.empty(len(block), self.game.shape, self.has_trail)

    def _agrees(self, block: Block, ours: np.ndarray, theirs: np.ndarray) -> bool:
        agrees = self.is_certain(block) and abs(ours - theirs).max() < _AGREEMENT
        self.checked = block.last if agrees else self.checked
        return agrees

    def _measured(self, block: Block, record: Record) -> np.ndarray:
        before = self.totals
        self.totals += Totals(len(block), record.x, record.y, record.loss, record.payoff[0])
        if self.match.measure == "average-gap":
            counts = before.rounds + np.arange(1, len(block) + 1)[:, None]
            means = (before.x + record.trail.cumsum(axis=0)) / counts
            return self.game.gains(block, means).max(axis=1)
        if self.match.measure == "duality-gap":
            return record.worst - self.game.losses(block, record.replies).min(axis=1)
        return record.worst

    def _played(self, block: Block, best: float, record: Record, path: Path) -> Played:
        if not all(steps.miss(constants) < _AGREEMENT for constants in self.kernel.constants):
            raise steps.unsolved(block.last, _MORE_DIGITS)
        scale, worst, series = block.largest_scale, self._measured(block, record), None
        if self.series:
            series = self._series(block, record, worst)
            rounds, gaps = np.arange(len(block)), series.gaps
        else:
            rounds, gaps = self.values.leaders(block, worst, best, -ACCURACY * scale)
        peak = (max(gaps.max(), 0.0), block.first + rounds[gaps.argmax()]) if gaps.size else None
        return Played(
            peak=peak,
            floor=(FLOOR + block.error) * scale,
            worst=worst,
            gap=lambda r: self.values.gaps(block, worst, np.array([r]))[0],
            doubt=0.0,
            certainty=Certainty(self.certain, self.checked, self.ties),
            totals=self.totals,
            series=series,
            path=path,
        )

    @cached_property
    def _true_values(self) -> Values:
        return Values(self.game) if self.match.measure == "duality-gap" else self.values

    def _series(self, block: Block, record: Record, worst: np.ndarray) -> Series:
        values = self._true_values.values(block, np.arange(len(block)))
        payoffs = (record.trail * self.game.losses(block, record.replies)).sum(axis=1)
        offsets = self.game.offsets(block)
        return Series(
            gaps=np.maximum(worst - values * (self._true_values is self.values), 0),
            strategies=record.trail,
            payoffs=payoffs + offsets,
            values=values + offsets,
            replies=self.game.as_played(record.replies),
        )


class FloatResponses(FloatEngine):
    """Mirror descent against pure responses. The path is certain while mpmath picks the columns,
    and then while each margin is larger than a bound on the rounding errors so far."""

    kernel: Responses

    def __init__(
        self, game: Game, match: Match, first: int, series: bool, last: int | None
    ) -> None:
        super().__init__(game, match, first, series, last)
        self.state, self.unchecked = self.kernel.states[0], first
        self.drift = drift_of(match.learner.mirror, game.shape[0])
        most = min(_OPENING, 500 // game.shape[0])
        self.longest_opening = _LONGEST_OPENING if self.drift else most
        self.ahead: tuple[float, Record, int] | None = None

    @cached_property
    def exact(self) -> ResponsePath:
        return ResponsePath(self.game, self.match, 0)

    def is_opening(self, block: Block) -> bool:
        """Whether mpmath settles its close calls."""
        return self.is_certain(block) and block.first - self.first < self.longest_opening

    def _is_due(self, block: Block) -> bool:
        """Whether mpmath is to catch up here, though no call is close."""
        played = block.first - self.first
        return played < _OPENING and (played + len(block) >= _OPENING or block.last == self.last)

    def play(self, block: Block, best: float) -> Played:
        certain, is_opening = self.is_certain(block), self.is_opening(block)
        before = [array.copy() for array in self.kernel.arrays] if is_opening else []
        if self.ahead:
            (guard, record, close), self.ahead = self.ahead, None
        elif is_opening and (self.drift is None or self._is_due(block)):
            guard, close = self.guard(block), 0
        else:
            guard, record = self.guard(block), self._record(block)
            close = self.kernel.run(block, record, guard=guard * certain)
        if certain and guard > _WIDEST_GUARD:
            close = 0
        if close >= 0 and is_opening:
            for array, saved in zip(self.kernel.arrays, before):
                array[:] = saved
            self._settle(block, record := self._record(block))
        elif certain:
            self.certain = block.last if close < 0 else block.first + close - 1
        # A projection forgets its dual point: ψ′(x) is x itself.
        is_projection = isinstance(self.match.learner.mirror, Euclidean)
        dual = (self.state.x if is_projection else self.state.dual).copy()
        path = Path(x=self.kernel.x, dual=dual, squares=record.squares[0])
        return self._played(block, best, record, path)

    def _settle(self, block: Block, record: Record) -> None:
        """mpmath catches up, and settles the close calls."""
        behind, longest = range(self.unchecked, block.first), min(self.game.longest_block, _PIECE)
        for first in behind[::longest]:
            self.exact.play(self.game.block(first, min(longest, block.first - first)))
        self.unchecked = block.last + 1
        self.kernel.run(block, record, self.exact.play(block).columns)
        self.ties = self.exact.ties
        if self._agrees(block, self.state.x, self.exact.state.floats):
            self.certain = self.exact.certain_until
        elif self.drift is None:
            # The columns were the same, so ψ′ itself has lost its digits in float64.
            raise steps.unsolved(block.last, _MORE_DIGITS)

    def guard(self, block: Block) -> float:
        """For maps other than Hedge's and PGD's no bound is known, and every call is close."""
        if self.certain < block.first - 1 or self.drift is None:
            return 4.0
        return self.drift.guard(block, self.state.dual)


def play_ahead(engines: list[FloatResponses], blocks: list[Block], space: np.ndarray) -> None:
    """Advance the engines in lanes, so that `play` has only to read the record of each."""
    pairs = [pair for pair in zip(engines, blocks, strict=True) if not pair[0].is_opening(pair[1])]
    if len(pairs) >= FEWEST_LANES:
        guards = [engine.guard(block) for engine, block in pairs]
        kernels = [engine.kernel for engine, _ in pairs]
        found = play_in_lanes(kernels, [block for _, block in pairs], guards, space)
        for (engine, _), guard, (record, close) in zip(pairs, guards, found):
            engine.ahead = guard, record, close


def float_engine(
    game: Game, match: Match, first: int, series: bool = False, last: int | None = None
) -> FloatEngine:
    kind = FloatResponses if match.has_pure_responses else FloatEngine
    return kind(game, match, first, series, last)
