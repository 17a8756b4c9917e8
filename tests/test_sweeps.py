import csv
import json
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest
from conftest import PENNIES

import theorycheck as tc
from theorycheck.core import limits
from theorycheck.dynamics.kernels.fast import engine
from theorycheck.jobs import dispatch


def test_a_sweep_saves_resumes_and_notices_changes(cli, tmp_path):
    (tmp_path / "m.csv").write_text("1,-1\n-1,2\n")
    (tmp_path / "s.toml").write_text(
        '[parameters]\nalpha = 0.7\n[game]\nA = "m.csv"\n[learner]\nschedule = "t^alpha"\n'
    )
    command = [
        "sweep",
        "s.toml",
        "--rounds",
        "2000",
        "--out",
        "out",
        "--json",
        "--vary",
        "alpha=0.4,0.8",
    ]
    status, record, _ = cli(*command, "--vary", "learner.method=pgd,=cmd")
    cells = record["cells"]
    assert status == 0
    assert [list(cell["parameters"].values()) for cell in cells] == [
        [0.4, "pgd"],
        [0.4, "=cmd"],
        [0.8, "pgd"],
        [0.8, "=cmd"],
    ]
    assert ["error" in cell for cell in cells] == [False, True] * 2
    study = tc.load_study("s.toml").replace(alpha=0.8, method="pgd", rounds=2000)
    assert cells[2]["result"] == tc.verify(study).to_dict()
    with open("out/sweep.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["guarantee"] for row in rows] == ["none", "", "last-iterate", ""]
    assert rows[1]["learner.method"] == "'=cmd"
    assert tc.recheck("out/sweep.json").certificates.status == "holds"

    def again():
        grid = {"alpha": [0.4, 0.8], "learner.method": ["pgd"]}
        return tc.sweep("s.toml", grid, "out", rounds=2000, workers=1)

    summary = (tmp_path / "out" / "sweep.csv").read_text()
    assert (second := again()).reused == 2 and "sweep-1.csv" in second.notes[0]
    assert (tmp_path / "out" / "sweep-1.csv").read_text() == summary
    next((tmp_path / "out" / "cells").iterdir()).write_text("{")
    assert (third := again()).reused == 1 and not third.notes
    (tmp_path / "m.csv").write_text("1,-1\n-1,3\n")
    assert again().reused == 0


def with_troublemakers(**where):
    """Which cells end in an error: one kills its process, and one cannot be pickled."""
    parent, lock = os.getpid(), threading.Lock()

    def fatal(t):
        return PENNIES if os.getpid() == parent else os._exit(1)

    games = [PENNIES, fatal, lambda t: lock and PENNIES, lambda t: print(t) or PENNIES]
    cells = tc.sweep(tc.Study(A=PENNIES, schedule="t"), {"game.A": games}, rounds=50, **where).cells
    return ["error" in cell for cell in cells]


@pytest.mark.long
def test_a_troublemaker_harms_no_other_cell():
    assert with_troublemakers() == [False, True, True, False]


def test_a_sweep_with_nothing_to_plot(tmp_path):
    study = tc.Study(A=[[1, 1], [1, 1]], schedule="t", rounds=50)
    cells = tc.sweep(study, {"method": ["hedge", "foo"]}, tmp_path).cells
    assert ["error" in cell for cell in cells] == [False, True]
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.long
def test_workers_end_with_a_terminated_sweep(tmp_path):
    options = ["--vary", "alpha=0.6,0.7", "--rounds", "1e11", "--workers", "2", "--out", tmp_path]
    command = psutil.Popen([sys.executable, "-m", "theorycheck", "sweep", "periodic", *options])
    while len(workers := command.children()) < 2 and command.poll() is None:
        time.sleep(0.1)
    command.terminate()
    alive = psutil.wait_procs([command, *workers], timeout=10)[1]
    assert len(workers) == 2 and all(process.status() == "zombie" for process in alive)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, in a folder without the study's files."""
    (home := tmp_path / "cluster").mkdir()
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", "address.json"]
    commands = [["scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0"]]
    commands += [
        ["worker", "--no-nanny", "--nthreads", "2", "--dashboard-address", "127.0.0.1:0"]
    ] * 2
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *command, *common], cwd=home, stderr=subprocess.DEVNULL
        )
        for command in commands
    ]
    try:
        from distributed import Client

        with Client(scheduler_file=home / "address.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((home / "address.json").read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.long
def test_a_cluster_outlives_its_troubles(cli, cluster, tmp_path, monkeypatch):
    address, (worker, other) = cluster
    assert with_troublemakers(scheduler=address) == [False, True, True, False]
    (tmp_path / "m.csv").write_text("3,-1\n-1,2\n")
    study = tc.Study(A="m.csv", parameters={"a": 1}, schedule="t^a", rounds=3000)
    grid = {"a": [0.6, 0.7, 0.8, 0.9], "run.digits": [20, 100]}

    def kill(done, total):
        if done == 1:
            worker.send_signal(signal.SIGKILL)
            time.sleep(0.1)

    cells = tc.sweep(study, grid, scheduler=address, progress=kill).cells
    assert worker.poll() == -signal.SIGKILL
    for cell in cells:
        assert cell["result"] == tc.verify(study.replace(cell["parameters"])).to_dict()
    other.kill()
    monkeypatch.setattr(limits, "WORKER_SECONDS", 0.5)
    with pytest.raises(tc.InputError, match="no workers"):
        tc.sweep(study, grid, scheduler=address)


def agree(ours, theirs):
    """Equal JSON, with floats equal up to rounding."""
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(agree(ours[k], theirs[k]) for k in ours)
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    return ours == (pytest.approx(theirs, rel=1e-6, abs=1e-9) if type(ours) is float else theirs)


@pytest.mark.parametrize("method", ["hedge", "pgd"])
@pytest.mark.parametrize(("shape", "game"), [((3, 4), "A"), ((7, 12), {"cycle": ["A", "2 A"]})])
@pytest.mark.long
def test_cells_in_lanes_agree_with_single_runs(method, shape, game, monkeypatch):
    widths, play = [], engine.play_in_lanes
    monkeypatch.setattr(engine, "play_in_lanes", lambda k, *a: widths.append(len(k)) or play(k, *a))
    a, b = np.random.default_rng(3).uniform(-1, 1, (2, *shape))
    a[:3, :3] += [[0, 2, -2], [-2, 0, 2], [2, -2, 0]]
    study = tc.Study(matrices={"A": a, "B": b}, A=game, E="B/t", method=method, schedule="t")
    schedules = ["t^0.6", "t^0.9/5", "t", "3*(t + 10)^0.7", "t^0.8*(2 + (-1)^t)"]
    cells = tc.sweep(study, {"schedule": schedules}, rounds=40_000, workers=1).cells
    assert max(widths) == len(schedules)
    for cell, schedule in zip(cells, schedules):
        alone = tc.verify(study.replace(schedule=schedule), rounds=40_000).to_dict()
        for key in ("theorem", "hypotheses", "family", "schedule", "run", "rounds_needed"):
            assert agree(cell["result"][key], alone[key]), (schedule, key)


@pytest.mark.parametrize("method", ["hedge", "pgd"])
def test_a_cell_does_not_depend_on_its_neighbours(method):
    """Long steps make some lanes shift their log weights, or change their support."""
    a = np.random.default_rng(5).uniform(-3, 3, (6, 9))
    study = tc.Study(A=a, method=method, schedule="t")
    found = []
    for others in (["t", "2t", "3t"], [f"t^0.2/{k}" for k in range(1, 20)]):
        grid = {"schedule": ["t^0.6", *others, "t^0.6"]}
        cells = tc.sweep(study, grid, rounds=30_000, workers=1).cells
        found += [cell["result"]["run"] for cell in (cells[0], cells[-1])]
    assert all(run["x"] == found[0]["x"] for run in found)


def test_a_fault_in_one_lane_harms_no_other():
    schedules = ["t^0.6", "t^0.7", "exp(-t/20)", "t^0.8", "t^0.9"]
    study = tc.Study(A=[[0, 1, -2], [-1, 0, 3], [2, -3, 0]], schedule="t")
    cells = tc.sweep(study, {"schedule": schedules}, rounds=40_000, workers=1).cells
    assert ["error" in cell for cell in cells] == [False, False, True, False, False]


def test_cells_share_proofs_only_if_their_games_are_equal():
    study = tc.Study(parameters={"b": 1, "c": 1}, A=PENNIES, E=[["c/t^b", 0], [0, 0]], schedule="t")
    grid = {"b": [0.5, 2], "c": [0, 1], "schedule": ["t", "t^0.7"]}
    for cell in tc.sweep(study, grid, rounds=50, workers=1).cells:
        alone = tc.verify(study.replace(cell["parameters"]), rounds=50).to_dict()
        assert cell["result"]["family"] == alone["family"]


@pytest.mark.long
def test_workers_play_their_share_of_the_lanes(monkeypatch):
    study = tc.Study(A=[[0.3, 1.1, -2], [-1, 0.2, 3], [2.1, -3, 0]], schedule="t")
    grid = {"schedule": [f"t^0.{k}" for k in range(61, 70)]}
    here = tc.sweep(study, grid, rounds=40_000, workers=1).cells
    monkeypatch.setattr(dispatch, "_START", 0)
    there = tc.sweep(study, grid, rounds=40_000, workers=2).cells
    assert agree([c["result"]["run"] for c in here], [c["result"]["run"] for c in there])
