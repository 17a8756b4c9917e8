"""Mutate the best schedules on a short horizon, and lengthen it until one keeps the gap.

The budget is counted in rounds and the draws are seeded, so a search repeats exactly.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from random import Random

from theorycheck.tuning.course import SHORTEST, Score
from theorycheck.tuning.spaces import Point, Space

_GROWTH, _PARENTS, _SEEDS = 4, 4, 40
# On a horizon that is too short to tell, and on the one that decides.
_SCOUTS, _MOST_TRIALS = 60, 600


@dataclass
class Search:
    """`score` takes a point, a horizon and a bar. A trial costs `overhead` beside its rounds."""

    space: Space
    score: Callable[[Point, int, float], Score]
    rounds: int
    budget: float
    overhead: float
    report: Callable[[int], None]
    scores: dict[Point, float] = field(default_factory=dict)
    seeds: list[Point] = field(default_factory=list)
    tried: int = 0
    random: Random = field(default_factory=lambda: Random(0))

    def ranked(self) -> list[Point]:
        return sorted(self.scores, key=self.scores.__getitem__)

    def run(self) -> list[Point]:
        """The points of the last horizon, best first."""
        self.seeds = self.space.seeds(self.random)
        horizon, points = min(SHORTEST, self.rounds), self.seeds[:_SEEDS]
        while points:
            self.scores = {}
            for point in points:
                self._try(point, horizon)
            is_last = horizon == self.rounds
            self._evolve(horizon, _MOST_TRIALS if is_last else _SCOUTS, 1 if is_last else 0.25)
            if is_last or (self._is_reached(horizon) and self._lasts(horizon)):
                break
            horizon = min(_GROWTH * horizon, self.rounds)
            affordable = int(self.budget / (horizon + self.overhead) / 6)
            points = self.ranked()[: max(1, min(2 * _PARENTS, affordable))]
        return self.ranked()

    def _is_reached(self, horizon: int) -> bool:
        return 2 * min(self.scores.values()) <= horizon

    def _lasts(self, horizon: int) -> bool:
        """Polish the best, and see whether it keeps the gap to the end."""
        self._evolve(horizon, _MOST_TRIALS, 0.75)
        best = self.ranked()[0]
        whole = self.score(best, self.rounds, self.scores[best])
        self.budget -= whole.played
        return whole.rounds <= self.scores[best]

    def _try(self, point: Point, horizon: int) -> None:
        bar = min(sorted(self.scores.values())[_PARENTS - 1 :], default=inf)
        found = self.score(point, horizon, bar)
        self.scores[point], self.tried = found.rounds, self.tried + 1
        self.budget -= found.played + self.overhead
        self.report(self.tried)

    def _evolve(self, horizon: int, most: int, share: float) -> None:
        until, enough = self.budget * (1 - share), self.tried + most
        for _ in range(10 * most):
            parents = self.ranked()[:_PARENTS]
            if self.budget <= until or self.tried >= enough or self.scores[parents[0]] <= 1:
                return
            parent = parents[int(len(parents) * self.random.random() ** 2)]
            reach = self.random.choice((0.05, 0.15, 0.4, 0.4, 1.0))
            point = self.space.near(parent, reach, min(self.scores[parent], horizon), self.random)
            # What is best early may be a dead end, so strangers are tried until the gap is kept.
            strangers = [] if self._is_reached(horizon) else self.seeds[_SEEDS:]
            if strangers and self.random.random() < 0.3:
                point = self.random.choice(strangers)
            if point is not None and point not in self.scores:
                self._try(point, horizon)
