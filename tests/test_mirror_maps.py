"""A user's ψ is established on all of (0, 1), and its steps are right or refused."""

from pathlib import Path

import numpy as np
import pytest
from conftest import PENNIES

import theorycheck as tc

GAME = np.array([[0, 1, -2], [-1, 0, 3], [2, -3, 0]])


@pytest.mark.parametrize(
    ("psi", "message"),
    [
        ("max(x^2, 2*x^2 - 1/4)", "must be smooth"),
        ("min(x^2, x^3)", "must be smooth"),
        ("x^2 if x < 1/2 else x^3", "must be smooth"),
        ("x^2 + sqrt((x - 1/2)^2)", "must be smooth"),
        ("x^2 + sqrt(x^2 - 2x/3 + 1/9)", "kink"),
        ("1/(x-1/2)^2", "pole"),
        ("1/(x^2 - 1/2)^2", "pole"),
        ("x^2 - log((x - 1/pi)^2)", "pole"),
        ("x^2 + 1/(x - 10^-40)^2", "pole"),
        ("x^2 + exp(-10^12 (x - 0.3001)^2)/10^9", "convex"),
        ("x^2 + sqrt(x)/10^60", "convex"),
        ("x^2 + sqrt(1 - x)/10^60", "convex"),
        ("x", "convex"),
    ],
)
def test_a_psi_that_is_not_smooth_and_convex_is_bad_input(cli, psi, message):
    Path("s.toml").write_text(f'[game]\nA = {PENNIES}\n[learner]\npsi = "{psi}"\nschedule = "t"')
    status, _, err = cli("verify", "s.toml")
    assert status == 2 and message in err


@pytest.mark.parametrize(
    ("psi", "least"),
    [
        ("exp(1/x)", 3 * np.e),
        ("-sqrt(x (1 - x))", 2),
        ("x log(x) + (1 - x) log(1 - x)", 4),
        ("sqrt(1 + x^2)", 8**-0.5),
        ("x^sqrt(2)", 2 - 2**0.5),
        ("1/(x - 2)^2", 6 / 16),
        ("(x - 1/pi)^4 + x^2/10^9", 2e-9),
        ("0.49999 x^2", 0.99998),
    ],
)
def test_sigma_is_just_below_the_least_curvature(psi, least):
    sigma = tc.Study(A=PENNIES, psi=psi, schedule="t").learner.mirror.sigma
    assert 0.9 * least <= float(f"{sigma:.3g}") <= least


def test_a_curvature_that_tends_to_zero_gives_no_guarantee():
    result = tc.verify(tc.Study(A=PENNIES, psi="(1 - x)^3", schedule="t"), rounds=10)
    assert (result.standing.status, result.guarantee) == ("unknown", "none")


def test_a_psi_that_overflows_on_the_way_takes_the_true_steps():
    study = tc.Study(A=GAME, psi="exp(1/x)", schedule="t^0.7/1000")
    run = tc.simulate(study, rounds=2000, series=True)
    x, payoffs = run.strategies, run.strategies @ GAME
    assert x.min() > 0 and x.sum(axis=1) == pytest.approx(1)
    # The game is skew, so its value is 0. A step moves ψ′ by −η·g, plus one number for all rows.
    assert run.gaps == pytest.approx(payoffs.max(axis=1), abs=1e-12)
    moves = GAME.T[payoffs.argmax(axis=1)] * 1000 / np.arange(1, 2001)[:, None] ** 0.7
    residuals = np.diff(-np.exp(1 / x) / x**2, axis=0) + moves[:-1]
    assert np.ptp(residuals, axis=1).max() < 1e-6


def test_a_slope_that_cancels_in_float64_is_refused():
    """ψ″ is 1 to nine digits, so the true path is that of projected gradient descent."""
    keys = {"A": GAME, "schedule": "9 t", "start": [0.5, 0.3, 0.2]}
    study = tc.Study(**keys, psi="(exp(x/10^9) - x/10^9) 10^18")
    with pytest.raises(tc.InputError, match="--digits"):
        tc.simulate(study, rounds=5)
    plain = tc.simulate(tc.Study(**keys, method="pgd"), rounds=5)
    assert np.array(tc.simulate(study, rounds=5, digits=15).x, float) == pytest.approx(plain.x)


def test_a_step_that_rounding_swallows_is_refused_after_the_opening_too():
    study = tc.Study(A=GAME, psi="-log(x)", schedule="t if t < 999 else 10^-30")
    with pytest.raises(tc.InputError, match="cannot be solved"):
        tc.simulate(study, rounds=2000)


def test_a_step_that_needs_more_digits_gets_them():
    keys = {"A": GAME, "schedule": "t^0.7", "start": [0.5, 0.3, 0.2]}
    for method, plain in (("md", "pgd"), ("gda", "gda")):
        shifted = tc.Study(**keys, method=method, psi="x^2 + exp(150) x")
        true = tc.Study(**keys | {"schedule": "2 t^0.7"}, method=plain)
        ours, right = (tc.simulate(s, rounds=5, digits=40).x for s in (shifted, true))
        assert max(abs(a - b) for a, b in zip(ours, right)) < 1e-40


@pytest.mark.parametrize(
    "keys", [{"psi": "1/x^200", "start": [0.001, 0.999]}, {"psi": "10^400 x^2"}]
)
def test_a_psi_beyond_float64_is_refused(keys):
    with pytest.raises(tc.InputError, match="out of range"):
        tc.simulate(tc.Study(A=PENNIES, schedule="t", **keys), rounds=5)
