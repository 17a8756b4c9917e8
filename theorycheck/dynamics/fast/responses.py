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

SCREEN_FROM = 600
_ANCHOR_EVERY = 256


def workspace(matrices: np.ndarray) -> tuple:
    terms, m, n = matrices.shape
    singles = matrices.reshape(terms * m, n).astype(np.float32)
    rows, moves = np.zeros(terms * m + 4, np.uint32), np.zeros(terms * m + 4, np.float32)
    return singles, np.zeros(m), np.zeros((terms, n)), rows, moves, np.zeros(n, np.float32)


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
            count += np.uint32(abs(move) > 1e-7)
        error += 2e-7 * len(x)
    moves[count : count + 4] = 0
    sums[:] = 0
    for at in range(0, count, 4):
        a, b, c, d = rows[at], rows[at + 1], rows[at + 2], rows[at + 3]
        p, q, u, v = moves[at], moves[at + 1], moves[at + 2], moves[at + 3]
        for j in range(len(sums)):
            sums[j] += p * singles[a, j] + q * singles[b, j] + u * singles[c, j] + v * singles[d, j]
    unit = moved * scale
    for j in range(len(sums)):
        payoffs[j] = unit * sums[j]
    for k in range(len(weights)):
        weight = weights[k, r]
        if weight != 0:
            for j in range(len(sums)):
                payoffs[j] += weight * anchored[k, j]
    return (error + 1e-6) * unit + 1e-14 * scale


@cache
def response_loop(step: Step, name: str, screen: bool) -> Any:
    def respond(
        game: Any, eta: Any, scale: Any, forced: Any, guard: float, player: Any, constants: Any,
        space: Any, payoffs: Any, worst: Any, chosen: Any, trail: Any,
    ) -> int:  # fmt: skip
        """Play a block; return the first round in it whose margin is within `guard`, or −1."""
        matrices, _, weights, extra, extra_weight = game
        x, dual, g = player
        close = -1
        for r in range(len(eta)):
            threshold = -1e300
            if screen:
                if r % _ANCHOR_EVERY == 0:
                    _anchor(matrices, x, space)
                error = _estimate(weights, r, scale[r] + 1e-300, x, space, payoffs)
                for j in range(len(payoffs)):
                    threshold = max(threshold, payoffs[j])
                threshold -= 2 * error + guard * scale[r]
            elif len(extra):
                payoffs[:] = 0
                for i in range(len(x)):
                    weight = x[i] * extra_weight[r]
                    if weight != 0:
                        for j in range(len(payoffs)):
                            payoffs[j] += weight * extra[r, i, j]
            best, top, second = 0, -1e300, -1e300
            for j in range(len(payoffs)):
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

    return compiled(respond, f"{name}_{screen}", keep=name != "general")
