"""The finite-round inequalities of docs/mathematics.md, as assertions.

Each checks the simulator, or your own `step(x, matrix, eta)`, which returns the next strategy of
the study's method against a best response in the game `matrix`. Where columns tie, the response may
be any mixture of them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck.core.errors import InputError
from theorycheck.dynamics.audit import spread
from theorycheck.dynamics.run import Plan, run, starting_round
from theorycheck.formula.floats import evaluate
from theorycheck.formula.multiprecision import context
from theorycheck.games.matrix import Matrix
from theorycheck.games.nash import NashSet
from theorycheck.games.solve import solve_game
from theorycheck.studies.study import Study, as_study

UserStep = Callable[[np.ndarray, np.ndarray, float], Any]
_TOLERANCE = 1e-9


@dataclass
class _Path:
    """`x` has one more row than there are rounds."""

    study: Study
    rounds: np.ndarray
    games: np.ndarray
    eta: np.ndarray
    x: np.ndarray

    def worst(self, points: np.ndarray) -> np.ndarray:
        """V_t of one strategy for each round, or of the same one in all."""
        return (points[..., None, :] @ self.games)[:, 0].max(axis=1)

    def gaps(self) -> np.ndarray:
        return self.worst(self.x[:-1]) - [float(solve_game(Matrix(c)).value) for c in self.games]

    def responses(self, k: int) -> np.ndarray:
        """The loss vector of every pure best response."""
        payoffs = self.x[k] @ self.games[k]
        return self.games[k].T[payoffs >= payoffs.max() - _TOLERANCE * abs(self.games[k]).max()]

    def coefficients(self) -> np.ndarray:
        """K_t for the worst pure best response. It is convex in g, so it covers their mixtures."""
        mirror = self.study.learner.mirror
        spreads = [
            max(spread(g, mirror.kind == "entropy") for g in self.responses(k))
            for k in range(len(self.eta))
        ]
        return np.array(spreads) / mirror.sigma

    def divergence(self, u: np.ndarray, k: int) -> float:
        mirror, mp = self.study.learner.mirror, context(80)
        dual = [mirror.value(mirror.slope, weight, mp) for weight in self.x[k]]
        return mirror.divergence(u, self.x[k], dual)

    def comparators(self) -> np.ndarray:
        """Strategies near each vertex that the start reaches; the inequalities are affine in u."""
        reached = np.eye(len(self.x[0]))[(self.x[0] > 0) | (not self.study.learner.mirror.steep)]
        return 0.99 * reached + 0.01 * reached.mean(axis=0)

    def require(self, name: str, k: int, left: float, right: float) -> None:
        __tracebackhide__ = True
        if not left <= right + _TOLERANCE * (1 + abs(left)):
            raise AssertionError(
                f"{name} fails at t = {self.rounds[k]}: {left:.10g} > {right:.10g}\n"
                f"x_t = {self.x[k]}, x_(t+1) = {self.x[k + 1]}, step = {self.eta[k]:.6g}\n"
                f"C_t = {self.games[k].tolist()}\n{self.study!r}"
            )


def _path(study: Any, step: UserStep | None, count: int) -> _Path:
    study = as_study(study)
    learner, c = study.learner, study.family.c
    if learner.rule or learner.mirror.sigma is None:
        raise InputError("the inequalities need a strongly convex ψ and a best-responding opponent")
    rounds = starting_round(c, learner) + np.arange(count)
    games, eta = c.at(rounds), evaluate(1 / learner.schedule, rounds)[0]
    if step is None:
        result = run(c, learner, Plan(int(rounds[-1]), series=True, checked=False))
        return _Path(study, rounds, games, eta, np.vstack([result.strategies, result.x]))  # type: ignore[list-item]
    x = [np.array(learner.start, float)]
    for t, game, size in zip(rounds, games, eta):
        x.append(np.array(step(x[-1].copy(), game.copy(), float(size)), float))
        if x[-1].shape != x[0].shape or not (
            x[-1].min() >= 0 and abs(x[-1].sum() - 1) < _TOLERANCE
        ):
            raise AssertionError(f"at t = {t} the step returned {x[-1]}, which is not a strategy")
    return _Path(study, rounds, games, eta, np.array(x))


def assert_one_step(study: Any, step: UserStep | None = None, *, rounds: int = 30) -> None:
    """Lemma 1: η·⟨g, x_t − u⟩ ≤ D(u, x_t) − D(u, x_(t+1)) + K_t·η², for some best response's g."""
    __tracebackhide__ = True
    path = _path(study, step, rounds)
    points = path.comparators()
    distances = np.array([[path.divergence(u, k) for u in points] for k in range(rounds + 1)])
    for k, (eta, coefficient) in enumerate(zip(path.eta, path.coefficients())):
        if np.isinf(distances[k : k + 2]).any() and path.x[k : k + 2].min() == 0 and step is None:
            continue  # a weight is below float64's range
        left = eta * path.responses(k) @ (path.x[k] - points).T
        excesses = left - (distances[k] - distances[k + 1] + coefficient * eta**2)
        path.require("Lemma 1 (left side minus right side)", k, _least_excess(excesses), 0)


