"""The compiled loop of mirror descent against a best response.

In a large game, finding the best column is nearly all the work. So payoffs are first estimated in
float32, from how far the strategy has moved since an anchor, with a rigorous error bound. Only the
columns that could be best within that bound are then evaluated in float64.
"""

from functools import cache
from typing import Any

import numpy as np

from theorycheck.dynamics.fast.compiling import compiled
from theorycheck.dynamics.methods.arithmetic import shared
from theorycheck.dynamics.methods.geometries import Step

_SCREEN_FROM = 600
_ANCHOR_EVERY = 256
_NEGLIGIBLE = 5e-5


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
def column(game: Any, r: int, j: int, g: Any) -> None:
    """The losses that column j inflicts in round r of the block."""
    _, transposed, weights, extra, extra_weight = game
    for i in range(len(g)):
        g[i] = extra_weight[r] * extra[r, i, j] if len(extra) else 0.0
    for k in range(len(weights)):
        weight = weights[k, r]
        for i in range(len(g)):
            g[i] += weight * transposed[k, j, i]


@shared
def _payoff(game: Any, r: int, j: int, x: Any) -> float:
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
def _anchor(matrices: Any, x: Any, space: Any) -> None:
    _, anchor, anchored, _, _, _ = space
    anchored[:] = 0
    for i in range(len(x)):
        anchor[i] = weight = x[i]
        for k in range(len(matrices)):
            for j in range(anchored.shape[1]):
                anchored[k, j] += weight * matrices[k, i, j]


@shared
def _estimate(weights: Any, r: int, scale: float, x: Any, space: Any, payoffs: Any) -> float:
    """Fill in estimates of all payoffs, and return a bound on their error."""
    singles, anchor, anchored, rows, moves, sums = space
    moved = 1e-30
    for i in range(len(x)):
        moved += abs(x[i] - anchor[i])
    count, error = np.uint32(0), 0.0
    for k in range(len(weights)):
        share = weights[k, r] / scale
        if abs(share) < 2e-4:
            error += abs(share)
            continue
        share /= moved
        for i in range(len(x)):
            move = share * (x[i] - anchor[i])
            rows[count], moves[count] = k * len(x) + i, move
            count += np.uint32(abs(move) > _NEGLIGIBLE)
        for i in range(len(x)):
            move = abs(share * (x[i] - anchor[i]))
            error += move if move < 2 * _NEGLIGIBLE else 1e-7 * len(x) * move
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
    return (error + 1e-6) * unit + 1e-14 * scale


@cache
def response_loop(step: Step, name: str) -> Any:
    def respond(
        game: Any, eta: Any, scale: Any, forced: Any, guard: float, player: Any, constants: Any,
        space: Any, record: Any,
    ) -> int:  # fmt: skip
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

    return compiled(respond, name, keep=name != "general")
