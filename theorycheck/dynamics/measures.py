"""What is measured in a round of the plain loop."""

from typing import Protocol

from theorycheck.dynamics.loop import Round
from theorycheck.games.matrix import Matrix
from theorycheck.games.solve import solve_game


class Measure(Protocol):
    def __call__(self, played: Round, /) -> float: ...


def gap(played: Round) -> float:
    """V_t(x_t) − v_t*."""
    value = solve_game(Matrix(played.matrix)).value
    return float((played.x @ played.matrix).max()) - float(value)


def duality_gap(played: Round) -> float:
    """The sum of both players' gaps, for which no value is needed."""
    return float((played.x @ played.matrix).max() - (played.matrix @ played.y).min())
