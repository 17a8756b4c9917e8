"""The plain loop, which defines what a run is. The kernels are faster ways to the same path.

It runs on float64 and on mpmath's numbers. Of a matrix it asks only `x @ matrix` and `matrix @ y`.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np


class Learner(Protocol):
    """A rule for the row player. Each run makes one instance, so it may keep memory."""

    def step(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        """The next strategy, given this round's strategy, its loss vector and the step size."""


class Opponent(Protocol):
    """A rule for the column player, who maximises. Each run makes one instance."""

    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        """A mixed strategy over the columns."""


@runtime_checkable
class LooksAhead(Protocol):
    def trial(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        """The strategy after a trial step; `x` itself if it takes none."""


@runtime_checkable
class Reacts(Protocol):
    def react(self, t: int, x: np.ndarray, trial: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        """End the round, and give the strategy that meets the learner's trial."""


class Round(NamedTuple):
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
    look_ahead = learner.trial if isinstance(learner, LooksAhead) else None
    react = opponent.react if isinstance(opponent, Reacts) else None
    x = start
    for t, matrix, eta in rounds:
        y = opponent.respond(t, x, matrix)
        loss = matrix @ y
        trial = look_ahead(x, loss, eta) if look_ahead else x
        met = react(t, x, trial, matrix) if react else y
        if trial is not x:
            loss = matrix @ met
        after = learner.step(x, loss, eta)
        yield Round(t, matrix, eta, x, y, after)
        x = after
