import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from theorycheck.cli import main

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
PENNIES = [[1, -1], [-1, 1]]
RPS = [[0, 1, -1], [-1, 0, 1], [1, -1, 0]]


def cases(name):
    lines = (ROOT / "tests" / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [pytest.param(case, id=case.get("id")) for case in map(json.loads, lines)]


def outcome(verdict):
    return verdict.status, verdict.basis


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder; give its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*argv):
        status = main([str(arg) for arg in argv])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in argv and out else out, err

    return run
