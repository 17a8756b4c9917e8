"""Runs of one game that differ only in their steps and starts, played block by block together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import batched
from typing import cast

import sympy as sp

from theorycheck.dynamics.blocks import Game
from theorycheck.dynamics.kernels.fast.brackets import Brackets
from theorycheck.dynamics.kernels.fast.engine import FloatResponses, play_ahead
from theorycheck.dynamics.kernels.fast.lanes import lane_space
from theorycheck.dynamics.match import Match, Responder
from theorycheck.dynamics.mirrors.packs import WIDTH
from theorycheck.dynamics.outcome import Run
from theorycheck.dynamics.run import Plan, Runner, pieces, single_threaded, starting_round
from theorycheck.families.terms import Sum

# In a larger game one run fills the vectors by itself, and a shorter run is mostly its opening.
_ENTRIES, _ROUNDS = 2500, 30_000


def company(c: Sum, match: Match, rounds: int) -> tuple[object, ...] | None:
    """Float64 runs of `c` with the same answer can be played together. None plays alone."""
    is_plain = match.responder == Responder() and match.measure == "gap"
    is_small = c.shape[0] * c.shape[1] <= _ENTRIES and not c.sampled and rounds >= _ROUNDS
    if not (is_plain and is_small and match.learner.mirror.closed_form):
        return None
    first = starting_round(c, match.learner, rounds)
    return (type(match.learner.mirror), first, rounds) if first <= rounds else None


def run_together(c: Sum, matches: Sequence[Match], plans: Sequence[Plan]) -> list[Run]:
    """What `run` gives for each, up to rounding. A fault of any one is raised for all."""
    last = plans[0].rounds
    first, common = starting_round(c, matches[0].learner, last), Game(c, sp.S.One, True)
    space = lane_space(common.longest_block)
    with single_threaded():
        runners = [
            Runner(first, Game.of(c, match), match, plan) for match, plan in zip(matches, plans)
        ]
        for start, count in pieces(first, last, common.longest_block):
            payoffs = replace(common.block(start, count), runs=len(runners))
            brackets = cache(partial(Brackets, runners[0].values, payoffs))
            for pack in batched(runners, WIDTH, strict=False):
                blocks = [runner.game.with_own_steps(payoffs) for runner in pack]
                play_ahead([cast(FloatResponses, runner.engine) for runner in pack], blocks, space)
                for runner, block in zip(pack, blocks):
                    runner.play(block, brackets)
    return [runner.outcome() for runner in runners]
