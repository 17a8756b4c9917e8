"""Inputs that invite a wrong answer. Each must be right, unknown or refused, as its case says."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from conftest import cases

REFUSED = {
    "round-bare-name": "no round",
    "round-x": "no round",
    "recurrence-brackets": "recurrence",
    "latex-gamma": "two ways",
    "log-base-first": "two ways",
    "textbook-hedge-step": "could be the round",
    "psi-max": "must be smooth",
    "psi-with-pole": "pole",
}
# The true status of each verdict. It must be proved or shown, except where it is HARD.
TRUE = {
    "round-python-lambda": {"assumption1": "holds"},
    "round-python-lambda-geometric": {"steps_diverge": "fails"},
    "round-subscript": {"assumption1": "holds"},
    "crash-irrational-power-angle": {"assumption1": "holds"},
    "crash-json-tiny-constant": {"steps_diverge": "fails"},
    "crash-json-equal-exponent": {"assumption1": "holds"},
    "false-not-real": {"assumption1": "holds", "monotone": "fails"},
    "holds-exactly-when-true": {"squares_converge": "holds", "drift_converges": "holds"},
    "shock-every-10000": {"decomposable": "fails"},
    "shock-on-triangular": {"decomposable": "fails"},
    "sign-change-with-bias": {"decomposable": "fails"},
    "noise-over-log": {"decomposable": "fails"},
    "log-drift-with-noise": {"decomposable": "fails"},
    "tan": {"decomposable": "fails"},
    "band-q": {"decomposable": "holds"},
    "fit-small-periodic": {"theorem": "fails"},
    "no-split-works": {"decomposable": "holds"},
    "standing-rectified": {"standing": "holds"},
    "c-only-hypotheses": {"hypotheses": "holds"},
    "hidden-floor": {"decomposable": "holds"},
    "atan-sign": {"assumption1": "fails"},
    "atan-sign-family": {"decomposable": "fails"},
    "binomial-sign": {"assumption1": "holds"},
    "round-of-a-ball": {"assumption1": "holds"},
    "digits-80": {"theorem": "holds"},
    "small-constant-step": {"theorem": "fails"},
    "claim-at-the-floor": {"claim": "fails"},
    "late-switch": {"decomposable": "fails"},
    "falsify-self-play": {"claim": "unknown"},
    "rounded-log": {"rate": "fails"},
}
HARD = {
    "crash-json-tiny-constant",
    "shock-on-triangular",
    "sign-change-with-bias",
    "noise-over-log",
    "log-drift-with-noise",
    "tan",
    "band-q",
    "fit-small-periodic",
    "c-only-hypotheses",
    "hidden-floor",
    "small-constant-step",
    "claim-at-the-floor",
    "late-switch",
    "rounded-log",
}
a, b = sp.symbols("a b")


def region(record):
    return sp.sympify(record["region"])


def is_a_strategy_with_a_gap(record):
    x = record["x"]
    return math.isclose(sum(x), 1) and min(x) > 0 and 0 < record["gap"] < 3


FACTS = {
    "region-vanishing-factor": lambda r: region(r) == sp.Eq(a, 0),
    "region-vanishing-sum": lambda r: region(r) == sp.Eq(b, 0) & (a >= 0),
    "region-root-of-zero": lambda r: region(r) == sp.Eq(a, 0),
    "cancelling-region": lambda r: (
        "region" not in r or region(r).as_set() == sp.Interval.Lopen(sp.S(3) / 2, 2)
    ),
    "band-q": lambda r: r["decomposable"]["status"] == "unknown" or r["q"] == "1/2",
    "no-split-works": lambda r: r["eps"] == r["q"] == "oo",
    "exponent-shown-as-equal": lambda r: (
        r["eps"] == "1/4" and (r["eps_is_supremum"] or "ε ≥" in r["decomposable"]["reason"])
    ),
    "wrong-reason": lambda r: "A_t is scaled" in r["theorem"]["reason"],
    "digits-300": lambda r: len(r["gap"]) > 290,
    "rounds-needed-spikes": lambda r: (r["rounds_needed"][0]["rounds"] or math.inf) > 1024,
    "sampled-bound": lambda r: r["bound"] >= 4008,
    "flat-envelope": lambda r: r["fit"]["interval"][0] <= 0 <= r["fit"]["interval"][1],
    "clear-power-law": lambda r: (
        r["fit"]["rate"]["status"] == "holds" and abs(r["fit"]["exponent"] + 0.65) <= 0.02
    ),
    "overflowing-psi": is_a_strategy_with_a_gap,
    "falsify-kinds": lambda r: (
        set(r["tried"]) == {"fixed", "periodic"} and "E" not in (r["study"] or {}).get("game", {})
    ),
}
SHORTER = {"falsify-kinds": ["--examples", "20"]}


@pytest.mark.parametrize("case", cases("wrong-answers"))
def test_no_wrong_answer(case, cli):
    name = case["id"]
    assert name in REFUSED | TRUE | FACTS
    for path, text in case["files"].items():
        Path(path).write_text(text, "utf-8")
    status, record, messages = cli(*case["command"], *SHORTER.get(name, []), "--json")
    if name in REFUSED:
        assert status == 2 and REFUSED[name] in messages
        return
    assert status in (0, 1, 3), messages
    for key, truth in TRUE.get(name, {}).items():
        assert record[key]["status"] in ({truth, "unknown"} if name in HARD else {truth})
    if name in FACTS:
        assert FACTS[name](record)


def is_as_stated(right, record):
    """Whether the record has the value, the shape, the exponent or the verdict that is right."""
    if found := re.match(r"value (\S+?),? ", right + " "):
        return record["value"] == found[1]
    if found := re.search(r"(\d)×(\d) game", right):
        return np.shape(record["inputs"]["matrix"]) == (int(found[1]), int(found[2]))
    if found := re.match(r"exponent (-[\d.]*\d)", right):
        return abs(record["exponent"] - float(found[1])) < 0.01
    if found := re.match(r"(\w+) fails", right):
        return record[found[1]]["status"] == "fails"
    if record["kind"] == "sweep":
        return ["error" in cell for cell in record["cells"]] == ["error" in right] * 2
    return "hold" in right and record.get("assumption1", record.get("decomposable"))["basis"]


@pytest.mark.parametrize("case", cases("files"))
def test_files_are_read_right_and_kept(case, cli):
    for path, text in case["files"].items():
        Path(path).write_text(text, "utf-8")
    status, record, messages = cli(*case["command"], "--json")
    if status == 2:
        assert re.search("refusal|unchanged|single quotes", case["right"]) and ";" in messages
    else:
        assert is_as_stated(case["right"], record) and (status == 0 or "fails" in case["right"])
    assert {path: Path(path).read_text("utf-8") for path in case["files"]} == case["files"]
