"""A Nash set as the checker takes it."""

from flint import fmpq, fmpq_mat

from theorycheck.checker.games import Vector, check_nash
from theorycheck.games.matrix import Matrix, to_flint


def exactly(matrix: Matrix) -> fmpq_mat:
    numerators, denominator = matrix.exact
    return fmpq_mat(to_flint(numerators)) / denominator


def check_set(
    matrix: Matrix, maximize: bool, value: fmpq, pair: list[Vector], vertices: list[Vector]
) -> bool:
    """Whether the checker also finds the one vertex to be all there is."""
    sign, (x, y) = -1 if maximize else 1, pair
    return check_nash(exactly(matrix) * sign, value * sign, x, y, vertices)
