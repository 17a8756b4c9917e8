"""D(u, x) from one stretch to the next, by Lemmas 5 and 6 of proofs/every_round.py.

The loop is compiled, with each operation rounded as it is written.
"""

from functools import partial
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from theorycheck.dynamics.kernels.fast.compiling import STRICT, compiled

UP, DOWN = 1 + 1e-12, 1 - 1e-12
_strict = register_jitable(_nrt=False, **STRICT)


class Sharpness(NamedTuple):
    """A gap of at most ℓ gives D(u, x) ≤ Φ(ℓ) = linear·ℓ + square·ℓ²/(2·(1 − pole·ℓ))."""

    square: float
    pole: float = 0.0
    linear: float = 0.0


class Deviations(NamedTuple):
    """For Hedge: while D(u, x) ≤ levels[k], no column has a √⟨x, φ⟩ above roots[k]."""

    levels: np.ndarray
    roots: np.ndarray


NO_SHARPNESS, NO_DEVIATIONS = Sharpness(inf), Deviations(np.empty(0), np.empty(0))


@_strict
def phi(sharpness: Sharpness, level: float) -> float:
    square, pole, linear = sharpness
    room = DOWN - pole * level
    return UP * level * (linear + square * level / (2 * room)) if room > 0 else inf


@_strict
def deviation(deviations: Deviations, divergence: float) -> float:
    for k in range(len(deviations.levels)):
        if divergence <= deviations.levels[k]:
            return deviations.roots[k]
    return inf


@_strict
def _meeting(sharpness: Sharpness, height: float, slope: float) -> float:
    """About the ℓ with Φ(ℓ) = height − slope·ℓ. Any ℓ is valid, and this one is best."""
    a, b = sharpness.linear + slope, sharpness.pole * height
    return 2 * height / (a + b + sqrt((a - b) * (a - b) + 2 * sharpness.square * height) + 1e-300)


@_strict
def _advanced(
    start: float, moves: float, p: float, e: float, sharpness: Sharpness
) -> tuple[float, float]:
    """D after the moves, and throughout. By Lemma 5, D′ ≤ e + max(Φ(ℓ), D − p·ℓ) for every ℓ."""
    plain = start + moves * e if e != 0 else start
    if not (sharpness.square < inf and p > 0 and start + e < 1e100):
        return plain, plain
    level, steady = _meeting(sharpness, start, 0.0), UP * e / p
    settled = phi(sharpness, steady) + e
    if level > steady and moves < inf:
        level = max(steady, _meeting(sharpness, plain, moves * p))
        floor = phi(sharpness, level) + e
        end = max(floor, UP * plain - DOWN * moves * p * level)
        return min(plain, end, max(start, settled)), min(plain, max(start, floor))
    rising = inf
    if level < steady:
        rising = max(start, phi(sharpness, level) + p * level) + moves * (UP * steady - level) * p
    end = min(plain, rising, max(start, settled))
    return end, end


@partial(compiled, options=STRICT)
def advance(
    divergence: float,
    most: float,
    stretches: np.ndarray,
    sharpness: Sharpness,
    deviations: Deviations,
    found: np.ndarray,
) -> None:
    """For each stretch, `found` gets e, and bounds on D at its start and throughout.

    D starts below `divergence`, and never passes `most`.
    """
    for j in range(len(stretches)):
        moves, p, e, excess, fixed, weight, shift = stretches[j]
        end, peak = _advanced(divergence, moves, p, e + excess, sharpness)
        root = deviation(deviations, peak + e + excess) + shift
        smaller = fixed + weight * root * root
        if smaller < e:
            e = smaller
            end, peak = _advanced(divergence, moves, p, e + excess, sharpness)
        found[0, j], found[1, j], found[2, j] = e, divergence, min(peak, most)
        divergence = min(end, most)
