"""All rounds from a start on, cut into stretches on which the steps and the game are enclosed.

A move is the k rounds of one period of the game. Stretch j holds `moves[j]` of them, for each of
the k rounds in which the first move may begin. The last stretch has no end.
"""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np
import sympy as sp

from theorycheck.bounds.boxes import noise_width, seminorms
from theorycheck.bounds.envelope import OUTWARD, TINY, envelope
from theorycheck.bounds.residues import by_residue
from theorycheck.dynamics.blocks import Game
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.families.splitting import limit_of
from theorycheck.families.terms import Sum
from theorycheck.formula.balls import value_at
from theorycheck.formula.nodes import derivative, is_smooth, t

# Eight stretches to an octave of moves, as far as a user may ask; then only as far as is needed
# for slow powers of t to become small.
_OFFSETS = np.unique(
    np.floor(2 ** np.concatenate([np.arange(0, 44, 1 / 8), np.arange(44, 200, 2)])) - 1
)


class Model:
    """C_t = Σ (limits[r, i] + rests[r][i](t))·M_i + noise, in the rounds t ≡ r (mod period)."""

    def __init__(self, c: Sum, mirror: MirrorMap) -> None:
        self.game = game = Game(c.with_terms(c.formulas), sp.S.One, distinct_columns=False)
        self.mirror = mirror
        weights = (term.coefficient * sp.Rational(s) for term, s in zip(game.terms, game.sizes))
        classes = by_residue(tuple(weights))
        limits = [tuple(map(limit_of, formulas)) for formulas in classes]
        self.rests = [[f - limit for f, limit in zip(*pair)] for pair in zip(classes, limits)]
        # Classes that tend to one game need not be told apart.
        self.period = len(classes) if len(set(limits)) > 1 else 1
        numbers = [[float(value_at(x, 1, 60)) for x in row] for row in limits[: self.period]]
        self.limits = np.array(numbers).reshape(self.period, len(game.terms))
        self.noise = [(term.coefficient, noise_width(term.matrix)) for term in c.sampled]
        self.widths = np.ptp(game.matrices, axis=(1, 2))
        self.radii = seminorms(game.matrices, self.mirror.hoeffding).max(axis=-1, initial=0)


@dataclass(frozen=True)
class Range:
    """Bounds in each stretch. In the last they also shrink like t^−decay."""

    low: np.ndarray
    high: np.ndarray
    decay: float

    def distance(self, point: float = 0.0) -> np.ndarray:
        """The last stretch has its bounds at its start, so 0 may be met too."""
        found = np.maximum(self.high - point, point - self.low)
        found[-1] = max(found[-1], abs(point) * (self.decay > 0))
        return found * (1 + OUTWARD)


class Deviation(NamedTuple):
    """Bounds on osc(E_t) and on √(σ·K) of a column of E_t in each stretch, and the power of t with
    which both shrink in the last."""

    osc: np.ndarray
    radius: np.ndarray
    decay: float


class Stretches:
    """The rounds from a `start` on, and the game in them. All schedules share these."""

    def __init__(self, model: Model, start: int) -> None:
        self.model, k = model, model.period
        self.first = start + k * _OFFSETS
        self.moves = np.append(np.diff(_OFFSETS), inf)
        self._last = self.first[1:] + k - 2
        # The last stretch is enclosed from the start of the one before, for the lemma on creep.
        self.late = self.first[-2]
        self.rests = {
            (r, i): self.range(rest)
            for r, rests in enumerate(model.rests)
            for i, rest in enumerate(rests)
            if rest != 0
        }
        self.noise = [(self.range(size), width) for size, width in model.noise]
        self._deviations: dict[bytes, Deviation] = {}

    def range(self, formula: sp.Expr) -> Range:
        low, high = envelope(formula).over(self.first[:-1], self._last)
        least, most, decay = envelope(formula).late(self.late)
        return Range(np.append(low, least), np.append(high, most), decay)

    def containing(self, round_: float) -> int:
        return int(np.searchsorted(self.first, round_, "right")) - 1

    def centre(self, j: int) -> np.ndarray:
        """The rests in the middle of stretch j and the one before, as offsets from the limits."""
        offsets = np.zeros(self.model.limits.shape)
        for (r, i), rest in self.rests.items():
            low, high = (
                rest.low[max(j - 1, 0) : j + 1].min(),
                rest.high[max(j - 1, 0) : j + 1].max(),
            )
            vanishes = j == len(self.first) - 1 and rest.decay > 0
            if not vanishes and max(-low, high) < 1 / TINY:
                offsets[r % self.model.period, i] = (low + high) / 2
        return offsets

    def deviation(self, offsets: np.ndarray) -> Deviation:
        """For the games with these offsets as A_t."""
        if (key := offsets.tobytes()) not in self._deviations:
            self._deviations[key] = self._deviation(offsets)
        return self._deviations[key]

    def _deviation(self, offsets: np.ndarray) -> Deviation:
        model, sizes = self.model, np.zeros((len(self.model.rests), 2, len(self.first)))
        units = np.array([model.widths, model.radii])
        for r, rests in enumerate(model.rests):
            own = offsets[r % model.period]
            sizes[r] += units @ (abs(own) * [rest == 0 for rest in rests])[:, None]
        for (r, i), rest in self.rests.items():
            sizes[r] += units[:, i, None] * rest.distance(offsets[r % model.period, i])
        width, radius = sizes.max(axis=0)
        noise = sum(size.distance() * span for size, span in self.noise)
        # A column whose entries differ by at most osc is within osc·√rows/2 of its mean.
        rows = 1 if model.mirror.hoeffding else model.game.shape[0]
        parts = (*self.rests.values(), *(size for size, _ in self.noise))
        decay = 0.0 if offsets.any() else min((part.decay for part in parts), default=inf)
        return Deviation(width + noise, radius + noise * np.sqrt(rows / 8), decay)


class Steps:
    """Bounds on one schedule's steps in each of the `stretches`."""

    def __init__(self, stretches: Stretches, step: sp.Expr) -> None:
        self.stretches, self.step, self.range = stretches, step, stretches.range(step)
        self.longest = np.maximum(self.range.high, TINY)
        self.late_floor, self.late_decay = envelope(step).late_floor(stretches.late)
        self.shortest = np.append(self.range.low[:-1], self.late_floor * (self.late_decay == 0))
        self.unevenness = self._unevenness()

    def _unevenness(self) -> Range:
        """How much the steps of one move differ."""
        k, nothing = self.stretches.model.period, np.zeros(len(self.longest))
        if k == 1 or not self.step.has(t):
            return Range(nothing, nothing, inf)
        if is_smooth(self.step):
            slope = self.stretches.range(derivative(self.step))
            return Range(nothing, (k - 1) * slope.distance(), slope.decay)
        return Range(nothing, self.longest * (1 + OUTWARD) - self.shortest, self.range.decay)
