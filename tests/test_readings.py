"""A formula is read as its author meant it, or refused."""

import pytest
import sympy as sp

import theorycheck as tc
from theorycheck.formula.nodes import t
from theorycheck.formula.reading import parse, parse_schedule


@pytest.mark.parametrize(
    "typed",
    [
        "lambda epoch: 1/(epoch + 2)",
        "lr = lambda it: 1/(it + 2)",
        r"\eta_i = \frac{1}{i + 2}",
        r"\eta_{s} = 1/(s + 2)",
        r"\eta^{(m)} = 1/(m + 2)",
        "lr(s) = 1/(s + 2)",
        "lr[epoch] = 1/(epoch + 2)",
        "step_size = 1/(t + 2)",
        "1/(n + 2)",
    ],
)
def test_a_declared_round_is_the_round(typed):
    assert parse_schedule(None, typed, free=True) == t + 2


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1/(1 + global_step)", "no round"),
        ("c", "no round"),
        ("lambda i: 1/(i + t)", "both i and t"),
        ("epoch/t", "both t and epoch"),
        ("sqrt(log(n)/T)", "both n and T"),
        ("1/(k + N)", "both k and N"),
        (r"\eta_t = 0.9 \eta_{t-1}", "recurrence"),
        (r"\eta_{t+1} = \eta_t/2", "recurrence"),
        ("lr = 0.99*lr", "recurrence"),
        ("a_t/t", "recurrence"),
        (r"\gamma(t + 1)^{-1}", "two ways"),
        ("1/Log[10, t]", "two ways"),
        ("1/log(2, t)", "two ways"),
        ("t^-2a", "two ways"),
        (r"\sin^{-1}(1/t)", "two ways"),
        ("1/max(t, 1,000)", "thousand"),
        ("1/t if t % 2 and t > 3 else 1", "join conditions"),
        (r"1/\log t/2", "unclear where the function ends"),
        (r"1/\sum_{s=1}^t s", "sum"),
    ],
)
def test_what_has_two_readings_is_refused(typed, message):
    with pytest.raises(tc.InputError, match=message):
        tc.check_schedule(step=typed, eps=1, q=1)


@pytest.mark.parametrize(
    ("condition", "truth"),
    [
        ("atan(t % 2) > 0", lambda n: n % 2 == 1),
        ("binomial(t - 5, 3) < 0", lambda n: n < 5),
        ("gamma(1/2 - t) > 0", lambda n: n % 2 == 0),
        ("erf(20) < 1", lambda n: True),
        ("floor(tanh(1000)) == 0", lambda n: True),
        ("max(1, erf(20)) == 1", lambda n: True),
    ],
)
def test_sympy_does_not_decide_a_condition_by_itself(condition, truth):
    expr = parse(f"1 if {condition} else 0")
    values = [expr.xreplace({t: sp.Integer(n)}).evalf() for n in range(1, 9)]
    assert [value != 0 for value in values] == [truth(n) for n in range(1, 9)]


@pytest.mark.parametrize(
    "formula", ["1/t + log(log(erf(12)) + 1/t)^2", "t if (t^2 % 1) + sin(t) > 0 else 2t"]
)
def test_odd_constants_give_no_traceback(formula):
    try:
        assert tc.check_schedule(formula, eps=1, q=1).steps_diverge.status != "fails"
    except tc.InputError as error:
        assert "real" in str(error)
