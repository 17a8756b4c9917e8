"""The Nash set of one game, given in Python or in a file."""

import os

from theorycheck.games.matrix import Matrix, MatrixLike
from theorycheck.games.nash import PointLike
from theorycheck.io.matrices import read_matrix
from theorycheck.io.text import PathLike
from theorycheck.results.nash import NashResult


def nash_set(
    matrix: MatrixLike | PathLike, *, maximize: bool = False, point: PointLike | None = None
) -> NashResult:
    """The optimal strategies of the row player, who minimises xᵀMy unless `maximize` is set.

    `matrix` is a nested list, an array, a SymPy matrix or a path. In a Gambit file player 1
    always maximises. With `point`, the result also records its distance and projection.
    """
    if not isinstance(matrix, str | os.PathLike):
        return NashResult(Matrix.of(matrix), maximize=maximize, point=point)
    payoffs = read_matrix(matrix)
    result = NashResult(payoffs.matrix, maximize=maximize or payoffs.maximised, point=point)
    result.notes += payoffs.notes
    return result
