"""What the window maxima of a run say about a target rate, knowing only the schedule.

docs/fit.md explains each rule.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from theorycheck.asymptotics.scale import ONE
from theorycheck.core.verdict import Verdict, evidence, unknown
from theorycheck.dynamics.windows import Windows
from theorycheck.evidence.target import Target, orders
from theorycheck.formula.domain import first_round
from theorycheck.statistics.slopes import MARGIN, Slope, envelope_slope

# The rounds that a verdict needs: to hold; to fail, on a smooth or a rough envelope; and to fail
# on one that falls as a large game's does for decades, before it bends.
_TO_HOLD, _TO_FAIL, _TO_FAIL_ROUGH, _TO_FAIL_SLOW = 200, 900, 8000, 200_000
_ROUGH = 0.02
# The fit ends with the last gap that is this many times its possible error.
_RESOLVED = 8
# Rounding is taken for 0 only this far below the largest gap, and this far below the rate.
_DEEP, _FAR_BELOW = 1e-9, 0.01
# Chatter is about step·payoff², times the weight of the rarest row in use. A gap below this
# share of it shows that there is none.
_LEAST_CHATTER = 1e-4
# A plateau may be float32's noise: on payoffs of order 1, or relative to the largest gap.
_SINGLE_NOISE, _SINGLE_SHARE = 1e-6, 1e-5
# A claim O(rate) may be attained: the ratio may be level, up to this exponent and this rise.
_LEVEL_EXPONENT, _LEVEL_RISE = 0.04, 1.02
# An interval of exponents wider than this says nothing, and is not shown.
_WIDEST = 3
# A fall quickens if its exponent grows by this factor in each octave.
_QUICKENING = 1.02


@dataclass(frozen=True)
class Trend:
    windows: Windows
    target: Target

    @cached_property
    def live(self) -> Windows:
        """The windows whose largest gap is not rounding."""
        live = [w for w in self.windows if not w.below_floor and w.max_gap > 1e-300]
        if self.target.claim is not None:
            defined = first_round(self.target.claim, positive=True)
            live = [w for w in live if w.first >= defined]
        while live and live[-1].max_gap < _RESOLVED * live[-1].floor:
            live.pop()
        return tuple(live)

    @cached_property
    def rounds(self) -> np.ndarray:
        return np.array([w.at for w in self.live], int)

    @cached_property
    def gaps(self) -> np.ndarray:
        return np.array([w.max_gap for w in self.live], float)

    @cached_property
    def ratios(self) -> tuple[np.ndarray, np.ndarray]:
        """Each window's largest gap over the least and over the largest value of the rate."""
        least, most = np.array([self.target.bounds(w) for w in self.live]).reshape(-1, 2).T
        # Where the rate jumps within a window, each verdict takes the bound less kind to it.
        if (smooth := most < 2.1 * least).any():
            least[smooth] = most[smooth] = self.target.at(self.rounds[smooth])
        with np.errstate(all="ignore"):
            upper, lower = (np.clip(self.gaps / bound, 1e-300, 1e300) for bound in (least, most))
        return upper, lower

    @property
    def last(self) -> int:
        return self.windows[-1].last

    @property
    def pause(self) -> float:
        """The longest wait between two visible gaps, as a factor of t."""
        return max((b / a for a, b in pairwise(self.rounds)), default=1)

    @property
    def quiet(self) -> float:
        """The wait since the last visible gap, as a factor of t."""
        return self.last / (self.rounds[-1] if self.live else self.windows[0].first)

    @property
    def vanished(self) -> bool:
        """Whether the gap has stayed at the rounding level for longer than any pause explains."""
        return self.quiet > max(4, self.pause**2)

    def _fitted(self, values: np.ndarray) -> Slope | None:
        """The slope of the gaps or their ratios, allowing for the errors of the gaps."""
        if (slope := envelope_slope(self.rounds, values)) is None:
            return None
        middle = np.sqrt(self.rounds[0] * float(self.rounds[-1]))
        error = max(float(w.floor / w.max_gap) for w in self.live if w.at >= middle)
        return slope.widened(float(2 * error / np.log(self.rounds[-1] / middle)))

    @cached_property
    def _gap_slope(self) -> Slope | None:
        return self._fitted(self.gaps)

    @property
    def slope(self) -> Slope | None:
        """That of the gap's envelope, if some power of t describes it."""
        slope = self._gap_slope
        return slope if slope and slope.high - slope.low < _WIDEST else None

    def verdict(self) -> Verdict:
        if self.last < _TO_HOLD:
            return unknown(f"{self.last:,} rounds are too few to fit a rate")
        if self.vanished and self._floor_is_negligible():
            since = f"after round {self.rounds[-1]:,}" if self.live else "throughout"
            seen = f"the gap is 0, or below the rounding level, {since}"
            return _unless(self._chatter(), True, seen)
        verdict = self._verdict_of_the_fit()
        if self.vanished and verdict.status == "unknown":
            return unknown(
                f"the gap is at the rounding level, which is too high to compare it with "
                f"{self.target.name}; use more digits"
            )
        return verdict

    def _floor_is_negligible(self) -> bool:
        """Both on the scale of the rate as it is written, and on that of the run's own gaps."""
        floor, (rate, _) = float(self.windows[-1].floor), self.target.bounds(self.windows[-1])
        if not self.live:
            return floor <= _FAR_BELOW * rate and not any(self._stands_out())
        constant = min(1, self.ratios[0].max())
        return floor <= min(_DEEP * self.gaps.max(), _FAR_BELOW * constant * rate)

    def _stands_out(self) -> list[bool]:
        """Rounding to digits leaves gaps as large as the floor; float noise is well below it."""
        return [w.max_gap >= w.floor > 0 for w in self.windows]

    def _verdict_of_the_fit(self) -> Verdict:
        upper, lower = self.ratios
        slope, high, name = self._gap_slope, self._fitted(upper), self.target.name
        low = high if (upper == lower).all() else self._fitted(lower)
        if slope is None or high is None or low is None:
            return unknown("the rounds with a gap above the rounding level span too little to fit")
        shape = f"goes like t^{slope.exponent:.2f}" if self.slope else "follows no one power of t"
        seen = f"the gap's envelope {shape} up to round {self.last:,}"
        if self.vanished:
            seen = f"the gap's envelope {shape} until rounding hides it, after {self.rounds[-1]:,}"
        if high.below(0) and not (high.scatter > 0.03 and self._late_rise(upper, 4) > 1):
            return _unless(
                self._doubt_of_holds(slope, high), True, seen, f"falls faster than {name}"
            )
        level = high.below(_LEVEL_EXPONENT) and self._late_rise(upper, 16) < _LEVEL_RISE
        if level and not self.target.is_strict:
            return _unless(self._doubt_of_holds(slope, high), True, seen, f"keeps pace with {name}")
        if low.above(0):
            return _unless(self._doubt_of_fails(slope, low), False, seen, f"outgrows {name}")
        if high.moving or low.moving:
            return unknown(f"{seen}, but the slope is still moving")
        return unknown(f"{seen}, which cannot be told from {name}")

    def _late_rise(self, ratios: np.ndarray, back: int) -> float:
        """The top of the last two octaves over that of the rounds from T/256 to T/`back`."""
        end = self.rounds[-1]
        before = ratios[(self.rounds > end / 256) & (self.rounds <= end / back)]
        with np.errstate(over="ignore"):
            return float(ratios[self.rounds > end / 4].max() / before.max()) if before.size else 0.0

    def _shifts(self) -> list[float]:
        late = self.live[-2]  # the last one may be cut short
        early = next((w for w in reversed(self.live) if 16 * w.last <= late.last), self.live[0])
        return self.target.shifts(early, late)

    def _doubt_of_holds(self, slope: Slope, ratio: Slope) -> str | None:
        if doubt := self._chatter():
            return doubt
        if self.rounds[-1] < _TO_HOLD / 2:
            return "that rests on too few rounds"
        final, expected = self.windows[-1], self.gaps[-1] * self.quiet ** min(slope.high, 0)
        if final != self.live[-1] and final.max_gap > 2 * expected:
            return "it then levels off where the log may be rounded or clipped"
        if ratio.high + max(self._shifts()) > _LEVEL_EXPONENT:
            return f"λ_t or {self.target.name} has yet to take its final course"
        return None

    def _chatter(self) -> str | None:
        """However steeply the gap falls now, it stops at the order of the step if play is mixed."""
        final = self.windows[-1]
        late = max(float(max(w.max_gap, w.floor)) for w in self.windows[-3:])
        if self.target.allows_chatter or late == 0:
            return None
        if self.live:
            payoff, step = self.gaps.max(), 1 / (final.last * final.most_bound + 1e-300)
            if late < _LEAST_CHATTER * payoff * min(1, step * payoff):
                return None
        elif self.vanished:
            return None
        return (
            "at a mixed equilibrium it cannot fall below the order of the step 1/λ_t, "
            f"which is too long for {self.target.name}"
        )

    def _doubt_of_fails(self, slope: Slope, ratio: Slope) -> str | None:
        if ratio.scatter > 0.3 and self._late_rise(self.ratios[1], 4) > 1:
            return "that rests on one late spike"
        slow = slope.exponent < -0.01 and ratio.exponent < 0.55
        if_rough = _TO_FAIL_SLOW if slow or not self.slope else _TO_FAIL_ROUGH
        if self.last < (if_rough if slope.scatter > _ROUGH else _TO_FAIL):
            return "the run is too short to refute a rate"
        if self.quiet > max(2.5, 1.5 * self.pause):
            return "it has not been seen lately"
        levels_off = slope.exponent > -0.1 or slope.moving > 0
        if levels_off and self.gaps[-1] < max(_SINGLE_NOISE, _SINGLE_SHARE * self.gaps.max()):
            return f"it levels off at {self.gaps[-1]:.1e}, which may be rounding"
        if self.target.allows(ONE):
            return f"in the end any bounded gap meets {self.target.name}"
        if ratio.low + min(self._shifts()) < 0:
            return f"λ_t or {self.target.name} has yet to take its final course"
        return self._slow_start(slope)

    def _slow_start(self, slope: Slope) -> str | None:
        """A gap that is level because the steps are too long, or have not yet added up."""
        final, growth = self.windows[-1], orders(self.target.schedule)
        shortest_step = 1 / (final.last * final.most_bound + 1e-300)
        if growth and growth.least > ONE and shortest_step * self.gaps[-1] > 1:
            return "each step still crosses the simplex"
        travel = sum((w.last - w.first + 1) / (w.at * w.most_bound + 1e-300) for w in self.windows)
        near_start = self.gaps[-1] > 0.9 * self.gaps.max()
        if near_start and travel * self.gaps.max() < 0.01:
            return "the steps are too short to have moved the learner"
        # The peaks of steady chatter may drift too, but only minutely.
        if (near_start or slope.exponent < -MARGIN / 3) and heads_for_zero(self.rounds, self.gaps):
            return "it falls ever faster, as on the way to an equilibrium"
        return None


def heads_for_zero(rounds: np.ndarray, values: np.ndarray) -> bool:
    """Whether positive values fall throughout the last four octaves, by ever larger powers of t.

    L + c·t^-p does so exactly if L < 0, and so does L − c·t^p. A power law keeps its exponent,
    and values that stall above 0 lose theirs.
    """
    if not len(rounds):
        return False
    # The points nearest to each octave, which windows of half an octave may miss by a little.
    wanted = np.log2(rounds[-1]) - np.arange(5)
    chosen = np.unique(abs(np.log2(rounds)[:, None] - wanted).argmin(axis=0))
    exponents = -np.diff(np.log(values[chosen])) / np.diff(np.log(rounds[chosen]))
    if len(exponents) < 2 or exponents[0] <= 0:
        return False
    return bool((exponents[1:] > _QUICKENING * exponents[:-1]).all())


def _unless(doubt: str | None, holds: bool, seen: str, finding: str | None = None) -> Verdict:
    if doubt:
        return unknown(f"{seen}, but {doubt}")
    return evidence(holds, f"{seen}, and {finding}" if finding else seen)
