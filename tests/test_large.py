"""Long cycles, tables of formulas and large noise take paths of their own. Each is compared with
the same game written out in NumPy."""

import json

import mpmath
import numpy as np
import pytest
import sympy as sp

import theorycheck as tc
from theorycheck.dynamics.kernels.fast.draws import uniform_draws
from theorycheck.dynamics.kernels.fast.pivoting import equalisers, optimal_basis
from theorycheck.families import check
from theorycheck.families.chance import Noise
from theorycheck.formula.balls import binaries
from theorycheck.formula.batches import Batch
from theorycheck.formula.floats import evaluate
from theorycheck.formula.nodes import with_values
from theorycheck.formula.powers import powers
from theorycheck.formula.reading import parse

RPS = np.array([[0, 1, -2], [-1, 0, 3], [2, -3, 0]])


def hedge(matrix_at, rounds):
    """The last strategy of Hedge with λ_t = t^0.7 against a best response."""
    logits = np.zeros(len(matrix_at(1)))
    for t in range(1, rounds):
        x, c = np.exp(logits) / np.exp(logits).sum(), matrix_at(t)
        logits -= c[:, (x @ c).argmax()] / t**0.7
    return np.exp(logits) / np.exp(logits).sum()


def last_strategy(study, rounds, **options):
    return np.array(tc.simulate(study, rounds=rounds, series=True, **options).strategies[-1], float)


@pytest.mark.parametrize("digits", [None, 30])
@pytest.mark.parametrize(("period", "shape"), [(25, (3, 3)), (31, (6, 7)), (200, (2, 3))])
def test_a_long_cycle_plays_its_games_in_turn(period, shape, digits):
    games = np.random.default_rng(period).uniform(-2, 2, (period, *shape)).round(3)
    study = tc.Study(A={"cycle": games.tolist()}, schedule="t^0.7")
    expected = hedge(lambda t: games[(t - 1) % period], 260)
    assert last_strategy(study, 260, digits=digits) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("odd_one", [None, 0, 57, 119])
def test_one_game_of_a_long_cycle_decides_the_common_nash_set(odd_one):
    games = [RPS * (k + 1) for k in range(120)]
    if odd_one is not None:
        games[odd_one] = games[odd_one] + np.diag([1, 0, 0])
    found = tc.check_family(tc.Study(A={"cycle": [g.tolist() for g in games]}, schedule="t^0.7"))
    assert found.decomposable.proved is (odd_one is None)


def table(formula, size=15):
    return [[formula.format(k=size * i + j + 1) for j in range(size)] for i in range(size)]


@pytest.mark.parametrize("digits", [None, 30])
def test_a_table_of_formulas_is_played_entry_by_entry(digits):
    a = np.random.default_rng(0).uniform(-2, 2, (15, 15)).round(3)
    k = np.arange(1, 226).reshape(15, 15)
    study = tc.Study(A=a, E=table("sin({k}*t)/t + 1/(t + {k})"), schedule="t^0.7")
    expected = hedge(lambda t: a + np.sin(k * t) / t + 1 / (t + k), 60)
    assert last_strategy(study, 60, digits=digits) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("function", ["sin", "cos", "atan", "tanh"])
@pytest.mark.parametrize(
    "inner", ["i*t - j", "(i - j)/t", "j - sqrt(t + i)", "pi*t/i", "(i - 2)*t"]
)
def test_an_entry_is_what_its_numbers_would_spell(function, inner):
    names = {name: sp.Symbol(name, integer=True, positive=True) for name in "ij"}
    entry = parse(f"{function}({inner})", names)
    for numbers in [(1, 1), (1, 5), (2, 3), (7, 2)]:
        values = dict(zip("ij", map(sp.Integer, numbers)))
        filled = with_values(entry, {names[name]: x for name, x in values.items()})
        assert filled == parse(f"{function}({inner})", values)


WAVES = {
    "sin(i*t + j)": lambda i, j, t: mpmath.sin(i * t + j),
    "cos(0.3*i*j*t - j/7)": lambda i, j, t: mpmath.cos(3 * i * j * t / 10 - j / 7),
    "sin(2*pi*i*j*t/101 + pi/j)": lambda i, j, t: mpmath.sinpi(2 * i * j * t / 101 + 1 / j),
    "sin(sqrt(i + 1/2)*t + j)": lambda i, j, t: mpmath.sin(mpmath.sqrt(i + 0.5) * t + j),
    "cos(t/(3^40 + i) + j*t)": lambda i, j, t: mpmath.cos(t / (3**40 + i) + j * t),
}


