"""The mirror step of any Σ ψ(x_i), which must be solved for and so may fail.

Each step leaves a strategy, and raises the constant MISS to an estimate of its own error in ℓ₁. A
step that overflows or does not converge has the error 1. Whoever plays it must look at MISS.
"""

from collections.abc import Callable

import numpy as np

from theorycheck.dynamics.mirrors.arithmetic import careful
from theorycheck.dynamics.mirrors.geometries import Step

Function = Callable[[float, np.ndarray], float]
Inverse = Callable[[float, float, np.ndarray], float]
# The entries of the constants: the unit of rounding and its square root, the least weight that is
# solved for, ψ′ at 0 and at 1, σ or 0, the largest error so far, and then the numbers in ψ.
EPS, ROOT_EPS, TINY, BOTTOM, TOP, SIGMA, MISS, OWN = range(8)
_ITERATIONS = 10_000
# What an inverse returns in place of a weight, if it finds none.
_FAILED = -1


def separable_step(inverse: Inverse, curvature: Function) -> Step:
    """From the inverse of ψ′ and from ψ″."""

    @careful
    def give(weight: float, constants: np.ndarray) -> float:
        """How fast a weight moves with its dual point."""
        bend = curvature(weight, constants) if constants[TINY] < weight < 1 else 0 * weight
        return 1 / bend if bend > 0 else 0 * weight

    @careful
    def step(
        x: np.ndarray, dual: np.ndarray, g: np.ndarray, eta: float, constants: np.ndarray
    ) -> None:
        zero, eps, least = 0 * eta, constants[EPS], g[0]
        for i in range(len(x)):
            least = min(least, g[i])
        # With the least loss taken off, a huge step does not swamp the rows that gain weight.
        low, high, level, slope = zero, zero, zero, zero
        for i in range(len(x)):
            move, share = eta * (least - g[i]), give(x[i], constants)
            dual[i] += move
            low, level, slope = min(low, move), level + move * share, slope + share
        for i in range(len(x)):
            low = max(low, dual[i] - constants[TOP])
        level = level / slope if slope > 0 else low
        after = level if low <= level <= high else low
        # Newton's method, inside a bracket, on the multiplier that makes the weights sum to 1.
        for _ in range(_ITERATIONS):
            level, total, slope, blur, failures = after, zero, zero, zero, 0
            for i in range(len(x)):
                target = dual[i] - level
                if constants[BOTTOM] < target < constants[TOP]:
                    x[i] = inverse(target, x[i], constants)
                else:
                    x[i] = zero if target <= constants[BOTTOM] else zero + 1
                share = give(x[i], constants)
                total, slope, failures = total + x[i], slope + share, failures + (not x[i] >= 0)
                # The rounding of the dual point, as it shows in the weight.
                blur += eps * (abs(dual[i]) + abs(level)) * share
            excess = total - 1
            low, high = (level, high) if excess > 0 else (low, level)
            after = level + excess / slope if slope > 0 else low
            if failures or abs(excess) <= 4 * eps or (slope > 0 and after == level):
                break
            after = after if low < after < high else (low + high) / 2
            if abs(after - level) <= eps * abs(level):
                break
        miss = abs(excess) + blur
        solved = miss < 0.5 and not failures
        constants[MISS] = max(constants[MISS], miss) if solved else zero + 1
        for i in range(len(x)):
            x[i] = x[i] / total if solved else (zero + 1) / len(x)
            dual[i] = min(max(dual[i] - level, constants[BOTTOM]), constants[TOP])

    return step


def newton_inverse(slope: Function, curvature: Function) -> Inverse:
    """Solve ψ′(x) = target in (0, 1), for a ψ′ with no inverse in closed form."""

    @careful
    def inverse(target: float, x: float, constants: np.ndarray) -> float:
        low, high = constants[TINY], 1 - constants[EPS] / 2
        x, last_move = min(max(x, low), high), high
        allowed = constants[ROOT_EPS] * (abs(target) + constants[SIGMA])
        for _ in range(_ITERATIONS):
            error, bend = slope(x, constants) - target, curvature(x, constants)
            if not (error > 0 or error < 0):
                return x if error == 0 else 0 * x + _FAILED
            low, high = (low, x) if error > 0 else (x, high)
            move = error / bend if bend > 0 else 0 * x
            # A small move alone proves nothing: ψ″ may be huge just here.
            if abs(move) <= constants[ROOT_EPS] * x * (1 - x) / 8 and abs(error) <= allowed:
                return x - move
            if high - low <= 2 * constants[EPS] * high or high <= 2 * constants[TINY]:
                return x
            if low < x - move < min(high, 1.5 * x) and abs(move) < 0.75 * last_move:
                x, last_move = x - move, abs(move)
            else:
                # Bisect on a logarithmic scale, but go no deeper than a square at a time.
                x, last_move = max(low**0.5 * high**0.5, high * high / 2), high
        return 0 * x + _FAILED

    return inverse


@careful
def _power_inverse(target: float, x: float, constants: np.ndarray) -> float:
    base, exponent = (target - constants[OWN + 2]) / constants[OWN], 1 / constants[OWN + 1]
    return _raised(base, exponent)


@careful
def _power_curvature(x: float, constants: np.ndarray) -> float:
    return constants[OWN] * constants[OWN + 1] * _raised(x, constants[OWN + 1] - 1)


@careful
def _raised(base: float, exponent: float) -> float:
    # The usual maps need only these exponents, and a general power costs ten times more.
    if exponent == -1:
        return 1 / base
    if exponent == -2:
        return 1 / (base * base)
    return 1 / (base * base**0.5) if exponent == -1.5 else base**exponent


# ψ′ = c·x^p + d covers Tsallis entropy and the log barrier.
power_step = separable_step(_power_inverse, _power_curvature)
