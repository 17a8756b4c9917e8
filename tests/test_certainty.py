"""Every precision gives its digits, and each guard of a run's certainty is needed."""

from fractions import Fraction

import mpmath
import numpy as np
import oracles
import pytest
from conftest import PENNIES, RPS

import theorycheck as tc
from benchmarks import enclosures, precisions
from theorycheck.dynamics.kernels.fast import engine, values
from theorycheck.dynamics.kernels.precise import values as precise_values
from theorycheck.dynamics.match import METHODS
from theorycheck.formula import floats
from theorycheck.formula.reading import parse


@pytest.mark.parametrize(("k", "method"), list(enumerate(METHODS)))
def test_each_method_at_a_share_of_the_precisions(k, method):
    game = list(precisions.GAMES)[k % len(precisions.GAMES)]
    chosen = precisions.PRECISIONS[k : -2 : len(METHODS)]
    assert list(precisions.disagreements(method, game, chosen)) == []


@pytest.mark.parametrize("method", ["hedge", "pgd"])
def test_every_precision_agrees_with_a_plain_loop(method):
    def game(t):
        drift = 1 + 1 / mpmath.sqrt(t)
        return [[0, drift, -2], [-drift, 0, 3], [2, -3, 0]]

    study = tc.load_study("drifting").replace(method=method, start=[0.5, 0.3, 0.2])
    with mpmath.workdps(2030):
        start = [mpmath.mpf(k) / 10 for k in (5, 3, 2)]
        # The game is skew, so its value is 0 and V_t(x_t) is the gap.
        x, gaps = oracles.play(game, lambda t: t ** mpmath.mpf(0.75), method, start, 5)
        for digits in precisions.PRECISIONS:
            run = tc.simulate(study, rounds=5, digits=digits, series=True)
            errors = [abs(true - ours) for true, ours in zip([*x, *gaps], [*run.x, *run.gaps])]
            assert max(errors) < mpmath.mpf(10) ** -digits


@pytest.mark.parametrize(
    "command",
    ["verify drifting --digits 80 --rounds 1500", "simulate drifting --digits 300 --rounds 100"],
)
def test_commands_at_high_precision(cli, command):
    status, record, _ = cli(*command.split(), "--json")
    run = record.get("run", record)
    usual = tc.simulate("drifting", rounds=run["rounds"], digits=50).to_dict()
    assert status == 0 and run["gap"][:45] == usual["gap"][:45]


@pytest.fixture(params=[floats.EXTENDED, np.float64], ids=["native", "float64"])
def long_double(request, monkeypatch):
    monkeypatch.setattr(floats, "EXTENDED", request.param)
    monkeypatch.setattr(np, "longdouble", request.param)


def test_error_bounds_hold_on_random_formulas(long_double):
    outcomes = list(enclosures.float_checks(0, 150))
    assert len(outcomes) > 800 and [text for right, text in outcomes if not right] == []


@pytest.mark.parametrize(
    ("text", "round_"),
    [
        ("sin(pi*t/99991)", 99990),
        ("cos(pi*t/99991)", 49995),
        ("(t + 1) % 2", 2**53 + 1),
        ("t**(7/10)", 10**12 + 1),
        ("sqrt(t + 1) - sqrt(t)", 10**9),
        ("floor(sqrt(t**2 - 1))", 10**9),
        ("exp(-t)*exp(-t - 1/t)*(exp(t) + 1)*(exp(t) + 2)", 500),
        ("sin(t/3)", 10**12),
        ("(exp(-t) + exp(-2*t))*(exp(-t) + t**(-90))*10**250", 400),
        ("1 if sqrt(t**2 + 1) > t else 2", 10**9),
        ("sign(sqrt(t**2 + 1) - t)", 10**9),
        ("t + 1/(1/10**4 + (sqrt(t**2 + 1) - t)*10**14)**9", 10**8),
    ],
)
def test_error_bounds_hold_where_float64_misleads(long_double, text, round_):
    (value,), error = floats.evaluate(parse(text), np.array([round_]))
    true = enclosures.true_value(text, round_)
    assert abs(value - true) <= error * abs(true)


def probed(losses, last, offset, **keys):
    """The first row loses `losses` more than the second, under a first column that is plainly best.

    The losses add up to 0, so that in round `last` the strategy is (1/2, 1/2) again. There the
    columns pay x_1 − x_2 and `offset`.
    """
    now = f"(t == {last})"
    game = [
        [f"1 if {now} else {losses}", f"{offset} if {now} else -9"],
        [f"-1 if {now} else 0", f"{offset} if {now} else -9"],
    ]
    return tc.simulate(tc.Study(A=game, schedule="1", **keys), rounds=last)


