import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import oracles
import pytest
import sympy as sp
from conftest import PENNIES, RPS
from scipy.optimize import brentq

import theorycheck as tc
from theorycheck.dynamics.kernels.precise import responses
from theorycheck.dynamics.kernels.precise.scout import Scout
from theorycheck.formula.balls import binaries
from theorycheck.formula.nodes import t as time

GENERATOR = np.random.default_rng(5)
A, B = GENERATOR.integers(-50, 50, (2, 4, 5))


def perturbed(**keys):
    return tc.Study(matrices={"A": A, "B": B}, A="A/10", E="B/(10 t)", schedule="t^0.7", **keys)


@pytest.mark.parametrize("method", ["hedge", "pgd"])
@pytest.mark.long
def test_fifty_digits_agree_with_a_plain_loop(method):
    def game(t):
        return [[Fraction(int(a * t + b), 10 * t) for a, b in zip(*rows)] for rows in zip(A, B)]

    def number(x):
        return mpmath.mpf(x.numerator) / x.denominator

    record = tc.simulate(perturbed(method=method), rounds=600, digits=50).to_dict()
    with mpmath.workdps(90):
        x, worst = oracles.play(
            lambda t: [list(map(number, row)) for row in game(t)],
            lambda t: t ** mpmath.mpf("0.7"),
            method,
            [mpmath.mpf(1) / 4] * 4,
            600,
            tie=1e-80,
        )
        gaps = [v - number(oracles.nash(game(t))[0]) for t, v in enumerate(worst, 1)]
        pairs = [*zip(record["x"], x), (record["gap"], gaps[-1])]
        pairs += [(w["max_gap"], max(gaps[w["first"] - 1 : w["last"]])) for w in record["windows"]]
        assert all(abs(mpmath.mpf(ours) - true) <= 1e-49 * true for ours, true in pairs)


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize(("matrix", "rounds"), [(RPS, 600), (PENNIES, 2500)])
def test_exact_ties_and_shrinking_margins(matrix, rounds, digits):
    start = [Fraction(1, len(matrix))] * len(matrix)
    x, _ = oracles.play(lambda t: matrix, Fraction, "pgd", start, rounds)
    run = tc.simulate(tc.Study(A=matrix, method="pgd", schedule="t"), rounds=rounds, digits=digits)
    assert run.certain_until == rounds and run.ties
    assert np.array(run.x, float) == pytest.approx(np.array(x, float), abs=1e-12)


NOISE = {"uniform": [-1, 1], "shape": [4, 5], "seed": 1, "fresh": True}


@pytest.mark.parametrize("method", ["hedge", "pgd"])
@pytest.mark.parametrize(
    "game",
    [
        {"A": "A/10", "E": "N/t"},
        {"A": "A/10", "E": "B/t", "opponent": {"delay": 3}},
        # All rows stay in use; and then one keeps touching 0.
        {"A": [[0, 1, -2], [-1, 0, 3], [2, -3, 0]], "E": [["1/t", 0, 0], [0, 0, 0], [0, 0, 0]]},
        {"A": [[0, 0.003, -2], [-0.003, 0, 3], [2, -3, 0]], "start": [0.6, 0.39, 0.01]},
        # All columns tie in some rounds, which lie inside blocks.
        {"A": "A/10 * min(1, mod(t, 37))", "opponent": {"delay": 200, "ties": "uniform"}},
        {"A": "A/10 * min(1, mod(t, 450)) + Z", "opponent": {"delay": 70, "ties": "uniform"}},
    ],
)
def test_the_scout_changes_no_digit(game, method, monkeypatch):
    matrices = {"A": A, "B": B, "N": NOISE, "Z": np.outer([1, -1, 0, 2], np.ones(5, int))}
    study = tc.Study(matrices=matrices, method=method, schedule="9 t^0.7", **game)
    safe, ahead = [], Scout.ahead
    monkeypatch.setattr(Scout, "ahead", lambda *a: safe.append(found := ahead(*a)) or found)
    scouted = tc.simulate(study, rounds=1000, digits=40)
    assert sum(count for _, count, _ in safe) > 20
    monkeypatch.setattr(responses, "_SCOUTED", 10**9)
    plain = tc.simulate(study, rounds=1000, digits=40)
    assert scouted.ties == plain.ties and scouted.certain_until == plain.certain_until
    assert all(abs(a - b) < 1e-45 for a, b in zip(scouted.x, plain.x))
    assert all(abs(a.max_gap - b.max_gap) < 1e-45 for a, b in zip(scouted.windows, plain.windows))
    assert scouted.average_y == pytest.approx(plain.average_y)
    assert scouted.regret == pytest.approx(plain.regret)


