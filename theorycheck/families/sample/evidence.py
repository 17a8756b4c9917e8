"""The clauses of decomposability from sampled rounds, where no proof reaches.

Each function that judges raises Undecided if the formulas say that a sample would miss something.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from time import thread_time

import numpy as np
from scipy.special import stdtrit

from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, evidence, unknown
from theorycheck.families.sample import coverage
from theorycheck.families.sample.sampling import FLOOR, Horizon, Sampled, nearest, sample
from theorycheck.families.terms import Sum
from theorycheck.statistics.slopes import Slope, envelope_slope

_EVERY_OCTAVE = Horizon()


@dataclass(frozen=True)
class Estimate:
    """A fitted exponent of decay, with its interval."""

    value: float
    low: float
    high: float

    @property
    def rounded(self) -> float:
        return round(float(self.value), 4)


def norms(sequence: Sum, horizon: Horizon = _EVERY_OCTAVE) -> tuple[np.ndarray, np.ndarray]:
    """For each octave, the sampled round with the largest entrywise ℓ₁ norm, and that norm."""
    peaks = []
    for rounds, matrices in sample(sequence, horizon):
        sizes = abs(matrices).sum(axis=(1, 2))
        peaks.append((rounds[sizes.argmax()], sizes.max()))
    return np.array([r for r, _ in peaks]), np.array([size for _, size in peaks])


def _horizon(sequence: Sum) -> Horizon:
    return within(limits.FAMILY_SECONDS, lambda: coverage.horizon(sequence))


def _slope(rounds: np.ndarray, values: np.ndarray, floor: float) -> Slope | None:
    return envelope_slope(rounds[values > floor], values[values > floor])


def _decay(
    what: str, rounds: np.ndarray, values: np.ndarray, floor: float, sequence: Sum
) -> tuple[Verdict, Estimate | None]:
    """Whether a quantity that was sampled from `sequence` falls like a power of t."""
    live = values > floor
    slope = _slope(rounds, values, floor)
    sinks = len(values) >= 4 and not live[-3:].any()
    if sinks and (estimate := _sinking(rounds[live], values[live], floor, slope)):
        return evidence(True, f"{what} is 0, up to rounding, in all late sampled rounds"), estimate
    if slope is None:
        return unknown(f"too few rounds to fit {what}"), None
    fitted = f"{what} goes like t^{slope.exponent:.2f} ({slope.low:.2f} to {slope.high:.2f})"
    # Formulas have shown their orders to be powers. A function or a stack may hide a logarithm.
    if slope.below(-0.04) and (not sequence.opaque or _outruns_logs(rounds[live], values[live])):
        estimate = Estimate(-slope.exponent, -slope.high, -slope.low)
        return evidence(True, f"{fitted} on sampled rounds"), estimate
    falling = (np.diff(values[-6:]) < -1e-9 * values[-1]).all()
    level = slope.exponent > -0.03 and values[-3:].max() > np.median(values) / 2 and not falling
    if level and _least_slope(rounds[live], values[live]) > -_horizon(sequence).slowest / 2:
        return evidence(False, f"{what} does not fall on sampled rounds"), Estimate(0, 0, 0)
    return unknown(f"{fitted}, which does not tell a power from a slower decay"), None


def _least_slope(rounds: np.ndarray, values: np.ndarray) -> float:
    """Scatter can hide a small power: the lower end of the later octaves' slope."""
    x, y = (np.log(side[len(side) // 3 :].astype(float)) for side in (rounds, values))
    line, covariance = np.polyfit(x, y, 1, cov=True)
    return float(line[0] - stdtrit(len(x) - 2, 0.999) * np.sqrt(covariance[0, 0]))


def _sinking(
    rounds: np.ndarray, values: np.ndarray, floor: float, slope: Slope | None
) -> Estimate | None:
    """The exponent of values that pass below the floor too quickly for a fit."""
    if not len(values) or values[-1] > 1000 * floor:
        return Estimate(np.inf, np.inf, np.inf)
    if len(values) < 2 or (slope and not slope.moving):
        return None
    exponent = np.log(values[-2] / values[-1]) / np.log(rounds[-1] / rounds[-2])
    return Estimate(exponent, exponent / 2, np.inf) if exponent > 1.5 else None


def _outruns_logs(rounds: np.ndarray, values: np.ndarray) -> bool:
    """Whether a falling power of t is still needed beside any power of a logarithm.

    Over the sampled rounds 1/log² t looks much like t^−0.2. Only its bend gives it away.
    """
    x, y = np.log(rounds[rounds >= 16].astype(float)), np.log(values[rounds >= 16])
    if (freedom := len(x) - 3) < 2:
        return False
    for slower in (np.log(x), np.log(x + 3), np.log(x + 12), np.sqrt(x)):
        solver = np.linalg.pinv(design := np.column_stack([np.ones_like(x), slower, x]))
        noise = np.linalg.norm(y - design @ solver @ y) / np.sqrt(freedom)
        if solver[-1] @ y + stdtrit(freedom, 0.975) * noise * np.linalg.norm(solver[-1]) > -0.02:
            return False
    return True


def vanishing(e: Sum) -> tuple[Verdict, Estimate | None]:
    return _decay("‖E_t‖", *norms(e, _horizon(e)), 1e-290, e)


def settling(c: Sum) -> tuple[Verdict, Estimate | None, np.ndarray | None]:
    """Whether C_t tends to one matrix, by its spread over two octaves; and its last sample."""
    drawn = sample(c, _horizon(c))
    if not drawn:
        return unknown("too few rounds"), None, None
    spreads = [np.ptp(np.vstack([a, b]), axis=0).sum() for (_, a), (_, b) in pairwise(drawn)]
    rounds, last = np.array([r[0] for r, _ in drawn[:-1]]), drawn[-1][1][-1]
    return *_decay("‖E_t‖", rounds, np.array(spreads), 1e-13 * abs(last).sum(), c), last


def least_gap(c: Sum) -> Verdict:
    """Under any decomposable split, some strategy's gap falls like a power of t (Lemma 2)."""
    drawn = sample(c, _horizon(c))
    excesses = (
        np.hstack([matrix - Sampled(matrix).value for matrix in (*early, *late)])
        for (_, early), (_, late) in pairwise(drawn)
    )
    gaps = np.array(_while_affordable(Sampled(excess).value for excess in excesses))
    rounds = np.array([r[0] for r, _ in drawn[: len(gaps)]])
    floor = FLOOR * max((np.ptp(matrices) for _, matrices in drawn), default=0)
    return _decay("the least gap that one strategy can keep", rounds, gaps, floor, c)[0]


def bounded(a: Sum) -> Verdict:
    rounds, values = norms(a, _horizon(a))
    if len(values) < 5:
        return unknown("too few rounds to tell whether A_t is bounded")
    half = len(values) // 2
    records = np.maximum.accumulate(values)
    rises, calm = np.diff(records[half:]), records[-1] < 2 * records[half]
    if records[-1] <= 1.02 * records[half] or (calm and rises[-3:].sum() < 0.02 * records[-1]):
        return evidence(True, "‖A_t‖ levels off on sampled rounds")
    if (rises > 0).all() and rises[-1] > 0.95 * rises[0]:
        return evidence(False, f"‖A_t‖ keeps growing on sampled rounds, to {records[-1]:.3g}")
    slope = _slope(rounds, values, 0)
    if slope and slope.above(0.05):
        return evidence(False, f"‖A_t‖ grows like t^{slope.exponent:.2f} on sampled rounds")
    if calm and slope and slope.low < 0 and (rises > 0).mean() < 0.5:
        return evidence(True, "‖A_t‖ shows no trend on sampled rounds")
    return unknown("‖A_t‖ still rises on sampled rounds, but may level off")


def limit_point(a: Sum) -> tuple[Verdict, Estimate | None, tuple[float, ...] | None]:
    """The radius of the Nash sets of two adjacent octaves falls like the distance to the limit."""
    drawn = sample(a, horizon := _horizon(a))
    sets = [[Sampled(matrix) for matrix in matrices] for _, matrices in drawn]
    fits = _while_affordable(nearest(early + late) for early, late in pairwise(sets))
    rounds = np.array([r[0] for r, _ in drawn[: len(fits)]])
    radii = np.array([radius for _, radius in fits])
    verdict, estimate = _decay("the spread of the Nash sets", rounds, radii, FLOOR, a)
    if verdict.status != "holds":
        return verdict, None, None
    if horizon.oscillates:
        raise Undecided("an entry oscillates, and rounds near its extremes and zeros are rare")
    return verdict, estimate, tuple(np.maximum(fits[-1][0], 0).tolist())


def distances(a: Sum, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each octave, its first round and the largest ℓ∞ distance from `point` to a Nash set."""
    drawn = sample(a, _EVERY_OCTAVE)
    found = _while_affordable(nearest(list(map(Sampled, block)), point) for _, block in drawn)
    rounds = np.array([rounds[0] for rounds, _ in drawn[: len(found)]])
    return rounds, np.array([distance for _, distance in found])


def _while_affordable[R](results: Iterator[R]) -> list[R]:
    """The early octaves, up to the time budget or the solver's first failure."""
    found, deadline = [], thread_time() + limits.FAMILY_SECONDS
    with suppress(Undecided):
        for result in results:
            found.append(result)
            if thread_time() > deadline:
                break
    return found
