"""Certificates: that proofs have them, and that the checker says no to false ones."""

import copy
import json

import pytest
import sympy as sp
from conftest import PENNIES, ROOT, cases, outcome
from flint import fmpq, fmpq_mat

import theorycheck as tc
from theorycheck.certify.sequences import sequence
from theorycheck.checker import clauses
from theorycheck.checker.games import check_nash
from theorycheck.checker.rejection import Rejected
from theorycheck.checker.schedules import Series, check_monotone, check_series
from theorycheck.formula.reading import parse
from theorycheck.studies import shipped

ALL, EVEN, ODD = ({"period": p, "residue": r} for p, r in ((1, 0), (2, 0), (2, 1)))
HALF = sp.Rational(1, 2)


def share(results):
    verdicts = list(results)
    return sum(verdict.certificate is not None for verdict in verdicts) / len(verdicts)


@pytest.mark.long
def test_nine_in_ten_of_the_known_cases_are_certified():
    schedules, families = ([p.values[0] for p in cases(name)] for name in ("schedules", "families"))
    found = (tc.check_schedule(c["lambda"], eps=c["eps"], q=c["q"]) for c in schedules)
    assert share(result.assumption1 for result in found) >= 0.9
    found = (tc.check_family(tc.Study(A=case["A"], E=case["E"])) for case in families)
    assert share(result.decomposable for result in found) >= 0.9


@pytest.mark.parametrize("name", shipped.names())
def test_every_shipped_study_is_certified(name):
    assert tc.verify(name, rounds=10).hypotheses.certificate["kind"] == "all of"


def growth(*classes, first="10"):
    keys = "rounds", "growth", "lower", "upper"
    parts = [dict(zip(keys, one)) for one in classes]
    return {"kind": "growth", "from": first, "terms": 3, "classes": parts}


ROOT_T = growth((ALL, "sqrt(t)", "1/2", "2"))


@pytest.mark.parametrize(
    ("schedule", "certificate", "power", "converges"),
    [
        ("sqrt(t) log(t)^3", ROOT_T, 2, False),
        ("sqrt(t) (1 + log(log(log(t)))/10^9)", ROOT_T, 2, False),
        ("sqrt(t) if t < 10^400 else t", ROOT_T, 2, False),
        ("sqrt(t) if t % 99991 else t", ROOT_T, 2, False),
        ("sqrt(t) (1 + sin(t))", ROOT_T, 2, False),
        ("sqrt(t) + 4", ROOT_T, 2, False),  # 1 + 4/√10 > 2
        ("sqrt(t)", ROOT_T, 2, True),
        ("t log(t)", growth((ALL, "t log(t)", "1/2", "2")), 1, True),
        ("t if t % 2 else 1", growth((ODD, "t", "1", "1")), 2, True),  # no cover
        ("t", growth((ALL, "t", "0", "1")), 2, True),
        ("t", growth(), 2, False),
    ],
)
def test_a_false_bound_on_a_schedule_is_rejected(schedule, certificate, power, converges):
    with pytest.raises(Rejected):
        check_series(certificate, parse(schedule), Series(power), converges)


def test_a_certificate_written_by_hand_is_confirmed():
    check_series(ROOT_T, parse("sqrt(t) + 3"), Series(2), converges=False)
    both = growth((EVEN, "t", "1", "1"), (ODD, "t^(3/4)", "1", "1"))
    check_series(both, parse("t^0.75 if t % 2 else t"), Series(2), converges=True)
    with pytest.raises(Rejected):
        check_series(both, parse("t^0.75 if t % 2 else t"), Series(1, sp.S.One / 4), True)


@pytest.mark.parametrize("kind", ["slope", "steps"])
@pytest.mark.parametrize(
    "schedule", ["t + 2 sin(t)", "t + (-1)^t", "t^2 - 30 t + 500", "t + cos(pi t)"]
)
def test_a_schedule_that_falls_is_not_confirmed_to_rise(schedule, kind):
    certificate = {"kind": kind, "from": "10", "terms": 6, "classes": [{"rounds": ALL}]}
    with pytest.raises(Rejected):
        check_monotone(certificate, parse(schedule), rises=True)


def matrices(a):
    return sequence(tc.Study(A=a).family.a)


DRIFTING = [["1 + 1/sqrt(t)", 0], [0, 1]]


