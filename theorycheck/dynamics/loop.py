"""The plain loop, which defines what a run is. The kernels are faster ways to the same path."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np


class Learner(Protocol):
    def step(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        """The next strategy, given this round's strategy, its loss vector and the step size."""


class Opponent(Protocol):
    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        """A mixed strategy over the columns."""


@runtime_checkable
class LooksAhead(Protocol):
    def trial(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        """The strategy that the other side learns from, in place of x."""


@runtime_checkable
class Learns(Protocol):
    """An opponent who learns too."""

    def trial_against(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        """The strategy that the learner learns from."""

    def learn(self, t: int, x: np.ndarray, matrix: np.ndarray) -> None: ...


@dataclass(frozen=True)
class Round:
    """In round t the players met with x and y, and the learner moved on to `after`."""

    t: int
    matrix: np.ndarray
    eta: float
    x: np.ndarray
    y: np.ndarray
    after: np.ndarray


def play(
    learner: Learner,
    opponent: Opponent,
    start: np.ndarray,
    rounds: Iterable[tuple[int, np.ndarray, float]],
) -> Iterator[Round]:
    """`rounds` gives each t with C_t and the step 1/λ_t."""
    x = start
    for t, matrix, eta in rounds:
        y = opponent.respond(t, x, matrix)
        seen_x = learner.trial(x, matrix @ y, eta) if isinstance(learner, LooksAhead) else x
        seen_y = y
        if isinstance(opponent, Learns):
            seen_y = opponent.trial_against(t, x, matrix)
            opponent.learn(t, seen_x, matrix)
        after = learner.step(x, matrix @ seen_y, eta)
        yield Round(t=t, matrix=matrix, eta=eta, x=x, y=y, after=after)
        x = after
