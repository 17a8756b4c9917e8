import numpy as np
import pytest
import sympy as sp
from conftest import PENNIES, outcome
from scipy.special import rel_entr

import theorycheck as tc
from theorycheck.core import limits
from theorycheck.formula.nodes import t
from theorycheck.studies import shipped

SEGMENT = [*PENNIES, [0, 0]]


def verify(rounds=300, **keys):
    keys = {"matrices": {"P": PENNIES, "S": SEGMENT}, "schedule": "t^0.75"} | keys
    return tc.verify(tc.Study(**keys), rounds=rounds)


def test_the_papers_experiment():
    result = tc.verify("paper")
    assert (result.guarantee, outcome(result.theorem)) == ("last-iterate", ("holds", "proof"))
    assert result.run.rounds == 10**6 and result.run.inequality.holds
    assert result.fit.rate.status != "fails" and result.fit.exponent < result.fit.predicted == -0.3
    assert result.guarantee_details.rate == t ** sp.Rational(-7, 10) + 1 / t


def test_a_constant_step_fails():
    result = tc.verify(tc.load_study("paper").replace(alpha=0), rounds=20_000)
    assert outcome(result.schedule.assumption1) == ("fails", "proof")
    assert (result.guarantee, outcome(result.theorem)) == ("none", ("fails", "proof"))
    assert outcome(result.fit.rate) == ("fails", "evidence")


@pytest.mark.parametrize("rounds", [1000, 10_000, 100_000])
@pytest.mark.long
def test_a_short_run_never_refutes_a_proved_rate(rounds):
    result = tc.verify(tc.load_study("paper").replace(alpha=0.55, method="pgd"), rounds=rounds)
    assert result.theorem.proved and result.fit.rate.status == "unknown"
    run = tc.simulate(result.study, rounds=rounds, series=True)
    assert tc.fit_rate(run.gaps, schedule="t^0.55").rate.status == "unknown"


@pytest.mark.long
def test_a_slow_start_is_no_counterexample():
    result = verify(
        20_000, A="(2 + sin(t)) P sin(sqrt(t))^2", schedule="10^6 t^0.75", start=[0.9, 0.1]
    )
    assert (result.guarantee, result.theorem.status) == ("density-one", "unknown")


def test_a_perturbation_that_still_dominates_is_no_counterexample():
    matrices = {"M": np.diag([2, 2, 3]), "B": [[-5, -2, 5], [3, -1, 1], [-3, 5, 0]]}
    game = {
        "A": "M (1 + (-1)^t/t)/t^(1/4)",
        "E": "(-1)^t B/t^(1/3)",
        "start": ["4/11", "1/11", "6/11"],
    }
    result = verify(2**20, matrices=matrices, schedule="t^(17/24)", **game)
    assert result.theorem.proved and result.fit.rate.status == "unknown"


def test_fifty_digits_fit_the_rate():
    result = tc.verify("drifting", rounds=10_000, digits=50)
    assert outcome(result.fit.rate) == ("holds", "evidence")
    assert result.fit.exponent == pytest.approx(-0.75, abs=0.08)


@pytest.mark.parametrize("name", [n for n in shipped.names() if n.startswith("counterexample")])
def test_counterexamples(name):
    result = tc.verify(name)
    assert result.hypotheses.proved and outcome(result.fit.rate) == ("fails", "evidence")
    assert result.guarantee == ("none" if "boundary" in name else "density-one")


def test_the_sparse_counterexample_meets_its_closed_form():
    steps = sum(2 ** (-0.75 * k) / 10 for k in range(16))
    assert tc.simulate("counterexample-sparse", rounds=2**16).gap == pytest.approx(0.8 - 2 * steps)


OSCILLATING = "t^0.75 (2 + (-1)^t)"
IRREGULAR = "t^0.75 log(log(t + 2))"


@pytest.mark.parametrize(
    ("keys", "level", "results"),
    [
        ({"A": "P"}, "last-iterate", "BD"),
        ({"A": "S"}, "last-iterate", "B"),
        ({"A": "S", "schedule": OSCILLATING}, "last-iterate", "E"),
        ({"A": "S", "schedule": OSCILLATING, "method": "pgd"}, "last-iterate", "C"),
        ({"A": "P", "schedule": IRREGULAR}, "last-iterate", "D"),
        ({"A": "P", "schedule": IRREGULAR, "method": "tsallis"}, "last-iterate", "E"),
        ({"A": "P/log(t + 1)"}, "last-iterate", "B"),
        ({"A": "P (2 + sin(t))/log(t + 1)"}, "last-iterate", "E"),
        ({"A": "P (2 + sin(t))"}, "last-iterate", "D"),
        ({"A": "P sin(sqrt(t))", "method": "pgd"}, "density-one", "A"),
        ({"A": "P (2 + sin(t))/t^0.1"}, "last-iterate", "E"),
        ({"A": "P (2 + sin(t))/t^0.3"}, "last-iterate", "B"),
        ({"A": [["(-1)^t", "0"], ["-(-1)^t", "0"]], "method": "pgd"}, "last-iterate", "B"),
        ({"A": "P", "start": [1, 0]}, "none", ""),
        ({"A": "P", "start": [1, 0], "method": "pgd"}, "last-iterate", "BC"),
        ({"A": "S", "start": [0.9, 0.1, 0]}, "last-iterate", "B"),
        ({"A": [[0], [1]], "method": "log-barrier"}, "none", ""),
        ({"A": "P", "method": "log-barrier"}, "last-iterate", "B"),
        ({"A": "P", "psi": "x^3"}, "none", ""),
        ({"A": "P", "method": "ogda"}, "none", ""),
        ({"A": "P", "E": "P/t^0.25"}, "last-iterate", "E"),
        ({"A": lambda t: PENNIES}, "none", ""),
    ],
)
def test_guarantees(keys, level, results):
    result = verify(**keys)
    assert result.guarantee == level
    lettered = [name[-1] for name in result.guarantee_details.rests_on if name[0] == "T"]
    assert lettered == list(results)
    assert (
        result.theorem.proved
        == (level == "last-iterate")
        == (result.guarantee_details.missing is None)
    )


