"""The compiled loop in which both players learn."""

from functools import cache
from typing import Any

from theorycheck.dynamics.fast.compiling import compiled
from theorycheck.dynamics.methods import rules
from theorycheck.dynamics.methods.arithmetic import shared
from theorycheck.dynamics.methods.geometries import Step
from theorycheck.dynamics.methods.rules import LOSS, X


@shared
def _add_losses(matrices: Any, k: int, weight: float, row: Any, column: Any) -> None:
    x, y, row_loss, column_loss = row[X], column[X], row[LOSS], column[LOSS]
    for i in range(len(x)):
        total, share = 0.0, weight * x[i]
        for j in range(len(y)):
            total += matrices[k, i, j] * y[j]
            column_loss[j] -= matrices[k, i, j] * share
        row_loss[i] += weight * total


@shared
def _losses(round_: Any, row: Any, column: Any) -> None:
    (matrices, _, weights, extra, extra_weight), r = round_
    row[LOSS][:] = 0
    column[LOSS][:] = 0
    for k in range(len(weights)):
        if weights[k, r] != 0:
            _add_losses(matrices, k, weights[k, r], row, column)
    if len(extra):
        _add_losses(extra, r, extra_weight[r], row, column)


@cache
def selfplay_loop(step: Step, name: str, rule_name: str) -> Any:
    rule = getattr(rules, rule_name)

    def play(
        game: Any, eta: Any, row: Any, column: Any, constants: Any, worst: Any, duality: Any,
        trail: Any,
    ) -> None:  # fmt: skip
        for r in range(len(eta)):
            _losses((game, r), row, column)
            least_row, least_column = 1e300, 1e300
            for i in range(len(row[X])):
                least_row = min(least_row, row[LOSS][i])
                if len(trail):
                    trail[r, i] = row[X][i]
            for j in range(len(column[X])):
                least_column = min(least_column, column[LOSS][j])
            worst[r], duality[r] = -least_column, -least_column - least_row
            rule(step, _losses, (game, r), row, column, eta[r], constants)

    return compiled(play, f"{name}_{rule_name}", keep=name != "general")
