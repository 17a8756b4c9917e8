"""Several schedules on one small game, against best responses, side by side in vector lanes.

One run waits for each of its own operations, and many runs fill those waits. The last index of each
array is the lane. A lane rounds as often as a single run does, so Lemma "Drift" covers it too.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from theorycheck.dynamics.blocks import Block
from theorycheck.dynamics.kernels.fast.compiling import compiled
from theorycheck.dynamics.kernels.fast.kernels import Responses
from theorycheck.dynamics.kernels.fast.record import Record
from theorycheck.dynamics.kernels.fast.responses import aligned
from theorycheck.dynamics.mirrors.arithmetic import OPTIONS, exp, shared

_WIDTH = 8
# With fewer entries, the call takes longer than the product.
_BLAS_FROM = 16


class Lanes(NamedTuple):
    """The state, and the sums of a `Record`. `close` is the first round within the `guard`."""

    x: np.ndarray
    dual: np.ndarray
    loss: np.ndarray
    sum_x: np.ndarray
    sum_y: np.ndarray
    sum_loss: np.ndarray
    sum_payoff: np.ndarray
    guard: np.ndarray
    close: np.ndarray


def lane_space(runs: int, longest: int) -> np.ndarray:
    """For the steps, worst payoffs and columns of a block. Fresh memory would cost as much as the
    rounds, and rows whose length is a power of two would compete for one place in the cache."""
    return np.empty((3, runs + -runs % _WIDTH, longest + _WIDTH))


def play_in_lanes(
    kernels: Sequence[Responses], blocks: Sequence[Block], guards: list[float], space: np.ndarray
) -> list[tuple[Record, int]]:
    """What `run` of each kernel would record and return. The blocks differ only in their steps."""
    game, count = kernels[0].game, len(blocks[0])
    # Spare lanes repeat others, so that every vector is full.
    chosen = [k % len(kernels) for k in range(len(kernels) + -len(kernels) % _WIDTH)]
    states, width = [kernels[k].states[0] for k in chosen], len(chosen)
    m, n = game.shape
    x, dual, loss, sum_x, sum_loss = aligned(5 * m, width, float).reshape(5, m, width)
    x[:], dual[:] = np.transpose([s.x for s in states]), np.transpose([s.dual for s in states])
    sum_payoff, guard, close = aligned(3, width, float)
    guard[:], close[:] = np.array(guards)[chosen], count
    lanes = Lanes(x, dual, loss, sum_x, np.zeros((n, width)), sum_loss, sum_payoff, guard, close)
    eta, worst, columns = space[0], space[1], space[2].view(np.int64)
    for row, k in zip(eta, chosen):
        row[:count] = blocks[k].eta
    is_hedge, room = kernels[0].match.learner.mirror.hoeffding, aligned(4 + n, width, float)
    payoffs = game.transposed.reshape(len(game.terms), n * m), blocks[0].weights, blocks[0].scale
    _play(payoffs, eta, is_hedge, lanes, worst, columns, np.empty((n, m)), room)
    found = []
    for k, kernel in enumerate(kernels):
        kernel.states[0].x[:], kernel.states[0].dual[:] = x[:, k], dual[:, k]
        record = Record.empty(0, game.shape, with_trail=False)._replace(
            worst=worst[k, :count],
            columns=columns[k, :count],
            x=lanes.sum_x[:, k],
            y=lanes.sum_y[:, k],
            loss=lanes.sum_loss[:, k],
            payoff=lanes.sum_payoff[k : k + 1],
        )
        found.append((record, int(lanes.close[k]) if lanes.close[k] < count else -1))
    return found


@shared
def _product(transposed: np.ndarray, x: np.ndarray, payoffs: np.ndarray) -> None:
    for j in range(len(payoffs)):
        for i in range(len(x)):
            entry = transposed[j, i]
            for k in range(x.shape[1]):
                payoffs[j, k] = (payoffs[j, k] if i else 0.0) + entry * x[i, k]


@shared
def _best(payoffs: np.ndarray, room: np.ndarray) -> None:
    """The rows of `room` get the top payoff, the runner-up's, and the best column."""
    top, second, best = room[0], room[1], room[2]
    for k in range(len(top)):
        top[k] = second[k] = -1e300
    for j in range(len(payoffs)):
        for k in range(len(top)):
            payoff, most = payoffs[j, k], top[k]
            second[k] = max(second[k], min(most, payoff))
            best[k] = best[k] + (j - best[k]) * (payoff > most)
            top[k] = max(most, payoff)


