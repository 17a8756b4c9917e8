"""Sequences of known rate, and how the fit and a plain log-log regression judge them."""

from typing import NamedTuple

import numpy as np

import theorycheck as tc


class Case(NamedTuple):
    kind: str
    rounds: np.ndarray
    gaps: np.ndarray
    alpha: float
    truth: float


SHAPES = {
    "power": lambda t, g: np.ones_like(t),
    "oscillating": lambda t, g: abs(np.sin(g.uniform(0.05, 2) * t)),
    "noisy": lambda t, g: g.uniform(0, 1, len(t)),
    "log-normal noise": lambda t, g: np.exp(0.1 * g.normal(size=len(t))),
    "exact zeros": lambda t, g: 1.0 * (t % g.integers(2, 9) == 0),
    "spikes on squares": lambda t, g: np.where(np.sqrt(t) % 1 == 0, 1, t**-0.5),
    "spikes on powers": lambda t, g: np.where(
        np.isin(t, g.integers(2, 5) ** np.arange(25)), 1, 1 / t
    ),
    "log factor": lambda t, g: np.log(t + 1) ** g.choice([-2, -1, -0.5, 0.5, 1, 2]),
    "noisy log factor": lambda t, g: np.log(t + 1) ** g.choice([-1, 1]) * g.uniform(0, 1, len(t)),
    "second term": lambda t, g: 1 + g.uniform(1, 20) * t ** -g.uniform(0.3, 1),
    "late start": lambda t, g: (t / (t + g.uniform(10, 300))) ** 0.5,
    "sawtooth": lambda t, g: (t / 2 ** np.floor(np.log2(t))) ** g.uniform(0.3, 1),
}


def synthetic(count, generator):
    for k in range(count):
        kind, shape = list(SHAPES.items())[k % len(SHAPES)]
        alpha = round(generator.uniform(0.55, 0.95), 2)
        truth = alpha - 1 + generator.choice([-0.6, -0.3, -0.15, -0.1, -0.03, 0.03, 0.1, 0.15, 0.3])
        t = np.arange(1.0, generator.choice([10**4, 10**5, 10**6]) + 1)
        gaps = 10 ** generator.uniform(-2, 1) * t**truth * shape(t, generator)
        if k % 5 == 0 and "spikes" not in kind and "zeros" not in kind:
            logged = np.unique(np.geomspace(1, len(t), 3000).astype(int)) - 1
            kind, t, gaps = f"{kind}, partly logged", t[logged], gaps[logged]
        yield Case(kind, t, gaps, alpha, truth)


def regression(case):
    """The least-squares slope over all positive gaps, with its textbook 95% interval."""
    keep = case.gaps > 0
    line, covariance = np.polyfit(np.log(case.rounds[keep]), np.log(case.gaps[keep]), 1, cov=True)
    low, high = line[0] + 2 * np.sqrt(covariance[0, 0]) * np.array([-1, 1])
    bound = case.alpha - 1
    return "holds" if high < bound else "fails" if low > bound else "unknown", (low, high)


def ours(case):
    result = tc.fit_rate(case.rounds, case.gaps, schedule=f"t^{case.alpha}")
    return result.rate.status, result.interval


def score(cases, judge):
    """Wrong verdicts, the share decided among clear cases, and the intervals' coverage."""
    wrong, decided, covered = 0, [], []
    for case in cases:
        status, interval = judge(case)
        distance = case.truth - (case.alpha - 1)
        wrong += status == ("fails" if distance < 0 else "holds")
        if abs(distance) > 0.0999:
            decided.append(status != "unknown")
        covered.append(interval is not None and interval[0] <= case.truth <= interval[1])
    return wrong, np.mean(decided), np.mean(covered)


def cases(seed, count=240):
    return list(synthetic(count, np.random.default_rng(seed)))
