"""The Nash set of one game, given in Python or in a file."""

import os
from typing import Any

from theorycheck.games.matrix import Matrix
from theorycheck.games.nash import NashSet
from theorycheck.io.matrices import read_matrix


def nash_set(matrix: Any, *, maximize: bool = False, point: Any = None) -> NashSet:
    """The optimal strategies of the row player, who minimises xᵀMy unless `maximize` is set.

    `matrix` is a nested list, an array, a SymPy matrix or a path. In a Gambit file player 1
    always maximises. With `point`, the result also records its distance and projection.
    """
    if not isinstance(matrix, str | os.PathLike):
        return NashSet(Matrix.of(matrix), maximize, point)
    payoffs = read_matrix(matrix)
    result = NashSet(payoffs.matrix, maximize or payoffs.maximised, point)
    result.notes += payoffs.notes
    return result
