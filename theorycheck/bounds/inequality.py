"""A bound on the gap in each stretch, from one reference. The proof is proofs/every_round.py."""

from dataclasses import dataclass
from functools import partial
from math import inf, log

import numpy as np

from theorycheck.bounds.recursion import DOWN, UP, advance
from theorycheck.bounds.reference import Comparator, Reference
from theorycheck.bounds.stretches import Stretches
from theorycheck.dynamics.kernels.fast.compiling import STRICT, compiled
from theorycheck.dynamics.mirrors.maps import Euclidean
from theorycheck.formula.outward import ROUNDING


@dataclass(frozen=True)
class Costs:
    """In each stretch, e of inequality (1) is fixed + squares·K, and K ≤ `spread`."""

    fixed: np.ndarray
    squares: np.ndarray
    spread: np.ndarray
    osc: np.ndarray
    decay: float

    @staticmethod
    def of(stretches: Stretches, reference: Reference) -> Costs:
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
        return ROUNDING * np.fmin(worst + costs.osc, inf)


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
    # No two strategies are further apart than √2.
    most = 1.0 if isinstance(stretches.model.mirror, Euclidean) else inf
    tilted = costs.squares * np.exp(stretches.longest * (reference.width + costs.osc)) / 2
    shifts = costs.osc / 2 + reference.rounding
    columns = stretches.moves, stretches.shortest, errors, excesses, costs.fixed, tilted, shifts
    lemmas, found = (comparator.sharpness, comparator.deviations), np.empty((3, len(errors)))
    advance(divergence, most, np.column_stack(columns), *lemmas, found)
    return found[0], found[1], found[2]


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


def _creep(stretches: Stretches, error: float, decay: float) -> float:
    """By how much F can ever rise above its value in the last stretch but one."""
    margin = DOWN * decay - UP * stretches.step_decay
    if not (margin > 0 and stretches.late_step > 0):
        return inf
    return error / stretches.late_step * 4**decay * (4 + log(stretches.late) + 3 / margin)
