"""The true path of mirror descent against a best response.

Float64 picks each column whose margin is safe. A close call is settled in mpmath. It counts as a
tie only if the margin vanishes to the working precision while everything that went into it is far
coarser than that. Otherwise the path is played again at twice the precision, up to a cap, past
which the round is reported.
"""

import gc
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from math import log2

import numpy as np
import sympy as sp

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.record import Record
from theorycheck.dynamics.kernels.precise.rounds import PreciseGame, Round
from theorycheck.dynamics.kernels.precise.scout import Scout
from theorycheck.dynamics.kernels.precise.states import (
    MirrorState,
    ProjectionState,
    State,
    first_state,
)
from theorycheck.dynamics.match import Match, Responder
from theorycheck.dynamics.mirrors import steps

GUARD_BITS = 120
_LEAST_BITS, _DOUBLINGS = 288, 4
# A shorter block does not repay the loading of compiled code.
_SCOUTED = 128


class _TooCoarse(Exception):
    pass


@contextmanager
def _uncollected() -> Iterator[None]:
    """A block makes thousands of objects in no cycle, and searching them would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass
class Stretch:
    """For each round of a block: the state before it, also as a `trail` of floats, the best
    column, those `met` after the delay, and V_t(x_t) within `error`."""

    rounds: list[Round]
    states: list[State]
    trail: np.ndarray
    columns: np.ndarray
    met: list[list[int]]
    worst: np.ndarray
    error: float


def _smallest_move(rounds: list[Round]) -> int:
    """About its log₂."""
    sizes = (
        m.bit_length() + e + r.eta[0].bit_length() + r.eta[1]
        for r in rounds
        for m, e in r.weights
        if m
    )
    return min(sizes, default=0)


class ResponsePath:
    def __init__(self, game: Game, match: Match, digits: int) -> None:
        assert isinstance(match.opponent, Responder)
        learner, self.opponent = match.learner, match.opponent
        self.game, self.match, self.wanted = game, match, int(digits * log2(10))
        formulas = [learner.schedule, learner.mirror.psi, *(t.coefficient for t in game.terms)]
        typed = [max(abs(n.p), n.q) for f in formulas for n in f.atoms(sp.Rational)]
        self.typed = max([1, *typed, *(w.denominator for w in learner.start)]).bit_length()
        self.history: list[tuple[int, int]] = []
        self.doubt: int | None = None
        self._reset(max(_LEAST_BITS, self.wanted + GUARD_BITS, 4 * self.typed))
        self.cap = self.precise.bits << _DOUBLINGS

    def _reset(self, bits: int) -> None:
        self.precise = PreciseGame(self.game, bits)
        self.state = first_state(self.precise, self.match.learner)
        self.waiting: deque[list[int]] = deque(maxlen=self.opponent.delay + 1)
        self.ties, self.travel, self.fineness = 0, 1.0, float(self.typed)

    @property
    def certain_until(self) -> int:
        return sum(self.history[-1]) - 1 if self.doubt is None else self.doubt - 1

    def play(self, block: Block) -> Stretch:
        replay: list[tuple[int, int]] = []
        while True:
            try:
                for piece in replay:
                    self._play(self.game.block(*piece))
                stretch = self._play(block)
                break
            except _TooCoarse:
                self._reset(2 * self.precise.bits)
                replay = self.history
        self.history.append((block.first, len(block)))
        return stretch

    def _need_more(self, round_: int | None) -> None:
        """`round_` is the first round in doubt if no more precision is to be had."""
        if self.precise.bits < self.cap:
            raise _TooCoarse
        self.doubt = self.doubt or round_

    @_uncollected()
    def _play(self, block: Block) -> Stretch:
        rounds, travel = self.precise.rounds(block), block.reach.travel
        self.travel += len(block) + travel
        if log2(self.travel) > self.precise.bits - self.wanted - 40:
            self._need_more(block.first)
        self.fineness = max(self.fineness, -_smallest_move(rounds))
        # Hedge's float64 log weights drift until they are renewed, at the end of the block.
        drift = (len(block) + 1) * (40 + 2 * travel) if self.state.relative else 0
        error = (4e-16 + block.error) * 4 * (self.game.shape[0] + len(self.game.terms) + drift)
        record, safe, guard = self._scouted(block)
        error = max(error, guard)
        found = Stretch(rounds, [], record.trail, record.columns, [], record.worst, error)
        pure = [[j] for j in range(self.game.shape[1])] if safe else []
        # The guard also bounds the error of each weight, in the strategy after a safe round.
        is_inside = [*(record.trail[1 : safe + 1].min(axis=1) > guard).tolist(), False]
        for round_, j, stays_inside in zip(rounds, record.columns[:safe].tolist(), is_inside):
            self.waiting.append(pure[j])
            found.states.append(state := self.state)
            found.met.append(met := self.waiting[0])
            if stays_inside and isinstance(state, ProjectionState):
                self.state = state.inside_after(round_, met)
            else:
                self.state = state.after(round_, met, None)
        _ = self.state.point
        if safe < len(block):
            self._one_by_one(block, safe, found)
            _ = self.state.point
        return found

    @cached_property
    def _scout(self) -> Scout:
        return Scout(self.game, self.match, self.history[0][0])

    def _scouted(self, block: Block) -> tuple[Record, int, float]:
        """A check of the compiled loop, which wants no digits, must not lean on it."""
        if self.wanted and len(block) >= _SCOUTED and self.match.learner.mirror.closed_form:
            return self._scout.ahead(block, self.state, self.waiting)
        return Record.empty(len(block), self.game.shape, with_trail=True), 0, 0.0

    def _one_by_one(self, block: Block, first: int, found: Stretch) -> None:
        """The rest of the block, from the place `first` on."""
        game, state = self.game, self.state
        (m, n), terms = game.shape, len(game.terms)
        guards = (2 * found.error * block.scale + 1e-290).tolist()
        flat = game.matrices.transpose(1, 0, 2).reshape(m, terms * n)
        weights = np.ascontiguousarray(block.weights.T)
        stepped = weights * block.eta[:, None]
        by_column = game.matrices.transpose(2, 0, 1)
        for r, round_ in enumerate(found.rounds[first:], first):
            found.trail[r] = x = state.floats
            payoffs = weights[r].dot(x.dot(flat).reshape(terms, n))
            if game.sampled:
                payoffs += block.extra_weight[r] * x.dot(block.extra[r])
            listed = payoffs.tolist()
            top = max(listed)
            j, bar = listed.index(top), top - guards[r]
            listed[j] = -np.inf
            best = [j]
            if max(listed) >= bar:
                best = self._settle(state, round_, np.flatnonzero(payoffs >= bar), block.first + r)
            found.columns[r], found.worst[r] = best[0], top
            self.waiting.append(best if self.opponent.uniform else best[:1])
            due, move = self.waiting[0], None
            if state.relative:
                parts = by_column[due[0]] if len(due) == 1 else by_column[due].mean(axis=0)
                move = stepped[r].dot(parts)
                if game.sampled:
                    move += (
                        block.eta[r] * block.extra_weight[r] * block.extra[r][:, due].mean(axis=1)
                    )
            found.states.append(state)
            found.met.append(due)
            state = state.after(round_, due, move)
            if isinstance(state, MirrorState):
                self._check_step(state, block.first + r)
        self.state = state

    def _check_step(self, state: MirrorState, t: int) -> None:
        """The step must keep the digits wanted, and float64's, by which columns are picked."""
        if steps.miss(state.constants) > self.precise.mp.ldexp(1, -max(self.wanted, 53) - 40):
            self._need_more(t)
            raise steps.unsolved(t)

    def _settle(self, state: State, round_: Round, close: np.ndarray, t: int) -> list[int]:
        """The best columns."""
        mp, bits = self.precise.mp, self.precise.bits
        noise = mp.ldexp(self.travel, 24 - bits)
        if isinstance(state, MirrorState):
            noise += self.travel * steps.miss(state.constants)
        x = [w if state.relative or w > noise else 0 for w in state.point]
        best = [int(close[0])]
        for j in close[1:].tolist():
            parts, size = [], mp.zero
            for (mantissa, exponent), part in round_.terms:
                for weight, difference in zip(x, part.column(j) - part.column(best[0])):
                    if weight and difference:
                        entry = self.precise.number(mantissa * difference, exponent - bits)
                        parts.append(weight * entry)
                        size += abs(parts[-1] if state.relative else entry)
            margin, small = mp.fsum(parts), mp.ldexp(size, -bits // 2)
            if abs(margin) > noise * size:
                best = [j] if margin > 0 else best
                if abs(margin) < small:
                    self._need_more(None)
                continue
            self.ties += 1
            best.append(j)
            fine = max(self.fineness, self.precise.fineness) > bits / 3
            if (
                parts and (fine or min(map(abs, parts)) < small)
            ) or self.precise.fineness > bits / 2:
                self._need_more(t)
        return best
