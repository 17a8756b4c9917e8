"""python -m benchmarks.features [JOB …] times each feature on an input and on one ten times as
large: as a command in a new process, and as a call in a process that has run that feature."""

import json
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import openpyxl

import theorycheck as tc
from benchmarks.speed import seconds, wall


def _game(scale, seed=0):
    rows = round(20 * scale**0.5)
    return np.random.default_rng(seed + scale).uniform(-3, 3, (rows, rows + rows // 2)).round(4)


def _saved(scale, **keys):
    matrices = {"A": _game(scale), "B": _game(scale, 100)}
    defaults = {"matrices": matrices, "A": "A", "E": "B/t", "schedule": "t^0.7", "rounds": 10**5}
    tc.Study(**defaults | keys).save("study.toml")


def spreadsheet(scale):
    book = openpyxl.Workbook()
    for row in _game(scale).tolist():
        book.active.append(row)
    book.save("game.xlsx")
    return ["nash", "game.xlsx"], lambda: tc.nash_set("game.xlsx").to_dict()


def latex_matrix(scale):
    rows = r" \\ ".join(" & ".join(map(str, row)) for row in _game(scale).tolist())
    Path("game.tex").write_text(rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}")
    return ["nash", "game.tex"], lambda: tc.nash_set("game.tex").to_dict()


def json_lines_log(scale):
    rows = ({"step": t, "gap": t**-0.6, "wall_time": 1e9 + t} for t in range(1, 10**5 * scale))
    Path("log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["fit", "log.jsonl", "--schedule", "t^0.7"]
    return command, lambda: tc.fit_rate("log.jsonl", schedule="t^0.7")


def certified_schedule(scale):
    formula = " + ".join(f"(t + {k})^0.{700 - k}*log(t + {k + 2})" for k in range(2 * scale))
    command = ["schedule", formula, "--eps", "1", "--q", "1", "--latex"]
    return command, lambda: tc.check_schedule(formula, eps=1, q=1).to_latex()


def report(scale):
    _saved(scale)
    command = ["verify", "study.toml", "--report", "report.html"]
    return command, lambda: tc.verify("study.toml").save_report("report.html")


def recheck(scale):
    _saved(scale)
    Path("result.json").write_text(json.dumps(tc.verify("study.toml").to_dict()))
    return ["recheck", "result.json"], lambda: tc.recheck("result.json")


def refutation(scale):
    _saved(scale, A={"cycle": ["A", "B"]})
    return ["verify", "study.toml"], lambda: tc.verify("study.toml").to_dict()


def drifting_family(scale):
    _saved(scale, A="A + B/t", E="B/t^2")
    return ["family", "study.toml"], lambda: tc.check_family("study.toml").to_dict()


def degenerate_family(scale):
    twice = {name: np.repeat(_game(scale, k)[::2], 2, axis=0) for k, name in enumerate("AB")}
    _saved(scale, matrices=twice, A="A + B/t", E="B/t^2")
    return ["family", "study.toml"], lambda: tc.check_family("study.toml").to_dict()


def free_parameters(scale):
    free = {"beta": {"free": [0, "oo"]}, "alpha": {"free": [0, 2]}}
    _saved(scale, parameters=free, A="A + B/t^beta", schedule="t^alpha")
    return ["verify", "study.toml"], lambda: tc.verify("study.toml").to_dict()


def bounds(scale):
    _saved(scale, A="A + B/sqrt(t)")
    command = ["verify", "study.toml", "--at", "100000"]
    return command, lambda: tc.verify("study.toml", at=[10**5]).to_dict()


def tune(scale):
    _saved(scale)
    return ["tune", "study.toml", "--gap", "0.02"], lambda: tc.tune("study.toml", gap=0.02)


def long_cycle(scale):
    cyclic = np.array([[0, 1, -2], [-1, 0, 3], [2, -3, 0]])
    _saved(scale, A={"cycle": [(k * cyclic).tolist() for k in range(1, 504 * scale + 1)]}, E=None)
    command = ["verify", "study.toml", "--rounds", "10000"]
    return command, lambda: tc.verify("study.toml", rounds=10**4).to_dict()


def table_of_formulas(scale):
    rows = round(32 * scale**0.5)
    game = np.random.default_rng(scale).uniform(-3, 3, (rows, 2 * rows)).round(4)
    # Each size has entries of its own, so that SymPy has seen none of them.
    matrices = {"A": game, "B": {"entry": f"sin(i*t + j + {1000 * scale})", "shape": game.shape}}
    _saved(scale, matrices=matrices, rounds=2000)
    return ["verify", "study.toml"], lambda: tc.verify("study.toml").to_dict()


JOBS = [
    *(spreadsheet, latex_matrix, json_lines_log, certified_schedule, report, recheck, refutation),
    *(drifting_family, degenerate_family, free_parameters, bounds, tune),
    *(long_cycle, table_of_formulas),
]


def main(names):
    print("| Job | Small: command / call | Ten times: command / call |\n| --- | --- | --- |")
    for job in (job for job in JOBS if not names or job.__name__ in names):
        cells = []
        # The first size loads the code, so that no later call finds its answer in a cache.
        for scale in (2, 1, 10):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                arguments, call = job(scale)
                warm = seconds(call)
                if scale != 2:
                    cold = wall(sys.executable, "-m", "theorycheck", *arguments, repeats=1)
                    cells.append(f"{cold:.2f} s / {warm:.2f} s")
        print("|", " | ".join([job.__name__.replace("_", " "), *cells]), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
