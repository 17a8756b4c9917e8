import os
import subprocess
import sys
import threading
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from conftest import cases
from gmpy2 import mpfr
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck import InputError
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.formula.domain import first_round
from theorycheck.formula.floats import evaluate
from theorycheck.formula.nodes import t
from theorycheck.formula.reading import as_text, parse


@pytest.mark.parametrize("case", cases("spellings"))
def test_spellings(case):
    assert parse(case["typed"]) == sp.sympify(case["same_as"], {"t": t}, rational=True)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\frac{t}{\log t}", t / sp.log(t)),
        (r"t^{\frac34}", t ** sp.Rational(3, 4)),
        (r"\sqrt[3]{t^2}", t ** sp.Rational(2, 3)),
        (r"t \log t \log\log t", t * sp.log(t) * sp.log(sp.log(t))),
        (r"\max\{1, t\}", t),
        (
            r"\begin{cases} 1 & t \le 9 \\ t & \text{otherwise} \end{cases}",
            sp.Piecewise((1, t <= 9), (t, True)),
        ),
        ("lambda t: t**0.6", t ** sp.Rational(3, 5)),
        ("λₜ = t²", t**2),
        ("t^¾ + t⁻¹", t ** sp.Rational(3, 4) + 1 / t),
        ("t log₂ t", t * sp.log(t) / sp.log(2)),
        ("2|sin t| + e^-t", 2 * abs(sp.sin(t)) + sp.exp(-t)),
        ("-t^2 + 2^3^2", -(t**2) + 512),
        ("t // 3", sp.floor(t / 3)),
        ("n!", sp.factorial(t)),
        ("SQRT(t)", sp.sqrt(t)),
        (0.1, sp.Rational(1, 10)),
        (sp.Symbol("t") ** 0.7, t ** sp.Rational(7, 10)),
    ],
)
def test_more_spellings(typed, meant):
    assert parse(typed) == meant


@pytest.mark.parametrize("case", cases("schedules"))
def test_the_echo_reads_back(case):
    expr = parse(case["lambda"])
    assert parse(as_text(expr)) == expr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sqr(t)", "position 1.*did you mean 'sqrt'"),
        ("t^0,7", "position 4.*decimal mark"),
        ("1/2t", "two ways"),
        ("(t + 1", "position 7.*missing"),
        ("__import__('os').system('true')", "position"),
        ("9**9**9**9", "digits"),
        ("exp(exp(exp(99)))", "digits"),
        ("(10^9)!", "digits"),
        ("2^(10^30 (-1)^t)", "digits"),
        ("1e999999999", "digits"),
        ("(" * 200 + "t" + ")" * 200, "nested"),
        ("t+" * 3000 + "t", "longer"),
        (r"\lambda_t \propto t", "propto is not understood"),
        ("n + k", "both n and k"),
        ("", "missing"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


PIECES = [
    *[
        "t",
        "2",
        "0",
        ".5",
        "1e3",
        "+",
        "-",
        "*",
        "/",
        "^",
        "(",
        ")",
        ",",
        "|",
        "!",
        "%",
        "<",
        "==",
        "&",
        "{",
        "}",
        "_",
        "√",
        "⌊",
        "⌋",
        "²",
        "e",
        "pi",
        "if",
        "else",
        "True",
        "x",
    ]
]
PIECES += ["log", "sin", "max(", "Piecewise((", "gamma(", r"\frac", "floor(", "binomial(", "not"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join) | st.text(max_size=12))
def test_any_text_is_a_formula_or_an_input_error(text):
    try:
        assert isinstance(parse(text), sp.Expr)
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("1/(log(t+1) - log(t))", lambda n: 1 / mpmath.log1p(1 / n)),
        ("gamma(t + 2/3)/gamma(t)", lambda n: mpmath.rf(n, mpmath.mpf(2) / 3)),
        ("exp(t)/(1 + 1/t)^(t^2)", lambda n: mpmath.exp(n - n * n * mpmath.log1p(1 / n))),
        ("-2*Mod(t, 3)", lambda n: -2 * (int(n) % 3)),
        ("1 + 2 t mod 3", lambda n: 1 + 2 * int(n) % 3),
        ("t mod(t, 3)", lambda n: n * (int(n) % 3)),
        ("floor(log(t, 10))", lambda n: len(str(int(n))) - 1),
        ("cos(pi*t/2)", lambda n: [1, 0, -1, 0][int(n) % 4]),
        ("sin(t^3)", lambda n: mpmath.sin(n**3)),
        ("floor(0.07*t)", lambda n: int(Fraction(7, 100) * int(n))),
        ("max(0, 1 - t/1000) + harmonic(t)", lambda n: max(0, 1 - n / 1000) + mpmath.harmonic(n)),
    ],
)
def test_float_values_survive_overflow_cancellation_and_ties(text, oracle):
    rounds = np.array([1, 2, 100, 999, 1000, 10**6 - 1, 10**6, 10**9 + 1])
    with mpmath.workdps(80):
        expected = [float(oracle(mpmath.mpf(int(n)))) for n in rounds]
    assert evaluate(parse(text), rounds)[0] == pytest.approx(expected, rel=2e-12, abs=0)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("t log t", 2),
        ("log(log(log(t)))", 16),
        ("t - 10^6", 10**6 + 1),
        ("t + 1/(t^2 - 250000)", 501),
    ],
)
def test_first_round(text, first):
    assert first_round(parse(text), positive=True) == first


