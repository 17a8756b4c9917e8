"""The clauses of decomposability from sampled rounds, where no proof reaches."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from time import monotonic
from typing import Any, TypeVar

import numpy as np
import sympy as sp

from theorycheck.asymptotics.empirical import Slope, envelope_slope
from theorycheck.core import limits
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, evidence, unknown
from theorycheck.families.sampling import FLOOR, Sampled, nearest, sample
from theorycheck.families.terms import Sum
from theorycheck.formula.floats import UndefinedAt, evaluate

R = TypeVar("R")
LAST, _DENSE = 2**22, 2**18


@dataclass(frozen=True)
class Estimate:
    """A fitted exponent of decay, with its interval."""

    value: float
    low: float
    high: float

    def to_dict(self) -> Any:
        return sp.oo if self.value == np.inf else round(self.value, 4)


def norms(sequence: Sum) -> tuple[np.ndarray, np.ndarray]:
    """For each octave, the sampled round with the largest entrywise ℓ₁ norm, and that norm."""
    peaks = []
    for rounds, matrices in sample(sequence, LAST):
        sizes = abs(matrices).sum(axis=(1, 2))
        peaks.append((rounds[sizes.argmax()], sizes.max()))
    return np.array([r for r, _ in peaks]), np.array([size for _, size in peaks])


def _peaks(sequence: Sum) -> tuple[np.ndarray, np.ndarray]:
    """Formulas are cheap to evaluate in every round, which finds spikes such as those of tan t."""
    octaves = [np.arange(2**k, 2 ** (k + 1)) for k in range(2, _DENSE.bit_length() - 1)]
    octaves = [rounds for rounds in octaves if rounds[0] >= sequence.first_round]
    if sequence.sampled or len(octaves) < 8:
        return norms(sequence)
    sizes = np.array([abs(term.matrix.floats).sum() for term in sequence.formulas])
    try:
        totals = [
            sizes @ abs(np.array([evaluate(f.coefficient, rounds)[0] for f in sequence.formulas]))
            for rounds in octaves
        ]
    except UndefinedAt:
        return norms(sequence)
    places = [rounds[total.argmax()] for rounds, total in zip(octaves, totals)]
    return np.array(places), np.minimum([total.max() for total in totals], 1e300)


def _slope(rounds: np.ndarray, values: np.ndarray, floor: float) -> Slope | None:
    return envelope_slope(rounds[values > floor], values[values > floor])


def _decay(
    what: str, rounds: np.ndarray, values: np.ndarray, floor: float
) -> tuple[Verdict, Estimate | None]:
    slope = _slope(rounds, values, floor)
    vanishes = len(values) >= 4 and (values[-3:] <= floor).all()
    if vanishes and (slope is None or slope.moving < 0 or slope.high > -0.5 or slope.low < -6):
        reason = f"{what} is 0, up to rounding, in all late sampled rounds"
        return evidence(True, reason), Estimate(np.inf, np.inf, np.inf)
    if slope is None:
        return unknown(f"too few rounds to fit {what}"), None
    estimate = Estimate(max(0, -slope.exponent), max(0, -slope.high), max(0, -slope.low))
    fitted = f"{what} goes like t^{slope.exponent:.2f} ({slope.low:.2f} to {slope.high:.2f})"
    if slope.below(-0.04):
        return evidence(True, f"{fitted} on sampled rounds"), estimate
    if slope.exponent > -0.03 and values[-3:].max() > np.median(values) / 2:
        return evidence(False, f"{what} does not fall on sampled rounds"), Estimate(0, 0, 0)
    return unknown(f"{fitted}, which does not tell a power from a slower decay"), estimate


def vanishing(e: Sum) -> tuple[Verdict, Estimate | None]:
    return _decay("‖E_t‖", *_peaks(e), floor=1e-290)


def settling(c: Sum) -> tuple[Verdict, Estimate | None, np.ndarray | None]:
    """Whether C_t tends to one matrix, by its spread over two octaves; and its last sample."""
    drawn = sample(c, LAST)
    if not drawn:
        return unknown("too few rounds"), None, None
    spreads = [np.ptp(np.vstack([a, b]), axis=0).sum() for (_, a), (_, b) in zip(drawn, drawn[1:])]
    rounds, last = np.array([r[0] for r, _ in drawn[:-1]]), drawn[-1][1][-1]
    return *_decay("‖E_t‖", rounds, np.array(spreads), 1e-13 * abs(last).sum()), last


def bounded(a: Sum) -> Verdict:
    rounds, values = _peaks(a)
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
    drawn = sample(a, LAST)
    sets = [[Sampled(matrix) for matrix in matrices] for _, matrices in drawn]
    fits = _while_affordable(nearest(early + late) for early, late in pairwise(sets))
    rounds = np.array([r[0] for r, _ in drawn[: len(fits)]])
    radii = np.array([radius for _, radius in fits])
    verdict, estimate = _decay("the spread of the Nash sets", rounds, radii, FLOOR)
    if verdict.status == "fails" or not fits:
        return verdict, None, None
    return verdict, estimate, tuple(np.maximum(fits[-1][0], 0).tolist())


def distances(a: Sum, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each octave, its first round and the largest ℓ∞ distance from `point` to a Nash set."""
    drawn = sample(a, LAST)
    found = _while_affordable(nearest(list(map(Sampled, block)), point) for _, block in drawn)
    rounds = np.array([rounds[0] for rounds, _ in drawn[: len(found)]])
    return rounds, np.array([distance for _, distance in found])


def _while_affordable(results: Iterator[R]) -> list[R]:
    """The early octaves, up to the time budget or the solver's first failure."""
    found, deadline = [], monotonic() + limits.FAMILY_SECONDS
    with suppress(Undecided):
        for result in results:
            found.append(result)
            if monotonic() > deadline:
                break
    return found
