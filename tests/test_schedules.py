from itertools import product

import pytest
import sympy as sp
from conftest import cases, outcome
from hypothesis import given, settings
from hypothesis import strategies as st

import theorycheck as tc
from theorycheck.asymptotics.crosscheck import crosscheck
from theorycheck.asymptotics.scale import ONE
from theorycheck.asymptotics.tail import Tail
from theorycheck.core import limits
from theorycheck.core.errors import Undecided
from theorycheck.formula.reading import parse
from theorycheck.testing import schedules

SERIES = ("steps_diverge", "squares_converge", "drift_converges")


def proved(result):
    verdicts = [getattr(result, name) for name in SERIES]
    return [v.status == "holds" if v.basis == "proof" else v.reason for v in verdicts]


@pytest.mark.parametrize("case", cases("schedules"))
def test_known_schedules(case):
    result = tc.check_schedule(case["lambda"], eps=case["eps"], q=case["q"])
    assert proved(result) == [case["c1"], case["c2"], case["c3"]]
    assert result.monotone.basis == "proof"


@pytest.mark.parametrize(
    ("formula", "eps", "expected"),
    [
        # SymPy's limit of the reciprocal over t is −∞; it is 1/4.
        ("1/(log(2) + harmonic(t) - harmonic(2t))", 1, [True, True, True]),
        ("log2(t) + 2 if 2^floor(log2(t)) == t else 10 t^(3/4)", "oo", [True, True, True]),
        ("t^(1/4) if floor(sqrt(t))^2 == t else t", 1, [True, False, True]),
        ("t^(1/3) if floor(sqrt(t))^2 == t else t^2", "1/6", [True, True, False]),
        ("t^(1 + sin(t)/2)", 1, [True, None, True]),
        ("t^0.75/(0.01 + 1 + cos(pi Mod(t, 100000)/100000))", "1/4", [True, True, False]),
        ("t^0.6 if t % 1000 == 7 else t^2", "0.4", [True, True, False]),
        ("sqrt(t) if sin(t) > 0.9 else t", 1, [True, False, True]),
        ("(12 t)^0.7000000000000001", "0.3", [True, True, True]),
        ("t sin(t)^2 + t^0.75", 1, [True, True, True]),
        ("t^0.4 |sin(t)| + log(t)^2", 1, [True, False, True]),
        ("t (2 + (-1)^floor(sqrt(t)))", 1, [True, True, True]),
        ("gamma(t + 1/3)/(gamma(1/3) gamma(t))", 1, [True, False, True]),
        ("exp(exp(t))", 1, [False, True, True]),
        ("exp(-sqrt(t))", "oo", [True, False, False]),
        ("t (log(t) + 10^9)", 1, [True, True, True]),
        ("t^0.6 + t^2/10^900", 1, [False, True, True]),
    ],
)
def test_harder_schedules(formula, eps, expected):
    found = proved(tc.check_schedule(formula, eps=eps, q="oo"))
    assert [f for f, e in zip(found, expected) if e is not None] == [
        e for e in expected if e is not None
    ]


@pytest.mark.parametrize("case", cases("invalid-schedules"))
def test_invalid_schedules(case):
    with pytest.raises(tc.InputError):
        tc.check_schedule(case["lambda"], eps=1, q=1)


@pytest.mark.parametrize("formula", ["t^3 (1 + sin(t))", "t^3 sin(t)^2"])
def test_a_question_of_diophantine_approximation_stays_unknown(formula):
    assert tc.check_schedule(formula, eps=1, q=1).squares_converge.status == "unknown"


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        ("t + sin(t)", "holds"),
        ("t + 2 sin(t)", "fails"),
        ("t + (-1)^t/2", "holds"),
        ("t + (-1)^t", "fails"),
        ("2^floor(log2(t)) t^0.1", "holds"),
        ("1 + 1/t", "fails"),
        ("t (1.5 + sin(log(t)))", "holds"),
        ("t (1.2 + sin(log(t)))", "fails"),
        ("2t if floor(sqrt(t))^2 == t else t", "fails"),
        ("1 + floor(t/100)", "holds"),
        ("t^2/2^floor(log2(t))", "fails"),
        ("t^0.7/(1.01 + cos(pi (t/2^floor(log2(t)) - 1)))", "fails"),
    ],
)
def test_monotone(formula, status):
    assert outcome(tc.check_schedule(formula, eps=1, q=1).monotone) == (status, "proof")


@settings(max_examples=60)
@given(st.data(), st.sampled_from(["1/4", "1/2", "oo"]))
def test_the_prover_finds_what_the_strategy_built(data, eps):
    known = data.draw(schedules(eps=eps, admissible=st.booleans()))
    assert proved(tc.check_schedule(known, eps=eps, q="oo")) == [getattr(known, s) for s in SERIES]


GRID = {
    "a": ["0", "1/2", "3/5", "3/4", "1", "2"],
    "b": ["-1", "0", "1/2", "3/4", "1", "2"],
    "c": ["-1", "0", "2"],
    "s": ["-3"],
    "eps": ["1/4", "1/2", "1"],
    "beta": ["1/2", "1", "2"],
}


