import copy
import json
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from conftest import PENNIES, ROOT

import theorycheck as tc

ROUNDS = np.arange(1, 5000)
JOBS = {
    "nash": lambda: tc.nash_set([*PENNIES, [0, 0]], point=[1, 0, 0]),
    "schedule": lambda: tc.check_schedule("sqrt(t) log(t) (2 + (-1)^t)", eps=1, q=1),
    "region": lambda: tc.check_schedule("c*t^a", eps="eps", q=1),
    "family": lambda: tc.check_family("drifting"),
    "simulate": lambda: tc.simulate("drifting", rounds=300, digits=40),
    "fit": lambda: tc.fit_rate(ROUNDS, ROUNDS**-0.6, schedule="t^0.7"),
    "verify": lambda: tc.verify("periodic", rounds=3000),
}


@pytest.mark.parametrize(
    ("job", "path", "value"),
    [
        ("nash", ["value"], "1/1000000000000000000000"),
        ("nash", ["vertices", 0], ["1/4", "1/4", "1/2"]),
        ("nash", ["vertices"], [["0", "0", "1"]]),
        ("nash", ["distance"], 0.5),
        ("nash", ["inputs", "matrix", 2, 0], "1"),
        ("nash", ["certificates"], None),
        ("schedule", ["squares_converge", "status"], "fails"),
        ("schedule", ["certificates", "classes", 0, "growth"], "t"),
        ("region", ["region"], "a > 0"),
        ("family", ["q"], "1"),
        ("family", ["limit_point", 0], "1/3"),
        ("simulate", ["gap"], "0.001"),
        ("fit", ["rate", "basis"], "proof"),
        ("verify", ["guarantee"], "none"),
        ("verify", ["run", "windows", 9, "max_gap"], 0.001),
        ("verify", ["inputs", "parameters", "alpha"], "0.4"),
    ],
)
def test_an_honest_record_passes_and_an_altered_one_fails(job, path, value):
    record = json.loads(json.dumps(JOBS[job]().to_dict(), allow_nan=False))
    assert tc.recheck(record).certificates.status == "holds"
    altered = copy.deepcopy(record)
    reduce(getitem, path[:-1], altered)[path[-1]] = value
    assert tc.recheck(altered).certificates.status == "fails"


def test_another_release_may_fit_differently():
    record = JOBS["fit"]().to_dict() | {"version": "0.0.1"}
    assert tc.recheck(record).certificates.status == "holds"
    assert tc.recheck(record | {"exponent": -0.61}).certificates.status == "unknown"


def test_a_function_cannot_be_replayed():
    result = tc.simulate(tc.Study(A=lambda t: PENNIES, schedule="t"), rounds=10)
    assert tc.recheck(result).certificates.status == "unknown"


@pytest.mark.parametrize(
    "record", [[], {"value": "1"}, {"format": 99, "kind": "nash", "inputs": {}}]
)
def test_what_is_no_result_is_refused(record):
    with pytest.raises(tc.InputError):
        tc.recheck(record)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests" / "saved").glob("*/*.json")), ids=lambda p: p.stem
)
def test_results_of_every_format_still_open(path):
    assert tc.recheck(path).certificates.status == "holds"


@pytest.mark.parametrize("error", [TypeError, KeyError, ValueError, OverflowError])
def test_a_bug_in_the_replay_is_no_verdict(cli, monkeypatch, error):
    def broken(*_, **__):
        raise error

    Path("r.json").write_text(json.dumps(JOBS["simulate"]().to_dict()))
    monkeypatch.setattr("theorycheck.jobs.simulate.run", broken)
    assert cli("recheck", "r.json")[:2] == (70, "")


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(1, len(value))):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


@pytest.mark.parametrize("job", ["nash", "schedule", "fit"])
@pytest.mark.long
def test_no_damage_to_a_record_is_an_internal_error(job):
    record = json.loads(json.dumps(JOBS[job]().to_dict()))
    for path in paths(record):
        for junk in (None, "1/0", [[]]):
            damaged = copy.deepcopy(record)
            reduce(getitem, path[:-1], damaged)[path[-1]] = junk
            with suppress(tc.InputError):
                status = tc.recheck(damaged).certificates.status
                assert status != "holds" or path[0] not in ("value", "assumption1") or path[1:]


def saved(name):
    return json.loads((ROOT / "tests" / "saved" / "format-1" / f"{name}.json").read_text("utf-8"))


def test_an_old_record_is_never_failed_for_what_has_changed_since():
    family = saved("family")
    sampled = tc.recheck(family | {"bound": 8.29, "bound_basis": "evidence"})
    assert sampled.certificates.status == "holds" and "not confirmed" in repr(sampled)
    assert tc.recheck(family | {"bound": family["bound"] + 1}).certificates.status == "holds"
    assert tc.recheck(family | {"bound": family["bound"] - 1}).certificates.status == "unknown"
    run = saved("simulate")
    run["inputs"]["learner"] |= {"method": "md", "psi": "1/(x - 1/2)^2"}
    assert tc.recheck(run).certificates.status == "unknown"


def test_a_listing_that_ran_out_of_time_is_not_a_false_one():
    assert tc.recheck(saved("nash") | {"vertices": None}).certificates.status == "unknown"


def test_a_record_opens_files_only_if_allowed(tmp_path):
    (file := tmp_path / "m.csv").write_text("3,-1\n-1,2\n")
    record = tc.check_family(tc.Study(A=str(file))).to_dict()
    record["inputs"]["game"]["A"] = str(file)
    verdict = tc.recheck(record).certificates
    assert verdict.status == "unknown" and "--allow-files" in verdict.reason
    assert tc.recheck(record, allow_files=True).certificates.status == "holds"


@pytest.mark.parametrize(
    ("formula", "key", "same", "other"),
    [
        ("2 t^0.7 + 1", "formula", "1 + 2*t**0.7", "2*t**0.7"),
        ("t/log(t + 1)", "predicted_rate", "log(t)**(-1)", "log(t)**(-2)"),
        ("sqrt(t) log(t + 1)", "growth", "Θ(log(t)·t^(1/2))", "Θ(t^(1/2))"),
        ("t^beta", "region", "(3/4 < Symbol('beta')) & (1 >= beta)", "(beta >= 3/4) & (beta <= 1)"),
    ],
)
def test_formulas_are_compared_by_meaning(formula, key, same, other):
    record = tc.check_schedule(formula, eps="1/4", q="oo").to_dict()
    statuses = [tc.recheck(record | {key: text}).certificates.status for text in (same, other)]
    assert statuses == ["holds", "fails"]
