"""The every-round bounds of one study: from its start, and restarted from the states of its run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from theorycheck.bounds.every_round import EveryRound, References
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.outcome import Run
from theorycheck.games.matrix import as_strategy

# A bound is seldom more than this many times the gap, so a restart before that is of no use.
_MARGIN = 20
# A restart claims less, so it must gain this factor.
_GAIN = 1.2


@dataclass(frozen=True, kw_only=True)
class Bound:
    """Every round from `at` on has at most this `gap`, for exact mirror descent from `start`."""

    at: int
    gap: float
    start: int
    strategy: tuple[float, ...] | None
    """The run's, if mirror descent is restarted from it; None for the study's own path."""

    def to_dict(self) -> dict[str, object]:
        return {"at": self.at, "gap": self.gap, "start": self.start, "strategy": self.strategy}


class Bounds:
    """`point` is optimal in the limit, if one is known."""

    def __init__(
        self, references: References, match: Match, run: Run, point: np.ndarray | None
    ) -> None:
        self.references, self.c, self.match, self.run = references, references.c, match, run
        self.point = None if point is None else as_strategy(point)
        self.first = run.first_round
        self._paths: dict[int, EveryRound] = {}

    @property
    def apply(self) -> bool:
        is_covered = self.match.against_best_response and self.c.has_bounded_terms
        return is_covered and self.match.learner.mirror.sigma is not None

    @cached_property
    def _states(self) -> Mapping[int, np.ndarray]:
        """Those from which the mirror step is defined."""
        mirror = self.match.learner.mirror
        is_free = mirror.closed_form or not any(slope.is_infinite for slope in mirror.slopes)
        states = self.run.states.items()
        return {n: x for n, x in states if is_free or 0 < x.min() <= x.max() < 1}

    def _ask[R](self, start: int, question: Callable[[EveryRound], R]) -> R | None:
        def answer() -> R:
            if start not in self._paths:
                own, step = self.match.learner.start, 1 / self.match.learner.schedule
                strategy = own if start == self.first else as_strategy(self._states[start])
                self._paths[start] = EveryRound(self.references, step, start, strategy, self.point)
            return question(self._paths[start])

        try:
            return within(limits.BOUND_SECONDS, answer) if self.apply else None
        except Undecided:
            return None

    def at(self, round_: int) -> list[Bound]:
        found = []
        for start in (self.first, *sorted(n for n in self._states if n <= round_)[-1:]):
            if (gap := self._ask(start, lambda path: path.gap_from(round_))) is not None:
                strategy = None if start == self.first else tuple(self._states[start].tolist())
                found.append(Bound(at=round_, gap=gap, start=start, strategy=strategy))
        return found

    def stays_from(self, gap: float) -> dict[int, int]:
        """The round from which no gap is larger: on the study's own path if one is proved, and
        then after a restart, if that proves an earlier one."""
        own = self._ask(self.first, lambda path: path.stays_from(gap))
        found, bar = ({}, inf) if own is None else ({self.first: own}, own / _GAIN)
        above = max((w.last for w in self.run.windows if w.max_gap * _MARGIN > gap), default=0)
        later = [n for n in self._states if n > above] or list(self._states)[-1:]
        if later and later[0] < bar:
            restarted = self._ask(later[0], lambda path: path.stays_from(gap))
            if restarted is not None and restarted < bar:
                found[later[0]] = restarted
        return found

    def curve(self, start: int) -> tuple[np.ndarray, np.ndarray] | None:
        return self._ask(start, EveryRound.curve)
