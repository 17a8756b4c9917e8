"""Samples and runs give evidence only where the formulas hide nothing from them."""

import numpy as np
import oracles
import pytest
from conftest import PENNIES, RPS, outcome

import theorycheck as tc
from theorycheck import testing
from theorycheck.core.errors import Undecided

NOISE = {"uniform": [-1, 1], "shape": [2, 2], "fresh": True, "seed": 1}
ROUNDS = np.arange(1.0, 200_001)


def family(a):
    matrices = {"P": PENNIES, "D": [[1, 0], [0, 0]], "N": NOISE}
    return tc.check_family(tc.Study(A=a, matrices=matrices))


@pytest.fixture
def unproved_noise(monkeypatch):
    def give_up(_):
        raise Undecided("no proof")

    monkeypatch.setattr("theorycheck.families.clauses.prove_with_noise", give_up)


def test_noise_that_fades_like_a_power_gives_evidence(unproved_noise):
    result = family("P + N/sqrt(t)")
    assert outcome(result.decomposable) == ("holds", "evidence")
    assert "≈" in result.decomposable.reason and result.q == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    "lasting",
    [
        "D (t > 10^9) (-1)^t",
        "D (t % 1000003 == 7)",
        "D (floor(cbrt(t))^3 == t)",
        "D (sin(t) > 1 - 10^-14)",
        "D/log(t + 1)^3",
        "D sin(log(log(t + 2)))/10^9",
        "D tanh(t/10^12) (-1)^t",
        "D (-1)^t/10^12",
    ],
)
def test_a_part_that_samples_would_miss_is_not_missed(lasting):
    assert family(f"P + N/t + {lasting}").decomposable.status != "holds"


@pytest.mark.parametrize("noise", ["N/t^0.01", "N (2 frac(sqrt(2) t) - 1)/t^0.1"])
def test_scatter_does_not_pass_a_small_power_off_as_none(noise, unproved_noise):
    assert family(f"P + {noise}/4").decomposable.status != "fails"
    assert outcome(family("P + N/4").decomposable) == ("fails", "evidence")


@pytest.mark.parametrize("decimals", [3, 4, 6])
def test_rounding_a_log_never_makes_a_slow_gap_hold(decimals):
    gaps = np.round(5 * 10.0**-decimals * ROUNDS**-0.25, decimals)
    assert tc.fit_rate(gaps, schedule="t^0.7").rate.status != "holds"


def test_a_clipped_log_is_no_refutation():
    assert tc.fit_rate(np.maximum(ROUNDS**-0.9, 1e-3), schedule="t^0.7").rate.status == "unknown"


@pytest.mark.parametrize("rounds", [3000, 30_000, 300_000])
@pytest.mark.parametrize("step", ["1e-3", "1e-4", "1e-5"])
def test_the_fall_under_a_small_constant_step_is_a_transient(step, rounds):
    study = tc.Study(A=RPS, step=step, start=[0.6, 0.3, 0.1])
    assert tc.verify(study, rounds=rounds).theorem.status != "holds"


def test_a_mixed_best_response_meets_lemma_1():
    def step(x, matrix, eta):
        payoffs = x @ matrix
        return oracles.project(x - eta * matrix[:, payoffs >= payoffs.max() - 1e-15].mean(axis=1))

    study = tc.Study(A=RPS, method="pgd", schedule="t^0.75")
    testing.assert_one_step(study, step)
    with pytest.raises(AssertionError, match="Lemma 1"):
        testing.assert_one_step(study, lambda *state: np.array([0.8, 0.1, 0.1]))


def test_falsify_says_how_many_stayed_undecided():
    result = tc.falsify("1/lambda_t", games="fixed", schedules="power", examples=8)
    assert sum(result.tried.values()) == 8
    assert f"{result.undecided} more stayed undecided" in result.claim.reason