@pytest.mark.parametrize("entry", WAVES)
def test_a_table_of_waves_keeps_its_digits_in_late_rounds(entry):
    c = tc.Study(A={"entry": entry, "shape": [15, 15]}, schedule="t").family.c
    assert c.tables
    rounds = np.array([3, 10**5 + 1, 10**11 + 7])
    with mpmath.workdps(60):
        for round_, found in zip(rounds.tolist(), c.at(rounds)):
            for i, j in np.ndindex(15, 15):
                true = WAVES[entry](*map(mpmath.mpf, (i + 1, j + 1, round_)))
                assert abs(found[i, j] - true) < 1e-12


@pytest.mark.parametrize("entry", list(WAVES)[:3])
def test_rational_angles_need_no_ball_for_each_entry(entry, monkeypatch):
    """That would take a hundred times as long."""
    (term,) = tc.Study(A={"entry": entry, "shape": [15, 15]}, schedule="t").family.c.tables
    monkeypatch.setattr(Batch, "value", lambda *_: pytest.fail("a value was in doubt"))
    assert 0.9 < abs(term.matrix.block(10**8, 50)).max() <= 1 + 1e-12


@pytest.mark.parametrize("text", ["sin(0.3*t)", "cos(t^2/7 - 1/3)", "sin(pi*t^2/(t + 1))"])
@pytest.mark.parametrize("first", [10**4, 3 * 10**7, 10**12])
def test_a_wide_angle_keeps_its_error_bound(text, first):
    formula, rounds = parse(text), range(first, first + 200)
    values, error = evaluate(formula, rounds)
    oracle = sp.lambdify(tc.t, formula, "mpmath")
    with mpmath.workdps(80):
        for n, value in zip(rounds, values):
            assert abs(value - (true := oracle(mpmath.mpf(n)))) <= error * abs(true)


@pytest.mark.parametrize(
    ("slowest", "eps"), [("1/(t + 7)", 1), ("1/(t + 7)^(1/4)", 0.25), ("cos(t)/sqrt(t)", 0.5)]
)
def test_the_slowest_entry_of_a_table_sets_its_rate(slowest, eps):
    e = table("1/(t + {k})^(1 + 1/{k})")
    e[7][3] = slowest
    a = np.random.default_rng(0).uniform(-2, 2, (15, 15)).round(3)
    assert float(tc.check_family(tc.Study(A=a, E=e, schedule="t^0.7")).eps) == eps


@pytest.mark.parametrize(
    ("entry", "eps"),
    [
        ("t^(-1/(i + 30*j))", sp.Rational(1, 620)),
        ("cos(i*t)/t^(1/2 + ((i - 7)^2 + (j - 11)^2)/97)", sp.Rational(1, 2)),
        ("exp(-t/(i + j))*cos(i*t)", sp.oo),
        # The slowest entry has the extreme of neither number.
        ("(t^(i/1009))/(t + 1)^(1/3 + i/1009 + abs(i*j - 77)/500)", sp.Rational(1, 3)),
    ],
)
def test_the_rate_of_a_table_is_that_of_its_slowest_entry(entry, eps):
    a = np.random.default_rng(0).uniform(-2, 2, (20, 20)).round(3)
    found = tc.check_family(tc.Study(A=a, E={"entry": entry, "shape": [20, 20]}, schedule="t"))
    assert found.decomposable.proved and found.eps == eps


@pytest.mark.parametrize("entry", ["1 + 1/t", "sin(t)", "t^(1/100)/(t + 7)^(1/100)"])
def test_one_entry_that_does_not_vanish_is_seen_in_a_table(entry):
    e = table("1/(t + {k})^(1/{k})")
    e[7][3] = entry
    a = np.random.default_rng(0).uniform(-2, 2, (15, 15)).round(3)
    assert tc.check_family(tc.Study(A=a, E=e, schedule="t^0.7")).decomposable.proved is not True