@pytest.mark.parametrize(
    ("a", "point", "q", "change"),
    [
        (DRIFTING, [HALF, HALF], 1, {}),
        (DRIFTING, [HALF, HALF], 1, {"order": "1/t"}),
        (DRIFTING, [HALF, HALF], HALF, {"constant": "1/5"}),  # it tends to 1/4
        (DRIFTING, [HALF / 2, 3 * HALF / 2], HALF, {}),
        (DRIFTING, [HALF, HALF], HALF, {"classes": [{"rounds": ALL, "y": ["1/2", "1/2"]}]}),
        ([["1 + 1/log(t + 1)", 0], [0, 1]], [HALF, HALF], HALF, {}),
        ([["1 + 1/sqrt(t)", 0], [0, "1 + (t > 10^90)"]], [HALF, HALF], HALF, {}),
    ],
)
def test_a_false_limit_is_rejected(a, point, q, change):
    honest = tc.check_family(tc.Study(A=DRIFTING)).clauses["converging"].certificate
    clauses.check_converging(honest, matrices(DRIFTING), [HALF, HALF], HALF)
    with pytest.raises(Rejected):
        clauses.check_converging(honest | change, matrices(a), point, sp.S(q))


@pytest.mark.parametrize(
    ("entry", "kind", "harmless"),
    [
        ("2 + sin(t)", "apart", "2 + sin(t)/t"),
        ("2 + (-1)^t", "apart", "2"),
        ("1 + 1/log(t + 1)", "slow", "1 + t^(-1/100)"),
    ],
)
def test_a_refutation_does_not_carry_over(entry, kind, harmless):
    refuted = tc.check_family(tc.Study(A=[[entry, 0], [0, 1]])).decomposable
    assert (refuted.status, refuted.certificate["kind"]) == ("fails", kind)
    with pytest.raises(Rejected):
        clauses.check_not_converging(refuted.certificate, matrices([[harmless, 0], [0, 1]]))


def test_a_degenerate_family_has_its_strategies_in_closed_form():
    found = tc.check_family(tc.Study(A=[[1, 0], [1, 0], [0, "1 + 1/sqrt(t)"]]))
    (part,) = found.clauses["converging"].certificate["classes"]
    first, second, last = (parse(weight).subs(tc.t, 4) for weight in part["x"])
    assert (first + second) / last == sp.Rational(3, 2)


@pytest.mark.parametrize(
    ("value", "x", "vertex"), [(1, [1, 0], [1, 0]), (0, [1, 0], None), (0, None, [1, 0])]
)
def test_a_false_nash_set_is_rejected(value, x, vertex):
    half = [fmpq(1, 2)] * 2
    assert check_nash(fmpq_mat(PENNIES), fmpq(0), half, half, [half])
    with pytest.raises(Rejected):
        check_nash(fmpq_mat(PENNIES), fmpq(value), x or half, half, [vertex or half])


def test_a_rejected_certificate_gives_unknown(monkeypatch):
    monkeypatch.setattr("theorycheck.certify.search.above", lambda _: "1/1000")
    for verdict in (
        tc.check_schedule("t^0.7", eps=1, q=1).assumption1,
        tc.verify("drifting", rounds=10).hypotheses,
    ):
        assert verdict.status == "unknown" and "checker rejects" in verdict.reason


def test_a_proof_without_a_certificate_says_so(monkeypatch):
    monkeypatch.setattr("theorycheck.certify.search.written", lambda *_: None)
    result = tc.check_schedule("t^0.7", eps=1, q=1)
    assert result.assumption1.proved and "no certificate yet" in result.assumption1.reason
    assert outcome(tc.recheck(result).certificates) == ("holds", "evidence")


def test_a_certificate_is_checked_for_what_the_record_says():
    record = json.loads(json.dumps(tc.check_schedule("sqrt(t)", eps=1, q=1).to_dict()))
    assert outcome(tc.recheck(record).certificates) == ("holds", "proof")
    forged = copy.deepcopy(record)
    forged["steps_diverge"]["certificate"]["classes"][0]["growth"] = "sqrt(t)*log(t)"
    assert outcome(tc.recheck(forged).certificates) == ("fails", "proof")


def test_the_checker_is_short():
    files = (ROOT / "theorycheck" / "checker").glob("*.py")
    lines = [line for file in files for line in file.read_text("utf-8").splitlines() if line]
    assert len(lines) < 1100


def test_a_bound_on_one_side():
    result = tc.check_schedule(step="(1 + cos(t))/t^0.75", eps=1, q=1)
    below, above = result.steps_diverge.certificate, result.squares_converge.certificate
    assert (below["kind"], above["classes"][0]["constant"]) == ("step", "2")
    assert r"1/\lambda_t \le 2" in result.to_latex()
    for certificate, step, power in ((below, "(1 + cos(t))/t^1.1", 1), (above, "3/t^0.75", 2)):
        with pytest.raises(Rejected):
            check_series(certificate, 1 / parse(step), Series(power), converges=power == 2)
