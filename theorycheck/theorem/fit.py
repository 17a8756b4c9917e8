"""Does a run's gap fall as o(λ_t/t)? A finite run gives evidence, never proof."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp

from theorycheck.asymptotics.empirical import Slope, envelope_slope
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided, at
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict, evidence, unknown
from theorycheck.dynamics.windows import Windows
from theorycheck.formula.domain import first_round
from theorycheck.formula.floats import evaluate
from theorycheck.formula.reading import parse_schedule
from theorycheck.formula.writing import source_text
from theorycheck.theorem.logs import windows_of
from theorycheck.theorem.schedule import growth_classes

_FEWEST_TO_HOLD, _FEWEST_TO_FAIL, _SLOW_START = 200, 900, 200_000


@dataclass(frozen=True, repr=False)
class FitResult(Result):
    """`exponent` is that of t in the gap's envelope, and `predicted` that of t in λ_t/t."""

    rate: Verdict
    slope: Slope | None
    predicted: float | None
    windows: Windows
    schedule: sp.Expr
    kind = "fit"

    @property
    def exponent(self) -> float | None:
        return self.slope.exponent if self.slope else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return (self.slope.low, self.slope.high) if self.slope else None

    @property
    def settled(self) -> bool:
        """Whether more rounds are unlikely to change the verdict."""
        narrow = self.slope and not self.slope.moving and self.slope.high - self.slope.low < 0.08
        return self.rate.status != "unknown" or bool(narrow)

    def deciding(self) -> list[Verdict]:
        return [self.rate]

    def fields(self) -> dict[str, Any]:
        windows = [
            [x if isinstance(x, int) else float(x) for x in list(vars(w).values())[:7]]
            for w in self.windows
        ]
        return {
            "inputs": {"schedule": source_text(self.schedule), "windows": windows},
            "rate": self.rate,
            "exponent": self.exponent,
            "interval": self.interval,
            "predicted": self.predicted,
        }


def fit_rate(
    rounds: Any, gaps: Any = None, *, schedule: object = None, step: object = None
) -> FitResult:
    """Fit the envelope of logged gaps, and compare it with λ_t/t.

    Given one sequence, it holds the gaps of the rounds 1, 2, ….
    """
    with at("schedule" if step is None else "step"):
        expr = parse_schedule(schedule, step)
        predicted = predicted_exponent(expr)
    rounds, gaps = (None, rounds) if gaps is None else (rounds, gaps)
    return fit_windows(windows_of(rounds, gaps, expr), expr, predicted)


@lru_cache(maxsize=256)
def predicted_exponent(schedule: sp.Expr) -> float | None:
    """Where λ_t has several growth classes, the largest counts."""
    try:
        scales = [
            g.scale for g in within(limits.SCHEDULE_SECONDS, lambda: growth_classes(schedule))
        ]
    except Undecided:
        return None
    exponent = sp.oo if None in scales else max(filter(None, scales)).exponent
    return float(exponent - 1) if exponent.is_finite else None


def fit_windows(windows: Windows, schedule: sp.Expr, predicted: float | None) -> FitResult:
    live = [w for w in windows if not w.below_floor and w.max_gap > 1e-300]
    rounds, gaps = np.array([w.at for w in live], int), np.array([w.max_gap for w in live], float)
    slope = envelope_slope(rounds, gaps)
    least, most = np.array([(w.least_bound, w.most_bound) for w in live]).reshape(-1, 2).T
    # Where λ_t jumps within a window, each verdict takes the bound that is less kind to it.
    if (smooth := most < 2.1 * least).any():
        least[smooth] = most[smooth] = evaluate(schedule, rounds[smooth])[0] / rounds[smooth]
    with np.errstate(all="ignore"):
        ratios = [np.clip(gaps / bound, 1e-300, 1e300) for bound in (least, most)]
    return FitResult(
        _judge(windows, rounds, gaps, slope, *ratios), slope, predicted, windows, schedule
    )