def test_the_record_of_a_table_is_rechecked(tmp_path):
    a = np.random.default_rng(0).uniform(-2, 2, (15, 15)).round(3)
    found = tc.verify(tc.Study(A=a, E=table("sin({k}*t)/t"), schedule="t^0.7"), rounds=200)
    assert found.theorem.proved is True
    (file := tmp_path / "record.json").write_text(json.dumps(found.to_dict()))
    assert tc.recheck(file).certificates.status == "holds"


def test_a_game_given_whole_has_the_verdict_of_its_split():
    cyclic = [[int((j - i) % 6 == 1) - int((i - j) % 6 == 1) for j in range(6)] for i in range(6)]
    matrices = {"M": cyclic, "S": {"entry": "sin(i*j)/t", "shape": [6, 6]}}
    found = tc.check_family(tc.Study(matrices=matrices, C="M + S", schedule="t^0.7"))
    assert (found.decomposable.proved, found.eps) == (True, 1)


@pytest.mark.parametrize(("first", "count"), [(1, 1), (1, 40), (12_345, 7)])
def test_compiled_draws_are_numpys(first, count):
    noise = Noise(shape=(37, 11), low=-0.3, high=1.7, seed=5)
    stream = np.random.default_rng(5).uniform(-0.3, 1.7, (first + count - 1, 37, 11))
    assert np.array_equal(uniform_draws(noise, first, count), stream[first - 1 :])


@pytest.mark.parametrize("power", ["-39/10", "-7/10", "-1/2", "1/3", "15/4"])
@pytest.mark.parametrize("first", [16_384, 16_447, 10**9 + 7, 2**53 - 3000])
def test_powers_over_a_stretch_keep_their_error_bound(power, first):
    rounds = range(first, first + 2500)
    for chosen in (rounds, rounds[::-1], np.array(rounds)):
        values, error = evaluate(3 * tc.t ** sp.Rational(power), chosen)
        assert error < 3e-14
        with mpmath.workdps(40):
            for n, value in [*zip(map(int, chosen), values)][::-19]:
                assert abs(value / (3 * mpmath.mpf(n) ** mpmath.mpf(power)) - 1) <= error


@pytest.mark.parametrize("power", [-3.9, -0.7, 0.5, 3.75])
def test_the_series_of_a_power_errs_by_its_stated_units(power):
    """Against the float exponent itself, whose own rounding would hide a missing term."""
    rounds = range(16_384, 16_384 + 2048)
    values, ulps = powers(rounds, power)
    with mpmath.workdps(40):
        errors = [abs(v / mpmath.mpf(n) ** power - 1) for n, v in zip(rounds, values)]
    assert ulps > 0 and max(errors) <= ulps * 2.0**-52


@pytest.mark.parametrize("shape", [(1, 1), (4, 9), (150, 90), (200, 300)])
def test_pivoting_ends_at_a_saddle_point(shape):
    """The larger games take several rewrites of the tableau, cold and warm."""
    a, b = np.random.default_rng(2).uniform(-1, 1, (2, *shape))
    basis = None
    for game in (a, a + b / 2):
        rows, columns = basis = optimal_basis(game, basis)
        x, y = equalisers(game[np.ix_(rows, columns)][None])
        assert (x[0] @ game[rows]).max() - (game[:, columns] @ y[0]).min() < 1e-13


@pytest.mark.parametrize("formula", ["t^(-7/10)", "-3/(7*t^2)", "5*t^3/11", "1/t", "t^(17/2)/9"])
def test_powers_have_all_their_bits(formula):
    expr = sp.sympify(formula.replace("^", "**"), {"t": tc.t})
    rounds = range(10**12 - 2, 10**12 + 2)
    for n, (mantissa, exponent) in zip(rounds, binaries(expr, rounds, 300)):
        error = mantissa * sp.Integer(2) ** exponent / expr.subs(tc.t, n) - 1
        assert abs(error.evalf(20, maxn=400)) < sp.Integer(2) ** -300


def test_a_failing_split_is_judged_once(monkeypatch):
    judged, judge = [], check.judge
    monkeypatch.setattr(check, "judge", lambda *a, **k: judged.append(1) or judge(*a, **k))
    # The only optimal strategies are the two pure ones, in turn.
    result = tc.check_family(tc.Study(A={"cycle": [[[0], [1]], [[1], [0]]]}, schedule="t"))
    assert (result.decomposable.status, result.decomposable.basis) == ("fails", "proof")
    assert len(judged) == 1 and "no split of C_t works" in result.notes
