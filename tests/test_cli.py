import subprocess
import sys
from pathlib import Path

import pytest

import theorycheck as tc


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("schedule t^0.7 --eps 1 --q oo", 0),
        ("schedule --step 1/t^0.7 --eps 1 --q 1", 0),
        ("schedule 1/t^0.7 --step --eps 1 --q 1", 0),
        ("schedule t^a --eps 1 --q 1", 0),
        ("schedule --eps 0.2 --q 1", 0),
        ("schedule sqrt(t) --eps 1 --q 1", 1),
        ("schedule t^3*(1+sin(t)) --eps 1 --q 1", 3),
        ("family drifting", 0),
        ("simulate periodic --rounds 1e3", 0),
        ("verify periodic --rounds 2000 --gap 0.5", 0),
        ("verify periodic --rounds 2000 --set schedule=10", 1),
        ("verify counterexample-sparse --rounds 100", 1),
    ],
)
def test_exit_statuses_and_both_outputs(cli, command, status):
    found, text, _ = cli(*command.split())
    assert found == status and text.strip()
    found, record, _ = cli(*command.split(), "--json")
    assert found == status and record["format"] == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("schedule -t --eps 1 --q 1", "negative"),
        ("schedule t --eps 0 --q 1", "eps"),
        ("verify papre", "did you mean 'paper'"),
        ("verify periodic --rounds ten", "rounds"),
        ("verify periodic --set alhpa=1", "did you mean 'alpha'"),
        ("verify periodic --report nowhere/r.html", "cannot be written"),
        ("verify periodic --plot p.bmp", ".png"),
        ("nash missing.csv", "missing.csv"),
        ("falsify --claim theorem-7", "theorem-"),
        ("sweep periodic --vary beta=1 --out o", "beta"),
    ],
)
def test_bad_input(cli, command, message):
    status, out, err = cli(*command.split())
    assert (status, out) == (2, "") and message in err


def test_nash(cli):
    Path("g.csv").write_text("3,0\n0,1\n")
    _, record, _ = cli("nash", "g.csv", "--point", "-0.75,0.75", "--json")
    assert (record["value"], record["vertices"], record["distance"]) == ("3/4", [["1/4", "3/4"]], 1)
    assert "row player maximises" in cli("nash", "g.csv", "--maximize")[1]


def test_a_series_feeds_the_fit(cli):
    cli("simulate", "periodic", "--rounds", 20_000, "--series", "run.csv")
    status, record, _ = cli("fit", "run.csv", "--schedule", "10 t^0.75", "--json")
    assert status == 0 and record["interval"][0] < -0.75 < record["interval"][1]


def test_examples_are_listed_and_copied_but_never_overwrite(cli):
    assert "counterexample-sparse" in cli("examples")[1]
    assert cli("examples", "drifting", "--out", "mine.toml")[0] == 0
    assert tc.load_study("mine.toml").to_dict() == tc.load_study("drifting").to_dict()
    assert cli("examples", "paper", "--out", "mine.toml")[0] == 2


@pytest.mark.parametrize(
    ("argv", "absent"),
    [
        (["--help"], "sympy numpy rich"),
        (["schedule", "t", "--eps", "1", "--q", "1"], "numpy numba cvxpy"),
    ],
)
def test_start_up_loads_only_what_is_needed(argv, absent):
    command = [sys.executable, "-X", "importtime", "-m", "theorycheck", *argv]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "theorycheck.cli" in loaded and not loaded & set(absent.split())


@pytest.mark.parametrize("broken", ["cli.commands.schedule", "present.terminal.for_terminal"])
def test_an_internal_error_has_its_own_status(cli, monkeypatch, broken):
    monkeypatch.setattr(f"theorycheck.{broken}", lambda _: 1 / 0)
    status, out, err = cli("schedule", "sqrt(t)", "--eps", 1, "--q", 1)
    assert (status, out) == (70, "")
    assert "Traceback" in err and "ZeroDivisionError" in err and "not a verdict" in err
