"""Mirror steps. Each moves the strategy `x` and its dual point against the loss `g`, in place."""

from collections.abc import Callable
from typing import Any

from theorycheck.dynamics.methods.arithmetic import exp, shared

Step = Callable[[Any, Any, Any, Any, Any], None]

# The first entries of a separable step's constants.
EPS, TINY, BOTTOM, TOP, OWN = range(5)


@shared
def entropy_step(x: Any, dual: Any, g: Any, eta: Any, constants: Any) -> None:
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
def euclidean_step(x: Any, dual: Any, g: Any, eta: Any, constants: Any) -> None:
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


def separable_step(inverse: Callable[..., Any], curvature: Callable[..., Any]) -> Step:
    """The step of Σ ψ(x_i), from the inverse of ψ′ and from ψ″."""

    @shared
    def step(x: Any, dual: Any, g: Any, eta: Any, constants: Any) -> None:
        zero, eps = 0 * eta, constants[EPS]
        low, high, level, weight = -eta * g[0], -eta * g[0], zero, zero
        for i in range(len(x)):
            dual[i] -= eta * g[i]
            low, high = min(low, -eta * g[i]), max(high, -eta * g[i])
            give = 1 / curvature(x[i], constants) if constants[TINY] < x[i] < 1 else zero
            level, weight = level - eta * g[i] * give, weight + give
        for i in range(len(x)):
            low = max(low, dual[i] - constants[TOP])
        level = max(level / weight, low) if weight > 0 else low
        # Newton's method, inside a bracket, on the multiplier that makes the weights sum to 1.
        for _ in range(10_000):
            excess, slope = zero - 1, zero
            for i in range(len(x)):
                target = dual[i] - level
                inside = target > constants[BOTTOM]
                x[i] = inverse(min(target, constants[TOP]), x[i], constants) if inside else zero
                excess += x[i]
                slope += 1 / curvature(x[i], constants) if constants[TINY] < x[i] < 1 else zero
            low, high = (level, high) if excess > 0 else (low, level)
            after = level + excess / slope if slope > 0 else low
            after = after if low < after < high else (low + high) / 2
            if abs(excess) <= 4 * eps or abs(after - level) <= eps * abs(level):
                break
            level = after
        for i in range(len(x)):
            x[i] /= 1 + excess
            dual[i] = min(max(dual[i] - level, constants[BOTTOM]), constants[TOP])

    return step


def newton_inverse(slope: Callable[..., Any], curvature: Callable[..., Any]) -> Callable[..., Any]:
    """Solve ψ′(x) = target in (0, 1], for a ψ′ with no inverse in closed form."""

    @shared
    def inverse(target: Any, x: Any, constants: Any) -> Any:
        low, high = constants[TINY], 1 - constants[EPS] / 2
        x = min(max(x, low), high)
        for _ in range(10_000):
            error = slope(x, constants) - target
            low, high = (low, x) if error > 0 else (x, high)
            after = x - error / curvature(x, constants)
            if (after - x) ** 2 <= constants[EPS] * (x * (1 - x)) ** 2 / 64:
                return after
            if high - low <= 2 * constants[EPS] * high:
                break
            slow = not low < after < high or after > 1.5 * x
            x = low**0.5 * high**0.5 if slow else after
        return x

    return inverse


@shared
def _power_inverse(target: Any, x: Any, constants: Any) -> Any:
    base, exponent = (target - constants[OWN + 2]) / constants[OWN], 1 / constants[OWN + 1]
    return _raised(base, exponent)


@shared
def _power_curvature(x: Any, constants: Any) -> Any:
    return constants[OWN] * constants[OWN + 1] * _raised(x, constants[OWN + 1] - 1)


@shared
def _raised(base: Any, exponent: Any) -> Any:
    # The usual maps need only these exponents, and a general power costs ten times more.
    if exponent == -1:
        return 1 / base
    if exponent == -2:
        return 1 / (base * base)
    return 1 / (base * base**0.5) if exponent == -1.5 else base**exponent


# ψ′ = c·x^p + d covers Tsallis entropy and the log barrier.
power_step = separable_step(_power_inverse, _power_curvature)
