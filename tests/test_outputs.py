"""Writing loses nothing, and the command line runs wherever it is installed."""

import json
import os
import stat
import subprocess
import sys
import threading
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mpmath
import numpy as np
import pytest
from conftest import PENNIES
from numba.core.caching import CacheImpl

import theorycheck as tc
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.dynamics.kernels.fast.compiling import compiled
from theorycheck.io import outputs

FILES = {
    "s.toml": '[game]\nA = "m.csv"\n[learner]\nschedule = "t^0.7"\n[run]\nrounds = 1e11\n',
    "m.csv": "2,-1\n-1,1\n",
    "other.csv": "1,2\n3,4\n",
    "log.csv": "round,gap,x1\n7,2,3\n",
    "paper.tex": r"\documentclass{article}",
    "paper.pdf": "%PDF-1.5 and so on",
    "notes.txt": "remember",
}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("verify s.toml --report s.toml", "an input"),
        ("verify s.toml --report link.html", "an input"),
        ("simulate s.toml --series ./m.csv", "not a series"),
        ("simulate s.toml --set A=log.csv --series log.csv", "an input"),
        ("simulate s.toml --series other.csv", "not a series"),
        ("verify --latex s.toml drifting", "not an appendix"),
        ("verify s.toml --latex paper.tex", "not an appendix"),
        ("verify s.toml --plot paper.pdf", "not a picture"),
        ("verify s.toml --report notes.txt", "not a report"),
        ("falsify --out s.toml", "not a counterexample"),
        ("verify s.toml --report out --latex out", "two outputs"),
        ("verify s.toml --report missing/r.html", "folder that exists"),
        ("verify s.toml --plot p.png --picture gaps", "did you mean 'gap'"),
        ("verify s.toml --plot p.png --picture path", "three rows"),
        ("verify s.toml --picture gap", "give --plot"),
        ("verify s.toml --gap 0", "positive"),
        ("sweep s.toml --vary method=pgd --rounds 0 --out grid", "rounds must be"),
    ],
)
def test_a_slip_is_refused_before_the_work(cli, command, cause):
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("link.html").symlink_to("s.toml")
    status, out, messages = cli(*command.split())
    assert (status, out) == (2, "") and cause in messages
    assert {
        file.name: file.read_text() for file in Path().iterdir() if not file.is_symlink()
    } == FILES


@pytest.mark.parametrize(
    "command",
    [
        "verify periodic --rounds 50 --report r --latex r.tex --plot r.pdf",
        "simulate periodic --rounds 50 --series r.csv",
    ],
)
def test_a_rerun_replaces_its_own_outputs(cli, command):
    assert [cli(*command.split())[0] for _ in range(2)] == [0, 0]


def test_links_modes_and_pipes_stay_what_they_are(tmp_path):
    file, link, pipe = (tmp_path / name for name in ("file.html", "link.html", "pipe"))
    file.write_text("old")
    file.chmod(0o640)
    link.symlink_to(file)
    outputs.write(link, "new", outputs.REPORT)
    assert link.is_symlink() and (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o640)
    os.mkfifo(pipe)
    threading.Thread(target=outputs.write, args=(pipe, "poured", outputs.REPORT)).start()
    assert pipe.read_text() == "poured" and stat.S_ISFIFO(pipe.stat().st_mode)
    file.chmod(0o440)
    with pytest.raises(tc.InputError, match="read-only"):
        outputs.write(file, "newer", outputs.REPORT)


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    (file := tmp_path / "r.html").write_text("old")
    with pytest.raises(KeyboardInterrupt), outputs.writing(file, outputs.REPORT) as draft:
        draft.write(b"ne")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("r.html", "old")]


@pytest.mark.parametrize("digits", [None, 20])
def test_a_streamed_series_is_the_kept_one(tmp_path, digits):
    # The run begins again after round 4,099, which no sample of the domain meets.
    study = tc.Study(A=[[1, -1], [-1, "1 + 1/(t^2 - 4099^2)^2"]], schedule="t", rounds=4200)
    tc.simulate(study, digits=digits, series=tmp_path / "streamed.csv")
    tc.simulate(study, digits=digits, series=True).to_csv(tmp_path / "kept.csv")
    lines = (tmp_path / "streamed.csv").read_text().splitlines()
    assert lines == (tmp_path / "kept.csv").read_text().splitlines() and len(lines) == 102


def test_a_streamed_series_takes_little_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("theorycheck.io.series.SeriesFile.add", lambda *block: None)
    study = tc.Study(A=PENNIES, schedule="t")
    tc.simulate(study, rounds=9000, series=True)
    tracemalloc.start()
    tc.simulate(study, rounds=4_000_000, series=tmp_path / "s.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4_000_000 * 3 * 8 / 3


def command(*argv, **options):
    return subprocess.Popen([sys.executable, "-m", "theorycheck", *map(str, argv)], **options)


def test_a_closed_pipe_changes_neither_the_status_nor_the_files(tmp_path):
    file = tmp_path / "a.tex"
    run = command("schedule", "t", "--eps", 1, "--q", 1, "--latex", file, stdout=subprocess.PIPE)
    run.stdout.close()
    assert run.wait() == 0 and file.exists()


def test_symbols_are_spelled_out_where_the_encoding_lacks_them():
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    text = command("schedule", "t", env=windows, stdout=subprocess.PIPE).communicate()[0]
    assert b"lambda_t = Theta(t)" in text and b"?" not in text


def test_terminal_escapes_are_not_passed_on(cli):
    Path("bad.csv").write_text("1,\x1b]0;x\x07\n2,3\n")
    Path("good.csv").write_text("a\x1b[2J,b\n3,-1\n2,5\n")
    for argv in (["bad.csv"], ["good.csv"], ["good.csv", "--json"]):
        _, out, messages = cli("nash", *argv)
        assert "\x1b" not in messages + (out if isinstance(out, str) else json.dumps(out))


def test_code_is_compiled_without_a_cache_folder(monkeypatch):
    def double(x):
        return 2 * x

    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert compiled(double)(4) == 8


def test_threads_leave_the_warnings_alone():
    tc.nash_set(np.eye(6))
    before = list(warnings.filters)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: tc.nash_set(np.eye(n)), range(6, 40)))
    assert warnings.filters == before


def test_a_time_out_restores_the_precision():
    def work():
        mpmath.mp.prec = 999
        while True:
            pass

    with pytest.raises(Undecided):
        within(0.01, work)
    assert mpmath.mp.prec == 53
