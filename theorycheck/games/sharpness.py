"""The largest μ with V(x) − v ≥ μ·dist₂(x, X*) for every strategy x.

It is attained at a vertex of V's epigraph that shares an edge with the optimal face.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, fmpq

from theorycheck.formula.balls import precision
from theorycheck.games.cones import extreme_rays, primitive
from theorycheck.games.matrix import Matrix, Vector, integers, to_flint
from theorycheck.games.polytope import Polytope


def square_root(x: Fraction) -> float:
    with precision(80):
        return float(arb(fmpq(x.numerator, x.denominator)).sqrt())


def squared_distance(a: Vector, b: Vector) -> Fraction:
    numerators, denominator = integers([*a, *b])
    difference = numerators[: len(a)] - numerators[len(a) :]
    return Fraction(difference @ difference, denominator**2)


def sharpness(matrix: Matrix, optimal: Polytope, vertices: list[Vector]) -> float:
    """Infinite if every strategy is optimal."""
    entries, unit = matrix.exact
    m, n = matrix.shape
    if m == 1:
        return np.inf
    # The epigraph, in the changes of the first m − 1 weights and of the payoff.
    lift = np.vstack([np.eye(m - 1, dtype=int), -np.ones(m - 1, int)]).astype(object)
    walls = np.vstack([-lift, (entries[:-1] - entries[-1]).T])
    walls = np.column_stack([walls, np.array([0] * m + [-1] * n, object)])
    neighbours: dict[Vector, Fraction] = {}
    for vertex in vertices:
        x, denominator = integers(vertex)
        payoffs = x @ entries
        room = np.concatenate([x, payoffs.max() - payoffs])
        cone = np.array(list(dict.fromkeys(map(tuple, primitive(walls[room == 0])))), object)
        if not optimal.dimension:
            return _flattest_edge(cone, unit)
        for ray, length in _edges(cone, walls, room):
            end = (x + np.append(ray[:-1], -ray[:-1].sum()) * length) / denominator
            neighbours[tuple(end)] = ray[-1] * length / (denominator * unit)
    # The nearest vertex bounds the distance, so most neighbours need no projection.
    corners, best = np.array(vertices, float), np.inf
    reach = {p: np.linalg.norm(corners - np.array(p, float), axis=1).min() for p in neighbours}
    for point in sorted(neighbours, key=lambda p: neighbours[p] / Fraction(reach[p] + 1e-14)):
        if neighbours[point] / Fraction(reach[point] + 1e-14) > best:
            break
        distance = squared_distance(point, optimal.project(point))
        best = min(best, square_root(neighbours[point] ** 2 / distance))
    return best


def _edges(cone: np.ndarray, walls: np.ndarray, room: np.ndarray) -> Iterator[tuple]:
    """The rising edges at a vertex that end somewhere, with their lengths."""
    for ray in extreme_rays(cone):
        if ray[-1] > 0 and ray[:-1].any():
            yield ray, min(Fraction(r, rise) for r, rise in zip(room, walls @ ray) if rise > 0)


def _flattest_edge(cone: np.ndarray, unit: int) -> float:
    """With one optimal strategy, only the slopes of the edges matter."""
    simple, bits = len(cone) == cone.shape[1], 128
    rays = None if simple else extreme_rays(cone).tolist()
    while True:
        with precision(bits):
            # Balls are far quicker here than an exact inverse, and as certain.
            edges = rays or (-arb_mat(to_flint(cone)).inv(nonstop=True)).transpose().tolist()
            steepness = arb(0)
            for *move, rise in edges:
                length = (arb(sum(x * x for x in move)) + sum(move) * sum(move)) / (rise * rise)
                steepness = steepness.max(length) if length.is_finite() else length
                if not steepness.is_finite():
                    break
            if steepness.is_finite() and steepness.rel_accuracy_bits() > 55:
                return float(1 / (steepness.sqrt() * unit))
        bits *= 2
