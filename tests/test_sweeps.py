import csv
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from conftest import PENNIES

import theorycheck as tc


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
        [0.4, "pgd"], [0.4, "=cmd"], [0.8, "pgd"], [0.8, "=cmd"],
    ]  # fmt: skip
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

    assert again().reused == 2
    next((tmp_path / "out" / "cells").iterdir()).write_text("{")
    assert again().reused == 1
    (tmp_path / "m.csv").write_text("1,-1\n-1,3\n")
    assert again().reused == 0


def test_a_crash_loses_no_other_cell():
    parent = os.getpid()

    def fatal(t):
        return PENNIES if os.getpid() == parent else os._exit(1)

    study = tc.Study(A=PENNIES, schedule="t")
    cells = tc.sweep(study, {"game.A": [PENNIES, fatal, lambda t: PENNIES]}, rounds=50).cells
    assert ["error" in cell for cell in cells] == [False, True, False]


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
        yield json.loads((home / "address.json").read_text())["address"], processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_survives_a_killed_worker(cli, cluster, tmp_path):
    address, worker = cluster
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
