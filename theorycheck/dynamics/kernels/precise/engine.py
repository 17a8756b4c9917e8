"""Runs to a given number of digits. Float64 only points out the rounds whose gap may be largest."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log2

import numpy as np
from mpmath import mpf

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.responses import summed_spreads
from theorycheck.dynamics.kernels.fast.values import FLOOR, baseline
from theorycheck.dynamics.kernels.precise.plain import PlainPath
from theorycheck.dynamics.kernels.precise.responses import GUARD_BITS, ResponsePath
from theorycheck.dynamics.kernels.precise.rounds import Round
from theorycheck.dynamics.kernels.precise.values import PreciseValues
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.played import Certainty, Path, Played, Series, Totals


@dataclass(frozen=True, kw_only=True)
class Trace:
    """A block as it was played. Precise numbers are formed on demand, for one round at a time.
    In float64 there are both strategies, and V_t(x_t) to within `error`."""

    rounds: list[Round]
    x: Callable[[int], np.ndarray]
    y: Callable[[int], np.ndarray]
    exact_worst: Callable[[int], mpf]
    trail: np.ndarray
    replies: np.ndarray
    worst: np.ndarray
    error: float


class PreciseEngine:
    """What the two kinds of play share."""

    def __init__(self, game: Game, match: Match, digits: int, series: bool) -> None:
        self.game, self.match, self.digits, self.series = game, match, digits, series
        self.screen, self.values = baseline(game, match), PreciseValues()
        self.totals, self.sum_of_x = Totals.none(game.shape), np.zeros(game.shape[0], object)

    def _measured(self, block: Block, trace: Trace) -> tuple[Callable[[int], mpf], np.ndarray]:
        """The measure plus its baseline, precisely and in float64."""
        if self.match.measure == "gap":
            return trace.exact_worst, trace.worst
        found = []
        for r, round_ in enumerate(trace.rounds):
            if self.match.measure == "average-gap":
                self.sum_of_x = trace.x(r) + self.sum_of_x
                found.append(max((self.sum_of_x / (self.totals.rounds + r + 1)) @ round_))
            else:
                found.append(trace.exact_worst(r) - min(round_ @ trace.y(r)))
        return found.__getitem__, np.array(found, float)

    def _played(
        self, block: Block, best: mpf, trace: Trace, path: Path, certainty: Certainty
    ) -> Played:
        rounds, mp = trace.rounds, trace.rounds[0].game.mp
        sizes = [round_.unscaled(1 << round_.game.bits) for round_ in (rounds[0], rounds[-1])]
        floor = max(*sizes, block.largest_scale) * mp.mpf(10) ** -(self.digits + 10)
        measured, worst = self._measured(block, trace)
        self.totals += Totals.of(trace.trail, trace.replies, self.game.losses(block, trace.replies))

        def gap(r: int) -> mpf:
            value = 0 if self.match.measure == "duality-gap" else self.values.value(rounds[r])
            found = measured(r) - value
            return found if found > rounds[r].unscaled(1 << 48) else mp.zero

        slack = 2 * (trace.error + FLOOR) * block.largest_scale + 1e-290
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
            totals=self.totals,
            series=self._series(block, trace, gaps) if self.series else None,
        )

    def _series(self, block: Block, trace: Trace, gaps: list[mpf]) -> Series:
        precise, places = trace.rounds[0].game, range(len(block))
        offsets = [precise.number(*pair) for pair in precise.evaluate(self.game.offset, block)]
        xs, ys = (np.array(list(map(side, places)), object) for side in (trace.x, trace.y))
        payoffs = [precise.mp.fdot(x, round_ @ y) for x, round_, y in zip(xs, trace.rounds, ys)]
        return Series(
            gaps=np.array(gaps, object),
            strategies=xs,
            payoffs=np.array(payoffs, object) + offsets,
            values=np.array(list(map(self.values.value, trace.rounds)), object) + offsets,
            replies=self.game.as_played(ys),
        )


class PreciseResponses(PreciseEngine):
    def __init__(self, game: Game, match: Match, digits: int, series: bool) -> None:
        super().__init__(game, match, digits, series)
        self.path = ResponsePath(game, match, digits)

    def play(self, block: Block, best: mpf) -> Played:
        stretch = self.path.play(block)
        state, mp = self.path.state, self.path.precise.mp

        def worst(r: int) -> mpf:
            return mp.fdot(stretch.states[r].point, stretch.rounds[r].column(stretch.columns[r]))

        replies = np.zeros((len(block), self.game.shape[1]))
        for r, met in enumerate(stretch.met):
            for j in met:
                replies[r, j] = 1 / len(met)
        trace = Trace(
            rounds=stretch.rounds,
            x=lambda r: np.array(stretch.states[r].point, object),
            y=lambda r: (
                (replies[r] > 0).astype(int).astype(object) * (mp.one / len(stretch.met[r]))
            ),
            exact_worst=worst,
            trail=stretch.trail,
            replies=replies,
            worst=stretch.worst,
            error=stretch.error,
        )
        hoeffding, room = self.match.learner.mirror.hoeffding, np.empty(self.game.shape[0])
        squares = summed_spreads(
            self.game.arrays(block), stretch.columns, block.eta, hoeffding, room
        )
        path = Path(x=np.array(state.point, object), dual=state.dual, squares=squares)
        certainty = Certainty(self.path.certain_until, block.last, self.path.ties)
        return self._played(block, best, trace, path, certainty)


class PrecisePlain(PreciseEngine):
    """Play may be chaotic. A coarser copy runs alongside, and where the two part, the run is
    played again at twice the precision, up to a cap."""

    def __init__(self, game: Game, match: Match, digits: int, series: bool) -> None:
        super().__init__(game, match, digits, series)
        self.bits = int(digits * log2(10)) + GUARD_BITS
        self.cap = 16 * self.bits
        self.doubt: int | None = None
        self.history: list[tuple[int, int]] = []
        self._replay()

    def _replay(self) -> None:
        self.paths = [PlainPath(self.game, self.match, self.bits - less) for less in (0, 48)]
        for piece in self.history:
            for path in self.paths:
                path.play(self.game.block(*piece))

    def play(self, block: Block, best: mpf) -> Played:
        while True:
            (path, coarse), doubt = self.paths, self.doubt
            rounds, played = path.play(block)
            solved = path.miss * 10 ** (self.digits + 10) < 1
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
        worst = [max(one.x @ one.matrix) for one in played]
        trace = Trace(
            rounds=rounds,
            x=lambda r: played[r].x,
            y=lambda r: played[r].y * path.precise.mp.one,
            exact_worst=worst.__getitem__,
            trail=np.array([one.x for one in played], float),
            replies=np.array([one.y for one in played], float),
            worst=np.array(worst, float),
            error=block.error,
        )
        end = Path(x=path.pair.x)
        if (y := path.pair.y) is not None:
            duality = max(top - min(one.matrix @ one.y) for top, one in zip(worst, played))
            end = Path(x=end.x, y=y, duality_gap=duality)
        certainty = Certainty(block.last if self.doubt is None else self.doubt - 1, block.last)
        return self._played(block, best, trace, end, certainty)


def precise_engine(
    game: Game, match: Match, digits: int, series: bool
) -> PreciseResponses | PrecisePlain:
    kind = PreciseResponses if match.responder and match.opposing is None else PrecisePlain
    return kind(game, match, digits, series)
