"""The two geometries with closed forms.

A step moves the strategy `x` and its dual point against the loss `g`, in place.
"""

from collections.abc import Callable

import numpy as np

from theorycheck.dynamics.mirrors.arithmetic import anywhere, choose, exp, larger, shared, smaller

Step = Callable[[np.ndarray, np.ndarray, np.ndarray, float, np.ndarray], None]


@shared
def spread(g: np.ndarray, hoeffding: bool) -> float:
    """σ·K_t for the losses g: Hoeffding's osc(g)²/8 for Hedge, else ‖g − mean‖²/2."""
    low, high, total, squares = g[0], g[0], 0 * g[0], 0 * g[0]
    if hoeffding:
        for i in range(len(g)):
            low, high = smaller(low, g[i]), larger(high, g[i])
        return (high - low) * (high - low) / 8
    for i in range(len(g)):
        total += g[i]
    mean = total * (1 / len(g))
    for i in range(len(g)):
        squares += (g[i] - mean) * (g[i] - mean)
    return squares / 2


@shared
def entropy_step(
    x: np.ndarray, dual: np.ndarray, g: np.ndarray, eta: float, constants: np.ndarray
) -> None:
    """The dual point holds log weights, so a weight that underflows can come back."""
    top = dual[0] - eta * g[0]
    for i in range(len(x)):
        dual[i] -= eta * g[i]
        top = larger(top, dual[i])
    if anywhere(abs(top) > 1):
        for i in range(len(x)):
            dual[i] -= choose(abs(top) > 1, top, 0)
    total = 0 * eta
    for i in range(len(x)):
        x[i] = exp(dual[i])
        total += x[i]
    share = 1 / total
    for i in range(len(x)):
        x[i] *= share


@shared
def euclidean_step(
    x: np.ndarray, dual: np.ndarray, g: np.ndarray, eta: float, constants: np.ndarray
) -> None:
    """Newton's method finds the projection's threshold, starting from the last support."""
    zero = 0 * eta
    total, count, top = zero, zero, x[0] - eta * g[0]
    for i in range(len(x)):
        dual[i] = x[i] - eta * g[i]
        top = larger(top, dual[i])
    for i in range(len(x)):
        dual[i] -= top
        total += choose(x[i] > 0, dual[i], zero)
        count += x[i] > 0
    for attempt in range(len(x) + 2):
        level, before = (total - 1) / count, count
        total, count, changes = zero, zero, zero
        for i in range(len(x)):
            changes += (dual[i] > level) != (x[i] > 0)
            x[i] = max(dual[i] - level, zero)
            total += choose(dual[i] > level, dual[i], zero)
            count += dual[i] > level
        if not anywhere(changes) or (attempt and not anywhere(count < before)):
            break
