"""The provers against independent evaluation, on generated schedules, games and families.

python -m benchmarks.soundness [SEED]
"""

import random
import sys
from collections import Counter
from fractions import Fraction as F
from itertools import combinations

import mpmath as mp
import numpy as np
from scipy.optimize import linprog

import theorycheck as tc
from tests import oracles

# Text, its mpmath value, and the exponents of t, log t and log log t in its growth.
ATOMS = [
    ("t", lambda t: t, (1, 0, 0)),
    ("(t + 1000)", lambda t: t + 1000, (1, 0, 0)),
    ("log(t + 1)", lambda t: mp.log(t + 1), (0, 1, 0)),
    ("log(log(t + 2))", lambda t: mp.log(mp.log(t + 2)), (0, 0, 1)),
    ("harmonic(t)", mp.harmonic, (0, 1, 0)),
    ("3", lambda t: mp.mpf(3), (0, 0, 0)),
    ("(2 + sin(t))", lambda t: 2 + mp.sin(t), (0, 0, 0)),
    ("(2 + cos(sqrt(t)))", lambda t: 2 + mp.cos(mp.sqrt(t)), (0, 0, 0)),
    ("(2 + (-1)^t)", lambda t: 3 - 2 * (t % 2), (0, 0, 0)),
    ("(1 + t % 3)", lambda t: 1 + t % 3, (0, 0, 0)),
    ("ceil(t/7)", lambda t: mp.ceil(t / 7), (1, 0, 0)),
    ("(2^floor(log2(t)))", lambda t: 2 ** mp.floor(mp.log(t, 2)), (1, 0, 0)),
    ("(sqrt(t + 1) - sqrt(t))", lambda t: mp.sqrt(t + 1) - mp.sqrt(t), (F(-1, 2), 0, 0)),
    ("(e - (1 + 1/t)^t)", lambda t: mp.e - (1 + 1 / t) ** t, (-1, 0, 0)),
    ("(1/t - sin(1/t))", lambda t: 1 / t - mp.sin(1 / t), (-3, 0, 0)),
    ("(t^(1/t) - 1 + t^-2)", lambda t: t ** (1 / t) - 1 + t**-2, (-1, 1, 0)),
    ("(gamma(t + 1/2)/gamma(t))", lambda t: mp.gamma(t + 0.5) / mp.gamma(t), (F(1, 2), 0, 0)),
    ("(pi/2 - atan(t))", lambda t: mp.pi / 2 - mp.atan(t), (-1, 0, 0)),
]


def formula(rng, depth):
    if not depth:
        return rng.choice(ATOMS)
    (a, f, p), (b, g, q) = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    r = F(rng.choice(["1/2", "2", "-1", "3/4", "1/3", "-1/2"]))
    return rng.choice([
        (f"({a}*{b})", lambda t: f(t) * g(t), tuple(x + y for x, y in zip(p, q))),
        (f"({a}/{b})", lambda t: f(t) / g(t), tuple(x - y for x, y in zip(p, q))),
        (f"({a} + {b})", lambda t: f(t) + g(t), max(p, q)),
        (f"max({a}, {b})", lambda t: max(f(t), g(t)), max(p, q)),
        (f"min({a}, {b})", lambda t: min(f(t), g(t)), min(p, q)),
        (f"({a} if t < 10^9 else {b})", g, q),
        (f"({a}^({r}))", lambda t: f(t) ** mp.convert(r), tuple(x * r for x in p)),
    ])  # fmt: skip


def schedule_case(rng):
    text, value, powers = formula(rng, rng.randrange(1, 4))
    m = F(rng.choice(["1/4", "1/2", "1"]))
    # Most schedules are moved onto a border, where the logarithms decide.
    shift = rng.choice([F(1), F(1, 2), 1 - m, F(4, 5)]) - powers[0]
    text, (a, b, c) = f"t^({shift})*{text}", (powers[0] + shift, *powers[1:])
    truths = [(a, b, c) <= (1, 1, 1), (2 * a, 2 * b, 2 * c) > (1, 1, 1), (a + m, b, c) > (1, 1, 1)]
    result = tc.check_schedule(text, eps=m, q="oo")
    verdicts = result.steps_diverge, result.squares_converge, result.drift_converges
    wrong = any(v.status == ("fails" if truth else "holds") for v, truth in zip(verdicts, truths))
    with mp.workdps(500):
        rounds = [mp.mpf(10**60 + k) for k in range(43)]
        values = [t ** (mp.mpf(shift.numerator) / shift.denominator) * value(t) for t in rounds]
        log = mp.log(rounds[0])
        assert abs(mp.log(values[0]) - a * log - b * mp.log(log) - c * mp.log(mp.log(log))) < 25, (
            text
        )
        # log log t passes a constant far later than 10^60.
        wrong |= (
            "log(log" not in text
            and result.monotone.proved
            and any(y < x * (1 - mp.eps**0.5) for x, y in zip(values, values[1:]))
        )
    return "wrong" if wrong else "proved" if all(v.basis for v in verdicts) else "unknown", text


def game_case(rng):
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
    return "proved" if right else "wrong", matrix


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


def family_case(rng):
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
        return "proved" if _spread(corners) > 1e-6 else "wrong", table
    sets = [[tc.nash_set(game) for game in scale] for scale in games]

    def exponent(point):
        near, far = (max(one.distance(point) for one in scale) for scale in sets)
        return np.inf if far == 0 else np.log10(near / far + 1e-300) / 20

    limits = {tuple(x.limit_denominator(1000) for x in vertex) for one in corners for vertex in one}
    rivals = [*limits, *(np.add(a, b) / 2 for a, b in combinations(limits, 2))]
    q = float(result.q)
    right = np.isclose(exponent([F(x) for x in result.limit_point]), q, atol=1e-3)
    return "proved" if right and all(exponent(x) <= q + 1e-3 for x in rivals) else "wrong", table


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


def audit(case, count, seed):
    rng, tally = random.Random(seed), Counter()
    for _ in range(count):
        outcome, subject = case(rng)
        tally[outcome] += 1
        if outcome != "proved":
            print(f"  {outcome}: {subject}", file=sys.stderr)
    return tally


if __name__ == "__main__":
    for case, count in ((schedule_case, 2000), (game_case, 2000), (family_case, 500)):
        print(case.__name__, dict(audit(case, count, int([*sys.argv, 0][1]))), flush=True)
