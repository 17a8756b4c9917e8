"""Families whose supports change or whose limit is degenerate, against exact late Nash sets."""

from fractions import Fraction as F
from functools import cache

import numpy as np
import sympy as sp

import theorycheck as tc
from benchmarks.soundness.trees import mp

PARTS = {
    "sin(t)": mp.sin,
    "sin(t)/2": lambda t: mp.sin(t) / 2,
    "cos(t)": mp.cos,
    "abs(sin(t))": lambda t: abs(mp.sin(t)),
    "max(sin(t), 0)": lambda t: max(mp.sin(t), 0),
    "(1 + sin(t))": lambda t: 1 + mp.sin(t),
    "sin(t)/t": lambda t: mp.sin(t) / t,
    "1/sqrt(t)": lambda t: 1 / mp.sqrt(t),
    "1/t": lambda t: 1 / t,
}
FAR = 10**40


@cache
def _rounds():
    """Late rounds, with some in which t is within about 1/t of each multiple of π/4."""
    ratio = F(str(mp.nstr(mp.pi / 4, 200)))
    near = (ratio.limit_denominator(FAR * 2**k).numerator for k in range(12))
    return [*range(FAR, FAR + 40), *{t * odd for t in near for odd in (1, 2, 3, 4, 5, 6, 7)}]


def _fraction(x):
    return F(str(mp.nstr(x, 160))) if x else F(0)


def oscillating(rng):
    shape = rng.choice([(2, 2), (2, 3), (3, 2), (3, 3)])

    def draw(values):
        return np.array([[rng.choice(values) for _ in range(shape[1])] for _ in range(shape[0])])

    terms = {part: draw([0, 0, 1, -1]) for part in rng.sample(list(PARTS), rng.randint(1, 2))}
    base = draw([-1, 0, 0, 1, 2]) * rng.choice([0, 1, 1, 1])
    table = [
        [
            " + ".join([str(base[i, j]), *(f"({m[i, j]})*{part}" for part, m in terms.items())])
            for j in range(shape[1])
        ]
        for i in range(shape[0])
    ]
    record = tc.check_family(tc.Study(A=table)).to_dict()
    if record["clauses"]["converging"]["basis"] != "proof":
        return "unknown", table
    games = (
        base.astype(object)
        + sum(m.astype(object) * _fraction(PARTS[part](mp.mpf(t))) for part, m in terms.items())
        for t in _rounds()
    )
    sets = [tc.nash_set(game.tolist()) for game in games]
    return ("right" if _agrees(record, sets) else "wrong"), (table, record["q"])


def _agrees(record, sets):
    if record["limit_point"] is None:
        # Alternating projections find a point near all the sets, if there is one.
        point = sets[0].vertices[0]
        for one in sets * 3:
            point = [weight.limit_denominator(10**30) for weight in one.project(point)]
        return max(one.distance(point) for one in sets) > 1e-12
    point = [F(str(sp.N(sp.sympify(weight), 150))) for weight in record["limit_point"]]
    largest = max(one.distance(point) for one in sets)
    if record["q"] == "oo":
        return largest < 1e-130
    found = -np.log10(max(largest, 1e-130)) / 40 - float(F(record["q"]))
    return abs(found) < 0.15 if record["q_is_supremum"] else found > -0.15


def repeated(rng):
    """A + B/t, where A repeats rows, columns or both."""
    numbers = np.random.default_rng(rng.getrandbits(32))
    rows, columns = (numbers.integers(0, rng.choice([7, 40]), 13) for _ in range(2))
    a = numbers.integers(-50, 51, (40, 40))[np.ix_(rows, columns)]
    b = numbers.integers(-9, 10, (13, 13))[np.arange(13) if rng.random() < 0.7 else rows % 13]
    matrices = {"M": a.tolist(), "B": b.tolist()}
    record = tc.check_family(tc.Study(A="M + B/t", matrices=matrices)).to_dict()
    if record["decomposable"]["basis"] != "proof":
        return "unknown", matrices
    late = tc.nash_set((a.astype(object) * FAR + b).tolist())
    return ("right" if record["limit_point"] and _agrees(record, [late]) else "wrong"), matrices
