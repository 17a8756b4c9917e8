"""Play a run block by block, keeping only the largest gap of each window."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from theorycheck.core import limits
from theorycheck.core.errors import InputError
from theorycheck.dynamics.audit import Audit, Inequality
from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.fast.engine import FloatResponses, FloatSelfPlay
from theorycheck.dynamics.methods.learner import Learner
from theorycheck.dynamics.played import Engine, Played
from theorycheck.dynamics.precise.engine import PreciseResponses, PreciseSelfPlay
from theorycheck.dynamics.result import RunResult
from theorycheck.dynamics.windows import Window, Windows, window_end
from theorycheck.families.terms import Sum
from theorycheck.formula.domain import first_round
from theorycheck.formula.floats import UndefinedAt
from theorycheck.io.series import SeriesFile

_PRECISE_BLOCK, _RESTARTS = 2048, 20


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


def starting_round(c: Sum, learner: Learner) -> int:
    return max(c.first_round, first_round(learner.schedule, positive=True))


def run(c: Sum, learner: Learner, plan: Plan) -> RunResult:
    first = starting_round(c, learner)
    game = Game(c, learner.schedule, distinct_columns=learner.rule is None)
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
                return _run_from(first, game, learner, plan)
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


def _engine(game: Game, learner: Learner, first: int, plan: Plan) -> Engine:
    if plan.digits is None:
        fast = FloatSelfPlay if learner.rule else FloatResponses
        return fast(game, learner, first, plan.series, plan.checked)
    precise = PreciseSelfPlay if learner.rule else PreciseResponses
    return precise(game, learner, plan.digits, plan.series)


def _run_from(first: int, game: Game, learner: Learner, plan: Plan) -> RunResult:
    engine = _engine(game, learner, first, plan)
    audit = None if plan.reference is None else Audit(game, learner, plan.reference)
    longest = game.longest_block if plan.digits is None else min(game.longest_block, _PRECISE_BLOCK)
    if plan.digits and (learner.rule or learner.mirror.kind in ("power", "general")):
        longest = min(longest, max(1, _PRECISE_BLOCK // sum(game.shape)))
    series: list[Played] = []
    # One assignment commits a block, so that Ctrl-C finds a consistent state.
    done: tuple[Windows, Played | None, Inequality | None] = (), None, None
    stopped = "rounds"
    if plan.file:
        plan.file.begin(game.shape[0])
    try:
        for start, count in _pieces(first, plan.rounds, longest):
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
    arrays: dict[str, Any] = {}
    for name in ("gaps", "strategies") if series else ():
        joined = np.concatenate([np.array(getattr(played, name)) for played in series])
        arrays[name] = joined[: windows[-1].last - first + 1]
    notes = [f"rounds start at t = {first}, from which every formula is defined and λ_t > 0"]
    return RunResult(
        learner, plan.digits, last.x, last.y, last.last_gap(), windows, last.certainty, stopped,
        inequality, notes=tuple(notes * (first > 1)), **arrays,
    )  # fmt: skip


def _extend(window: Window | None, block: Block, played: Played) -> Window:
    with np.errstate(divide="ignore", over="ignore"):
        products = block.eta * np.arange(block.first, block.last + 1.0)
        least, most = float(1 / products.max()), float(1 / products.min())
    if window is None:
        assert played.peak is not None
        gap, at = played.peak
        return Window(
            block.first, block.last, gap, int(at), played.floor, least, most, played.duality
        )
    gap, at = (
        played.peak
        if played.peak and played.peak[0] > window.max_gap
        else (window.max_gap, window.at)
    )
    return Window(
        window.first, block.last, gap, int(at), max(window.floor, played.floor),
        min(least, window.least_bound), max(most, window.most_bound),
        None if played.duality is None else max(played.duality, window.max_duality_gap),
    )  # fmt: skip
