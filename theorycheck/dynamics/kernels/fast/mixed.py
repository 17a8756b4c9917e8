"""The compiled loops in which the opponent mixes: by learning, or by a softmax."""

from collections.abc import Callable
from functools import cache

import numpy as np

from theorycheck.dynamics.blocks import Arrays
from theorycheck.dynamics.kernels.fast.compiling import compiled_for
from theorycheck.dynamics.kernels.fast.record import Record, note_column, note_row
from theorycheck.dynamics.mirrors.arithmetic import exp, larger, shared, smaller
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.dynamics.rules import Rule, State, look_ahead

# A softmax weight this small changes no loss in float64.
_NEGLIGIBLE = 1e-22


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
def _losses(game: Arrays, r: int, row: State, column: State) -> None:
    matrices, _, weights, extra, extra_weight = game
    row.loss[:] = 0
    column.loss[:] = 0
    for k in range(len(weights)):
        if weights[k, r] != 0:
            _add_losses(matrices, k, weights[k, r], row, column)
    if len(extra):
        _add_losses(extra, r, extra_weight[r], row, column)


@cache
def learners_loop(
    mirror: MirrorMap, rule: Rule, their_mirror: MirrorMap, their_rule: Rule
) -> Callable[..., None]:
    step, update, looks = mirror.step, rule.update, rule.looks_ahead
    their_step, their_update, they_look = (
        their_mirror.step,
        their_rule.update,
        their_rule.looks_ahead,
    )

    def play(
        game: Arrays,
        eta: np.ndarray,
        their_eta: np.ndarray,
        players: tuple[State, State],
        constants: tuple[np.ndarray, np.ndarray],
        record: Record,
    ) -> None:
        row, column = players
        for r in range(len(eta)):
            _losses(game, r, row, column)
            least_row, least_column = 1e300, 1e300
            for i in range(len(row.x)):
                least_row = smaller(least_row, row.loss[i])
            for j in range(len(column.x)):
                least_column = smaller(least_column, column.loss[j])
                note_column(record, r, j, column.x[j])
            note_row(record, r, row.x, row.loss)
            record.worst[r], record.duality[r] = -least_column, -least_column - least_row
            if looks:
                look_ahead(step, row, eta[r], constants[0])
            if they_look:
                look_ahead(their_step, column, their_eta[r], constants[1])
            if looks and they_look:
                _losses(game, r, row, column)
            update(step, row, eta[r], constants[0])
            their_update(their_step, column, their_eta[r], constants[1])

    return compiled_for((mirror, their_mirror), play, update.__name__ + their_update.__name__)


@shared
def _add_rows(matrices: np.ndarray, k: int, weight: float, x: np.ndarray, sums: np.ndarray) -> None:
    """Add weight·xᵀ·matrices[k], four rows at a time."""
    whole = len(x) - len(x) % 4
    for i in range(0, whole, 4):
        a, b, c, d = weight * x[i], weight * x[i + 1], weight * x[i + 2], weight * x[i + 3]
        for j in range(len(sums) if a != 0 or b != 0 or c != 0 or d != 0 else 0):
            upper = a * matrices[k, i, j] + b * matrices[k, i + 1, j]
            sums[j] += upper + c * matrices[k, i + 2, j] + d * matrices[k, i + 3, j]
    for i in range(whole, len(x)):
        for j in range(len(sums)):
            sums[j] += weight * x[i] * matrices[k, i, j]


@shared
def _softmax(game: Arrays, r: int, rate: float, x: np.ndarray, y: np.ndarray) -> float:
    """Fill in the response to x, and return the best payoff."""
    matrices, _, weights, extra, extra_weight = game
    y[:] = 0
    for k in range(len(weights)):
        _add_rows(matrices, k, weights[k, r], x, y)
    if len(extra):
        _add_rows(extra, r, extra_weight[r], x, y)
    top, total = -1e300, 0.0
    for j in range(len(y)):
        top = larger(top, y[j])
    for j in range(len(y)):
        y[j] = exp((y[j] - top) * rate)
        total += y[j]
    for j in range(len(y)):
        y[j] = y[j] / total if y[j] > _NEGLIGIBLE else 0.0
    return top


@shared
def _loss(game: Arrays, r: int, y: np.ndarray, loss: np.ndarray) -> None:
    matrices, _, weights, extra, extra_weight = game
    for i in range(len(loss)):
        total = 0.0
        for k in range(len(weights)):
            part = 0.0
            for j in range(len(y)):
                part += matrices[k, i, j] * y[j]
            total += weights[k, r] * part
        for j in range(len(y) if len(extra) else 0):
            total += extra_weight[r] * extra[r, i, j] * y[j]
        loss[i] = total


@cache
def softmax_loop(mirror: MirrorMap, rule: Rule) -> Callable[..., None]:
    step, update, looks = mirror.step, rule.update, rule.looks_ahead

    def play(
        game: Arrays,
        eta: np.ndarray,
        rates: np.ndarray,
        row: State,
        constants: np.ndarray,
        past: np.ndarray,
        done: int,
        record: Record,
    ) -> None:
        """`past` is a ring of the latest responses, and `done` counts the rounds before."""
        delay = len(past) - 1
        for r in range(len(eta)):
            fresh = past[(done + r) % len(past) if delay else 0]
            record.worst[r] = _softmax(game, r, rates[r], row.x, fresh)
            y = past[max(done + r - delay, 0) % len(past) if delay else 0]
            _loss(game, r, y, row.loss)
            for j in range(len(y)):
                note_column(record, r, j, y[j])
            note_row(record, r, row.x, row.loss)
            if looks:
                look_ahead(step, row, eta[r], constants)
                if not delay:
                    _softmax(game, r, rates[r], row.x, fresh)
                    _loss(game, r, fresh, row.loss)
            update(step, row, eta[r], constants)

    return compiled_for((mirror,), play, "softmax" + update.__name__)
