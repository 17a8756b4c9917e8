"""Each function yields rows of (job, our time, the rival's name, its time, the goal)."""

import contextlib
import json
import shutil
import subprocess
import sys
import time
import warnings
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import numpy as np
import sympy as sp

import theorycheck as tc
from benchmarks import baselines
from theorycheck.core.budget import within

CASES = Path(__file__).parent.parent / "tests" / "cases" / "schedules.jsonl"
_TRIES = count()


def seconds(work, repeats=1, clock=time.process_time):
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def wall(*command, repeats=3, **options):
    def run():
        subprocess.run(command, capture_output=True, **options)

    return seconds(run, repeats, time.perf_counter)


def schedules():
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    t = sp.Symbol("t", integer=True, positive=True)

    def theirs():
        for case in cases:
            # The case file is ours, so sympify may read it.
            formula = sp.sympify(case["lambda"], {"t": t}, rational=True)
            m = min(sp.sympify(case["eps"]), sp.sympify(case["q"]), 100)
            for term in (1 / formula, 1 / formula**2, t**-m / formula):
                with contextlib.suppress(Exception):
                    within(5, sp.Sum(term, (t, 100, sp.oo)).is_convergent)

    ours = seconds(lambda: [tc.check_schedule(c["lambda"], eps=c["eps"], q=c["q"]) for c in cases])
    yield f"{len(cases)} schedules", ours, "Sum.is_convergent", seconds(theirs), 10
    command = [sys.executable, "-m", "theorycheck", "schedule", "t^0.7", "--eps", "1", "--q", "1"]
    rival = wall(sys.executable, "-c", "import sympy", repeats=7)
    yield "`schedule t^0.7`, wall time", wall(*command, repeats=7), "import sympy", rival, 0.5


def _cvxpy(matrix):
    import cvxpy as cp

    x, v = cp.Variable(len(matrix), nonneg=True), cp.Variable()
    cp.Problem(cp.Minimize(v), [matrix.T @ x <= v, cp.sum(x) == 1]).solve()


def _lrs(matrix):
    """One exact linear program, which gives a point and not the set. It is stopped at 60 s."""
    entries, m = tc.nash_set(matrix).matrix.exact[0], len(matrix)
    rows = [[1, *-column] for column in (entries - entries.min() + 1).T]
    rows += [[0, *unit] for unit in np.eye(m, dtype=int)]
    lines = ["H-representation", "begin", f"{len(rows)} {m + 1} rational"]
    lines += [
        *(" ".join(map(str, row)) for row in rows),
        "end",
        "maximize 0" + " 1" * m,
        "lponly",
        "",
    ]
    with contextlib.suppress(subprocess.TimeoutExpired):
        return wall("lrs", repeats=1, input="\n".join(lines).encode(), timeout=60, check=True)
    return 60


def nash():
    generator = np.random.default_rng(11)
    games = {f"{m}×{2 * m}": generator.uniform(-5, 5, (m, 2 * m)) for m in (10, 100, 300)}
    games["degenerate 100×200"] = np.kron(generator.integers(-5, 6, (50, 100)), np.ones((2, 2)))
    _cvxpy(games["10×20"])
    for name, matrix in games.items():
        point, job = generator.dirichlet(np.ones(len(matrix))), f"Nash set and distance, {name}"
        ours = seconds(lambda: tc.nash_set(matrix).distance(point), 3)
        yield (
            job,
            ours,
            "CVXPY, floats",
            seconds(lambda: _cvxpy(matrix), 3),
            1 / 1.5 if name == "100×200" else None,
        )
        if find_spec("nashpy"):
            import nashpy

            with warnings.catch_warnings(action="ignore"):
                yield (
                    job,
                    ours,
                    "Nashpy, floats",
                    seconds(nashpy.Game(matrix).linear_program, 3),
                    None,
                )
        if shutil.which("lrs") and len(matrix) <= 100:
            yield job, ours, "lrs, exact", _lrs(matrix), None


def splits():
    """Each repeat has new constants, so that nothing is remembered."""
    cyclic, fresh = np.roll(np.eye(6), 1, 1) - np.roll(np.eye(6), -1, 1), count(0, 40)

    def judge(**game):
        wave = {"entry": f"sin(i*j + {next(fresh)})/t", "shape": [6, 6]}
        tc.check_family(tc.Study(matrices={"M": cyclic, "S": wave}, schedule="t", **game))

    alone, given = seconds(lambda: judge(C="M + S"), 5), seconds(lambda: judge(A="M", E="S"), 5)
    yield "`family` on C alone, 6×6 plus sin(i·j)/t", alone, "given as A and E", given, 0.5