@pytest.mark.parametrize(
    ("formula", "eps"),
    [
        ("t^a", "eps"),
        ("t^a log(t)^b", "1/4"),
        ("c*(t + s)^a", "1/2"),
        ("t^a + c*t^b", "1/4"),
        ("(1 + c*t)^a", "oo"),
        ("t^beta", "1"),
        ("t^(3/4) log(t)^2", "eps"),
        ("t^a/c", "1"),
        ("sqrt(t) log(t + 1)^b + t^a", "1/2"),
    ],
)
@pytest.mark.long
def test_a_region_agrees_with_each_of_its_points(formula, eps):
    record = tc.check_schedule(formula, eps=eps, q="oo").to_dict()
    assert record["assumption1"]["status"] == "unknown"
    region, expr = sp.sympify(record["region"]), parse(formula, free=True)
    names = sorted({s.name for s in expr.free_symbols} - {"t"} | {eps} & {"eps"})
    for values in product(*(GRID[name] for name in names)):
        point = dict(zip(names, map(sp.Rational, values)))
        fixed = expr.subs({s: point[s.name] for s in expr.free_symbols if s.name in point})
        try:
            holds = tc.check_schedule(fixed, eps=point.get("eps", eps), q="oo").assumption1.proved
        except tc.InputError:
            holds = False
        assert bool(region.subs({sp.Symbol(k): v for k, v in point.items()})) == holds, point


def test_regions_that_are_everything_or_nothing():
    assert outcome(tc.check_schedule("(t + s)^0.7", eps=1, q=1).assumption1) == ("holds", "proof")
    assert outcome(tc.check_schedule("c*t^0.4", eps=1, q=1).assumption1) == ("fails", "proof")


def test_a_growing_family_of_schedules_need_not_be_monotone():
    assert tc.check_schedule("c*t", eps=1, q=1).monotone.proved
    assert not tc.check_schedule("c*(t + 2 sin(t))", eps=1, q=1).monotone.proved


def test_without_a_formula_the_answer_is_for_powers():
    result = tc.check_schedule(eps="0.1", q=2)
    assert result.region.as_set() == sp.Interval.Lopen(sp.Rational(9, 10), 1)
    assert "recommended" not in result.to_dict()


def test_what_is_pointed_out():
    assert "step" in tc.check_schedule("0.1/sqrt(t)", eps=1, q=1).notes[0]
    assert tc.check_schedule("t log(t + 1)", eps=1, q=1).vacuous
    assert tc.check_schedule("t log(log(t))", eps=1, q=1).first_round == 3
    assert "a > 1/2" in tc.check_schedule(step="1/sqrt(t)", eps=1, q=1).assumption1.remedy
    with pytest.raises(tc.InputError, match="names a step"):
        tc.check_schedule(r"\eta_t = 1/t", eps=1, q=1)


def test_the_cross_check_rejects_a_wrong_class():
    tail = Tail()
    wrong = tail.series(parse("log(t)"))
    with pytest.raises(Undecided):
        crosscheck(tail, parse("log(t log(log(t)))"), wrong, ONE)


def test_running_out_of_time_is_unknown(monkeypatch):
    monkeypatch.setattr(limits, "SCHEDULE_SECONDS", 0.3)
    result = tc.check_schedule("t^2 Mod(t, 4999) + sqrt(t)", eps=1, q=1)
    assert outcome(result.assumption1) == ("unknown", None)
    assert "time budget" in result.assumption1.reason


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("0.05 (1 + cos(pi (t/2^floor(log2(t)) - 1)))", "holds fails fails fails"),
        ("0.001 + 0.05 (1 + cos(pi frac(log2(t/10 + 1))))", "holds fails fails fails"),
        ("1/(t - 2^floor(log2(t)) + 1)", "holds fails ? fails"),
        ("1/(t - floor(sqrt(t))^2 + 1)", "holds fails fails fails"),
        ("(1 + cos(t))/t^2", "fails holds holds ?"),
        ("sin(t)^2/t^0.9", "holds holds holds ?"),
        ("abs(sin(sqrt(t)))/sqrt(t)", "holds fails fails ?"),
        ("1/(t (1 + sin(t)))", "holds fails fails ?"),  # 1 + sin t = O(1/t²) infinitely often
        ("1 - sigmoid(t/100)", "fails holds holds holds"),
        ("1 - tanh(t/10^6)", "fails holds holds holds"),
        ("2^-t/(exp(2/t + 2^-t) - exp(2/t))", "holds fails fails ?"),
        ("1/(t gamma(2 + 1/t))", "holds holds holds ?"),
        ("ceil(log2(t + 1))/t", "holds holds holds fails"),
        ("1/(t - floor(sqrt(t)) + 1)", "holds holds holds holds"),
    ],
)
def test_steps_that_cancel_restart_or_touch_zero(step, expected):
    result = tc.check_schedule(step=step, eps="1/4", q="oo")
    found = result.steps_diverge, result.squares_converge, result.drift_converges, result.monotone
    assert all(status in ("?", one.status) for one, status in zip(found, expected.split()))


def test_a_step_that_changes_its_sign_is_refused():
    with pytest.raises(tc.InputError, match="negative infinitely often"):
        tc.check_schedule(step="cos(t)/sqrt(t)", eps=1, q=1)
