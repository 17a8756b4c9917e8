"""Play a run block by block, keeping only the largest gap of each window."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from theorycheck.core import limits
from theorycheck.core.errors import InputError
from theorycheck.dynamics.audit import Audit, Checkpoint
from theorycheck.dynamics.blocks import USUAL_BLOCK, Block, Game, GameUndefinedAt
from theorycheck.dynamics.kernels.fast.brackets import Brackets
from theorycheck.dynamics.kernels.fast.engine import float_engine
from theorycheck.dynamics.kernels.fast.values import baseline
from theorycheck.dynamics.kernels.precise.engine import precise_engine
from theorycheck.dynamics.match import Match, Player, Responder
from theorycheck.dynamics.outcome import Run
from theorycheck.dynamics.played import Engine, Played
from theorycheck.dynamics.reaching import Reached
from theorycheck.dynamics.windows import Window, Windows, window_end
from theorycheck.families.terms import Sum
from theorycheck.formula.domain import ended, step_range
from theorycheck.formula.floats import UndefinedAt
from theorycheck.io.series import Series, SeriesFile

_PRECISE_BLOCK, _TRAIL, _RESTARTS = 2048, 1 << 23, 20


@dataclass(frozen=True)
class Plan:
    """`watch` sees the windows after each block, and may name a reason to stop. With a
    `reference` strategy, the run checks inequality (A) against it. A float64 run that is not
    `checked` skips mpmath, and claims no certain round. A `series` is kept in memory, unless it
    has a `file`. The run notes when it reaches each of the `gaps`."""

    rounds: int
    digits: int | None = None
    series: bool = False
    reference: np.ndarray | None = None
    checked: bool = True
    watch: Callable[[Windows], str | None] = lambda windows: None
    file: SeriesFile | None = None
    gaps: tuple[float, ...] = ()


def starting_round(c: Sum, learner: Player, last: int = limits.ROUNDS) -> int:
    return max(c.first_round, step_range(learner.schedule, last).first)


def run(c: Sum, match: Match, plan: Plan) -> Run:
    first = starting_round(c, match.learner, plan.rounds)
    steps = step_range(match.learner.schedule, plan.rounds)
    game = Game.of(c, match)
    if match.opposing is not None and not match.share_steps:
        first = max(first, step_range(match.opposing, plan.rounds).first)
    if match.has_own_class and plan.digits:
        raise InputError("a class of your own runs in float64; leave out the digits")
    # In memory, one of mpmath's numbers takes the room of many floats.
    most = limits.SERIES_NUMBERS // (30 + plan.digits // 16 if plan.digits and not plan.file else 1)
    width = max(c.shape[0] + 1, 0 if game.is_pure and not plan.file else c.shape[1] // 2)
    if plan.series and plan.rounds * width > most:
        raise InputError(f"this series may hold at most {most:,} numbers; play fewer rounds")
    for _ in range(_RESTARTS):
        if first > plan.rounds:
            raise InputError(
                f"a formula is undefined, or λ_t is not positive, at t = {first - 1:,}, so rounds "
                f"start at {first:,}; play more than {plan.rounds:,} rounds, or shift the formula"
            )
        try:
            with single_threaded():
                return _run_from(first, game, match, plan)
        except UndefinedAt as undefined:
            if steps.ends and not isinstance(undefined, GameUndefinedAt):
                raise ended(match.learner.schedule, first, undefined.round) from None
            first = undefined.round + 1
    raise InputError(
        f"a formula keeps being undefined, or λ_t not positive, as at t = {first - 1:,}; mend it"
    )


def single_threaded() -> AbstractContextManager[object]:
    """The matrices are small, and one thread rounds the same way on every machine."""
    return _libraries().limit(limits=1)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def pieces(first: int, last: int, longest: int) -> Iterator[tuple[int, int]]:
    start = first
    while start <= last:
        # Blocks grow from the first round on, so that the opening is checked in small steps.
        # The bound on rounding is looser in a long block, so only late ones are long.
        count = min(longest, max(8, start - first), max(USUAL_BLOCK, (start - first) // 8))
        end = min(last, window_end(start), start + count - 1)
        yield start, end - start + 1
        start = end + 1


def _engine(game: Game, match: Match, first: int, plan: Plan) -> Engine:
    if plan.digits is None:
        return float_engine(game, match, first, plan.series, plan.rounds if plan.checked else None)
    return precise_engine(game, match, plan.digits, plan.series)


def _longest_block(game: Game, match: Match, plan: Plan) -> int:
    """Short enough to answer Ctrl-C at once."""
    if plan.digits is None:
        # Both strategies of each round are kept, or a user's slow code has to end.
        is_heavy = plan.series or match.measure != "gap" or match.has_own_class
        return min(game.longest_block, max(1, _TRAIL // sum(game.shape)) if is_heavy else 1 << 30)
    is_quick = match.responder and match.opposing is None and match.learner.mirror.closed_form
    return min(game.longest_block, max(1, _PRECISE_BLOCK // (1 if is_quick else sum(game.shape))))


class _Progress(NamedTuple):
    """One assignment commits a block, so that Ctrl-C finds a consistent state."""

    reached: tuple[Reached, ...]
    windows: Windows = ()
    states: tuple[np.ndarray, ...] = ()
    played: Played | None = None
    checkpoints: tuple[Checkpoint, ...] = ()

    def after(self, block: Block, engine: Engine, brackets: Callable[[], Brackets]) -> _Progress:
        is_open = bool(self.windows) and window_end(block.first - 1) >= block.first
        earlier, closed = self.windows[-1] if is_open else None, len(self.windows) - is_open
        played = engine.play(block, earlier.max_gap if earlier else -1e300)
        window = _extend(earlier, block, played)
        return _Progress(
            reached=tuple(
                one.after(block, played, window.max_gap, brackets) for one in self.reached
            ),
            windows=(*self.windows[:closed], window),
            states=(*self.states[:closed], played.path.x),
            played=played,
            checkpoints=self.checkpoints,
        )


class Runner:
    """A run under way. It has `stopped` once it has a reason to."""

    def __init__(self, first: int, game: Game, match: Match, plan: Plan) -> None:
        self.game, self.plan = game, plan
        self.engine, self.values = _engine(game, match, first, plan), baseline(game, match)
        self.audit = None
        if plan.reference is not None and match.responder == Responder() and match.measure == "gap":
            self.audit = Audit(game, match.learner, plan.reference)
        self.series: list[Series] = []
        self.done = _Progress(tuple(Reached(gap=gap) for gap in plan.gaps))
        self.stopped: str | None = None

    def play(self, block: Block, brackets: Callable[[], Brackets] | None = None) -> None:
        """Runs of one game may share the `brackets` of its values."""
        brackets = brackets or cache(lambda: Brackets(self.values, block))
        plan, now = self.plan, self.done.after(block, self.engine, brackets)
        played = now.played
        assert played is not None
        reason = plan.watch(now.windows) if block.last < plan.rounds else None
        if self.audit:
            self.audit.add(block, played)
            if reason or block.last in (plan.rounds, window_end(block.first)):
                now = now._replace(
                    checkpoints=(*now.checkpoints, self.audit.checkpoint(block, played))
                )
        if plan.file and played.series:
            plan.file.add(block.first, played.series)
        elif played.series:
            self.series.append(played.series)
        self.done, self.stopped = now, reason

    def outcome(self) -> Run:
        done, game = self.done, self.game
        last, count = done.played, done.windows[-1].last - done.windows[0].first + 1
        assert last is not None
        average_y = np.zeros(game.width)
        average_y[game.columns] = last.totals.y / count
        audit = self.audit if done.checkpoints else None
        return Run(
            digits=self.plan.digits,
            x=last.path.x,
            y=last.path.y,
            gap=last.gap(len(last.worst) - 1),
            windows=done.windows,
            states={w.last + 1: x.astype(float) for w, x in zip(done.windows, done.states)},
            reached=done.reached,
            certainty=last.certainty,
            stopped=self.stopped or "rounds",
            inequality=audit.inequality(done.checkpoints) if audit else None,
            series=Series.joined(self.series, count) if self.series else None,
            average_x=last.totals.x / count,
            average_y=average_y,
            regret=last.totals.regret,
        )


def _run_from(first: int, game: Game, match: Match, plan: Plan) -> Run:
    runner = Runner(first, game, match, plan)
    if plan.file:
        plan.file.begin(game.shape[0], game.width)
    try:
        for start, count in pieces(first, plan.rounds, _longest_block(game, match, plan)):
            runner.play(game.block(start, count))
            if runner.stopped:
                break
    except KeyboardInterrupt:
        if runner.done.played is None:
            raise
        runner.stopped = "interrupted"
    return runner.outcome()


def _extend(earlier: Window | None, block: Block, played: Played) -> Window:
    """The block's window, which may have begun `earlier`."""
    least, most = (1 / end if end else inf for end in (block.reach.most, block.reach.least))
    gap, at = played.peak or (-np.inf, 0)
    window = Window(
        first=block.first,
        last=block.last,
        max_gap=gap,
        at=int(at),
        floor=played.floor,
        least_bound=least,
        most_bound=most,
        max_duality_gap=played.path.duality_gap,
    )
    return window if earlier is None else earlier.joined(window)
