"""Each guard that a proof rests on, with an input that needs it. See benchmarks/mutation.py."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from conftest import PENNIES

import theorycheck as tc
from theorycheck.asymptotics.branches import branches
from theorycheck.asymptotics.expansion import Expansion, NotReal
from theorycheck.asymptotics.growth import growth_on
from theorycheck.asymptotics.scale import ONE, T
from theorycheck.asymptotics.series import Series, Shallow
from theorycheck.asymptotics.size import reached_on, size_on
from theorycheck.asymptotics.sparse import Sparse
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.witnesses import witnesses
from theorycheck.asymptotics.wobbles import POSITIVE
from theorycheck.core.errors import Undecided
from theorycheck.families.prove.degenerate import _levels
from theorycheck.families.prove.prover import _distance, prove_limit
from theorycheck.families.prove.regimes import Games
from theorycheck.formula.reading import parse
from theorycheck.games import solve
from theorycheck.games.matrix import Matrix
from theorycheck.games.nash import NashSet
from theorycheck.schedules.conditions import least_extra
from theorycheck.theorems.hypotheses import papers_hypotheses
from theorycheck.theorems.premises import premises_of
from theorycheck.theorems.results.theorem_f import _is_restless

# sin² + cos² = 1, so no round meets this; but the provers cannot tell.
NEVER = "(sin(t) > 0.9 and cos(t) > 0.9)"
# The fractional part is subadditive, so this is 0: the three frequencies are not independent.
NOTHING = "max(0, frac((sqrt(2) + sqrt(3)) t) - frac(sqrt(2) t) - frac(sqrt(3) t))"


def schedule(formula, eps=1):
    return tc.check_schedule(formula, eps=eps, q="oo")


def diagonal(entry):
    return [[entry, 0], [0, 1]]


def family(a, **keys):
    return tc.check_family(tc.Study(A=a, matrices={"P": PENNIES, "D": [[1, 0], [0, 0]]}, **keys))


@pytest.mark.parametrize(
    "condition",
    [
        NEVER,
        f"{NOTHING} > 1/2",
        "floor(sqrt(t))^2 == t and t % 3 == 2",
        # The powers of a Pisot number come ever closer to whole numbers.
        "abs(frac((1 + sqrt(2))^t) - 1/2) < 1/4",
    ],
)
@pytest.mark.parametrize("value", ["1", "-1", "sqrt(1 - t)"])
def test_rounds_that_never_come_refute_no_schedule(condition, value):
    assert schedule(f"{value} if {condition} else t^0.75").assumption1.status != "fails"


def test_rounds_that_never_come_settle_nothing_else_about_a_schedule():
    assert schedule(f"t if {NEVER} else t^2").vacuous is None and schedule("t").vacuous is False
    study = tc.Study(A=[[1]], E=[["log(t)/t^0.25"]], schedule=f"t^0.6 if {NEVER} else t")
    assert papers_hypotheses(premises_of(study.family, study.match)).status != "fails"
    assert schedule(f"t^3 if {NEVER} else t").monotone.status != "fails"
    region = schedule(f"t^0.6 if {NEVER} else t", eps="m").region
    assert region is None or region.subs(region.free_symbols.pop(), 0.1)


def test_a_step_of_a_staircase_need_not_be_a_fall():
    assert schedule("2t - floor(sqrt(t))").monotone.status != "fails"


@pytest.mark.parametrize("angle", ["2 pi t log(t)", "2 pi t exp(sqrt(log(t)))"])
def test_an_angle_that_is_no_polynomial_goes_round(angle):
    assert schedule(f"1 if sin({angle}) > 0 else t").squares_converge.status == "fails"


def test_divergence_is_not_inferred_on_the_arcs_of_a_very_slow_angle():
    tail = Tail()
    wave = tail.series(parse("sin(log(log(t)))")).lead[1]
    assert tail.recurs((wave, POSITIVE)) and not tail.recurs((wave, POSITIVE), thick=True)


def test_a_hard_schedule_is_not_refused_for_its_logarithm():
    assert schedule("t log(t + 1)/(1 + sin(t))").steps_diverge.status != "fails"


@pytest.mark.parametrize(
    "formula", ["1/((t + 1)^2 - t^2 - 2t - 1)", "sqrt(1 - t)", "log(t - t^2 + 1)"]
)
def test_what_is_not_real_has_no_series(formula):
    with pytest.raises(NotReal):
        Tail().series(parse(formula))


@pytest.mark.parametrize(
    "formula",
    [
        "sin(t)^t",
        "gamma(1/t - 2)",
        "harmonic(1 + 1/t)",
        "harmonic(1/2 - t)",
        "exp(t (sin(t) - 1) + sqrt(t))",
    ],
)
def test_a_rule_is_not_used_outside_its_range(formula):
    with pytest.raises(Undecided, match="varying power|above 0|only at|oscillates"):
        Tail().series(parse(formula))


def test_a_large_error_hides_the_constant_term():
    with pytest.raises(Shallow):
        Series(((T, sp.S.One),), ONE, 2).parts()


def test_a_faulty_rule_is_caught_by_the_cross_checks(monkeypatch):
    def faulty(self, expr):
        return self(expr.args[0])  # sin x ≈ x, whatever x

    monkeypatch.setattr(Expansion, "_wave", faulty)
    assert schedule("t^0.75 (2 + sin(3t))").steps_diverge.status != "fails"
    with pytest.raises(Undecided, match="not confirmed"):
        size_on(Tail(), parse("sin(3t)"))


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("t % 10007", "more than 5,040"),
        (" + ".join(f"(sin(t^(1/{k})) > 0)" for k in range(1, 19)), "too many conditions"),
    ],
)
def test_the_classes_of_rounds_are_limited(formula, cause):
    with pytest.raises(Undecided, match=cause):
        for _ in branches((parse(formula),)):
            pass


def test_a_floor_with_many_values_stays_whole():
    assert len(list(branches((parse("floor(9 sin(t))"),)))) == 1


@pytest.mark.parametrize(
    "factor", ["exp(sqrt(t))", "exp(sqrt(log(t)))", "log(log(log(t + 16)))", "(2 + sin(t))"]
)
def test_regions_of_any_growth(factor):
    region = schedule(f"t^a * {factor}").region
    fixed = schedule(f"t * {factor}").assumption1
    assert bool(region.subs(sp.Symbol("a", real=True), 1)) == fixed.proved


def test_edges_of_regions():
    assert str(schedule("t + (a t)^3.5").region) == "Eq(a, 0)"
    assert schedule("t^(0.8 + sin(t)/10)", eps="m").drift_converges.status == "unknown"


@pytest.mark.parametrize(
    "entry",
    [
        f"3 if {NEVER} else 1",
        f"sqrt(2) if {NEVER} else 1",
        f"3 + 1/t if {NEVER} else 1",
        f"1 + 1/log(t + 1) if {NEVER} else 1",
        f"1 + {NOTHING}/4",
        "1 + max(0, frac(floor(sqrt(t) + log(t))/2) - 1/2)",
        "1 + max(0, sin(t)) if sin(t) < -1/2 else 1",
    ],
)
def test_the_identity_in_disguise_is_not_refuted(entry):
    result = family(diagonal(entry))
    assert result.decomposable.status != "fails"
    assert result.limit_point in (None, (sp.S.Half, sp.S.Half))


def test_rounds_that_never_come_do_not_keep_e_from_vanishing():
    assert family("P", E=f"D {NEVER}").decomposable.status != "fails"


def test_a_point_that_may_stay_far_away_is_no_limit():
    a = tc.Study(A=diagonal(f"3 if {NEVER} else 1")).family.a
    with pytest.raises(Undecided, match="not settled"):
        prove_limit(Games(a.formulas), 2)


def test_a_distance_needs_a_limit_point_and_rounds_that_come():
    def distances(entry, point):
        regimes = Games(tc.Study(A=diagonal(entry)).family.a.formulas).regimes
        return [_distance(regime, point) for regime in regimes]

    half, third = (Fraction(1, 2),) * 2, (Fraction(1, 3), Fraction(2, 3))
    assert distances("1 + 1/t", half)[0].decay == 1 and distances("1", third) == [None]
    assert None in distances(f"1 + 1/t if {NEVER} else 1", half)


def test_a_game_lost_in_an_error_term_has_no_leading_part():
    a = tc.Study(A=[[0, "atan(t) + atan(1/t) - pi/2"], ["exp(-t)", 0]]).family.a
    with pytest.raises(Undecided, match="cancels"):
        _ = Games(a.formulas).regimes[0].lead


def test_a_cut_is_used_only_as_far_as_it_is_known():
    assert not list(_levels(Tail(), [parse("sin(t)"), parse("-1")]))
    scales = [scale for scale, _ in _levels(Tail(), [parse("1/(t + 1)"), parse("t^-30")])]
    assert scales == [T**-k for k in range(1, 9)]


@pytest.mark.parametrize(
    ("a", "wrong"),
    [
        ("P + P/log(t + 1)", "asymptotically fixed"),
        ([[0, "1/t"], ["1/t + 1/t^2", 0]], "scaled"),
        ("P (t < 5)", "scaled"),
        ([*PENNIES, ["1/log(t + 1)"] * 2], "sharp"),
        ([["sqrt(2)", "-sqrt(2)"], [-1, 1], ["1/log(t + 1)"] * 2], "sharp"),
    ],
)
def test_a_structure_is_not_claimed_lightly(a, wrong):
    result = family(a)
    assert result.decomposable.proved and wrong not in result.structure


def test_samples_that_do_not_settle_are_not_split():
    result = tc.check_family(tc.Study(C=lambda t: diagonal(2 + (-1) ** t)))
    assert result.decomposable.status == "fails" and not result.split["E"].terms


def test_hypothesis_s():
    def standing(**keys):
        study = tc.Study(schedule="t", **keys)
        return premises_of(study.family, study.match).standing.verdict.status

    matrices = {"P": PENNIES, "M": [[1, 0], [-1, 0]]}
    assert standing(A=f"P if {NEVER} else M", matrices=matrices, start=[0, 1]) != "fails"
    assert standing(A=diagonal("1 + 1/t"), start=[1, 0]) != "holds"
    assert standing(A=[[0], [1]], psi="-log(1 - x)") != "holds"


def test_the_solver_only_proposes(monkeypatch):
    monkeypatch.setattr(solve, "solved", lambda *problem, **options: False)
    assert tc.nash_set(np.eye(6)).value == Fraction(1, 6)
    none, some = np.array([0, 0], object), np.array([1, 1], object)
    for pair in ((none, some), (some, none)):
        assert solve._certify(Matrix.of(PENNIES), *pair) is None


def test_an_angle_that_is_far_from_smooth_need_not_go_round():
    # The fractional part is half of frac(√2·t), and so below 1/2.
    never = "frac(sqrt(2) t - frac(sqrt(2) t)/2) > 3/4"
    assert schedule(f"1 if {never} else t^0.75").assumption1.status != "fails"


def test_thin_rounds_are_not_taken_for_thick_ones():
    slow = parse("sin(log(log(t)))")
    assert [reached_on(Tail(), slow, thick) for thick in (False, True)] == [[ONE], []]
    pinned = [tail for tail, _ in witnesses((parse("sin(t)"),))]
    assert pinned and all(tail.recurs() and not tail.recurs(thick=True) for tail in pinned)


def test_no_square_leaves_the_remainder_two():
    squares = Sparse.inside(parse("1 if floor(sqrt(t))^2 == t else 0"))
    tails = (Tail(3, residue, sparse=squares, on_sparse=True) for residue in range(3))
    assert [tail.recurs() for tail in tails] == [True, True, False]


def test_what_fails_on_every_cell_does_not_hold_everywhere():
    tail = Tail()
    angles = tail.series(parse("sin(t)")).lead[1].free_symbols
    for symbols in ((), angles):
        assert not tail.wobbles.everywhere(symbols, lambda cell: False)


def test_a_faulty_logarithm_is_caught_by_the_cross_check(monkeypatch):
    log_of = Expansion.log_of
    monkeypatch.setattr(Expansion, "log_of", lambda self, expr: log_of(self, expr).times(2))
    with pytest.raises(Undecided, match="not confirmed"):
        growth_on(Tail(), root := parse("sqrt(t)"), root)


def test_an_oscillating_exponent_has_no_least_drift():
    wavy = parse("t^(0.75 + sin(log(t))/8)")
    with pytest.raises(Undecided, match="oscillates"):
        least_extra(growth_on(Tail(), wavy, wavy))


def test_formulas_that_do_not_fade_are_no_small_noise():
    # Row 1 is best by 1 in M. The waves are larger, so it is often worse than another row.
    m = np.add.outer(np.arange(15) > 0, -1 * (np.arange(15) > 0))
    waves = [[f"9 sin({15 * i + j + 1} t)" for j in range(15)] for i in range(15)]
    study = tc.Study(matrices={"M": m, "W": waves}, A="M + W", schedule="t")
    assert not tc.check_family(study).decomposable.proved


def test_a_game_that_never_comes_makes_no_nash_set_jump():
    games = {"P": PENNIES, "Q": [[3, 0], [0, 1]]}
    study = tc.Study(matrices=games, A=f"Q if {NEVER} else P", schedule="t^0.75")
    assert tc.verify(study, rounds=20).guarantee_details.refuted_by is None


def test_a_limit_with_many_optima_need_not_chatter_or_tremble():
    assert not _is_restless(NashSet(Matrix(np.array([*PENNIES, PENNIES[0]]))))
    # The second column comes twice, and the lesser copy is never a best response.
    games = {"M": [[1, -1, -1], [-1, 1, 1]], "B": [[0, 0, -1], [0, 0, -1]]}
    for columns in ([0, 1, 2], [0, 2, 1]):
        moved = {name: np.array(game)[:, columns] for name, game in games.items()}
        study = tc.Study(matrices=moved, A="M + B (2 + (-1)^t)/t^0.01", schedule="t^0.75")
        assert tc.verify(study, rounds=20).guarantee_details.refuted_by is None


def test_a_free_exponent_of_a_negative_number_must_be_whole():
    region = tc.check_schedule("t^0.75 * (2 + (-1 - 1/t)^a)", eps=1, q=1).region
    (a,) = region.free_symbols
    assert [bool(region.subs(a, sp.Rational(k, 2))) for k in (1, 2, 3)] == [False, True, False]
