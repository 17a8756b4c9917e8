"""Studies and schedules with free parameters."""

import json
import random
from pathlib import Path

import pytest
import sympy as sp
from conftest import PENNIES, cases, outcome
from matplotlib.figure import Figure

import theorycheck as tc
from benchmarks.soundness import parameters
from theorycheck.core import limits
from theorycheck.parameters.systems import Atom, feasible
from theorycheck.parameters.wording import in_words

a, b = sp.symbols("a b", real=True)


def at(text, point):
    return sp.S(sp.sympify(text)).subs({sp.Symbol(k): sp.Rational(x) for k, x in point.items()})


def free(**ranges):
    return {name: {"free": list(ends)} for name, ends in ranges.items()}


@pytest.mark.parametrize("case", cases("parametric-families"))
@pytest.mark.long
def test_the_known_families(case):
    study = tc.Study(A=case["A"], E=case["E"], parameters=free(**case["free"]))
    record = tc.check_family(study).to_dict()
    for point in case["points"]:
        (found,) = (one for one in record["cases"] if at(one["when"], point["at"]))
        assert found["decomposable"]["status"] == ("holds" if point["decomposable"] else "fails")
        assert bool(at(record["region"], point["at"])) == point["decomposable"]
        for key in {"eps", "q"} & point.keys():
            assert at(found[key], point["at"]) == sp.sympify(point[key])


@pytest.mark.parametrize("case", cases("parametric-schedules"))
@pytest.mark.long
def test_the_known_schedules(case):
    keys = {key: case.get(key) for key in ("step", "eps", "q")}
    region = tc.check_schedule(case.get("schedule"), **keys).to_dict()["region"]
    assert [bool(at(region, p["at"])) for p in case["points"]] == [
        p["assumption1"] for p in case["points"]
    ]


@pytest.mark.parametrize("seed", [1, 2, 3, 6])
@pytest.mark.long
def test_cases_agree_with_the_prover_for_fixed_values(seed):
    assert parameters.substituted(random.Random(seed), count=5)[0] == "right"


@pytest.mark.parametrize("seed", [4, 9, 15])
def test_a_case_without_a_point_claims_none(seed):
    """These borders leave cases such as a + b < 2, a·b = 1 and b ≥ 1, which are empty."""
    assert parameters.worded(random.Random(seed))[0] == "right"


@pytest.fixture(scope="module")
def joint():
    ranges = free(alpha=(0, 2), beta=(0, "oo"))
    game = {"A": [["1 + t^-beta", 0], [0, 1]], "schedule": "t^alpha", "method": "pgd"}
    return tc.verify(tc.Study(**game, parameters=ranges))


def test_the_joint_region(joint):
    assert "exactly when 1/2 < α ≤ 1 and α + β > 1; or 1/2 < α ≤ 1 and β = 0" in repr(joint)
    assert r"$\alpha + \beta > 1$" in joint.to_latex() and "run" not in joint.to_dict()
    found = {case.guarantee for case in joint.cases if case.hypotheses.proved}
    assert found == {"last-iterate"}


def test_the_limit_point_is_a_formula():
    (case,) = tc.check_family(tc.Study(A=[["a + 1/t", 0], [0, 1]], parameters=free(a=(1, 9)))).cases
    assert case.limit_point == (1 / (a + 1), a / (a + 1)) and case.when == (a >= 1) & (a <= 9)


def test_the_picture_of_a_joint_region(joint, tmp_path):
    shaded = joint.plot(Figure().subplots()).collections[0].get_paths()[0]
    assert list(shaded.contains_points([(0.8, 0.5), (0.8, 0.1), (1.2, 1)])) == [True, False, False]
    joint.save_report(tmp_path / "report.html")
    assert "<math" in (tmp_path / "report.html").read_text("utf-8")


def test_a_record_with_cases_is_rechecked(joint):
    record = json.loads(json.dumps(joint.to_dict()))
    forged = [record | {"region": "alpha > 0"}, record | {"cases": record["cases"][1:]}]
    statuses = [tc.recheck(one).certificates.status for one in (record, *forged)]
    assert statuses == ["holds", "fails", "fails"]


def test_an_undecided_part_spoils_no_other(monkeypatch):
    study = tc.Study(A=[["1 + a/t", 0], [0, "1/(a - 3)^2"]], parameters=free(a=(0, 4)))
    cases_ = tc.check_family(study).cases
    found = {x: next(c.decomposable.status for c in cases_ if c.when.subs(a, x)) for x in (0, 3)}
    assert found == {0: "holds", 3: "unknown"}
    monkeypatch.setattr(limits, "CASES_SECONDS", -1)
    assert outcome(tc.check_family(study).decomposable) == ("unknown", None)


def test_freeing_from_the_command_line(cli):
    status, record, _ = cli("verify", "periodic", "--free", "alpha=0..2", "--json")
    assert status == 0 and sp.sympify(record["region"]).as_set() == sp.Interval.Lopen(sp.S.Half, 1)
    assert cli("verify", "periodic", "--free", "alpha=2..3")[0] == 1
    Path("s.toml").write_text(tc.load_study("periodic").replace(alpha={"free": [0, 1]}).to_toml())
    status, _, message = cli("simulate", "s.toml")
    assert status == 2 and "--set alpha" in message
    assert cli("simulate", "s.toml", "--set", "alpha=0.7", "--rounds", 9)[0] == 0


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"parameters": free(a=(2, 1))}, "is empty"),
        ({"parameters": {"a": {"free": 3}}}, "with its range"),
        ({"parameters": free(a=(0, 1)), "start": ["a", "1 - a"]}, "a number is needed"),
        ({"parameters": free(a=(0, 1)), "psi": "x^(2 + a)"}, "is free"),
    ],
)
def test_what_cannot_be_free(keys, cause):
    with pytest.raises(tc.InputError, match=cause):
        tc.Study(A=PENNIES, **keys)


@pytest.mark.parametrize(
    ("positive", "weak", "possible"),
    [
        ([a - b, b - 1], [2 - a], True),
        ([a - b, b - 1], [1 - a], False),
        ([a, b], [-a * b], False),
        ([a * b - 1], [a, 1 - a, b, 1 - b], False),
        ([a * b - 1], [a, 2 - a, b, 1 - b], True),
    ],
)
def test_systems(positive, weak, possible):
    atoms = [*(Atom.of(x, True) for x in positive), *(Atom.of(x, False) for x in weak)]
    assert feasible(frozenset(atoms)) == possible


def test_wording():
    assert in_words((a > 0) & (a <= 1) & (a - b < 0)) == "0 < a ≤ 1 and a < b"
    assert in_words((a > 1) | (a < 1)) == "a ≠ 1"


@pytest.mark.parametrize("seconds", [0, 10])
def test_a_condition_has_a_truth_value_at_every_point(monkeypatch, seconds):
    monkeypatch.setattr("theorycheck.core.limits.WORDING_SECONDS", seconds)
    a = sp.Symbol("a", real=True)
    region = tc.check_schedule("t^(1/a)", eps="oo", q="oo").region
    inside = [
        value for value in (-1, 0, sp.S.Half, 1, sp.Rational(3, 2), 2) if region.subs(a, value)
    ]
    assert inside == [1, sp.Rational(3, 2)]


def test_a_proved_region_of_a_schedule_is_not_shown_as_unknown():
    text = " ".join(str(tc.check_schedule("t^a", eps=1, q="1/4")).split())
    assert "Assumption 1 holds exactly when 3/4 < a ≤ 1 (proof)" in text and "unknown" not in text
