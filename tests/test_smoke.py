"""Every dependency is used once. CI runs this on their lowest declared versions too."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import theorycheck as tc


def test_verify_reports_and_is_rechecked(cli):
    options = "--rounds 300 --digits 20 --report r.html --latex r.tex --json"
    status, record, messages = cli("verify", "drifting", *options.split())
    assert (status, record["guarantee"]) == (0, "last-iterate"), messages
    Path("r.json").write_text(json.dumps(record))
    assert cli("recheck", "r.json")[0] == 0


def test_the_solvers(tmp_path):
    book = openpyxl.Workbook()
    for row in np.diag([1, 1, 1, 1, 1, 1, 0])[:, :6].tolist():
        book.active.append(row)
    book.save(tmp_path / "game.xlsx")
    assert tc.nash_set(tmp_path / "game.xlsx").value == 0
    assert tc.nash_set(np.eye(6)).value == Fraction(1, 6)
    assert tc.nash_set(np.zeros((30, 2))).distance([1.5] + [0] * 29) == pytest.approx(0.5)
    degenerate = [[1, 0], [1, 0], [0, "1 + 1/sqrt(t)"]]
    assert tc.check_family(tc.Study(A=degenerate)).q == Fraction(1, 2)


def test_sweep_and_search(cli):
    options = "--vary alpha=0.8 --rounds 300 --out grid --json"
    assert "result" in cli("sweep", "periodic", *options.split())[1]["cells"][0]
    assert cli("falsify", "--claim", "theorem-a", "--examples", "2")[0] == 0