@pytest.mark.parametrize("tiny", ["1/t/(1 + exp(t/50))", "gamma(2 + sin(t))*exp(-t/7)", "3^-t"])
def test_a_hopeless_close_call_is_given_up_in_little_memory(tiny):
    """No precision tells the logarithm from 0, and SymPy must not be asked to."""
    script = f"""
import resource
from theorycheck.formula.balls import Unsure, value_at
from theorycheck.formula.reading import parse
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
try:
    print(value_at(parse("floor(log(1 + abs({tiny})))"), 10**12))
except Unsure:
    print(0)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60).strip() == b"0"


def test_a_tie_among_large_powers_is_still_proved():
    rounds = np.array([5, 20_000, 100_001])
    assert evaluate(parse("floor(log(2^t)/log(2))"), rounds)[0].tolist() == rounds.tolist()


def test_an_expiry_inside_a_library_is_still_one():
    def compare():
        while Fraction(1, 3) < mpfr(1):
            pass

    def fail():
        raise SystemError

    for _ in range(30):
        with pytest.raises(Undecided):
            within(0.001, compare)
    with pytest.raises(SystemError):
        within(10, fail)


def test_the_budget_ends_work_in_any_thread():
    outcomes = []

    def endless():
        while True:
            try:
                sum(range(1000))
            except Exception:
                continue

    def work():
        with pytest.raises(Undecided, match="time budget"):
            within(0.05, endless)
        outcomes.append(within(5, lambda: "done"))

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(30)
    assert outcomes == ["done"]


def test_the_right_one_of_nested_budgets_runs_out():
    def spin():
        while True:
            pass

    def carry_on():
        with pytest.raises(Undecided, match=r"0\.02 s"):
            within(0.02, spin)
        return "done"

    assert within(30, carry_on) == "done"
    with pytest.raises(Undecided, match=r"0\.03 s"):
        within(0.03, lambda: within(30, spin))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_budget_runs_out_after_a_pause_and_in_a_forked_process():
    script = """
import os, time
from theorycheck.core.budget import Undecided, within

def spin():
    end = time.process_time() + 10
    while time.process_time() < end:
        pass

def report(place):
    try:
        within(0.02, spin)
    except Undecided:
        print(place, flush=True)

within(30, int)
time.sleep(0.2)
report("after a pause")
if os.fork():
    os.wait()
else:
    report("in the child")
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert ended.stdout == b"after a pause\nin the child\n"


def test_a_budget_runs_out_while_others_begin():
    """Afterwards another thread must find no lock left behind."""
    script = """
from threading import Thread
from theorycheck.core.budget import Undecided, within

def begin_others():
    while True:
        within(30, int)

for _ in range(200):
    try:
        within(0.002, begin_others)
    except Undecided:
        pass
Thread(target=within, args=(30, int)).start()
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")
