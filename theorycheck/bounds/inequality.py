"""A bound on the gap in each stretch, from one reference. The proof is proofs/every_round.py."""

from dataclasses import dataclass
from functools import partial
from math import inf, log

import numpy as np

from theorycheck.bounds.reference import Comparator, Reference
from theorycheck.bounds.sharpness import DOWN, UP, Sharpness
from theorycheck.bounds.stretches import Stretches
from theorycheck.dynamics.kernels.fast.compiling import STRICT, compiled
from theorycheck.dynamics.mirrors.maps import Euclidean

# Covers the rounding of fewer than 10^6 operations on numbers that are not negative.
_ROUNDING = 1 + 1e-9


@dataclass(frozen=True)
class Costs:
    """In each stretch, e of inequality (1) is fixed + squares·K, and K ≤ `spread`."""

    fixed: np.ndarray
    squares: np.ndarray
    spread: np.ndarray
    osc: np.ndarray
    decay: float

    @staticmethod
    def of(stretches: Stretches, reference: Reference) -> "Costs":
        k, eta, sigma = stretches.model.period, stretches.longest, stretches.model.mirror.sigma
        osc, radius, fading = stretches.deviation(reference.offsets)
        spread = (reference.radius + radius) ** 2 / sigma
        lag = k * (k - 1) * spread * eta**2
        fixed = k * eta * osc + lag + k * reference.width * stretches.unevenness.high
        # Lemma 1 needs steps that are not negative.
        fixed[np.append(stretches.steps.low[:-1], stretches.late_step) < 0] = inf
        shrinking = stretches.steps.decay
        decay = min(2 * shrinking, shrinking + fading, stretches.unevenness.decay)
        return Costs(fixed, k * eta**2, spread, osc, decay)


def gaps(
    stretches: Stretches, reference: Reference, comparator: Comparator, divergence: float
) -> np.ndarray:
    """`divergence` bounds D(u, x) at the start."""
    with np.errstate(all="ignore"):
        costs = Costs.of(stretches, reference)
        errors, starts, peaks = _divergences(stretches, reference, comparator, costs, divergence)
        worst = comparator.excess + _theorem_e(stretches, errors, starts, peaks)
        worst[-1] = np.fmin(worst[-1], worst[-2] + _creep(stretches, errors[-1], costs.decay))
        return _ROUNDING * np.fmin(worst + costs.osc, inf)


def _divergences(
    stretches: Stretches,
    reference: Reference,
    comparator: Comparator,
    costs: Costs,
    divergence: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each stretch: e, and bounds on D(u, x) at its start and throughout."""
    errors = np.fmin(costs.fixed + costs.squares * costs.spread, inf)
    excesses = stretches.longest * comparator.excess
    if stretches.model.period > 1:
        divergence += errors[0] + excesses[0]  # the rounds before the first move
    sharpness, deviations = comparator.sharpness, comparator.deviations
    # No two strategies are further apart than √2.
    most = 1.0 if isinstance(stretches.model.mirror, Euclidean) else inf
    if sharpness is None and deviations is None:
        peaks = np.fmin(divergence + np.cumsum(stretches.moves * (errors + excesses)), most)
        return errors, np.append(divergence, peaks[:-1]), peaks
    tilted = costs.squares * np.exp(stretches.longest * (reference.width + costs.osc)) / 2
    shifts = costs.osc / 2 + reference.rounding
    columns = stretches.moves, stretches.shortest, errors, excesses, costs.fixed, tilted, shifts
    found = []
    for moves, p, e, excess, fixed, weight, shift in np.column_stack(columns).tolist():
        end, peak = _advanced(divergence, moves, p, e + excess, sharpness)
        if deviations is not None:
            root = deviations.at(peak + e + excess) + shift
            if (smaller := fixed + weight * root * root) < e:
                e = smaller
                end, peak = _advanced(divergence, moves, p, e + excess, sharpness)
        found.append((e, divergence, min(peak, most)))
        divergence = min(end, most)
    errors, starts, peaks = np.array(found).T
    return errors, starts, peaks


def _advanced(
    start: float, moves: float, p: float, e: float, sharpness: Sharpness | None
) -> tuple[float, float]:
    """D after the moves, and throughout. By Lemma 5, D′ ≤ e + max(Φ(ℓ), D − p·ℓ) for every ℓ."""
    plain = start + moves * e
    if sharpness is None or not (p > 0 and start + e < 1e100):
        return plain, plain
    level, steady = sharpness.meeting(start), UP * e / p
    settled = sharpness.at(steady) + e
    if level > steady and moves < inf:
        level = max(steady, sharpness.meeting(plain, moves * p))
        floor = sharpness.at(level) + e
        end = max(floor, UP * plain - DOWN * moves * p * level)
        return min(plain, end, max(start, settled)), min(plain, max(start, floor))
    rising = inf
    if level < steady:
        rising = max(start, sharpness.at(level) + p * level) + moves * (UP * steady - level) * p
    end = min(plain, rising, max(start, settled))
    return end, end


def _theorem_e(
    stretches: Stretches, errors: np.ndarray, starts: np.ndarray, peaks: np.ndarray
) -> np.ndarray:
    """F(x_T) − F(u) for T in each stretch, by (E) from the best of several rounds n."""
    gain = 2 if isinstance(stretches.model.mirror, Euclidean) else 1
    moves, shortest = stretches.moves, np.maximum(stretches.shortest, 0)

    def with_previous(values: np.ndarray, pick: np.ufunc) -> np.ndarray:
        return pick(values, np.append(values[0], values[:-1]))

    e, peak = with_previous(errors, np.maximum), with_previous(peaks, np.maximum)
    p, before = with_previous(shortest, np.minimum), np.append(0, moves[:-1])

    def paid(count: np.ndarray) -> np.ndarray:
        """The errors of the last count + 1 moves, over their sums S."""
        return e / p * (1 + (count > 0) * (1 + np.log(np.maximum(gain * count, 1)) / gain))

    # From a round n in this stretch or the one before.
    count = np.fmin(np.floor(peak / e), before)
    near = peak / (p * (gain * count + 1)) + paid(count)
    far = np.empty(len(moves))
    _from_earlier(gain * moves * shortest, errors * moves, np.ascontiguousarray(starts), far)
    return np.fmin(near, far + paid(before + moves))


@partial(compiled, options=STRICT)
def _from_earlier(
    steps: np.ndarray, errors: np.ndarray, starts: np.ndarray, out: np.ndarray
) -> None:
    """For each stretch j, the least cost of (E) from the start of an earlier stretch i.

    `steps` and `errors` are the sums over each stretch, so `ahead` bounds S from below.
    """
    for j in range(len(out)):
        least, ahead, shares = inf, 0.0, 0.0
        for i in range(j - 1, -1, -1):
            if i < j - 1:
                shares += errors[i] / ahead
            ahead += steps[i]
            cost = starts[i] / ahead + shares
            least = np.fmin(least, cost)
        out[j] = least


def _creep(stretches: Stretches, error: float, decay: float) -> float:
    """By how much F can ever rise above its value in the last stretch but one."""
    margin = DOWN * decay - UP * stretches.step_decay
    if not (margin > 0 and stretches.late_step > 0):
        return inf
    return error / stretches.late_step * 4**decay * (4 + log(stretches.late) + 3 / margin)
