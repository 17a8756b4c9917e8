import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import PENNIES, RPS
from matplotlib.figure import Figure

import theorycheck as tc

HOSTILE = r"<script>alert(1)<script> \input{x} $^$ 100% [bold]"


def program(name):
    """CI installs these programs, so there a missing one is a failure."""
    if not shutil.which(name) and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    return name


@pytest.fixture(scope="module")
def result():
    study = tc.load_study("drifting")
    study.name = HOSTILE
    return tc.verify(study, rounds=5000)


def test_the_gap_picture_shows_the_windows(result):
    gap, bound, fit, proved = result.plot(Figure().subplots()).lines
    assert proved.get_ydata()[-1] > gap.get_ydata()[-1]
    assert list(gap.get_ydata()) == [window.max_gap for window in result.run.windows]
    for line, slope in ((bound, -0.25), (fit, result.fit.exponent)):
        assert np.polyfit(*np.log(line.get_data()), 1)[0] == pytest.approx(slope)


def test_the_triangle_shows_the_nash_set():
    (star,) = tc.nash_set(RPS).plot(Figure().subplots()).lines
    assert star.get_xydata()[0] == pytest.approx([0.5, 12**-0.5])


def test_the_region_picture_is_the_region():
    ax = tc.check_schedule("t^a", eps="eps", q="oo").plot(Figure().subplots())
    shaded = ax.collections[0].get_paths()[0]
    points = [(0.8, 0.5), (0.8, 0.1), (0.4, 1), (1.1, 1)]
    assert list(shaded.contains_points(points)) == [True, False, False, False]


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("verify drifting --rounds 500 --picture path", "p.png", b"\x89PNG"),
        ("family periodic", "p.svg", b"<?xml"),
        ("schedule t^0.7 --eps 1 --q 1", "p.pdf", b"%PDF"),
        (
            "sweep periodic --rounds 300 --vary alpha=0.3,0.8 --out o --picture map",
            "p.png",
            b"\x89PNG",
        ),
    ],
)
def test_pictures_are_saved(cli, command, name, start):
    cli(*command.split(), "--plot", name)
    assert Path(name).read_bytes().startswith(start)


def test_notebook_views_are_typeset_and_escaped(result):
    html = result._repr_html_()
    assert "<math" in html and "<script>" not in html and "&lt;script&gt;" in html
    assert "[bold]" in repr(result)


@pytest.mark.long
def test_the_report_in_a_browser(result, tmp_path):
    result.save_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r'<script|(src|href)="(?!data:)', page)
    # The probe needs to run a script, which the page itself forbids.
    probe = """<script>onload = () => document.title = JSON.stringify([
        [...document.images].map(image => image.naturalWidth > 0),
        document.querySelector('math').getBoundingClientRect().width > 0,
        document.documentElement.scrollWidth <= innerWidth,
        document.querySelectorAll('.status')[1].innerText])</script>"""
    (tmp_path / "probe.html").write_text(re.sub("<meta http-equiv.*>", probe, page), "utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [program("chromium"), *flags.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    dom = subprocess.run(
        [*command, (tmp_path / "probe.html").as_uri()], capture_output=True, timeout=120
    )
    assert b'<title>[[true,true,true],true,true,"holds (proof)"]</title>' in dom.stdout


@pytest.mark.long
def test_latex_compiles_alone_and_inside_a_paper(result, tmp_path):
    others = [
        tc.verify("counterexample-schedule", rounds=100),
        tc.check_schedule("c*t^a log(t)^b"),
        tc.check_schedule("0.1/(t % 3 + sqrt(t))", eps=1, q=1),
        tc.check_family(tc.Study(A=[["(2 + (-1)^t)/t", "0"], ["0", "2/t"]])),
        tc.check_family(tc.Study(A=PENNIES, E=lambda t: np.eye(2) / t)),
    ]
    for k, item in enumerate([result, *others]):
        (tmp_path / f"part{k}.tex").write_text(item.to_latex(), "ascii")
    inputs = "".join(rf"\input{{part{k}}}" for k in range(6))
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}"
    (tmp_path / "paper.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    for name in ("part0", "paper"):
        command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", name]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace"
        )
        assert done.returncode == 0, done.stdout[-800:]
    assert "?" not in (tmp_path / "part4.tex").read_text()
