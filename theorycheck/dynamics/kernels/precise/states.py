"""The learner's state between two rounds. States never change, so a run can look back at any.

`floats` is the strategy in float64, good enough to pick a column unless the call is close. A state
moves on against the uniform mixture of the columns `met`.
"""

import math
from collections import defaultdict
from functools import cached_property

import numpy as np
from mpmath import mpf

from theorycheck.dynamics.kernels.precise.rounds import PreciseGame, Round
from theorycheck.dynamics.match import Player
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.mirrors.geometries import Step
from theorycheck.dynamics.mirrors.maps import Entropy, Euclidean


class MirrorState:
    """Any mirror map, by the step that the compiled loop uses."""

    # Whether small weights keep their relative accuracy.
    relative = False

    def __init__(
        self, step: Step, constants: np.ndarray, point: np.ndarray, dual: np.ndarray
    ) -> None:
        self.step, self.constants, self.point, self.dual = step, constants, point, dual
        self.floats = point.astype(float)

    def after(self, round_: Round, met: list[int], move: np.ndarray | None) -> MirrorState:
        point, dual = self.point.copy(), self.dual.copy()
        columns = list(map(round_.column, met))
        loss = columns[0] if len(met) == 1 else np.sum(columns, axis=0) / len(met)
        self.step(point, dual, loss, round_.game.number(*round_.eta), self.constants)
        return MirrorState(self.step, self.constants, point, dual)


def _summed(source: tuple) -> tuple[tuple, np.ndarray | int]:
    """A state that is not yet formed has as its source the one before, the columns and the round.

    Returns the source of the last one that is formed, and Σ η·g since then, with twice the usual
    places.
    """
    sums: dict[tuple, int] = defaultdict(int)
    while len(source) == 3:
        state, met, round_ = source
        for move, part in zip(round_.moves, round_.parts):
            for j in met if move else ():
                sums[part, j] += move // len(met)
        source = state.source
    return source, sum(total * part.column(j) for (part, j), total in sums.items())


class HedgeState:
    """Log weights are linear in the steps summed per column, so they are formed only on demand."""

    relative = True

    def __init__(self, game: PreciseGame, source: tuple, logs: np.ndarray | None = None) -> None:
        self.game, self.source = game, source
        if logs is not None:
            self._set(logs)

    def _set(self, logs: np.ndarray) -> None:
        self.dual = logs - max(logs.tolist())
        weights = np.exp(self.dual)
        self.floats = weights / sum(weights.tolist())

    def after(self, round_: Round, met: list[int], move: np.ndarray | None) -> HedgeState:
        """Without the float64 `move`, there are no floats until `point` is asked for."""
        logs = None if move is None else self.dual - move
        return HedgeState(self.game, (self, met, round_), logs)

    @cached_property
    def point(self) -> list:
        (start, losses), since = _summed(self.source)
        losses = losses + since
        # This cuts the chain, and renews the float64 log weights.
        self.source, game = (start, losses), self.game
        least = min(loss for loss, weight in zip(losses, start) if weight)
        logs = [game.number(least - loss, -2 * game.bits) for loss in losses]
        weights = [weight and weight * game.mp.exp(log) for weight, log in zip(start, logs)]
        total = game.mp.fsum(weights)
        point = [weight / total for weight in weights]
        self._set(np.array([_float_log(weight) for weight in point]))
        return point


def _float_log(weight: mpf) -> float:
    _, mantissa, exponent, bits = weight._mpf_
    if not mantissa:
        return -steps.HUGE
    return math.log(int(mantissa) / (1 << bits)) + (exponent + bits) * math.log(2)


class ProjectionState:
    """A projection does not expand errors, so fixed-point integers lose nothing. The weights have
    twice the usual places, as the product of a step and an entry has."""

    relative = False

    def __init__(self, game: PreciseGame, source: tuple) -> None:
        self.game, self.source = game, source

    @property
    def weights(self) -> list[int]:
        if len(self.source) > 1:
            (start,), losses = _summed(self.source)
            moved = (np.array(start, object) - losses).tolist()
            level = (sum(moved) - self.game.squared_one) // len(moved)
            self.source = ([z - level for z in moved],)
        return self.source[0]

    @property
    def floats(self) -> np.ndarray:
        places = 2 * self.game.bits - 62
        return np.array([w >> places for w in self.weights]) / 2.0**62

    dual = floats

    def after(self, round_: Round, met: list[int], move: np.ndarray | None) -> ProjectionState:
        moved = self.weights
        for step, part in zip(round_.moves, round_.parts):
            share = step if len(met) == 1 else step // len(met)
            for j in met if share else ():
                moved = [z - share * entry for z, entry in zip(moved, part.entries(j))]
        ranked, total = sorted(moved, reverse=True), sum(moved) - self.game.squared_one
        while ranked[-1] * len(ranked) <= total:
            total -= ranked.pop()
        level = total // len(ranked)
        return ProjectionState(self.game, ([z - level if z > level else 0 for z in moved],))

    def inside_after(self, round_: Round, met: list[int]) -> ProjectionState:
        """If no weight of it is 0. Such projections only shift, so one can serve many rounds."""
        return ProjectionState(self.game, (self, met, round_))

    @cached_property
    def point(self) -> list:
        bits = self.game.bits
        return [self.game.number(weight >> bits, -bits) for weight in self.weights]


State = MirrorState | HedgeState | ProjectionState


def first_state(game: PreciseGame, learner: Player) -> State:
    mirror = learner.mirror
    point, dual = steps.first_state(mirror, learner.start, game.mp)
    if isinstance(mirror, Entropy):
        return HedgeState(
            game, (point, np.zeros(len(point), object)), np.maximum(dual.astype(float), -steps.HUGE)
        )
    if isinstance(mirror, Euclidean):
        return ProjectionState(game, ([game.fixed(weight) << game.bits for weight in point],))
    return MirrorState(steps.precise_step(mirror), steps.constants(mirror, game.mp), point, dual)