@pytest.mark.parametrize(
    ("method", "loss", "rounds", "offset"),
    [
        ("pgd", "0.000001", 100_000, 1e-12),
        ("hedge", "0.000001", 100_000, 1e-13),
        ("hedge", "0.7", 200_000, 1e-7),
    ],
)
def test_rounding_that_adds_up_ends_the_certainty(method, loss, rounds, offset):
    """In the last case a weight sinks to exp(−280,000), and brings its rounding errors back."""
    losses, last = f"{loss} if t <= {2 * rounds} else -2*{loss}", 3 * rounds + 1
    runs = [probed(f"({losses})", last, sign * offset, method=method) for sign in (1, -1)]
    # The exact path moves under the first column, which is best only for the negative offset.
    wrong = [run for run, moves in zip(runs, (False, True)) if (run.x[0] < 0.4) != moves]
    assert wrong and all(run.certain_until == last - 1 for run in wrong)


def test_a_close_call_in_the_opening_is_settled_by_mpmath():
    run = probed("0", 1000, "10^-40", method="pgd")
    assert run.certain_until == 1000 and list(run.x) == [0.5, 0.5]


def test_other_maps_are_certain_only_where_checked():
    run = tc.simulate(tc.Study(A=[[1], [2]], method="log-barrier", schedule="t"), rounds=200)
    other = tc.simulate(
        tc.Study(A=[[1, 0], [2, 0]], method="log-barrier", schedule="t"), rounds=200
    )
    assert run.certain_until == other.certain_until == other.checked_until == 64


def test_a_strategy_that_parts_from_mpmath_is_not_certain():
    """Steps of 10^20 swallow the start, which alone tells the first two rows apart."""
    study = tc.Study(A=[[1], [1], [2]], method="pgd", schedule="10^-20", start=[0.7, 0.2, 0.1])
    for method in ("pgd", "gda"):
        run = tc.simulate(study.replace(method=method), rounds=3)
        assert run.certain_until == 0 or run.x == pytest.approx([0.75, 0.25, 0])


def test_a_single_column_does_not_hide_a_large_drift():
    steps = "t if t < 5000 else 10^-20"
    study = tc.Study(A=[[1], [1], [2]], method="pgd", schedule=steps, start=[0.7, 0.2, 0.1])
    run = tc.simulate(study, rounds=5001)
    assert run.certain_until < 5000 or run.x == pytest.approx([0.75, 0.25, 0])


def test_self_play_is_certain_only_where_checked():
    run = tc.simulate(tc.Study(A=RPS, method="mwu", schedule="t"), rounds=500)
    assert run.certain_until == engine._OPENING


@pytest.mark.parametrize("digits", [None, 30])
def test_a_wrong_basis_never_gives_a_value(monkeypatch, digits):
    for module in (values, precise_values):
        monkeypatch.setattr(module, "optimal_basis", lambda *_: (np.array([0]), np.array([0])))
    run = tc.simulate(tc.Study(A=[[3, 0], [0, 1]], schedule="t"), rounds=1, digits=digits)
    assert float(run.gap) == pytest.approx(3 / 2 - 3 / 4)


def test_huge_steps_get_more_precision():
    """The log weights travel 10^100 away and back, and only their last digits remain."""
    losses = "10^100/3 if t <= 3 else -10^100 if t == 4 else 1"
    run = tc.simulate(tc.Study(A=[[losses], ["0"]], schedule="1"), rounds=5, digits=15)
    assert float(run.x[0]) == pytest.approx(1 / (1 + np.e), abs=1e-15)


def test_the_float32_screen_keeps_every_column_that_may_be_best():
    """Columns that differ by 10^-9 look alike in float32."""
    generator = np.random.default_rng(0)
    game = np.repeat(generator.uniform(-1, 1, (20, 4)), 10, axis=1)
    game += generator.uniform(-1e-9, 1e-9, game.shape)
    run = tc.simulate(tc.Study(A=game, schedule="t^0.6"), rounds=300, series=True)
    worst = (run.strategies @ game).max(axis=1)
    assert np.ptp(worst - run.gaps) < 1e-13


def test_a_margin_lost_in_a_coefficient_is_not_a_tie():
    study = tc.Study(A=PENNIES, E=[["0", "exp(-300 t)"], ["0", "0"]], method="pgd", schedule="10")
    run = tc.simulate(study, rounds=1, digits=15)
    assert float(run.x[0]) == pytest.approx(Fraction(6, 10)) and run.certain_until == 1
