"""Several schedules on one small game, against best responses, side by side in the lanes of a pack.

One run waits for each of its own operations, and many runs fill those waits. A lane takes the same
mirror step as a single run does, so Lemma "Drift" covers it too.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from theorycheck.dynamics.blocks import Block
from theorycheck.dynamics.kernels.fast.compiling import compiled_for
from theorycheck.dynamics.kernels.fast.kernels import UNROLLED, Responses
from theorycheck.dynamics.kernels.fast.memory import aligned
from theorycheck.dynamics.kernels.fast.record import Record
from theorycheck.dynamics.mirrors.arithmetic import choose, shared
from theorycheck.dynamics.mirrors.geometries import spread
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.dynamics.mirrors.packs import WIDTH, from_each, lane, packs, take

_NO_CONSTANTS = np.empty(0)


class Lanes(NamedTuple):
    """The state, and the sums of a `Record`. `close` is the first round within the `guard`.

    The last index of each array is the lane.
    """

    x: np.ndarray
    dual: np.ndarray
    loss: np.ndarray
    sum_x: np.ndarray
    sum_loss: np.ndarray
    sum_y: np.ndarray
    sum_payoff: np.ndarray
    squares: np.ndarray
    guard: np.ndarray
    close: np.ndarray


def lane_space(longest: int) -> np.ndarray:
    """For the worst payoffs of a block. Fresh memory would cost as much as the rounds, and rows
    whose length is a power of two would compete for one place in the cache."""
    return np.empty((WIDTH, longest + 8))


def play_in_lanes(
    kernels: Sequence[Responses], blocks: Sequence[Block], guards: list[float], worst: np.ndarray
) -> list[tuple[Record, int]]:
    """What `run` of each kernel would record and return, but for the columns.

    There are at most WIDTH blocks, which differ only in their steps.
    """
    game, count = kernels[0].game, len(blocks[0])
    # Spare lanes repeat others.
    chosen = [k % len(kernels) for k in range(WIDTH)]
    states, (m, n) = [kernels[k].states[0] for k in chosen], game.shape
    lanes = Lanes(*(aligned(rows, WIDTH, float) for rows in (m, m, m, m, m, n, 1, 1, 1, 1)))
    lanes.x[:] = np.transpose([state.x for state in states])
    lanes.dual[:] = np.transpose([state.dual for state in states])
    lanes.guard[:], lanes.close[:] = np.array(guards)[chosen], count
    steps, is_tiny = tuple(blocks[k].eta for k in chosen), max(m, n) <= UNROLLED
    payoffs = game.transposed.reshape(len(game.terms), n * m), blocks[0].weights, blocks[0].scale
    loop = _loop(kernels[0].match.learner.mirror, *(game.shape if is_tiny else (0, 0)))
    loop(payoffs, steps, lanes, worst, np.empty(n * m))
    found = []
    for k, kernel in enumerate(kernels):
        kernel.states[0].x[:], kernel.states[0].dual[:] = lanes.x[:, k], lanes.dual[:, k]
        record = Record.empty(0, game.shape, with_trail=False)._replace(
            worst=worst[k, :count],
            x=lanes.sum_x[:, k],
            y=lanes.sum_y[:, k],
            loss=lanes.sum_loss[:, k],
            payoff=lanes.sum_payoff[:, k],
            squares=lanes.squares[:, k],
        )
        found.append((record, int(lanes.close[0, k]) if lanes.close[0, k] < count else -1))
    return found


@shared
def _payoff(matrix: np.ndarray, j: int, x: np.ndarray) -> float:
    column = matrix[j * len(x) :]
    total = column[0] * x[0]
    for i in range(1, len(x)):
        total += column[np.uintp(i)] * x[np.uintp(i)]
    return total


@shared
def _best(matrix: np.ndarray, n: int, x: np.ndarray) -> tuple[float, float, float]:
    """The best column, its payoff and the runner-up's."""
    top = _payoff(matrix, 0, x)
    best, second = 0 * top, min(top, -1e300)
    for j in range(1, n):
        payoff = _payoff(matrix, j, x)
        second = max(second, min(top, payoff))
        best = choose(payoff > top, j, best)
        top = max(top, payoff)
    return best, top, second


@shared
def _meet(matrix: np.ndarray, best: float, lanes: Lanes) -> None:
    """Each lane looks up its losses, and counts its column."""
    loss = packs(lanes.loss)
    for i in range(len(loss)):
        loss[i] = take(matrix[i:], best * len(loss))
    for k in range(WIDTH):
        lanes.sum_y[np.uintp(np.int32(lane(best, k))), k] += 1


@shared
def _meet_among_few(matrix: np.ndarray, best: float, lanes: Lanes) -> None:
    """The same, by a pass over all columns."""
    loss, sum_y = packs(lanes.loss), packs(lanes.sum_y)
    for i in range(len(loss)):
        entry = 0 * best
        for j in range(len(sum_y)):
            entry = choose(best == j, matrix[j * len(loss) + i], entry)
        loss[i] = entry
    for j in range(len(sum_y)):
        sum_y[j] += best == j


@cache
def _loop(mirror: MirrorMap, rows: int, columns: int) -> Callable[..., None]:
    """For a game of any shape, if these are 0."""
    step, hoeffding, meet = mirror.step, mirror.hoeffding, _meet_among_few if rows else _meet

    def respond(
        game: tuple[np.ndarray, np.ndarray, np.ndarray],
        steps: tuple[np.ndarray, ...],
        lanes: Lanes,
        worst: np.ndarray,
        matrix: np.ndarray,
    ) -> None:
        """`matrix` has room for C_t, column after column."""
        parts, weights, scale = game
        x, dual, loss = packs(lanes.x), packs(lanes.dual), packs(lanes.loss)
        sum_x, sum_loss, squares = packs(lanes.sum_x), packs(lanes.sum_loss), packs(lanes.squares)
        sum_payoff, guard, close = packs(lanes.sum_payoff), packs(lanes.guard), packs(lanes.close)
        is_shaped = len(x) == len(dual) == len(loss) == rows and len(lanes.sum_y) == columns
        if rows and not (is_shaped and len(matrix) == rows * columns):
            return  # never met, but the compiler now knows the length of each loop
        for r in range(len(scale)):
            eta = from_each(steps, r)
            matrix[:] = 0
            for term in range(len(parts)):
                weight = weights[term, r]
                for at in range(len(matrix)):
                    matrix[at] += weight * parts[term, at]
            best, top, second = _best(matrix, len(lanes.sum_y), x)
            meet(matrix, best, lanes)
            for k in range(WIDTH):
                worst[k, r] = lane(top, k)
            close[0] = min(close[0], choose(top - second < guard[0] * scale[r], r, 1e300))
            sum_payoff[0] += top
            for i in range(len(x)):
                sum_x[i] += x[i]
                sum_loss[i] += loss[i]
            squares[0] += eta * eta * spread(loss, hoeffding)
            step(x, dual, loss, eta, _NO_CONSTANTS)

    return compiled_for((mirror,), respond, f"lanes{rows}_{columns}")
