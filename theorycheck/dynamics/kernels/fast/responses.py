"""The compiled loop of a learner against a best response.

In a large game, finding the best column is nearly all the work. So payoffs are first estimated in
float32, from how far the strategy has moved since an anchor, with a rigorous error bound (Lemma
"Screen"). Only the columns that could be best within that bound are then evaluated in float64.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from theorycheck.dynamics.blocks import Arrays
from theorycheck.dynamics.kernels.fast.compiling import compiled, compiled_for
from theorycheck.dynamics.kernels.fast.memory import aligned
from theorycheck.dynamics.kernels.fast.record import Record, note_column, note_row
from theorycheck.dynamics.mirrors.arithmetic import larger, shared
from theorycheck.dynamics.mirrors.geometries import spread
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.dynamics.rules import Rule, State, look_ahead

_SCREEN_FROM = 600
_ANCHOR_EVERY = 256
# A move or a term this small is left out of the estimate, and charged to its error in full.
_NEGLIGIBLE, _NEGLIGIBLE_TERM = 5e-5, 2e-4
# Above float32's unit of rounding, 2^−24; and above the roundings of one move, entry and product.
_SINGLE_ROUNDING, _CONVERSIONS = 6e-8, 1e-6
_DOUBLE_ROUNDING = 2.3e-16


def workspace(matrices: np.ndarray) -> tuple:
    terms, m, n = matrices.shape
    singles = aligned(terms * m, n, np.float32)
    singles[:, :n] = matrices.reshape(terms * m, n)
    rows, moves = np.zeros(terms * m + 8, np.uint32), np.zeros(terms * m + 8, np.float32)
    return singles, np.zeros(m), np.zeros((terms, n)), rows, moves, aligned(1, n, np.float32)[0]


@shared
def column(game: Arrays, r: int, j: int, g: np.ndarray) -> None:
    """The losses that column j inflicts in round r of the block."""
    for i in range(len(g)):
        g[i] = 0.0
    _add_column(game, r, j, 1.0, g)


@shared
def _add_column(game: Arrays, r: int, j: int, share: float, g: np.ndarray) -> None:
    _, transposed, weights, extra, extra_weight = game
    for i in range(len(g) if len(extra) else 0):
        g[i] += share * extra_weight[r] * extra[r, i, j]
    for k in range(len(weights)):
        weight = share * weights[k, r]
        for i in range(len(g)):
            g[i] += weight * transposed[k, j, i]


@compiled
def summed_spreads(
    game: Arrays, columns: np.ndarray, eta: np.ndarray, hoeffding: bool, g: np.ndarray
) -> float:
    """σ·Σ K_t/λ_t² against these columns."""
    total = 0.0
    for r in range(len(columns)):
        column(game, r, columns[r], g)
        total += eta[r] ** 2 * spread(g, hoeffding)
    return total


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


@shared
def _best(
    game: Arrays,
    r: int,
    scale: float,
    reach: float,
    x: np.ndarray,
    space: tuple[np.ndarray, ...],
    payoffs: np.ndarray,
) -> tuple[int, float, float]:
    """The best column, its payoff and the runner-up's. All within `reach` of it are exact."""
    matrices, _, weights, extra, extra_weight = game
    screen = len(x) * len(payoffs) >= _SCREEN_FROM and not len(extra)
    first, last, threshold = 0, len(payoffs), -1e300
    if screen:
        if r % _ANCHOR_EVERY == 0:
            _anchor(matrices, x, space)
        error = _estimate(weights, r, scale + 1e-300, x, space, payoffs)
        for j in range(len(payoffs)):
            threshold = larger(threshold, payoffs[j])
        threshold -= 2 * error + reach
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
            payoff = payoffs[j] = _payoff(game, r, j, x) + (payoffs[j] if len(extra) else 0.0)
            second = max(second, min(top, payoff))
            best = j if payoff > top else best
            top = max(top, payoff)
    return best, top, second


@shared
def _first_at(payoffs: np.ndarray, top: float) -> int:
    """By a branch, which the processor can guess. It then starts a round before the last ends."""
    j = 0
    while payoffs[j] < top and j + 1 < len(payoffs):
        j += 1
    return j


@shared
def _tied(payoffs: np.ndarray, bar: float, response: np.ndarray) -> None:
    """A response is a count, and then as many columns as it has room for."""
    count = 0
    for j in range(len(payoffs)):
        if payoffs[j] >= bar and count + 1 < len(response):
            count += 1
            response[count] = j
    response[0] = count


@shared
def _loss(game: Arrays, r: int, response: np.ndarray, g: np.ndarray) -> None:
    for i in range(len(g)):
        g[i] = 0.0
    for at in range(response[0]):
        _add_column(game, r, response[at + 1], 1 / response[0], g)


@cache
def response_loop(mirror: MirrorMap, rule: Rule, rows: int) -> Callable[..., int]:
    """For any number of `rows`, if that is 0."""
    step, update, looks, hoeffding = mirror.step, rule.update, rule.looks_ahead, mirror.hoeffding

    def respond(
        game: Arrays,
        rounds: tuple[np.ndarray, np.ndarray, np.ndarray],
        margins: tuple[float, float],
        row: State,
        constants: np.ndarray,
        room: tuple[tuple[np.ndarray, ...], np.ndarray, np.ndarray],
        done: int,
        record: Record,
    ) -> int:
        """Play a block; return the first round in it whose margin is within `guard`, or −1.

        `past` is a ring of the latest responses, and `done` counts the rounds before.
        """
        (eta, scale, forced), (guard, tie), (space, payoffs, past) = rounds, margins, room
        if rows and not len(row.x) == len(row.loss) == rows:
            return 0  # never met, but the compiler now knows the length of each loop
        close, delay = -1, len(past) - 1
        for r in range(len(eta)):
            reach = (guard + tie) * scale[r]
            best, top, second = _best(game, r, scale[r], reach, row.x, space, payoffs)
            if close < 0 and top - second < guard * scale[r]:
                close = r
            if rows:
                best = _first_at(payoffs, top)
            best = forced[r] if len(forced) else best
            record.worst[r], record.columns[r] = top, best
            if delay or (tie > 0 and second >= top - reach):
                fresh = past[(done + r) % len(past)]
                fresh[0], fresh[1] = 1, best
                if tie > 0 and second >= top - reach:
                    _tied(payoffs, top - reach, fresh)
                met = past[max(done + r - delay, 0) % len(past)]
                _loss(game, r, met, row.loss)
                for at in range(met[0]):
                    note_column(record, r, met[at + 1], 1 / met[0])
            else:
                column(game, r, best, row.loss)
                note_column(record, r, best, 1.0)
            note_row(record, r, row.x, row.loss)
            record.squares[0] += eta[r] ** 2 * spread(row.loss, hoeffding)
            if looks:
                look_ahead(step, row, eta[r], constants)
                if not delay:
                    top = _best(game, r, scale[r], reach, row.x, space, payoffs)[1]
                    _tied(payoffs, top - reach, past[0])
                    _loss(game, r, past[0], row.loss)
            update(step, row, eta[r], constants)
        return close

    return compiled_for((mirror,), respond, f"{update.__name__}{rows}")
