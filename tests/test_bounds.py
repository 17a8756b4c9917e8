"""M, rounds_needed and the enclosures beneath them are true bounds, or absent."""

from math import e, inf, log, sin

import numpy as np
import oracles
import pytest
from conftest import PENNIES
from hypothesis import given
from hypothesis import strategies as st

import theorycheck as tc
from benchmarks import enclosures
from theorycheck.bounds.some_round import guaranteed_gaps
from theorycheck.families.bound import bound
from theorycheck.formula.intervals import value_range
from theorycheck.formula.reading import parse
from theorycheck.studies import shipped

MATRICES = {
    "P": PENNIES,
    "M": [[2, -1, 0], [-1, 1, 1], [0, 1, -1]],
    "D": [[1, 0, 0], [0, 0, 0], [0, 0, 0]],
    "N": {"uniform": [-1, 3], "shape": [3, 3], "fresh": True},
}


def bound_of(game):
    return bound(tc.Study(matrices=MATRICES, A=game).family.a)


def test_enclosures_hold_the_values_of_random_formulas():
    outcomes = list(enclosures.range_checks(0, 300))
    assert len(outcomes) > 1000 and [text for right, text in outcomes if not right] == []


@pytest.mark.parametrize(
    ("text", "first", "last", "value"),
    [
        ("(-2)^t", 1, 5, -32),
        ("(t - 9)^(t % 4)", 1, 8, -216),
        ("t % (-3)", 1, 9, -2),
        ("(t/2) % 3", 1, 9, 2.5),
        ("1/(t - 4.5)", 1, 9, -2),
        ("sqrt(t - 4)", 1, 8, 0),
        ("gamma(t/2)", 2, 4, 0.887),
        ("t^3 * (t == 77)", 1, inf, 77**3),
        ("log(t)^9/t", 3, inf, log(8103) ** 9 / 8103),
        ("floor(t/3)", 10**20, 10**20, 10**20 // 3),
    ],
)
def test_awkward_values_are_enclosed(text, first, last, value):
    low, high = value_range(parse(text), first, last)
    assert low <= value <= high


def test_ends_are_rounded_outward():
    low, high = value_range(parse("t + 1/10^50"), 1, 1)
    assert low <= 1 < high
    assert value_range(parse("exp(-t)"), 1000, 1000)[1] > 0


@pytest.mark.parametrize(
    ("text", "supremum"),
    [
        ("t/(t + 1)", 1),
        ("log(t)/t", log(3) / 3),
        ("sin(t)/t", sin(1)),
        ("(1 + 1/t)^t", e),
        ("t sin(1/t)", 1),
        ("sqrt(t + 1) - sqrt(t)", 2**0.5 - 1),
        ("t^5 exp(-t/100)", (500 / e) ** 5),
        ("2^t/(2^t + 1)", 1),
        ("t^2/factorial(t)", 2),
        ("t (-1/2)^t", 0.5),
        ("min(t, 100)", 100),
        ("t/2^floor(log2(t))", 2),
        ("1 + 50 t/(t^2 + 1) + 10^6 (t == 123457)", 10**6 + 1),
        ("1/(1 + (t - 10^15)^2)", 1),
    ],
)
def test_m_is_near_the_supremum(text, supremum):
    assert supremum <= bound_of([[text]]) <= 1.02 * supremum


def test_m_sees_a_narrow_peak():
    result = tc.check_family(tc.Study(matrices=MATRICES, A="M + D*t/(1+(t-5000.5)^2)"))
    assert 8 + 5001 / 1.25 <= result.bound <= 4100 and result.bound_basis == "proof"


def test_m_is_exact_for_whole_numbers_and_otherwise_rounded_up():
    assert bound_of("M") == 8
    assert bound_of([["1", "1e-30"]]) > 1
    assert "0.333334 (a bound" in repr(tc.check_family(tc.Study(A=[["1/3"]])))


@given(
    st.lists(
        st.sampled_from(
            [
                "M",
                "-M sin(t)",
                "D t/(t + 9)",
                "N",
                "N/t",
                "M (t % 7)",
                "D log(t)/t",
                "-9 D (t > 99)",
            ]
        ),
        min_size=1,
        max_size=3,
    )
)
def test_m_bounds_every_round(parts):
    a = tc.Study(matrices=MATRICES, A=" + ".join(["M/3", *parts])).family.a
    assert abs(a.at(np.arange(1, 600))).sum(axis=(1, 2)).max() <= bound(a) < 200


def test_m_of_cycles_noise_stacks_and_functions():
    assert bound_of({"cycle": ["M", "-3 M"]}) == 24
    assert bound_of("N") == pytest.approx(27)
    stack = np.ones((5000, 2, 2))
    stack[4321] = -7
    assert bound_of({"stack": stack}) == pytest.approx(28)
    assert bound_of(lambda t: PENNIES) is bound_of([["t"]]) is None


@pytest.mark.parametrize("name", shipped.names())
def test_shipped_studies_have_m(name):
    assert bound(tc.load_study(name).family.a) is not None


def exact_quotients(study, u, rounds):
    """The right side of (A) over Σ η_t for every T, with a linear program for each round."""
    start, hedge = np.array(study.learner.start, float), study.match.method == "hedge"
    right = (u * np.log(u / start)).sum() if hedge else ((u - start) ** 2).sum() / 2
    steps, quotients = 0, []
    for t, c in enumerate(study.family.c.at(np.arange(1, rounds + 1)), 1):
        eta = 1 / float(study.learner.schedule.subs(parse("t"), t))
        spread = np.ptp(c, axis=0) ** 2 / 8 if hedge else ((c - c.mean(axis=0)) ** 2).sum(0) / 2
        right += eta * ((u @ c).max() - oracles.lp_value(c)) + eta**2 * spread.max()
        steps += eta
        quotients.append(right / steps)
    return quotients


@given(
    st.sampled_from(["M", "M sin(t)", "M + 9 D (t == 27)", "M (t % 3) + D/t", "M + 5 N/t", "N"]),
    st.sampled_from(["t^0.7", "9 t^0.6 (2 + sin(t))", "1/9 if t == 41 else t", "t (1 + t % 4)"]),
    st.sampled_from(["hedge", "pgd"]),
    st.lists(st.integers(1, 9), min_size=3, max_size=3),
)
def test_guaranteed_gaps_bound_the_exact_sums(game, schedule, method, weights):
    study = tc.Study(matrices=MATRICES, A=game, schedule=schedule, method=method)
    u = np.array(weights) / sum(weights)
    exact = exact_quotients(study, u, 45)
    found = [pair for pair in guaranteed_gaps(study.family.c, study.learner, u, 1) if pair[0] <= 45]
    assert len(found) == 10
    assert all(exact[last - 1] <= gap < 100 * exact[last - 1] for last, gap in found)


def test_rounds_that_guarantee_a_gap():
    study = tc.Study(A=PENNIES, method="pgd", start=[0.9, 0.1], schedule="t^0.75")
    steps = np.arange(1, 10**6) ** -0.75
    exact = np.argmax((0.16 + np.cumsum(steps**2)) / np.cumsum(steps) <= 0.05) + 1
    assert exact <= tc.verify(study, rounds=100).rounds_for(0.05) <= 2 * exact


def test_rare_large_steps_do_not_stand_for_their_window():
    schedule = "t^0.7 if t % 64 == 0 else 10000*t^0.7"
    study = tc.Study(A=MATRICES["M"], schedule=schedule)
    assert tc.simulate(study, rounds=1024, series=True).gaps.min() > 0.05
    result = tc.verify(study, rounds=1024, gaps=[0.01])
    assert result.rounds_for(0.01) > 1024 and "estimated" not in repr(result)


@pytest.mark.parametrize(
    "game",
    [
        {"A": {"cycle": ["P", "-P", "3 P"]}},
        {"A": "P sin(t)"},
        {"A": "P t/(t + 1)"},
        {"A": "M + D/sqrt(t)", "E": "N/t"},
        {"A": "M (1 + 1/t)^t", "E": "D log(t)/t"},
    ],
)
def test_ordinary_studies_get_a_horizon(game):
    study = tc.Study(matrices=MATRICES, **game, schedule="3 t^0.65")
    assert tc.verify(study, rounds=10).rounds_for(0.01)


def test_a_piece_may_be_undefined_in_rounds_that_never_reach_it():
    game = "P (1 if t % 2 == 0 else 2 if 1/(t % 2) > 1/t else 3)"
    study = tc.Study(matrices=MATRICES, A=game, schedule="t^0.7")
    assert guaranteed_gaps(study.family.c, study.learner, np.array([0.5, 0.5]), 1)[-1][1] < 0.01
