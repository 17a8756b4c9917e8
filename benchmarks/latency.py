"""How long each job takes: as a command in a new process, and as a second call in Python."""

import json
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np

import theorycheck as tc
from benchmarks.speed import seconds, wall

SIZES = {"small": (3, 10**4), "usual": (100, 10**6), "ten times": (316, 10**7)}


def _jobs(rows, rounds):
    study = tc.load_study("paper").replace(
        {"A.shape": [rows, 2 * rows], "B.shape": [rows, 2 * rows]}
    )
    study.replace(rounds=min(rounds, 10**6)).save("study.toml")
    np.savetxt("game.csv", study.family.a.terms[0].matrix.floats, "%.6f", ",")
    t = np.arange(1, rounds // 10 + 1)
    np.savetxt("log.csv", np.column_stack([t, t**-0.6]), ["%d", "%.6e"], ",")
    Path("result.json").write_text(json.dumps(tc.verify("study.toml").to_dict()))
    formula = " + ".join(f"t^{0.7 - k / 1000:.3f}" for k in range(max(1, rows // 30)))
    return {
        "schedule": (
            [formula, "--eps", "1", "--q", "1"],
            lambda: tc.check_schedule(formula, eps=1, q=1),
        ),
        "nash": (["game.csv"], lambda: tc.nash_set("game.csv").to_dict()),
        "family": (["study.toml"], lambda: tc.check_family("study.toml").to_dict()),
        "simulate": (["study.toml"], lambda: tc.simulate("study.toml")),
        "fit": (
            ["log.csv", "--schedule", "t^0.7"],
            lambda: tc.fit_rate("log.csv", schedule="t^0.7"),
        ),
        "verify": (["study.toml"], lambda: tc.verify("study.toml").to_dict()),
        "recheck": (["result.json"], lambda: tc.recheck("result.json")),
    }


def table():
    """For each command, a pair of times for each size."""
    found = {}
    for rows, rounds in SIZES.values():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for name, (arguments, call) in _jobs(rows, rounds).items():
                cold = wall(sys.executable, "-m", "theorycheck", name, *arguments, repeats=1)
                found.setdefault(name, []).append((cold, seconds(call, clock=time.perf_counter)))
    return found
