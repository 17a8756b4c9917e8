"""A Nash set as the checker takes it."""

from flint import fmpq

from theorycheck.checker.games import Vector, check_nash
from theorycheck.games.matrix import Matrix


def check_set(
    matrix: Matrix, maximize: bool, value: fmpq, pair: list[Vector], vertices: list[Vector]
) -> bool:
    """Whether the checker also finds the one vertex to be all there is."""
    sign, (x, y) = -1 if maximize else 1, pair
    return check_nash(matrix.rational() * sign, value * sign, x, y, vertices)
