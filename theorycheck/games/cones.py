"""Exact linear algebra on integer arrays: null spaces, independent rows, and extreme rays."""

from math import gcd

import numpy as np
from flint import nmod_mat

from theorycheck.core import limits
from theorycheck.core.errors import Undecided
from theorycheck.games.matrix import from_flint, to_flint


def primitive(rows: np.ndarray) -> np.ndarray:
    """Each row divided by its greatest common divisor."""
    divisors = np.array([gcd(*row) or 1 for row in rows], object)
    return rows // divisors.reshape(-1, 1)


def null_space(equations: np.ndarray) -> np.ndarray:
    """A basis, as rows."""
    matrix, size = to_flint(equations), equations.shape[1]
    if nmod_mat(matrix, 2**61 - 1).rank() == size:
        return np.empty((0, size), object)
    basis, nullity = matrix.nullspace()
    return primitive(from_flint(basis).T[:nullity])


def independent_rows(rows: np.ndarray) -> list[int]:
    """The first rows that span all of them."""
    reduced, _, rank = to_flint(rows.T).rref()
    return [next(j for j in range(len(rows)) if reduced[i, j] != 0) for i in range(rank)]


def extreme_rays(cone: np.ndarray) -> np.ndarray:
    """The edges of the pointed cone {r: cone·r ≤ 0}, by the double description method."""
    size = cone.shape[1]
    first = independent_rows(cone)
    rays = primitive(-from_flint(to_flint(cone[first]).inv().numer_denom()[0]).T)
    touching = ~np.eye(size, dtype=bool)
    for row in np.delete(cone, first, axis=0):
        heights = rays @ row
        outside, inside = np.flatnonzero(heights > 0), np.flatnonzero(heights < 0)
        if not outside.size:
            continue
        kept = heights <= 0
        a, b = _adjacent(touching, outside, inside, size, limits.VERTICES - kept.sum())
        crossings = heights[a, None] * rays[b] - heights[b, None] * rays[a]
        rays = np.vstack([rays[kept], primitive(crossings)])
        on_row = np.concatenate([heights[kept] == 0, np.ones(len(a), bool)])
        touching = np.column_stack([np.vstack([touching[kept], touching[a] & touching[b]]), on_row])
    return rays


def _adjacent(
    touching: np.ndarray, outside: np.ndarray, inside: np.ndarray, size: int, room: int
) -> tuple[np.ndarray, np.ndarray]:
    """Two rays are adjacent when no third one touches every facet that both touch."""
    counts = touching.astype(np.float32)
    pairs = np.argwhere(counts[outside] @ counts[inside].T >= size - 2)
    found = np.empty((0, 2), int)
    for start in range(0, len(pairs), 2000):
        chunk = pairs[start : start + 2000]
        shared = counts[outside[chunk[:, 0]]] * counts[inside[chunk[:, 1]]]
        found = np.vstack([found, chunk[(shared @ (1 - counts).T == 0).sum(axis=1) == 2]])
        if len(found) > room:
            raise Undecided(f"the search passes more than {limits.VERTICES:,} vertices")
    return outside[found[:, 0]], inside[found[:, 1]]
