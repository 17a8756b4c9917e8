"""Bounds on the gap of every round from some round on, for exact mirror descent from one start.

Each reference game gives a bound for all rounds, which is good while C_t stays near it. The limit
serves a game that settles quickly. For a drifting one, references are added where the bound is
worst.
"""

from functools import cache, cached_property
from math import inf

import numpy as np
import sympy as sp

from theorycheck.bounds import inequality
from theorycheck.bounds.recursion import NO_SHARPNESS
from theorycheck.bounds.reference import Reference
from theorycheck.bounds.some_round import LONGEST
from theorycheck.bounds.stretches import Model, Steps, Stretches
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.families.terms import Sum
from theorycheck.formula.outward import ROUNDING
from theorycheck.games.matrix import Vector

_REFERENCES = 12
# The deviation from the limit costs at most about this many times its own size.
_WEIGHT_OF_DRIFT = 100


class References:
    """Those of one game and one mirror map, which all starts and all schedules share."""

    def __init__(self, c: Sum, mirror: MirrorMap) -> None:
        self.c, self.mirror = c, mirror
        self._known: dict[bytes, Reference] = {}
        self.stretches = cache(lambda start: Stretches(self.model, start))

    @cached_property
    def model(self) -> Model:
        return Model(self.c, self.mirror)

    def at(self, offsets: np.ndarray) -> Reference:
        if (key := offsets.tobytes()) not in self._known:
            self._known[key] = Reference(self.model, offsets)
        return self._known[key]


class EveryRound:
    """For the path that has the `strategy` in the round `start`, whatever the ties.

    `point` is optimal in the limit, if one is known.
    """

    def __init__(
        self,
        references: References,
        step: sp.Expr,
        start: int,
        strategy: Vector,
        point: Vector | None,
    ) -> None:
        self.references, self.start, self.strategy, self.point = references, start, strategy, point
        self.stretches = stretches = references.stretches(start)
        self._steps = Steps(stretches, step)
        self._by_reference = cache(self._about)
        limit = references.at(stretches.centre(len(stretches.first) - 1))
        self._drift = stretches.deviation(limit.offsets).osc
        self._trivial = limit.width + self._drift
        self._by_limit = self._best = self._about(len(stretches.first) - 1)

    def _about(self, j: int) -> np.ndarray:
        """With the games of stretch j as the reference."""
        reference = self.references.at(self.stretches.centre(j))
        comparators = [reference.optimum]
        if reference.optimum.sharpness is NO_SHARPNESS and self.point is not None:
            comparators.append(reference.comparator(self.point))
        comparators.append(reference.comparator(self.strategy))
        found, costs = np.full(len(self._drift), inf), inequality.Costs.of(self._steps, reference)
        for comparator in comparators:
            divergence = reference.model.mirror.divergence_bound(comparator.u, self.strategy)
            if divergence < inf:
                found = np.minimum(found, inequality.gaps(costs, comparator, divergence))
        return found

    def _improved(self, bounds: np.ndarray, j: int) -> np.ndarray | None:
        """None if no other reference helps in stretch j."""
        if j == len(bounds) - 1 or not _WEIGHT_OF_DRIFT * self._drift[j] > min(bounds[j], 1e300):
            return None
        local = self._by_reference(j)
        self._best = np.minimum(self._best, local)
        return np.minimum(bounds, local) if local[j] < bounds[j] else None

    def gap_from(self, round_: int) -> float | None:
        """None if it says no more than the range of the payoffs does."""
        first, bounds = self.stretches.containing(max(round_, self.start)), self._by_limit
        for _ in range(_REFERENCES):
            if (better := self._improved(bounds, first + int(bounds[first:].argmax()))) is None:
                break
            bounds = better
        gap = float(bounds[first:].max())
        return gap if gap < self._trivial[first:].max() else None

    def stays_from(self, gap: float) -> int | None:
        bounds = np.minimum(self._by_limit, self._trivial * ROUNDING)
        for _ in range(_REFERENCES):
            above = np.flatnonzero(bounds > gap)
            if not above.size or (better := self._improved(bounds, int(above[-1]))) is None:
                break
            bounds = better
        first = int(np.flatnonzero(bounds > gap).max(initial=-1)) + 1
        is_near = first < len(bounds) and self.stretches.first[first] <= LONGEST
        return int(self.stretches.first[first]) if is_near else None

    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        """Rounds, and the best bound found so far on all gaps from each of them on."""
        bounds = np.maximum.accumulate(self._best[::-1])[::-1]
        useful = bounds < np.maximum.accumulate(self._trivial[::-1])[::-1]
        return self.stretches.first[useful], bounds[useful]
