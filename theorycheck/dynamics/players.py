"""The built-in learners and opponents, for the plain loop."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import sympy as sp
from mpmath import MPContext

from theorycheck.dynamics import loop, rules
from theorycheck.dynamics.blocks import Game
from theorycheck.dynamics.match import Match, Player, Responder
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.own import Own, OwnLearner, OwnOpponent
from theorycheck.families.terms import Sum
from theorycheck.formula.floats import evaluate

# In float64, payoffs this close count as tied, relative to the size of the game.
TIES = 1e-13


@dataclass
class Clock:
    """For each round from `first` on: the opponent's step or 1/temperature, and the tie margin."""

    first: int = 1
    rates: tuple[float, ...] = ()
    margins: tuple[float, ...] = ()


class MirrorLearner:
    """A rule in a geometry. It keeps its own dual point, which x alone may not determine."""

    def __init__(self, player: Player, mp: MPContext | None = None) -> None:
        self.player, self.constants = player, steps.constants(player.mirror, mp)
        self.state = rules.State.first(*steps.first_state(player.mirror, player.start, mp))
        self.mirror_step = steps.precise_step(player.mirror) if mp else player.mirror.step

    def trial(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        return self._apply(rules.look_ahead, loss, eta) if self.player.rule.looks_ahead else x

    def step(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        return self._apply(self.player.rule.update, loss, eta)

    def _apply(self, update: rules.Update, loss: np.ndarray, eta: float) -> np.ndarray:
        self.state.loss[:] = loss
        with np.errstate(all="ignore"):
            update(self.mirror_step, self.state, eta, self.constants)
        return self.state.x.copy()


class BestResponse:
    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        payoffs = x @ matrix
        return (np.arange(len(payoffs)) == payoffs.argmax()).astype(float)


class Responding:
    """A best or a softmax response, which may be played late."""

    def __init__(self, kind: Responder, clock: Clock, mp: MPContext | None = None) -> None:
        self.kind, self.clock = kind, clock
        self.exp = np.frompyfunc(mp.exp, 1, 1) if mp else np.exp
        self.one = mp.one if mp else 1.0
        self.waiting: deque[np.ndarray] = deque(maxlen=kind.delay + 1)

    def _response(self, t: int, payoffs: np.ndarray) -> np.ndarray:
        top, r = payoffs[payoffs.argmax()], t - self.clock.first
        if self.kind.temperature is not None:
            weights = self.exp((payoffs - top) * self.clock.rates[r])
            return weights / weights.sum()
        is_best, y = payoffs >= top - self.clock.margins[r], np.zeros(len(payoffs), payoffs.dtype)
        if self.kind.uniform:
            y[is_best] = self.one / int(is_best.sum())
        else:
            y[is_best.argmax()] = self.one
        return y

    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        self.waiting.append(self._response(t, x @ matrix))
        return self.waiting[0]

    def react(self, t: int, x: np.ndarray, trial: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        is_same = trial is x or self.kind.delay
        return self.waiting[0] if is_same else self._response(t, trial @ matrix)


class LearningOpponent:
    """It maximises, and so learns from the negated payoffs."""

    def __init__(self, learner: MirrorLearner, clock: Clock) -> None:
        self.learner, self.clock, self.y = learner, clock, learner.state.x.copy()

    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        return self.y

    def react(self, t: int, x: np.ndarray, trial: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        eta, loss = self.clock.rates[t - self.clock.first], -(x @ matrix)
        if (own := self.learner.trial(self.y, loss, eta)) is not self.y:
            loss = -(trial @ matrix)
        self.y = self.learner.step(self.y, loss, eta)
        return own


class Pair:
    """Both players of a match, with the learner's strategy `x`. Set the `clock` before a block."""

    def __init__(
        self, match: Match, make: Callable[[Player], MirrorLearner], mp: MPContext | None = None
    ) -> None:
        row, column, self.clock = match.learner, match.opponent, Clock()
        self.learners = [make(p) for p in (row, column) if isinstance(p, Player) and not p.own]
        self.x = np.array(row.start, float) if row.own else self.learners[0].state.x.copy()
        self.learner: loop.Learner = OwnLearner(row.own) if row.own else self.learners[0]
        self.opponent: loop.Opponent
        if isinstance(column, Own):
            self.opponent = OwnOpponent(column)
        elif isinstance(column, Responder):
            self.opponent = Responding(column, self.clock, mp)
        else:
            self.opponent = LearningOpponent(self.learners[-1], self.clock)

    @property
    def y(self) -> np.ndarray | None:
        return self.opponent.y if isinstance(self.opponent, LearningOpponent) else None

    def play(self, rounds: Iterator[tuple[int, np.ndarray, float]]) -> list[loop.Round]:
        if isinstance(self.learner, OwnLearner):
            self.learner.t = self.clock.first
        played = list(loop.play(self.learner, self.opponent, self.x, rounds))
        self.x = played[-1].after
        return played


def rounds_of(c: Sum, schedule: sp.Expr, rounds: range) -> Iterator[tuple[int, np.ndarray, float]]:
    numbers = np.array(rounds)
    return zip(rounds, c.at(numbers), evaluate(1 / schedule, numbers)[0])


def play_plainly(c: Sum, match: Match, rounds: range) -> list[loop.Round]:
    pair, block = Pair(match, MirrorLearner), Game.of(c, match).block(rounds[0], len(rounds))
    pair.clock.first, pair.clock.rates = rounds[0], tuple(block.opposing)
    pair.clock.margins = tuple(TIES * block.scale)
    return pair.play(rounds_of(c, match.learner.schedule, rounds))