@pytest.mark.parametrize(("e", "status"), [("P/t^0.25", "holds"), ("P log(t)/t^0.25", "fails")])
def test_the_border_needs_an_attained_exponent(e, status):
    result = verify(A="P", E=e, schedule="t^0.75 log(t + 1)^3")
    assert outcome(result.schedule.assumption1) == (status, "proof")


def test_the_slack_of_inequality_a():
    # PGD on one column from (1/2, 1/2), with x* = (1, 0): one step of 1/10 moves 1/20.
    inequality = verify(1, A=[[0], [1]], method="pgd", schedule="10 t").run.inequality
    terms = (
        inequality.initial_divergence,
        inequality.weighted_excess,
        inequality.weighted_squares,
        inequality.final_divergence,
    )
    assert terms == pytest.approx((0.25, 0.05, 0.0025, 0.45**2))


@pytest.mark.parametrize("method", ["hedge", "pgd"])
@pytest.mark.parametrize("columns", [3, 7])
def test_the_terms_of_inequality_a_follow_their_definitions(method, columns):
    a, b = np.random.default_rng(columns).uniform(-1, 1, (2, 3, columns))
    study = tc.Study(matrices={"A": a, "B": b}, A="A", E="B/t", method=method, schedule="t^0.7")
    run = tc.verify(study, rounds=700).run
    found, xs = run.inequality, tc.simulate(study, rounds=700, series=True).strategies
    u, squares = np.array(tc.nash_set(a).vertices[0], float), 0
    for n, x in enumerate(xs, 1):
        g = (a + b / n)[:, (x @ (a + b / n)).argmax()]
        squares += n**-1.4 * (np.ptp(g) ** 2 / 8 if method == "hedge" else 3 * g.var() / 2)
    final = rel_entr(u, run.x).sum() if method == "hedge" else ((u - run.x) ** 2).sum() / 2
    assert (found.weighted_squares, found.final_divergence) == pytest.approx((squares, final))


def test_without_rounds_a_run_settles_or_meets_its_budget(monkeypatch):
    assert verify(None, A="P", start=[0.9, 0.1]).run.stopped == "settled"
    monkeypatch.setattr(limits, "RUN_WORK", 10**6)
    runs = [verify(None, A="P").run for _ in range(2)]
    assert [(run.stopped, run.rounds) for run in runs] == [("time budget", 2**14)] * 2


ROUNDS = np.arange(1.0, 100_001)


@pytest.mark.parametrize(
    ("gaps", "status"),
    [
        (ROUNDS**-0.25, "unknown"),
        (ROUNDS[:50] ** -0.9, "unknown"),
        (0 * ROUNDS, "holds"),
        (np.maximum(np.exp(-ROUNDS / 30), 2e-16), "holds"),
        (np.maximum(ROUNDS**-3, 3e-8), "unknown"),
        (ROUNDS**-0.8 + (ROUNDS == 99_000), "unknown"),
        (np.isin(ROUNDS, 10.0 ** np.arange(6)) * 1.0, "fails"),
        (ROUNDS**-0.45 * np.log(ROUNDS + 1) ** 2, "holds"),
        (ROUNDS**-0.15 / np.log(ROUNDS + 1) ** 2, "fails"),
        (np.exp(-(ROUNDS**0.25) / 50), "unknown"),
        (ROUNDS**-0.7 + 0.05, "fails"),
    ],
)
def test_awkward_logs(gaps, status):
    assert tc.fit_rate(ROUNDS[: len(gaps)], gaps, schedule="t^0.75").rate.status == status


def test_a_log_of_a_few_late_rounds():
    rounds = np.arange(1000, 10_001, 1000)
    result = tc.fit_rate(rounds, rounds**-0.6, schedule="t^0.75")
    assert (result.rate.status, result.exponent) == ("holds", pytest.approx(-0.6))


@pytest.mark.parametrize(
    ("rounds", "gaps"), [([1, 2], [1]), ([1, 2], [1, np.inf]), ([1, 2], [1, -1]), ([], [])]
)
def test_bad_logs(rounds, gaps):
    with pytest.raises(tc.InputError):
        tc.fit_rate(rounds, gaps, schedule="t")