@shared
def _descend(point: np.ndarray, lanes: Lanes, eta: np.ndarray, top: np.ndarray) -> None:
    """The dual point becomes point − η·loss, and `top` its largest entry."""
    dual, loss = lanes.dual, lanes.loss
    for k in range(len(eta)):
        top[k] = -1e300
    for i in range(len(dual)):
        for k in range(len(eta)):
            dual[i, k] = moved = point[i, k] - eta[k] * loss[i, k]
            top[k] = max(top[k], moved)


@shared
def _entropy_step(lanes: Lanes, eta: np.ndarray, room: np.ndarray) -> None:
    x, dual, top, total = lanes.x, lanes.dual, room[0], room[1]
    _descend(dual, lanes, eta, top)
    for k in range(len(eta)):
        top[k], total[k] = top[k] if abs(top[k]) > 1 else 0.0, 0.0
    for i in range(len(x)):
        for k in range(len(eta)):
            dual[i, k] -= top[k]
            x[i, k] = weight = exp(dual[i, k])
            total[k] += weight
    for k in range(len(eta)):
        total[k] = 1 / total[k]
    for i in range(len(x)):
        for k in range(len(eta)):
            x[i, k] *= total[k]


@shared
def _euclidean_step(lanes: Lanes, eta: np.ndarray, room: np.ndarray) -> None:
    """Newton's method on the threshold, until no lane's support changes."""
    x, dual, level, total, count = lanes.x, lanes.dual, room[0], room[1], room[2]
    _descend(x, lanes, eta, level)
    for i in range(len(x)):
        for k in range(len(eta)):
            dual[i, k] -= level[k]
    for _ in range(len(x) + 2):
        for k in range(len(eta)):
            total[k] = count[k] = 0.0
        for i in range(len(x)):
            for k in range(len(eta)):
                is_used = 1.0 if x[i, k] > 0 else 0.0
                total[k] += is_used * dual[i, k]
                count[k] += is_used
        for k in range(len(eta)):
            level[k] = (total[k] - 1) / count[k]
        changes = 0
        for i in range(len(x)):
            for k in range(len(eta)):
                changes += (dual[i, k] > level[k]) != (x[i, k] > 0)
                x[i, k] = max(dual[i, k] - level[k], 0.0)
        if changes == 0:
            break


# numba calls BLAS only with its reference counting.
@partial(compiled, options=OPTIONS | {"_nrt": True})
def _play(
    game: tuple[np.ndarray, np.ndarray, np.ndarray],
    steps: np.ndarray,
    is_hedge: bool,
    lanes: Lanes,
    worst: np.ndarray,
    columns: np.ndarray,
    transposed: np.ndarray,
    room: np.ndarray,
) -> None:
    """`transposed` has room for C_tᵀ."""
    matrix, payoffs = transposed.reshape(transposed.size), room[4:]
    (parts, weights, scale), (m, width) = game, lanes.x.shape
    top, second, best, eta = room[0], room[1], room[2], room[3]
    x, loss, close = lanes.x, lanes.loss, lanes.close
    for r in range(len(scale)):
        matrix[:] = 0
        for term in range(len(parts)):
            weight = weights[term, r]
            for at in range(len(matrix)):
                matrix[at] += weight * parts[term, at]
        if len(matrix) < _BLAS_FROM:
            _product(transposed, x, payoffs)
        else:
            np.dot(transposed, x, payoffs)
        _best(payoffs, room)
        size = scale[r]
        for k in range(width):
            is_close = top[k] - second[k] < lanes.guard[k] * size
            close[k] = min(close[k], r if is_close else 1e300)
            lanes.sum_payoff[k] += top[k]
        for k in range(width):
            j = np.uintp(best[k])
            worst[k, r], columns[k, r] = top[k], j
            lanes.sum_y[j, k] += 1
        for k in range(width):
            eta[k] = steps[k, r]
        for i in range(m):
            row = matrix[i:]
            for k in range(width):
                loss[i, k] = row[np.uintp(best[k] * m)]
            for k in range(width):
                lanes.sum_x[i, k] += x[i, k]
                lanes.sum_loss[i, k] += loss[i, k]
        if is_hedge:
            _entropy_step(lanes, eta, room)
        else:
            _euclidean_step(lanes, eta, room)
