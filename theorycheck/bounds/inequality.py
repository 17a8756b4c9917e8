"""A bound on the gap in each stretch, from one reference. The proof is proofs/every_round.py."""

from dataclasses import dataclass
from functools import partial
from math import inf, log

import numpy as np

from theorycheck.bounds.recursion import DOWN, UP, advance
from theorycheck.bounds.reference import Comparator, Reference
from theorycheck.bounds.stretches import Steps
from theorycheck.dynamics.kernels.fast.compiling import STRICT, compiled
from theorycheck.dynamics.mirrors.maps import Euclidean
from theorycheck.formula.outward import ROUNDING


@dataclass(frozen=True)
class Costs:
    """In each stretch, e of inequality (1) is fixed + squares·K, and K ≤ `spread`."""

    steps: Steps
    reference: Reference
    fixed: np.ndarray
    squares: np.ndarray
    spread: np.ndarray
    osc: np.ndarray
    decay: float

    @staticmethod
    def of(steps: Steps, reference: Reference) -> Costs:
        k, eta, sigma = reference.model.period, steps.longest, reference.model.mirror.sigma
        osc, radius, fading = steps.stretches.deviation(reference.offsets)
        with np.errstate(all="ignore"):
            spread = (reference.radius + radius) ** 2 / sigma
            lag = k * (k - 1) * spread * eta**2
            fixed = k * eta * osc + lag + k * reference.width * steps.unevenness.high
            squares = k * eta**2
        # Lemma 1 needs steps that are not negative.
        fixed[np.append(steps.range.low[:-1], steps.late_floor) < 0] = inf
        shrinking = steps.range.decay
        decay = min(2 * shrinking, shrinking + fading, steps.unevenness.decay)
        return Costs(steps, reference, fixed, squares, spread, osc, decay)


def gaps(costs: Costs, comparator: Comparator, divergence: float) -> np.ndarray:
    """`divergence` bounds D(u, x) at the start."""
    with np.errstate(all="ignore"):
        errors, starts, peaks = _divergences(costs, comparator, divergence)
        worst = comparator.excess + _theorem_e(costs.steps, errors, starts, peaks)
        worst[-1] = np.fmin(worst[-1], worst[-2] + _creep(costs.steps, errors[-1], costs.decay))
        return ROUNDING * np.fmin(worst + costs.osc, inf)


def _divergences(
    costs: Costs, comparator: Comparator, divergence: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each stretch: e, and bounds on D(u, x) at its start and throughout."""
    steps, reference = costs.steps, costs.reference
    errors = np.fmin(costs.fixed + costs.squares * costs.spread, inf)
    excesses = steps.longest * comparator.excess
    if reference.model.period > 1:
        divergence += errors[0] + excesses[0]  # the rounds before the first move
    # No two strategies are further apart than √2.
    most = 1.0 if isinstance(reference.model.mirror, Euclidean) else inf
    tilted = costs.squares * np.exp(steps.longest * (reference.width + costs.osc)) / 2
    shifts, moves = costs.osc / 2 + reference.rounding, steps.stretches.moves
    columns = moves, steps.shortest, errors, excesses, costs.fixed, tilted, shifts
    lemmas, found = (comparator.sharpness, comparator.deviations), np.empty((3, len(errors)))
    advance(divergence, most, np.array(columns).T, *lemmas, found)
    return found[0], found[1], found[2]


def _theorem_e(
    steps: Steps, errors: np.ndarray, starts: np.ndarray, peaks: np.ndarray
) -> np.ndarray:
    """F(x_T) − F(u) for T in each stretch, by (E) from the best of several rounds n."""
    gain = 2 if isinstance(steps.stretches.model.mirror, Euclidean) else 1
    moves, shortest = steps.stretches.moves, np.maximum(steps.shortest, 0)

    def with_previous(values: np.ndarray, pick: np.ufunc) -> np.ndarray:
        return pick(values, np.concatenate([values[:1], values[:-1]]))

    e, peak = with_previous(errors, np.maximum), with_previous(peaks, np.maximum)
    p, before = with_previous(shortest, np.minimum), np.concatenate([[0], moves[:-1]])

    def paid(count: np.ndarray) -> np.ndarray:
        """The errors of the last count + 1 moves, over their sums S."""
        return e / p * (1 + (count > 0) * (1 + np.log(np.maximum(gain * count, 1)) / gain))

    # From a round n in this stretch or the one before.
    count = np.fmin(np.floor(peak / e), before)
    near = peak / (p * (gain * count + 1)) + paid(count)
    far = np.full(len(moves), inf)
    _from_earlier(gain * moves * shortest, errors * moves, starts, far, *np.zeros((2, len(far))))
    return np.fmin(near, far + paid(before + moves))


@partial(compiled, options=STRICT)
def _from_earlier(
    steps: np.ndarray,
    errors: np.ndarray,
    starts: np.ndarray,
    least: np.ndarray,
    ahead: np.ndarray,
    shares: np.ndarray,
) -> None:
    """For each stretch j, the least cost of (E) from the start of an earlier stretch i.

    `steps` and `errors` are the sums over each stretch, so `ahead` bounds S from below.
    """
    for i in range(len(least) - 2, -1, -1):
        step, error, start = steps[i], errors[i], starts[i]
        later, sums, costs = ahead[i + 1 :], shares[i + 1 :], least[i + 1 :]
        for j in range(len(later)):
            sums[j] += error / later[j] if j else 0.0
            later[j] += step
            cost = start / later[j] + sums[j]
            costs[j] = cost if cost < costs[j] else costs[j]


def _creep(steps: Steps, error: float, decay: float) -> float:
    """By how much F can ever rise above its value in the last stretch but one."""
    margin = DOWN * decay - UP * steps.late_decay
    if not (margin > 0 and steps.late_floor > 0):
        return inf
    return error / steps.late_floor * 4**decay * (4 + log(steps.stretches.late) + 3 / margin)
