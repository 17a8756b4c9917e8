"""The compiled loop of mirror descent against a best response.

In a large game, finding the best column is nearly all the work. So payoffs are first estimated in
float32, from how far the strategy has moved since an anchor, with a rigorous error bound (Lemma
"Screen"). Only the columns that could be best within that bound are then evaluated in float64.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from theorycheck.dynamics.blocks import Arrays
from theorycheck.dynamics.kernels.fast.compiling import compiled_for
from theorycheck.dynamics.mirrors.arithmetic import shared
from theorycheck.dynamics.mirrors.maps import MirrorMap

_SCREEN_FROM = 600
_ANCHOR_EVERY = 256
# A move or a term this small is left out of the estimate, and charged to its error in full.
_NEGLIGIBLE, _NEGLIGIBLE_TERM = 5e-5, 2e-4
# Above float32's unit of rounding, 2^−24; and above the roundings of one move, entry and product.
_SINGLE_ROUNDING, _CONVERSIONS = 6e-8, 1e-6
_DOUBLE_ROUNDING = 2.3e-16


def _aligned(rows: int, width: int) -> np.ndarray:
    """Zeros in float32, with each row starting a cache line."""
    width += -width % 16
    room = np.zeros(rows * width + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: rows * width].reshape(rows, width)


def workspace(matrices: np.ndarray) -> tuple:
    terms, m, n = matrices.shape
    singles = _aligned(terms * m, n)
    singles[:, :n] = matrices.reshape(terms * m, n)
    rows, moves = np.zeros(terms * m + 8, np.uint32), np.zeros(terms * m + 8, np.float32)
    return singles, np.zeros(m), np.zeros((terms, n)), rows, moves, _aligned(1, n)[0]


@shared
def column(game: Arrays, r: int, j: int, g: np.ndarray) -> None:
    """The losses that column j inflicts in round r of the block."""
    _, transposed, weights, extra, extra_weight = game
    for i in range(len(g)):
        g[i] = extra_weight[r] * extra[r, i, j] if len(extra) else 0.0
    for k in range(len(weights)):
        weight = weights[k, r]
        for i in range(len(g)):
            g[i] += weight * transposed[k, j, i]


@shared
def _payoff(game: Arrays, r: int, j: int, x: np.ndarray) -> float:
    _, transposed, weights, _, _ = game
    total = 0.0
    for k in range(len(weights)):
        if weights[k, r] != 0:
            part = 0.0
            for i in range(len(x)):
                part += x[i] * transposed[k, j, i]
            total += weights[k, r] * part
    return total


@shared
def _anchor(matrices: np.ndarray, x: np.ndarray, space: tuple[np.ndarray, ...]) -> None:
    _, anchor, anchored, _, _, _ = space
    anchored[:] = 0
    for i in range(len(x)):
        anchor[i] = weight = x[i]
        for k in range(len(matrices)):
            for j in range(anchored.shape[1]):
                anchored[k, j] += weight * matrices[k, i, j]


@shared
def _estimate(
    weights: np.ndarray,
    r: int,
    scale: float,
    x: np.ndarray,
    space: tuple[np.ndarray, ...],
    payoffs: np.ndarray,
) -> float:
    """Fill in estimates of all payoffs, and return a bound on their error."""
    singles, anchor, anchored, rows, moves, sums = space
    moved = 1e-30
    for i in range(len(x)):
        moved += abs(x[i] - anchor[i])
    count, error, additions = np.uint32(0), 0.0, len(x) * len(weights)
    for k in range(len(weights)):
        share = weights[k, r] / scale
        if abs(share) < _NEGLIGIBLE_TERM:
            error += abs(share)
            continue
        share /= moved
        for i in range(len(x)):
            move = share * (x[i] - anchor[i])
            rows[count], moves[count] = k * len(x) + i, move
            count += np.uint32(abs(move) > _NEGLIGIBLE)
        for i in range(len(x)):
            move = abs(share * (x[i] - anchor[i]))
            may_be_left_out = move < 2 * _NEGLIGIBLE
            error += move if may_be_left_out else _SINGLE_ROUNDING * additions * move
    moves[count : count + 4] = 0
    sums[:] = 0
    for at in range(0, count, 4):
        a, b, c, d = rows[at], rows[at + 1], rows[at + 2], rows[at + 3]
        p, q, u, v = moves[at], moves[at + 1], moves[at + 2], moves[at + 3]
        for j in range(len(sums)):
            sums[j] += p * singles[a, j] + q * singles[b, j] + u * singles[c, j] + v * singles[d, j]
    unit = moved * scale
    for j in range(len(payoffs)):
        payoffs[j] = unit * sums[j]
    for k in range(len(weights)):
        weight = weights[k, r]
        if weight != 0:
            for j in range(len(payoffs)):
                payoffs[j] += weight * anchored[k, j]
    return (error + _CONVERSIONS) * unit + _DOUBLE_ROUNDING * (len(x) + len(weights) + 8) * scale


@cache
def response_loop(mirror: MirrorMap) -> Callable[..., int]:
    step = mirror.step

    def respond(
        game: Arrays,
        eta: np.ndarray,
        scale: np.ndarray,
        forced: np.ndarray,
        guard: float,
        player: tuple[np.ndarray, ...],
        constants: np.ndarray,
        space: tuple[np.ndarray, ...],
        record: tuple[np.ndarray, ...],
    ) -> int:
        """Play a block; return the first round in it whose margin is within `guard`, or −1."""
        matrices, _, weights, extra, extra_weight = game
        (x, dual, g, payoffs), (worst, chosen, trail) = player, record
        close, screen = -1, len(x) * len(payoffs) >= _SCREEN_FROM and not len(extra)
        for r in range(len(eta)):
            first, last, threshold = 0, len(payoffs), -1e300
            if screen:
                if r % _ANCHOR_EVERY == 0:
                    _anchor(matrices, x, space)
                error = _estimate(weights, r, scale[r] + 1e-300, x, space, payoffs)
                for j in range(len(payoffs)):
                    threshold = max(threshold, payoffs[j])
                threshold -= 2 * error + guard * scale[r]
                first, last = last, first
                for j in range(len(payoffs)):
                    first = min(first, j if payoffs[j] >= threshold else len(payoffs))
                    last = max(last, j + 1 if payoffs[j] >= threshold else 0)
            elif len(extra):
                payoffs[:] = 0
                for i in range(len(x)):
                    weight = x[i] * extra_weight[r]
                    if weight != 0:
                        for j in range(len(payoffs)):
                            payoffs[j] += weight * extra[r, i, j]
            best, top, second = 0, -1e300, -1e300
            for j in range(max(first, 0), last):
                if not screen or payoffs[j] >= threshold:
                    payoff = _payoff(game, r, j, x) + (payoffs[j] if len(extra) else 0.0)
                    second = max(second, min(top, payoff))
                    best = j if payoff > top else best
                    top = max(top, payoff)
            if close < 0 and top - second < guard * scale[r]:
                close = r
            best = forced[r] if len(forced) else best
            worst[r], chosen[r] = top, best
            if len(trail):
                for i in range(len(x)):
                    trail[r, i] = x[i]
            column(game, r, best, g)
            step(x, dual, g, eta[r], constants)
        return close

    return compiled_for(mirror, respond)
