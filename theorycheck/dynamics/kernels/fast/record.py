"""What a kernel writes down as it plays a block."""

from typing import NamedTuple

import numpy as np

from theorycheck.dynamics.mirrors.arithmetic import shared


class Record(NamedTuple):
    """For each round: V_t(x_t), the duality gap if both learn, the first column of a best
    response, and both strategies if `trail` has room. Then the sums over the block, of which
    `squares` is σ·Σ K_t/λ_t² against a best response."""

    worst: np.ndarray
    duality: np.ndarray
    columns: np.ndarray
    trail: np.ndarray
    replies: np.ndarray
    x: np.ndarray
    y: np.ndarray
    loss: np.ndarray
    payoff: np.ndarray
    squares: np.ndarray

    @staticmethod
    def empty(count: int, shape: tuple[int, int], with_trail: bool) -> Record:
        rows, columns = shape
        trail, replies = (np.zeros((count * with_trail, size)) for size in shape)
        sums = map(np.zeros, (rows, columns, rows, 1, 1))
        return Record(np.empty(count), np.empty(count), np.empty(count, int), trail, replies, *sums)


@shared
def note_row(record: Record, r: int, x: np.ndarray, loss: np.ndarray) -> None:
    payoff, xs, losses = 0.0, record.x, record.loss
    for i in range(len(x)):
        xs[i] += x[i]
        losses[i] += loss[i]
        payoff += x[i] * loss[i]
    record.payoff[0] += payoff
    for i in range(len(x) if len(record.trail) else 0):
        record.trail[r, i] = x[i]


@shared
def note_column(record: Record, r: int, j: int, weight: float) -> None:
    record.y[j] += weight
    if len(record.replies):
        record.replies[r, j] = weight
