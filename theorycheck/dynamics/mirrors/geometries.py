"""Mirror steps. Each moves the strategy `x` and its dual point against the loss `g`, in place."""

from collections.abc import Callable

import numpy as np

from theorycheck.dynamics.mirrors.arithmetic import exp, shared

Step = Callable[[np.ndarray, np.ndarray, np.ndarray, float, np.ndarray], None]


@shared
def entropy_step(
    x: np.ndarray, dual: np.ndarray, g: np.ndarray, eta: float, constants: np.ndarray
) -> None:
    """The dual point holds log weights, so a weight that underflows can come back."""
    top = dual[0] - eta * g[0]
    for i in range(len(x)):
        dual[i] -= eta * g[i]
        top = max(top, dual[i])
    if abs(top) > 1:
        for i in range(len(x)):
            dual[i] -= top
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
    total, count, top = zero, 0, x[0] - eta * g[0]
    for i in range(len(x)):
        dual[i] = x[i] - eta * g[i]
        top = max(top, dual[i])
    for i in range(len(x)):
        dual[i] -= top
        total += dual[i] if x[i] > 0 else zero
        count += x[i] > 0
    for attempt in range(len(x) + 2):
        level, before = (total - 1) / count, count
        total, count, changes = zero, 0, 0
        for i in range(len(x)):
            changes += (dual[i] > level) != (x[i] > 0)
            x[i] = max(dual[i] - level, zero)
            total += dual[i] if dual[i] > level else zero
            count += dual[i] > level
        if changes == 0 or (attempt and count >= before):
            break