@pytest.mark.parametrize("factor", ["1", "-3/7", "10**30/3", "1/10**40"])
def test_powers_keep_their_bits(factor):
    powers = map(sp.Rational, ["0", "-2", "-1/2", "-7/10", "-17/2", "-71/100", "3/4"])
    c, blocks = sp.sympify(factor), (range(1, 40), range(10**12, 10**12 + 3))
    for p, rounds in product(powers, blocks):
        with mpmath.workprec(500):
            for n, pair in zip(rounds, binaries(c * time**p, rounds, 300), strict=True):
                true = mpmath.mpf(c.p) / c.q * n ** (mpmath.mpf(p.p) / p.q)
                assert abs(mpmath.ldexp(*pair) / true - 1) < 2.0**-300


@pytest.mark.parametrize("method", ["hedge", "pgd"])
@pytest.mark.parametrize("rows", [2, 3, 4, 5])
def test_each_unrolled_loop_follows_a_plain_one(rows, method):
    game = np.random.default_rng(rows).uniform(-1, 1, (rows, 6))
    x, _ = oracles.play(lambda t: game.tolist(), lambda t: t**0.7, method, [1 / rows] * rows, 900)
    run = tc.simulate(tc.Study(A=game, method=method, schedule="t^0.7"), rounds=900)
    assert run.x == pytest.approx(np.array(x, float), abs=1e-11)


def test_a_tiny_margin_is_not_a_tie():
    tilted = [[1, Fraction(-1) + Fraction(1, 10**300)], [-1, 1]]
    for digits in (None, 15):
        run = tc.simulate(
            tc.Study(A=tilted, method="pgd", schedule="10 t"), rounds=1, digits=digits
        )
        assert float(run.x[0]) == pytest.approx(0.6) and run.certain_until == 1


def test_a_margin_beyond_every_precision_is_reported():
    study = tc.Study(A=PENNIES, E=[["0", "exp(-10^5 t)"], ["0", "0"]], method="pgd", schedule="t")
    assert tc.simulate(study, rounds=5, digits=15).certain_until == 0


@pytest.mark.parametrize("method", ["hedge", "pgd"])
def test_the_screened_loop_follows_the_true_path(method):
    study = tc.load_study("paper").replace(method=method)
    fast, exact = (tc.simulate(study, rounds=6000, digits=digits) for digits in (None, 20))
    assert fast.certain_until == 6000
    assert fast.x == pytest.approx(np.array(exact.x, float), abs=1e-11)
    peaks = [float(window.max_gap) for window in exact.windows]
    assert [window.max_gap for window in fast.windows] == pytest.approx(peaks, abs=1e-11)


def drawn(seed, **keys):
    return {"uniform": [-5, 5], "shape": [20, 31], "seed": seed} | keys


@pytest.mark.parametrize("method", ["pgd", "omwu"])
@pytest.mark.parametrize(
    "game",
    [
        {"A": "M"},
        {"A": {"cycle": ["M", "-B", "M + B"]}},
        {"A": "M sin(t) + B/sqrt(t)"},
        {"A": "M", "E": "N/t^0.2"},
        {"A": lambda t: np.cos(t * A) + B / t, "E": lambda t: A / t},
        {"A": np.kron(RPS, np.ones((2, 2))), "E": [["1/t^3"] + ["0"] * 5] + [["0"] * 6] * 5},
    ],
)
def test_each_window_holds_the_true_largest_gap(game, method):
    matrices = {"M": drawn(0), "B": drawn(1), "N": drawn(2, fresh=True)}
    study = tc.Study(matrices=matrices, **game, method=method, schedule="t^0.6")
    run, series = (tc.simulate(study, rounds=200, series=flag) for flag in (False, True))
    games = study.family.c.at(np.arange(1, 201))
    gaps = [(x @ c).max() - oracles.lp_value(c) for x, c in zip(series.strategies, games)]
    assert series.gaps == pytest.approx(gaps, abs=1e-7)
    assert [w.first for w in run.windows] == [1, *(w.last + 1 for w in run.windows[:-1])]
    peaks = [max(gaps[w.first - 1 : w.last]) for w in run.windows]
    assert [w.max_gap for w in run.windows] == pytest.approx(peaks, abs=1e-7)
    assert (run.rounds, run.gap) == (200, pytest.approx(gaps[-1], abs=1e-7))


