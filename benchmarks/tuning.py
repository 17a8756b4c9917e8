"""`tune` against a 10×10 grid of c·t^α, and the every-round bounds against the run.

python -m benchmarks.tuning [SEED]
"""

import sys
import time
from itertools import product

import numpy as np

import theorycheck as tc

GRID = list(product(np.geomspace(0.03, 100, 10), np.linspace(0.55, 1, 10)))
# The shape, the gap and the horizon.
TUNED = [((3, 3), 1e-3, 10**5), ((3, 3), 1e-2, 10**4), ((10, 20), 1e-2, 10**5)]
TUNED += [((10, 20), 3e-3, 10**5), ((100, 200), 3e-2, 10**5)]


def study(shape, method, seed):
    """At 3×3, weighted rock-paper-scissors, since most random games that small are pure."""
    matrices = {
        name: {"uniform": [-5, 5], "shape": list(shape), "seed": seed + k}
        for k, name in enumerate("AB")
    }
    if shape == (3, 3):
        a, b, c = np.random.default_rng(seed).uniform(1, 5, 3).round(2).tolist()
        matrices["A"] = [[0, a, -b], [-a, 0, c], [b, -c, 0]]
    return tc.Study(matrices=matrices, A="A", E="B/t", method=method, schedule="t^0.7")


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def on_the_grid(one, gap, rounds):
    schedules = (one.replace(schedule=f"{c:.3g}*t^{alpha:.2f}") for c, alpha in GRID)
    runs = (tc.simulate(each, rounds=rounds, gaps=[gap]) for each in schedules)
    return min(filter(None, (run.reached[0].stays_from for run in runs)), default=None)


def tuning(seed):
    print("| Game | Method | Gap | Best of the grid | `tune` | Share of the grid's time |")
    print("|---|---|---|---|---|---|")
    for (shape, gap, rounds), method in product(TUNED, ("hedge", "pgd")):
        one = study(shape, method, seed)
        tc.verify(study(shape, method, seed + 99), rounds=100)
        best, slow = timed(lambda: on_the_grid(one, gap, rounds))  # noqa: B023
        tuned, quick = timed(lambda: tc.tune(one, gap=gap, rounds=rounds))  # noqa: B023
        row = (
            "{}×{}".format(*shape),
            method,
            gap,
            best,
            tuned.best.stays_from,
            f"{quick / slow:.2f}",
        )
        print("|", " | ".join(map(str, row)), "|", flush=True)


def bounds(seed, last=10**6):
    print("| Game | Method | From the start | Restarted | Share of the run's time |")
    print("|---|---|---|---|---|")
    for shape, method in product([(3, 3), (10, 20), (100, 200)], ("hedge", "pgd")):
        one = study(shape, method, seed)
        assert tc.verify(study(shape, method, seed + 99), rounds=100, at=[100])
        result = tc.verify(one, rounds=last, at=[last])
        run, slow = timed(lambda: tc.simulate(one, rounds=last))  # noqa: B023
        found, quick = timed(lambda: result.bounds)  # noqa: B023
        largest = max(window.max_gap for window in run.windows if window.first > last / 2)
        ratios = {bound.start > 1: f"{bound.gap / largest:.3g}" for bound in found}
        row = "{}×{}".format(*shape), method, ratios.get(False), ratios.get(True)
        print("|", " | ".join(map(str, (*row, f"{quick / slow:.2f}"))), "|", flush=True)


if __name__ == "__main__":
    for table in (bounds, tuning):
        table(int(sys.argv[1]) if sys.argv[1:] else 0)
