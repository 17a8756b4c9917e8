"""The built-in learners and opponents, for the plain loop."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from theorycheck.dynamics import loop, rules
from theorycheck.dynamics.match import Match, Player
from theorycheck.dynamics.mirrors import steps
from theorycheck.families.terms import Sum
from theorycheck.formula.floats import evaluate


class MirrorLearner:
    """A rule in a geometry. It keeps its own dual point, which x alone may not determine."""

    def __init__(self, player: Player) -> None:
        self.player, self.constants = player, steps.constants(player.mirror)
        self.state = rules.State.first(*steps.first_state(player.mirror, player.start))

    def trial(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        return self._apply(rules.look_ahead, loss, eta) if self.player.rule.looks_ahead else x

    def step(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        return self._apply(self.player.rule.update, loss, eta)

    def _apply(self, update: rules.Update, loss: np.ndarray, eta: float) -> np.ndarray:
        self.state.loss[:] = loss
        with np.errstate(all="ignore"):
            update(self.player.mirror.step, self.state, eta, self.constants)
        return self.state.x.copy()


class BestResponse:
    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        payoffs = x @ matrix
        return (np.arange(len(payoffs)) == payoffs.argmax()).astype(float)


class LearningOpponent:
    """It maximises, and so learns from the negated payoffs."""

    def __init__(self, player: Player) -> None:
        self.learner, self.schedule = MirrorLearner(player), player.schedule
        self.y = np.array(player.start, float)

    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        return self.y

    def trial_against(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        return self.learner.trial(self.y, -x @ matrix, self._eta(t))

    def learn(self, t: int, x: np.ndarray, matrix: np.ndarray) -> None:
        self.y = self.learner.step(self.y, -x @ matrix, self._eta(t))

    def _eta(self, t: int) -> float:
        return evaluate(1 / self.schedule, np.array([t]))[0][0]


def rounds_of(c: Sum, schedule: sp.Expr, rounds: range) -> Iterator[tuple[int, np.ndarray, float]]:
    numbers = np.array(rounds)
    return zip(rounds, c.at(numbers), evaluate(1 / schedule, numbers)[0])


def play_plainly(c: Sum, match: Match, rounds: range) -> Iterator[loop.Round]:
    learner, other = match.learner, match.opponent
    opponent = LearningOpponent(other) if isinstance(other, Player) else BestResponse()
    start = np.array(learner.start, float)
    return loop.play(
        MirrorLearner(learner), opponent, start, rounds_of(c, learner.schedule, rounds)
    )