def test_a_function_keeps_its_fractions():
    games = lambda t: [[Fraction(1, 3 * t), 0], [0, 1]], [["1/(3t)", "0"], ["0", "1"]]
    runs = [tc.simulate(tc.Study(A=a, schedule="t"), rounds=50, digits=40) for a in games]
    assert runs[0].to_dict()["x"] == runs[1].to_dict()["x"]


def test_fresh_noise_is_numpys_stream():
    study = tc.Study(A=drawn(7, fresh=True))
    expected = np.random.default_rng(7).uniform(-5, 5, (9, 20, 31))[[2, 8]]
    assert (study.family.a.at(np.array([3, 9])) == expected).all()


def test_a_weight_that_underflows_comes_back():
    study = tc.Study(A=[["0"], ["1 if t <= 2000 else -1"]], schedule="1")
    assert tc.simulate(study, rounds=4000).x == pytest.approx([0.5, 0.5])


def test_gaps_below_rounding_are_marked_and_digits_resolve_them():
    study = tc.Study(A=[[1], [2]], schedule="1")
    assert tc.simulate(study, rounds=80).windows[-1].below_floor
    precise = tc.simulate(study, rounds=80, digits=50)
    assert not precise.windows[-1].below_floor
    assert float(precise.gap) == pytest.approx(1 / (1 + np.exp(79)), rel=1e-14)


def test_a_huge_shift_changes_nothing():
    plain, shifted = (
        tc.Study(A=np.array(RPS) + s, schedule="t^0.7", start=[0.5, 0.3, 0.2]) for s in (0, 10**17)
    )
    assert tc.simulate(shifted, rounds=500).gap == pytest.approx(tc.simulate(plain, rounds=500).gap)


@pytest.mark.parametrize(
    ("keys", "slope"),
    [
        ({"method": "tsallis"}, lambda x: -(x**-0.5)),
        ({"method": "tsallis", "index": 1.5}, lambda x: 3 * x**0.5),
        ({"method": "log-barrier"}, lambda x: -1 / x),
        ({"psi": "x log(x) + x^2/3"}, lambda x: np.log(x) + 2 * x / 3),
        ({"psi": "exp(2x)"}, lambda x: 2 * np.exp(2 * x)),
    ],
)
def test_other_mirror_maps(keys, slope):
    def weights(duals):
        def inverse(z):
            z = np.clip(z, slope(1e-200), slope(1.0))
            return np.exp(brentq(lambda u: slope(np.exp(u)) - z, -470, 1e-9, xtol=1e-15))

        return np.array([inverse(z) for z in duals])

    study, x = perturbed(**keys), np.full(4, 0.25)
    for t, c in enumerate(study.family.c.at(np.arange(1, 21)), 1):
        z = slope(x) - c[:, (x @ c).argmax()] / t**0.7
        x = weights(z - brentq(lambda nu, z=z: weights(z - nu).sum() - 1, -20, 20, xtol=1e-15))
    fast, exact = (tc.simulate(study, rounds=20, digits=digits) for digits in (None, 30))
    assert fast.x == pytest.approx(x, abs=1e-10) and fast.certain_until == 20
    finer = tc.simulate(study, rounds=20, digits=60)
    assert max(abs(a - b) for a, b in zip(finer.x, exact.x)) < 1e-30


