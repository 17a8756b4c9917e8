"""Studies exported to Coq. The tests marked `coq` run it; the others need only Python."""

import os
import shutil
import subprocess

import pytest
from conftest import PENNIES, ROOT, RPS

import theorycheck as tc

B = [[1, 0, 2], ["1/3", 1, 0], [0, -7, 1]]
COVERED = [
    ("M", "t^0.75", "hedge"),
    ("M + B/t", "sqrt(2 t + 6) log2(t + 1)", "pgd"),
    ("M t/(t + 1) + B sin(t)^2/t^0.6 + B' exp(-t/9)", "(t + 100)^0.602/0.16", "hedge"),
    ("M/t^0.1 + (-1)^t B log(t)/t", "t log(t)", "pgd"),
    ("(-1)^t M + B 0.9^t", "pi t^0.8/log(t + e)", "hedge"),
    ("(M if t % 3 else 2 M) + abs(cos(t)) B/(t^2 + t)", "(t^2 + 2 t + 1)^0.4", "pgd"),
    ("sqrt(2) M + B/sqrt(t + 1)", "exp(0.7 log(3 t))", "hedge"),
    ("B/t", "t", "pgd"),
]


def verified(game, schedule, method="pgd", **keys):
    matrices = {"M": RPS, "B": B, "N": [[1, 2, 3]] * 3}
    game = game.replace("B'", "B.T")
    return tc.verify(
        tc.Study(matrices=matrices, C=game, schedule=schedule, method=method, **keys), rounds=10
    )


def make(folder):
    """The library is not compiled again, if it has been."""
    for compiled in sorted((ROOT / "proofs/coq").glob("*.vo"), key=os.path.getmtime):
        if (folder / f"{compiled.stem}.v").exists() and compiled.stem != "Assumptions":
            shutil.copy(compiled, folder)
    return subprocess.run(["make", "-s", "-C", folder], capture_output=True, text=True)


@pytest.mark.coq
@pytest.mark.parametrize("study", [*COVERED, "periodic", "paper"], ids=str)
def test_coq_checks_an_exported_study(study, tmp_path):
    result = tc.verify(study, rounds=10) if isinstance(study, str) else verified(*study)
    result.save_coq(tmp_path)
    made = make(tmp_path)
    assert made.returncode == 0, made.stderr
    assert "ClassicalDedekindReals.sig_forall_dec" in made.stdout


@pytest.mark.coq
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(3/4)", "(1/2)"),
        ("(3/4)", "(3/2)"),
        ("[-1; 1]", "[-2; 1]"),
        ("Proof. exact unscaled. Qed.", "Admitted."),
    ],
)
def test_coq_rejects_an_altered_study(old, new, tmp_path):
    tc.verify("periodic", rounds=10).save_coq(tmp_path)
    text = (file := tmp_path / "Study.v").read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1 if old.startswith("[") else -1), "utf-8")
    assert make(tmp_path).returncode != 0


@pytest.mark.parametrize("study", COVERED, ids=str)
def test_the_folder_stands_alone(study, tmp_path):
    (result := verified(*study)).save_coq(tmp_path / "new")
    result.save_coq(tmp_path / "new")
    names = {path.name for path in (tmp_path / "new").iterdir()}
    assert {"Makefile", "Study.v", "Definitions.v", "TheoremB.v"} <= names
    assert result.theorem.proved


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("M", "sqrt(t)"), "Assumption 1"),
        (("M", "t^1.1"), "Assumption 1"),
        (("M", "t^0.7 (2 + sin(t))"), "not of the form"),
        (("M", "t^0.7", "tsallis"), "not Hedge or PGD"),
        (("M + B/t^0.2", "t^0.7"), "not fixed, scaled or periodic"),
        (("M if t % 2 else B", "t^0.7"), "no strategy is optimal"),
        (("M (2 + sin(t))", "t^0.7"), "not of the form"),
    ],
)
def test_a_study_that_is_not_covered(arguments, cause, tmp_path):
    with pytest.raises(tc.NotCovered, match=cause):
        verified(*arguments).save_coq(tmp_path / "new")
    assert not any(tmp_path.iterdir())


def test_the_command(cli, tmp_path):
    assert cli("verify", "periodic", "--rounds", 100, "--coq", "one")[0] == 0
    status, _, message = cli("verify", "counterexample-sparse", "--rounds", 100, "--coq", "two")
    assert status == 3 and "nothing is written" in message and not (tmp_path / "two").exists()
    assert cli("verify", "periodic", "--coq", ".")[0] == 2


def test_a_verdict_says_whether_coq_has_checked_its_theorem():
    keys = {"A": PENNIES, "schedule": "t^0.7", "rounds": 10}
    assert tc.verify(tc.Study(**keys)).theorem.reason.endswith("(checked in Coq)")
    for other in ({"method": "log-barrier"}, {"schedule": "1"}):
        assert tc.verify(tc.Study(**keys | other)).theorem.reason.endswith("(prose only)")