def _study(shape, method, kind="perturbed"):
    """The first seed whose game has a mixed equilibrium, with full support if it is 3×3."""
    for seed in count():
        a, b = (np.random.default_rng(seed + k).uniform(-5, 5, shape) for k in (0, 1000))
        if shape != (3, 3) or all(tc.nash_set(a).vertices[0]):
            break
    noise = {"uniform": [-5, 5], "shape": shape, "seed": 1, "fresh": True}
    game = {"cycle": ["A", "2 A"]} if kind == "periodic" else "A"
    matrices = {"A": a, "B": noise if kind == "noisy" else b}
    return (
        a,
        b,
        lambda: tc.Study(matrices=matrices, A=game, E="B/t", method=method, schedule="t^0.7"),
    )


def _ours(study, rounds, digits=None):
    tc.simulate(study(), rounds=2, digits=digits)  # loads the compiled code
    return seconds(lambda: tc.simulate(study(), rounds=rounds, digits=digits), 2) / rounds


def _against_numpy(shape, method, rounds, kind="perturbed", goal=1):
    a, b, study = _study(shape, method, kind)
    ours, sample = _ours(study, rounds), min(rounds, 20_000 if a.size < 10**5 else 2000)
    theirs = seconds(lambda: baselines.numpy_loop(a, b, method, sample, kind), 2) / sample
    label = "" if kind == "perturbed" else f" {kind}"
    return f"{method}, {shape[0]}×{shape[1]}{label}, {rounds:,} rounds", ours, "NumPy", theirs, goal


def simulator():
    """Times are per round, of the whole call."""
    for shape, goals in (((3, 3), (80, 1, 5, 5)), ((100, 200), (8, 2, 100, 20))):
        for method in ("hedge", "pgd"):
            row = _against_numpy(shape, method, 10**6, goal=goals[0])
            yield row
            a, b, study = _study(shape, method)
            if find_spec("jax"):
                rival = seconds(baselines.jax_loop(a, b, method, 10**5), 2) / 10**5
                yield *row[:2], "JAX", rival, goals[1]
                if shape == (3, 3):
                    yield f"{method}, 3×3, 10,000,000 rounds", _ours(study, 10**7), "JAX", rival, 1
            job = f"{method}, {shape[0]}×{shape[1]}, 50 digits, 10,000 rounds"
            ours, rival = _at_50_digits(shape, method)
            yield job, ours, "mpmath", rival, goals[2 + (method == "pgd")]


def _at_50_digits(shape, method):
    """Short timings follow the machine's changes of pace, so the two sides take turns."""
    a, b, study = _study(shape, method)
    sample, turns = (2000, 8) if shape == (3, 3) else (30, 1)
    rival = partial(baselines.mpmath_loop, a, b, method, sample)
    times = [(_ours(study, 10**4, 50), seconds(rival, 2) / sample) for _ in range(turns)]
    return np.min(times, axis=0)


def other_runs():
    for method in ("hedge", "pgd"):
        yield _against_numpy((10, 20), method, 10**6)
        yield _against_numpy((100, 200), method, 10**5, "periodic")
        yield _against_numpy((100, 200), method, 10**5, "noisy", goal=2)
        yield _against_numpy((1000, 1000), method, 10**5)
    for method in ("tsallis", "log-barrier", *baselines.SELF_PLAY):
        yield _against_numpy((100, 200), method, 10**5)


def _lanes(shape, method):
    """Our time is that of the whole sweep with its proofs, and JAX's leaves out its compilation.

    Each gets the better of two tries. Ours have different exponents, so that SymPy has seen none.
    """
    (a, b, study), exponents = _study(shape, method), np.linspace(0.55, 0.99, 64).round(4)
    grids = ({"schedule": [f"t^{alpha:.4f}" for alpha in exponents + k / 10**4]} for k in _TRIES)
    tc.sweep(study(), {"schedule": ["t", "2t", "3t", "4t"]}, rounds=40_000, workers=1)
    ours = seconds(lambda: tc.sweep(study(), next(grids), rounds=10**6, workers=1), 2)
    theirs = seconds(baselines.jax_loop(a, b, method, 10**6, exponents), 2)
    job = f"sweep of 64 schedules, {method}, {shape[0]}×{shape[1]}, 1,000,000 rounds"
    return job, ours, "JAX, vmap", theirs, 1


def sweeps():
    if find_spec("jax"):
        yield from (_lanes(shape, m) for shape in ((3, 3), (10, 20)) for m in ("hedge", "pgd"))
    grid = {"alpha": [0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95], "method": ["hedge", "pgd"]}
    one, two = (
        seconds(
            lambda: tc.sweep("paper", grid, rounds=2 * 10**6, workers=workers),
            clock=time.perf_counter,
        )
        for workers in (1, 2)
    )
    yield "sweep of 16 cells, two workers, wall time", two, "one worker", one, 1.7


def memory():
    """Peak resident megabytes at 10^6 and at 10^8 rounds, as Linux reports them."""
    script = "import theorycheck as tc, sys; tc.simulate('drifting', rounds=int(sys.argv[1]));"
    script += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    for rounds in (10**6, 10**8):
        yield int(subprocess.check_output([sys.executable, "-c", script, str(rounds)])) / 1024