def _least_excess(excesses: np.ndarray) -> float:
    """Rows are pure responses, and columns comparators. The excess is linear in the response, so
    the best mixture leaves the value of this matrix as a game."""
    pure = excesses.max(axis=1).min()
    if pure <= 0 or len(excesses) == 1 or not np.isfinite(excesses).all():
        return float(pure)
    return float(solve_game(Matrix(excesses)).value)


def assert_cumulative_bound(study: Any, step: UserStep | None = None, *, rounds: int = 100) -> None:
    """Inequality (A): Σ (V_t(x_t) − V_t(u))/λ_t + D(u, x_(T+1)) ≤ D(u, x_1) + Σ K_t/λ_t²."""
    __tracebackhide__ = True
    path = _path(study, step, rounds)
    squares = np.cumsum(path.coefficients() * path.eta**2)
    for u in path.comparators():
        regrets = np.cumsum(path.eta * (path.worst(path.x[:-1]) - path.worst(u)))
        for k in np.unique(np.geomspace(1, rounds, 12).astype(int)) - 1:
            final = path.divergence(u, k + 1)
            left = regrets[k] + (0 if step is None and np.isinf(final) else final)
            path.require("inequality (A)", k, left, path.divergence(u, 0) + squares[k])


def assert_last_iterate_bound(
    study: Any, step: UserStep | None = None, *, rounds: int = 60
) -> None:
    """Inequality (B) with L = 0, on the last stretch of the second half where λ_t does not fall.

    It checks only that the last f_t/λ_t is not far above their mean over that stretch. That is no
    test of convergence: a gap that stays large passes, as under gradient ascent once it is stuck.
    Use `assert_rate` for the rate of a study, and `assert_one_step` for your own step.
    """
    __tracebackhide__ = True
    path = _path(study, step, rounds)
    first = max([rounds // 2, *(np.flatnonzero(np.diff(path.eta) > 0) + 1)])
    games, eta = path.games[first:], path.eta[first:]
    weighted = path.gaps()[first:] * eta
    w = max(np.ptp(games - game, axis=(1, 2)).max() for game in games)
    extra = (w * eta[0] + 2 * path.coefficients().max() * eta[0] ** 2) * np.log(len(eta))
    path.require("inequality (B)", rounds - 1, weighted[-1], weighted.mean() + extra)


def assert_sharp_bound(study: Any, step: UserStep | None = None, *, rounds: int = 100) -> None:
    """Inequality (C) for PGD: dist(x_t, Z) ≤ r_t, where Z is the Nash set of the last A_t."""
    __tracebackhide__ = True
    path = _path(study, step, rounds)
    if path.study.learner.mirror.kind != "euclidean":
        raise InputError("inequality (C) is about projected gradient descent")
    base = path.study.family.a.at(path.rounds[-1:])[0]
    target = NashSet(Matrix(base))
    if (mu := target.sharpness) is None:
        raise InputError("the game is too degenerate for its sharpness to be computed")
    if mu == np.inf:
        return  # every strategy lies in Z
    errors = np.ptp(path.games - base, axis=(1, 2))
    thetas = 2 * (2 * errors + path.coefficients() * path.eta) / mu
    radius = target.distance(path.x[0])
    for k, (eta, theta) in enumerate(zip(path.eta, thetas)):
        radius = max(radius - mu * eta / 2, theta + mu * eta / 2)
        path.require("inequality (C)", k, target.distance(path.x[k + 1]), radius)
