"""Play a run block by block, keeping only the largest gap of each window."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from theorycheck.core import limits
from theorycheck.core.errors import InputError
from theorycheck.dynamics.audit import Audit, Inequality
from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.engine import FloatResponses, FloatSelfPlay
from theorycheck.dynamics.kernels.precise.engine import PreciseResponses, PreciseSelfPlay
from theorycheck.dynamics.match import Match, Player, Responder
from theorycheck.dynamics.outcome import Run
from theorycheck.dynamics.played import Engine, Played
from theorycheck.dynamics.windows import Window, Windows, window_end
from theorycheck.families.terms import Sum
from theorycheck.formula.domain import first_round
from theorycheck.formula.floats import UndefinedAt
from theorycheck.io.series import SeriesFile

_PRECISE_BLOCK, _RESTARTS = 2048, 20
# For each kind of opponent, the kernels in float64 and in mpmath.
_KERNELS: dict[type, tuple[Callable[..., Engine], Callable[..., Engine]]] = {
    Responder: (FloatResponses, PreciseResponses),
    Player: (FloatSelfPlay, PreciseSelfPlay),
}


@dataclass(frozen=True)
class Plan:
    """`watch` sees the windows after each block, and may name a reason to stop. With a
    `reference` strategy, the run checks inequality (A) against it. A float64 run that is not
    `checked` skips mpmath, and claims no certain round. A `series` is kept in memory, unless it
    has a `file`."""

    rounds: int
    digits: int | None = None
    series: bool = False
    reference: np.ndarray | None = None
    checked: bool = True
    watch: Callable[[Windows], str | None] = lambda windows: None
    file: SeriesFile | None = None


def starting_round(c: Sum, learner: Player) -> int:
    return max(c.first_round, first_round(learner.schedule, positive=True))


def run(c: Sum, match: Match, plan: Plan) -> Run:
    first = starting_round(c, match.learner)
    game = Game(c, match.learner.schedule, distinct_columns=match.against_best_response)
    # In memory, one of mpmath's numbers takes the room of many floats.
    most = limits.SERIES_NUMBERS // (30 + plan.digits // 16 if plan.digits and not plan.file else 1)
    if plan.series and plan.rounds * (c.shape[0] + 1) > most:
        raise InputError(f"this series may hold at most {most:,} numbers; play fewer rounds")
    for _ in range(_RESTARTS):
        if first > plan.rounds:
            raise InputError(
                f"a formula is undefined, or λ_t is not positive, at t = {first - 1:,}, so rounds "
                f"start at {first:,}; play more than {plan.rounds:,} rounds, or shift the formula"
            )
        try:
            # The matrices are small, and one thread rounds the same way on every machine.
            with _libraries().limit(limits=1):
                return _run_from(first, game, match, plan)
        except UndefinedAt as undefined:
            first = undefined.round + 1
    raise InputError(
        f"a formula keeps being undefined, or λ_t not positive, as at t = {first - 1:,}; mend it"
    )


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def _pieces(first: int, last: int, longest: int) -> Iterator[tuple[int, int]]:
    start = first
    while start <= last:
        # Blocks grow from the first round on, so that the opening is checked in small steps.
        end = min(last, window_end(start), start + min(longest, max(8, start - first)) - 1)
        yield start, end - start + 1
        start = end + 1


def _engine(game: Game, match: Match, first: int, plan: Plan) -> Engine:
    fast, precise = _KERNELS[type(match.opponent)]
    if plan.digits is None:
        return fast(game, match, first, plan.series, plan.checked)
    return precise(game, match, plan.digits, plan.series)


def _longest_block(game: Game, match: Match, plan: Plan) -> int:
    """Short enough to answer Ctrl-C at once."""
    if plan.digits is None:
        return game.longest_block
    is_quick = match.against_best_response and match.learner.mirror.closed_form
    return min(game.longest_block, max(1, _PRECISE_BLOCK // (1 if is_quick else sum(game.shape))))


def _run_from(first: int, game: Game, match: Match, plan: Plan) -> Run:
    engine = _engine(game, match, first, plan)
    audit = None if plan.reference is None else Audit(game, match.learner, plan.reference)
    series: list[Played] = []
    # One assignment commits a block, so that Ctrl-C finds a consistent state.
    done: tuple[Windows, Played | None, Inequality | None] = (), None, None
    stopped = "rounds"
    if plan.file:
        plan.file.begin(game.shape[0])
    try:
        for start, count in _pieces(first, plan.rounds, _longest_block(game, match, plan)):
            windows, _, inequality = done
            block = game.block(start, count)
            open_window = windows[-1] if windows and window_end(start - 1) >= start else None
            played = engine.play(block, open_window.max_gap if open_window else -1e300)
            windows = (
                *windows[: len(windows) - bool(open_window)],
                _extend(open_window, block, played),
            )
            reason = plan.watch(windows) if block.last < plan.rounds else None
            if audit:
                audit.add(block, played)
                if reason or block.last in (plan.rounds, window_end(start)):
                    inequality = audit.check(played)
            if plan.file:
                plan.file.add(start, played.gaps, played.strategies)
            elif plan.series:
                series.append(played)
            done = windows, played, inequality
            if reason:
                stopped = reason
                break
    except KeyboardInterrupt:
        if done[1] is None:
            raise
        stopped = "interrupted"
    windows, last, inequality = done
    assert last is not None
    count = windows[-1].last - first + 1
    return Run(
        digits=plan.digits,
        x=last.path.x,
        y=last.path.y,
        gap=last.last_gap(),
        windows=windows,
        certainty=last.certainty,
        stopped=stopped,
        inequality=inequality,
        gaps=np.concatenate([part.gaps for part in series])[:count] if series else None,
        strategies=np.concatenate([part.strategies for part in series])[:count] if series else None,
    )


def _extend(earlier: Window | None, block: Block, played: Played) -> Window:
    """The block's window, which may have begun `earlier`."""
    with np.errstate(divide="ignore", over="ignore"):
        products = block.eta * np.arange(block.first, block.last + 1.0)
        least, most = float(1 / products.max()), float(1 / products.min())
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