@pytest.mark.parametrize(
    ("method", "constant", "decaying"),
    [
        ("ogda", (0.57, 1), (0.305, 0.315)),
        ("omwu", (0.44, 0.65), (0.235, 0.245)),
        ("extragradient", (0, 1e-14), (0.235, 0.245)),
        ("extragradient-entropy", (0, 1e-14), (0.215, 0.225)),
        ("pgd", (0, 0.2), (0, 6e-5)),
        ("hedge", (0, 0.097), (0, 3e-5)),
    ],
)
def test_the_periodic_benchmark(method, constant, decaying):
    for alpha, (low, high) in ((0, constant), (0.75, decaying)):
        study = tc.load_study("periodic").replace(method=method, alpha=alpha)
        gaps = tc.simulate(study, series=True).gaps[50_000:]
        assert low * 0.98 <= gaps.min() and high / 3 * (high > 1e-9) <= gaps.max() <= high * 1.02


@pytest.mark.parametrize("method", ["gda", "mwu", "ftrl"])
def test_plain_self_play(method):
    study = perturbed(method=method)
    x, y, row_sum, column_sum = np.full(4, 0.25), np.full(5, 0.2), 0, 0
    for t, c in enumerate(study.family.c.at(np.arange(1, 33)), 1):
        g, h, eta, duality = c @ y, -x @ c, t**-0.7, (x @ c).max() - (c @ y).min()
        row_sum, column_sum = row_sum + g, column_sum + h
        if method == "gda":
            x, y = np.array(oracles.project(x - eta * g)), np.array(oracles.project(y - eta * h))
        elif method == "mwu":
            x, y = x * np.exp(-eta * g), y * np.exp(-eta * h)
        else:
            x, y = np.exp(-eta * row_sum), np.exp(-eta * column_sum)
        x, y = x / x.sum(), y / y.sum()
    for digits in (None, 25):
        run = tc.simulate(study, rounds=32, digits=digits)
        assert np.array([*run.x, *run.y], float) == pytest.approx([*x, *y], abs=1e-9)
        assert run.windows[-1].max_duality_gap >= duality - 1e-9


def test_chaos_raises_the_precision():
    study = tc.Study(A=RPS, method="mwu", schedule="1/3", start=[0.5, 0.3, 0.2])
    coarse, fine = (tc.simulate(study, rounds=600, digits=digits) for digits in (10, 300))
    assert np.array(coarse.x, float) == pytest.approx(np.array(fine.x, float), abs=1e-10)


def test_rounds_start_where_everything_is_defined():
    run = tc.simulate(tc.Study(A=PENNIES, E="1/(t - 7)", schedule="t log t"), rounds=50)
    assert (run.first_round, run.rounds) == (8, 50) and "t = 8" in run.notes[0]
    hidden = tc.Study(A=PENNIES, schedule="t |Mod(t, 1000) - 333| if t < 1000 else t")
    assert tc.simulate(hidden, rounds=2000).first_round == 334
    assert tc.simulate(tc.Study(A=PENNIES, schedule="t^0.75 - t/10^9"), rounds=10).first_round == 1


def test_ctrl_c_returns_the_run_so_far():
    def interrupt(done, total):
        if done > 5000:
            raise KeyboardInterrupt

    run = tc.simulate(perturbed(), rounds=10**9, progress=interrupt)
    again = tc.simulate(perturbed(), rounds=run.rounds)
    assert run.stopped == "interrupted" and 1000 < run.rounds <= 5000
    assert (run.windows, run.gap, list(run.x)) == (again.windows, again.gap, list(again.x))


def test_threads_keep_their_own_precision():
    def play(digits):
        return tc.simulate(perturbed(), rounds=400, digits=digits).to_dict()["x"]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(play, [100, 20] * 2)) == [play(100), play(20)] * 2


def test_a_new_process_and_a_new_study_compile_nothing():
    tc.simulate(perturbed(), rounds=100)
    script = """
import theorycheck as tc
from numba.core import event
with event.install_recorder("numba:compile") as recorder:
    tc.simulate(tc.Study(A=[["1", "sin(t)"], ["0", "2"]], schedule="t^0.9"), rounds=100)
print(len(recorder.buffer))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"
