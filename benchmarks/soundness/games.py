"""Nash sets, and families of small games, against enumeration in fractions."""

from fractions import Fraction as F
from itertools import combinations

import numpy as np
from scipy.optimize import linprog

import theorycheck as tc
from tests import oracles


def single(rng):
    m, n, top = rng.randint(1, 6), rng.randint(1, 6), rng.choice([1, 2, 9])
    scale, tilt = F(10) ** rng.randint(-12, 12), rng.choice([0, 0, F(1, 10**9), F(1, 10**20)])
    matrix = [
        [scale * (rng.randint(-top, top) + tilt * rng.randint(-1, 1)) for _ in range(n)]
        for _ in range(m)
    ]
    result, (value, vertices) = tc.nash_set(matrix), oracles.nash(matrix)
    point = np.array([F(rng.randint(-3, 9), 7) for _ in range(m)])
    nearest = np.array(result.project(point))
    right = (result.value, set(result.vertices)) == (value, vertices) and nearest in result
    right = right and all((point - nearest) @ (vertex - nearest) <= 0 for vertex in vertices)
    return "right" if right else "wrong", matrix


# Each takes the round and s = t^(−1/2); the oracle uses a rational s.
PARTS = {
    "t^(-1/2)": lambda t, s: s,
    "1/t": lambda t, s: s**2,
    "t^(-3/2)": lambda t, s: s**3,
    "1/(t + 3)": lambda t, s: s**2 / (1 + 3 * s**2),
    "(-1)^t/t": lambda t, s: (-1) ** t * s**2,
    "(-1)^t": lambda t, s: (-1) ** t,
    "(t % 3)/sqrt(t)": lambda t, s: t % 3 * s,
}


def degenerate(rng):
    m, n, parts = rng.randint(2, 4), rng.randint(2, 3), rng.sample(sorted(PARTS), rng.randint(1, 3))
    cells = [
        [(rng.randint(-1, 1), rng.choice([0, 0, 1, -1, 2]), rng.choice(parts)) for _ in range(n)]
        for _ in range(m)
    ]
    table = [[f"{a} + ({b})*({part})" for a, b, part in row] for row in cells]
    result = tc.check_family(tc.Study(A=table))
    if result.decomposable.basis != "proof":
        return "unknown", table
    games = [
        [[[a + b * PARTS[part](t, s) for a, b, part in row] for row in cells] for t in range(6)]
        for s in (F(1, 10**10), F(1, 10**20))
    ]
    corners = [oracles.nash(game)[1] for game in games[1]]
    if result.limit_point is None:
        return "right" if _spread(corners) > 1e-6 else "wrong", table
    sets = [[tc.nash_set(game) for game in scale] for scale in games]

    def exponent(point):
        near, far = (max(one.distance(point) for one in scale) for scale in sets)
        return np.inf if far == 0 else np.log10(near / far + 1e-300) / 20

    limits = {tuple(x.limit_denominator(1000) for x in vertex) for one in corners for vertex in one}
    rivals = [*limits, *(np.add(a, b) / 2 for a, b in combinations(limits, 2))]
    q = float(result.q)
    right = np.isclose(exponent([F(x) for x in result.limit_point]), q, atol=1e-3)
    return "right" if right and all(exponent(x) <= q + 1e-3 for x in rivals) else "wrong", table


def _spread(corners):
    """The least radius within which one point is near the convex hull of every set."""
    blocks = [np.array(list(one), float).T for one in corners]
    m, sizes = len(blocks[0]), [block.shape[1] for block in blocks]
    upper, sums = [], []
    for k, block in enumerate(blocks):
        spread = np.zeros((m, sum(sizes)))
        spread[:, sum(sizes[:k]) : sum(sizes[: k + 1])] = block
        upper += [
            np.hstack([side * spread, -side * np.eye(m), -np.ones((m, 1))]) for side in (1, -1)
        ]
        sums.append([*spread.sum(axis=0), *[0] * (m + 1)])
    upper = np.vstack(upper)
    return linprog(
        np.eye(upper.shape[1])[-1], upper, np.zeros(len(upper)), sums, np.ones(len(sums))
    ).fun
