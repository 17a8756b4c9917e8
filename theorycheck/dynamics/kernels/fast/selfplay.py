"""The compiled loop in which both players learn."""

from collections.abc import Callable
from functools import cache

import numpy as np

from theorycheck.dynamics.blocks import Arrays
from theorycheck.dynamics.kernels.fast.compiling import compiled_for
from theorycheck.dynamics.kernels.selfplay import advance
from theorycheck.dynamics.mirrors.arithmetic import shared
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.dynamics.rules import Rule, State


@shared
def _add_losses(matrices: np.ndarray, k: int, weight: float, row: State, column: State) -> None:
    x, y, row_loss, column_loss = row.x, column.x, row.loss, column.loss
    for i in range(len(x)):
        total, share = 0.0, weight * x[i]
        for j in range(len(y)):
            total += matrices[k, i, j] * y[j]
            column_loss[j] -= matrices[k, i, j] * share
        row_loss[i] += weight * total


@shared
def _losses(round_: tuple[Arrays, int], row: State, column: State) -> None:
    (matrices, _, weights, extra, extra_weight), r = round_
    row.loss[:] = 0
    column.loss[:] = 0
    for k in range(len(weights)):
        if weights[k, r] != 0:
            _add_losses(matrices, k, weights[k, r], row, column)
    if len(extra):
        _add_losses(extra, r, extra_weight[r], row, column)


@cache
def selfplay_loop(mirror: MirrorMap, rule: Rule) -> Callable[..., None]:
    step, update, looks_ahead = mirror.step, rule.update, rule.looks_ahead

    def play(
        game: Arrays,
        eta: np.ndarray,
        row: State,
        column: State,
        constants: np.ndarray,
        worst: np.ndarray,
        duality: np.ndarray,
        trail: np.ndarray,
    ) -> None:
        for r in range(len(eta)):
            _losses((game, r), row, column)
            least_row, least_column = 1e300, 1e300
            for i in range(len(row.x)):
                least_row = min(least_row, row.loss[i])
                if len(trail):
                    trail[r, i] = row.x[i]
            for j in range(len(column.x)):
                least_column = min(least_column, column.loss[j])
            worst[r], duality[r] = -least_column, -least_column - least_row
            advance(update, looks_ahead, step, _losses, (game, r), row, column, eta[r], constants)

    return compiled_for(mirror, play, update.__name__)