def _judge(
    windows: Windows, rounds: np.ndarray, gaps: np.ndarray, slope: Slope | None,
    upper: np.ndarray, lower: np.ndarray,
) -> Verdict:  # fmt: skip
    last = windows[-1].last
    if last < _FEWEST_TO_HOLD:
        return unknown(f"{last:,} rounds are too few to fit a rate")
    pause = max((b / a for a, b in pairwise(rounds)), default=1)
    quiet = last / (rounds[-1] if len(rounds) else windows[0].first)
    if quiet > max(4, pause**2):
        if 100 * windows[-1].floor > windows[-1].least_bound:
            return unknown("the gap and λ_t/t are both near the rounding level; use more digits")
        since = f"after round {rounds[-1]:,}" if len(rounds) else "throughout"
        return evidence(True, f"the gap is 0, or below the rounding level, {since}")
    high = envelope_slope(rounds, upper)
    low = high if (upper == lower).all() else envelope_slope(rounds, lower)
    if slope is None or high is None or low is None:
        return unknown("the rounds with a gap above the rounding level span too little to fit")
    fitted = f"the gap's envelope goes like t^{slope.exponent:.2f} up to round {last:,}"
    if high.below(0) and not (high.scatter > 0.03 and _late_spike(rounds, upper)):
        return evidence(True, f"{fitted}, and falls faster than λ_t/t")
    if low.above(0):
        if low.scatter > 0.3 and _late_spike(rounds, lower):
            return unknown(f"{fitted}, but that rests on one late spike")
        # A large game's gap first falls slowly for decades, and scatter hides the bend.
        slow_start = slope.exponent < -0.01 and low.exponent < 0.55 and slope.scatter > 0.02
        if last < (_SLOW_START if slow_start else _FEWEST_TO_FAIL) or quiet > max(2.5, 1.5 * pause):
            return unknown(f"{fitted}, but the run is too short to refute a rate")
        if (
            gaps[-1] < max(1e-6 * gaps.max(), 1e-13 * (gaps.max() < 1e-12))
            and slope.exponent > -0.1
        ):
            return unknown(f"the gap levels off at {gaps[-1]:.1e}, which may be rounding")
        return evidence(False, f"{fitted}, and outgrows λ_t/t")
    if high.moving or low.moving:
        return unknown(f"{fitted}, but the slope is still moving")
    return unknown(f"{fitted}, which cannot be told from λ_t/t")


def _late_spike(rounds: np.ndarray, ratios: np.ndarray) -> bool:
    """Whether the last two octaves top everything in the six before them."""
    late = rounds > rounds[-1] / 4
    before = ratios[~late & (rounds > rounds[-1] / 256)]
    return bool(before.size and ratios[late].max() > before.max())


def fit_against(windows: Windows, rate: sp.Expr) -> Verdict:
    """Evidence on the claim gap = O(rate)."""
    live = [w for w in windows if not w.below_floor and w.max_gap > 1e-300]
    if not any(w.last * 16 > windows[-1].last for w in live):
        return evidence(True, "the gap is 0, or below the rounding level, in late rounds")
    rounds = np.array([w.at for w in live if w.at >= first_round(rate, positive=True)], int)
    gaps = np.array([w.max_gap for w in live], float)[len(live) - len(rounds) :]
    with np.errstate(all="ignore"):
        ratios = np.clip(gaps / evaluate(rate, rounds)[0], 1e-300, 1e300) if len(rounds) else gaps
    if (slope := envelope_slope(rounds, ratios)) is None or windows[-1].last < _FEWEST_TO_FAIL:
        return unknown("too few rounds to fit a rate")
    reason = f"the gap over the claimed rate goes like t^{slope.exponent:.2f}"
    reason += f" up to round {windows[-1].last:,}"
    if slope.above(0):
        return evidence(False, reason)
    return evidence(True, reason) if slope.below(0.04) else unknown(reason)
