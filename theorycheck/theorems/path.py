"""The opening rounds of a run, on which a finite-round inequality is checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.core.errors import InputError
from theorycheck.dynamics import loop, measures
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.mirrors.geometries import spread
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.dynamics.players import BestResponse, rounds_of
from theorycheck.dynamics.run import Plan, run, starting_round
from theorycheck.families.terms import Family
from theorycheck.formula.multiprecision import context

UserStep = Callable[[np.ndarray, np.ndarray, float], np.ndarray | Sequence[float]]
_TOLERANCE = 1e-9


class Broken(AssertionError):
    """An inequality fails on a path."""


@dataclass(frozen=True, kw_only=True)
class Path:
    """The rounds are numbered k = 0, 1, … here. A path that is not a user's `own` has float64's
    weights, which may have underflowed."""

    family: Family
    mirror: MirrorMap
    played: list[loop.Round]
    own: bool

    @property
    def games(self) -> np.ndarray:
        return np.array([one.matrix for one in self.played])

    @property
    def eta(self) -> np.ndarray:
        return np.array([one.eta for one in self.played])

    def x(self, k: int) -> np.ndarray:
        """There is one more strategy than there are rounds."""
        return self.played[k].x if k < len(self.played) else self.played[-1].after

    def measured(self, measure: measures.Measure) -> np.ndarray:
        return np.array(list(map(measure, self.played)))

    def shortfall(self, k: int) -> float:
        """How much less than a best response the opponent got."""
        one = self.played[k]
        found = (one.x @ one.matrix).max() - one.x @ one.matrix @ one.y
        return found if found > _TOLERANCE * abs(one.matrix).max() else 0.0

    def responses(self, k: int) -> np.ndarray:
        """The loss vector of every pure best response; or that which was met, if it was none."""
        matrix = self.played[k].matrix
        if self.shortfall(k):
            return (matrix @ self.played[k].y)[None]
        payoffs = self.x(k) @ matrix
        return matrix.T[payoffs >= payoffs.max() - _TOLERANCE * abs(matrix).max()]

    def coefficients(self) -> np.ndarray:
        """K_t for the worst pure best response. It is convex in g, so it covers their mixtures."""
        spreads = [
            max(spread(g, self.mirror.hoeffding) for g in self.responses(k))
            for k in range(len(self.played))
        ]
        return np.array(spreads) / self.mirror.sigma

    def dual(self, k: int) -> np.ndarray:
        mirror, mp = self.mirror, context(80)
        return np.array([mirror.value(mirror.slope, weight, mp) for weight in self.x(k)])

    def divergence(self, u: np.ndarray, k: int) -> float:
        return float(self.mirror.divergences(u, self.x(k)[None], self.dual(k)[None])[0])

    def has_underflowed(self, k: int) -> bool:
        return not self.own and self.mirror.steep and bool((self.x(k) == 0)[self.x(0) > 0].any())

    def comparators(self) -> np.ndarray:
        """Strategies near each vertex that the start reaches; the inequalities are affine in u."""
        reached = np.eye(len(self.x(0)))[(self.x(0) > 0) | (not self.mirror.steep)]
        return 0.99 * reached + 0.01 * reached.mean(axis=0)

    def last_a(self) -> np.ndarray:
        return self.family.a.at(np.array([self.played[-1].t]))[0]

    def require(self, name: str, k: int, left: float, right: float) -> None:
        __tracebackhide__ = True
        if not left <= right + _TOLERANCE * (1 + abs(left)):
            one = self.played[k]
            raise Broken(
                f"{name} fails at t = {one.t}: {left:.10g} > {right:.10g}\n"
                f"x_t = {one.x}, x_(t+1) = {one.after}, step = {one.eta:.6g}\n"
                f"C_t = {one.matrix.tolist()}"
            )


class _OwnStep(BestResponse):
    """A user's step(x, matrix, eta) finds its own best response, and so plays both parts."""

    def __init__(self, function: UserStep) -> None:
        self.function = function

    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        self.t, self.matrix = t, matrix
        return super().respond(t, x, matrix)

    def step(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        after = np.array(self.function(x.copy(), self.matrix.copy(), float(eta)), float)
        if after.shape != x.shape or not (after.min() >= 0 and abs(after.sum() - 1) < _TOLERANCE):
            raise Broken(f"at t = {self.t} the step returned {after}, which is not a strategy")
        return after


def path_of(family: Family, match: Match, count: int, step: UserStep | None = None) -> Path:
    """That of the simulator, or of the user's `step`."""
    learner, c = match.learner, family.c
    if learner.mirror.sigma is None:
        raise InputError("the inequalities need a strongly convex ψ")
    if match.responder is None and not match.has_own_class:
        raise InputError("the inequalities need mirror descent and a responding opponent")
    first = starting_round(c, learner)
    if step is None:
        result = run(c, match, Plan(first + count - 1, series=True, checked=False))
        assert result.series is not None
        first, later = result.first_round, iter([*result.series.strategies[1:], result.x])
        count = len(result.series.gaps)
    player = _OwnStep(step or (lambda x, matrix, eta: next(later)))
    rounds = rounds_of(c, learner.schedule, range(first, first + count))
    played = list(loop.play(player, player, np.array(learner.start, float), rounds))
    if step is None and result.series is not None:
        replies = result.series.mixed_replies(c.shape[1])
        played = [one._replace(y=y) for one, y in zip(played, replies)]
    is_own = step is not None or learner.own is not None
    return Path(family=family, mirror=learner.mirror, played=played, own=is_own)
