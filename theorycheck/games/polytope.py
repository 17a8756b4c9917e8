"""The set of optimal strategies as a polytope in its own affine hull."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from theorycheck.games.cones import extreme_rays, independent_rows, null_space, primitive
from theorycheck.games.matrix import Matrix, Vector, from_flint, integers, support, to_flint
from theorycheck.games.simplex import deepest
from theorycheck.games.solve import Solution, solved


@dataclass(frozen=True)
class Polytope:
    """The points (origin + zᵀ·directions)/denominator with walls·z ≤ room, all in integers."""

    origin: np.ndarray
    denominator: int
    directions: np.ndarray
    walls: np.ndarray
    room: np.ndarray
    inward: np.ndarray

    @staticmethod
    def optimal(matrix: Matrix, solution: Solution) -> Polytope:
        """By complementary slackness with the opponent's strategy, most of the game drops out."""
        m, free = matrix.shape[0], solution.best_rows
        origin, denominator = integers(solution.x)
        within = np.empty((0, free.sum()), object)
        if not solution.nondegenerate:
            entries = matrix.exact[0]
            equal = entries[free][:, support(solution.y)].T
            within = null_space(np.vstack([equal, np.ones(free.sum(), object)]))
        directions = np.zeros((len(within), m), object)
        directions[:, free] = within
        none = np.empty(0, object)
        while len(directions):
            payoffs = origin @ entries
            walls = np.vstack(
                [-directions.T, from_flint(to_flint(directions) * to_flint(entries)).T]
            )
            room = np.concatenate([origin, payoffs.max() - payoffs])
            rows = primitive(np.column_stack([walls, room])[(walls != 0).any(axis=1)])
            rows = np.array(list(dict.fromkeys(map(tuple, rows))), object)
            walls, room = rows[:, :-1], rows[:, -1]
            tight = walls[room == 0]
            if not len(tight):
                return Polytope(origin, denominator, directions, walls, room, 0 * walls[0])
            split, strict = deepest(np.hstack([tight, -tight]).tolist())
            if all(strict):
                inward = np.subtract(*np.array(split, object).reshape(2, -1))
                return Polytope(origin, denominator, directions, walls, room, inward)
            directions = primitive(null_space(tight[~np.array(strict)]) @ directions)
        return Polytope(origin, denominator, np.empty((0, m), object), none, none, none)

    @property
    def dimension(self) -> int:
        return len(self.directions)

    def point(self, z: np.ndarray, weight: int) -> Vector:
        """The point at z/weight."""
        numerators = self.origin * weight + z @ self.directions
        return tuple(Fraction(int(n), int(self.denominator * weight)) for n in numerators)

    @cached_property
    def centre(self) -> Vector:
        """A point of the relative interior, which has the largest support."""
        if not self.dimension:
            return self.point(self.inward, 1)
        rises = self.walls @ self.inward
        steps = [Fraction(room, 2 * rise) for room, rise in zip(self.room, rises) if rise > 0]
        step = min(steps, default=Fraction(0))
        return self.point(self.inward * step.numerator, step.denominator)

    def vertices(self) -> list[Vector]:
        if not self.dimension:
            return [self.centre]
        rays = extreme_rays(np.column_stack([self.walls, -self.room]))
        return sorted((self.point(ray[:-1], ray[-1]) for ray in rays), reverse=True)

    @cached_property
    def _gram(self) -> np.ndarray:
        return self.directions @ self.directions.T

    def project(self, point: Vector) -> Vector:
        """The nearest point, by an exact active-set method that CVXPY's answer may cut short."""
        if not self.dimension:
            return self.centre
        numerators, weight = integers(point)
        pull = self.directions @ (numerators * self.denominator - self.origin * weight)
        if self.dimension > 6 and (guess := self._guess_active(point)) is not None:
            z, scale, multipliers = self._nearest_on(guess, pull, weight)
            if (multipliers >= 0).all() and (self.walls @ z <= self.room * scale).all():
                return self.point(z, scale)
        active: list[int] = []
        z, scale = np.zeros(self.dimension, object), 1
        while True:
            goal, goal_scale, multipliers = self._nearest_on(active, pull, weight)
            now = (self.room * scale - self.walls @ z) * goal_scale
            then = (self.room * goal_scale - self.walls @ goal) * scale
            if blocks := [
                (Fraction(now[i], now[i] - then[i]), i) for i in np.flatnonzero(then < 0)
            ]:
                share, wall = min(blocks)
                moved = z * (1 - share) / scale + goal * share / goal_scale
                z, scale = integers(moved)
                active.append(int(wall))
            elif (multipliers >= 0).all():
                return self.point(goal, goal_scale)
            else:
                z, scale = goal, goal_scale
                active.remove(min(w for w, m in zip(active, multipliers) if m < 0))

    def _nearest_on(
        self, active: list[int], pull: np.ndarray, weight: int
    ) -> tuple[np.ndarray, int, np.ndarray]:
        """The nearest point on the active walls, with its denominator and their multipliers."""
        walls, zeros = self.walls[active], np.zeros((len(active),) * 2, object)
        system = to_flint(np.block([[self._gram, walls.T], [walls, zeros]]))
        right = to_flint(np.concatenate([pull, self.room[active] * weight]).reshape(-1, 1))
        numerators, denominator = system.solve(right).numer_denom()
        answer = from_flint(numerators).ravel()
        return answer[: self.dimension], int(denominator) * weight, answer[self.dimension :]

    def _guess_active(self, point: Vector) -> list[int] | None:
        import cvxpy as cp

        lengths = abs(self.directions).max(axis=1)
        walls = self.walls * Fraction(self.denominator) / lengths
        sizes = abs(walls).max(axis=1)
        room = np.minimum(self.room / sizes, 10**6).astype(float)
        z = cp.Variable(self.dimension)
        inside = (walls / sizes[:, None]).astype(float) @ z <= room
        offset = np.clip(self.origin * Fraction(1, self.denominator) - np.array(point), -1e9, 1e9)
        position = (self.directions / lengths[:, None]).astype(float).T @ z + offset.astype(float)
        if not solved(cp.Problem(cp.Minimize(cp.sum_squares(position)), [inside]), "CLARABEL"):
            return None
        pressed = [i for i in np.argsort(-inside.dual_value) if inside.dual_value[i] > 1e-6]
        return [pressed[k] for k in independent_rows(self.walls[pressed])] if pressed else []
