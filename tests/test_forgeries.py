"""Alter every field of each kind of record. Unless it is wording, recheck must not agree."""

import copy
import json
import re
from functools import cache, reduce
from operator import getitem

import numpy as np
import pytest
from conftest import PENNIES

import theorycheck as tc

ROUNDS = np.arange(1, 3000)
GAME = [["1 + 1/t", 0], [0, 2]]
JOBS = {
    "nash": lambda _: tc.nash_set([*PENNIES, [0, 0]], point=[1, 0, 0]),
    "schedule": lambda _: tc.check_schedule("sqrt(t) (2 + (-1)^t)", eps=1, q="1/2"),
    "region": lambda _: tc.check_schedule("t^a", eps="eps", q=1),
    "family": lambda _: tc.check_family(tc.Study(C=GAME)),
    "simulate": lambda _: tc.simulate(tc.Study(A=GAME, schedule="t^0.7"), rounds=100),
    "fit": lambda _: tc.fit_rate(ROUNDS, ROUNDS**-0.6, schedule="t^0.7"),
    "verify": lambda _: tc.verify(tc.Study(A=GAME, schedule="t^0.7"), rounds=1500),
}
# Wording, labels, and the inputs, of which a change is another question.
FREE = {"reason", "remedy", "notes", "missing", "name", "stopped", "processor", "version"}
OTHER = {"holds": "fails", "fails": "holds", "unknown": "holds", "proof": "evidence"}
OTHER |= {"evidence": "proof", "last-iterate": "none", "oo": "1"}


@cache
def honest(job):
    return json.loads(json.dumps(JOBS[job](None).to_dict()))


def leaves(value, path=()):
    """Of a list, only its last item."""
    if isinstance(value, dict):
        for key in value.keys() - FREE - {"certificate"}:
            if path or key not in ("inputs", "format", "kind"):
                yield from leaves(value[key], (*path, key))
    elif isinstance(value, list) and value:
        yield from leaves(value[-1], (*path, len(value) - 1))
    elif path[-1] != "latex" or "formula" in path:
        yield path, value


def altered(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1 if isinstance(value, int) or not value else value * 1.001
    if isinstance(value, str):
        return OTHER.get(value) or re.sub(r"\d|$", lambda m: f"{m[0]}7", value, count=1)
    return ["1"] if value == [] else 1


def forged(record, path, value):
    record = copy.deepcopy(record)
    reduce(getitem, path[:-1], record)[path[-1]] = value
    return record


def status(record):
    try:
        return tc.recheck(record).certificates.status
    except tc.InputError:
        return "refused"


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.long
def test_every_field_is_checked(job):
    record = honest(job)
    assert status(record) == "holds"
    passed = [
        path
        for path, value in leaves(record)
        if status(forged(record, path, altered(value))) not in ("fails", "refused")
    ]
    # The gaps that were asked for are inputs too.
    assert [path for path in passed if (path[0], path[-1]) != ("rounds_needed", "gap")] == []


@pytest.mark.parametrize(
    ("job", "path", "value"),
    [
        ("nash", ["value"], "1"),
        ("schedule", ["steps_diverge", "status"], "fails"),
        ("schedule", ["growth"], "Θ(t)"),
        ("region", ["region"], "a > 0"),
        ("family", ["limit_point", 0], "1/3"),
        ("simulate", ["gap"], 0.0),
        ("verify", ["family", "q"], "2"),
        ("verify", ["run", "windows", 5, "max_gap"], 0.0),
        ("verify", ["schedule", "inputs", "formula"], "t**(4/5)"),
        ("verify", ["claim"], {"status": "holds", "basis": "proof", "reason": "so we say"}),
    ],
)
@pytest.mark.parametrize("version", [tc.__version__, "0.0.1"])
def test_facts_are_compared_whatever_the_version(job, path, value, version):
    assert status(forged(honest(job), path, value) | {"version": version}) == "fails"


def test_gaps_are_compared_on_their_own_scale():
    study = tc.Study(A=(np.array([[2, -1], [-1, 1]]) * 1e-14).tolist(), schedule="t^0.7/10^14")
    record = tc.simulate(study, rounds=200).to_dict()
    zeroed = [window | {"max_gap": 0.0} for window in record["windows"]]
    assert (status(record), status(record | {"windows": zeroed})) == ("holds", "fails")


def test_a_sweep_is_checked_against_its_grid(tmp_path):
    study = tc.Study(A=PENNIES, schedule="t^a", parameters={"a": 0.7}, rounds=100)
    record = tc.sweep(study, {"a": ["0.6", "0.8"]}, tmp_path, workers=1).to_dict()
    one, other = record["cells"]
    assert status(record) == "holds"
    swapped = [one | {"result": other["result"]}, other | {"result": one["result"]}]
    hidden = [one, {"parameters": other["parameters"], "error": "no"}]
    for cells in ([one], [], [one, one], swapped, hidden):
        assert status(record | {"cells": cells}) != "holds"
    assert status(record | {"cells": [one]}) == "fails"


def test_a_search_is_checked_against_its_counterexample():
    record = tc.falsify("t^-5", seed=0, examples=5, games=["fixed"]).to_dict()
    assert status(record) == "holds"
    changes = [
        (["claim", "status"], "holds"),
        (["study", "learner", "schedule"], "t"),
        (["inputs", "claim"], "1"),
        (["verification", "run", "gap"], 5.0),
    ]
    assert [status(forged(record, *change)) for change in changes] == ["fails"] * 4
