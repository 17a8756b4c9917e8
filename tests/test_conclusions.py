"""The conclusion gap = o(λ_t/t), proved and refuted, and the studies that only look alike."""

from math import inf

import numpy as np
import pytest
from conftest import PENNIES, RPS, cases, outcome
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import zeta

import theorycheck as tc
from theorycheck.formula.floats import evaluate
from theorycheck.formula.reading import parse
from theorycheck.studies import shipped
from theorycheck.studies.beyond import any_studies
from theorycheck.theorems.catalog import theorems
from theorycheck.theorems.path import path_of
from theorycheck.theorems.premises import premises_of
from theorycheck.theorems.sums import sum_bound
from theorycheck.theorems.theorem import BEYOND

MATRICES = {
    "P": PENNIES,
    "Q": [[3, -1], [-1, 1]],
    "U": [[1, -1], [1, -1]],
    "H": [[1, 0], [-1, 0]],
    "S": [[1, 2], [3, 4]],
    "R": RPS,
    "N": {"uniform": [-1, 1], "shape": [2, 2], "fresh": True},
}
POWERS, SQUARES = "2^floor(log2(t)) == t", "floor(sqrt(t))^2 == t"


@pytest.mark.parametrize("case", cases("conclusions"))
def test_the_known_conclusions(case):
    found = tc.verify(tc.Study.from_dict(case["study"]), rounds=50).theorem
    assert outcome(found) == ("holds" if case["holds"] else "fails", "proof")


@pytest.mark.parametrize("name", [name for name in shipped.names() if "counter" in name])
def test_every_shipped_counterexample_is_proved(name):
    result = tc.verify(name, rounds=50)
    assert result.hypotheses.proved and outcome(result.theorem) == ("fails", "proof")
    assert result.guarantee_details.refuted_by in result.to_latex()


def applying(game, schedule, method, start=None):
    study = tc.Study(C=game, matrices=MATRICES, schedule=schedule, method=method, start=start)
    known = premises_of(study.family, study.match)
    return {one.key for one in theorems() if one.proof and one.applies(known)}


def third_row(cost):
    return [*PENNIES, [cost, cost]]


# A theorem, a study that it covers, and what to change so that it must not.
BORDERS = [
    ("small-steps", ("P/t^0.4", "t^0.7", "ogda"), {"game": "P/t^0.3"}),
    (
        "theorem-e",
        ("(2 + sin(t)) P + N/t", "t^0.7", "tsallis"),
        {"game": "(2 + sin(t)) P + N/t^0.3"},
    ),
    ("theorem-e", ("P/t^0.3", "t^0.3", "hedge"), {"schedule": "t^0.2"}),
    ("theorem-e", ("2 Q", "t^0.7", "hedge"), {"game": "(-1)^t Q"}),
    ("theorem-e", ("Q", "t^0.7", "hedge"), {"game": f"Q if {POWERS} else Q/t"}),
    ("theorem-e", ("Q", "t^0.7", "log-barrier"), {"game": "S"}),
    ("theorem-e", ("Q", "t^0.7", "hedge"), {"start": [1, 0]}),
    ("theorem-g", ("P + Q exp(t^-0.1)", "t^0.7", "hedge"), {"game": "P + Q sin(t^0.5)"}),
    ("theorem-g", ("P + Q/log(t + 1)", "t^0.7", "pgd"), {"method": "hedge"}),
    ("theorem-g", ("P + Q/t^0.1", "t^0.7", "pgd"), {"game": "P + Q t^0.3"}),
    ("theorem-g", ("P + Q/t^0.1", "t^0.7", "pgd"), {"schedule": "t^0.5"}),
    ("tracking", ("P + U sin(t^0.2)/4", "t^0.7", "pgd"), {"game": "P + U sin(t^0.3)/4"}),
    ("tracking", ("P + U sin(t^0.2)/4", "t^0.7", "pgd"), {"game": "P + 2 U sin(t^0.2)"}),
    ("tracking", ("P", "sqrt(t) log(t + 1)^0.1", "pgd"), {"schedule": "sqrt(t)"}),
    ("tracking", ("P + U sin(t^0.2)/4", "t^0.7", "pgd"), {"schedule": "t"}),
    (
        "tracking",
        ("P", f"t^0.4 if {POWERS} else t^0.9", "pgd"),
        {"schedule": f"t^0.1 if {POWERS} else t^0.9"},
    ),
    (
        "tracking",
        ("P", f"t^0.4 if {SQUARES} else t^0.7", "pgd"),
        {"schedule": f"t^0.3 if {SQUARES} else t^0.9"},
    ),
    (
        "nash-set",
        ("H", f"t^0.4 if {POWERS} else t^0.9", "hedge"),
        {"schedule": f"t^0.4 if {SQUARES} else t^0.7"},
    ),
    ("nash-set", ("P + N/t^0.4", "t^0.7", "hedge"), {"game": "P + N/(t^0.3 log(t + 1))"}),
    ("nash-set", ("P", "t^0.7", "hedge"), {"game": "P if t % 2 else Q"}),
    ("periodic", ("(-1)^t H", "t^0.7 (2 + sin(t))", "hedge"), {"game": "P if t % 2 else Q"}),
    ("periodic", ("max(sin(t), 0) P", "t^0.7", "pgd"), {"game": "max(sin(log(t)), 0) P"}),
    ("periodic", ("P if t % 7 else 0 P", "t^0.7", "pgd"), {"game": f"P if {SQUARES} else 0 P"}),
    ("pure-reply", ([[0, 1, -2], [0, -2, 1]], "20", "pgd"), {"schedule": "1"}),
    ("pure-reply", ("S + N/t", "1", "tsallis"), {"method": "log-barrier"}),
    ("pure-reply", ([[0, -1], [1, -3]], "10", "pgd"), {"schedule": "1/2"}),
    ("pure-reply", ([[0, 1, -2], [0, -2, 1]], "20", "pgd"), {"game": [["1/t", 1, -2], [0, -2, 1]]}),
    (
        "idle-rows",
        (third_row("-t^-0.5"), "t^0.7", "hedge", [0.6, 0.4, 0]),
        {"game": third_row("-t^-0.3")},
    ),
    ("idle-rows", (third_row("-t^-0.9"), "t^0.7", "hedge", [0.6, 0.4, 0]), {"schedule": "t^0.3"}),
    (
        "missing-rows",
        (third_row("-t^-0.3"), "t^0.7", "hedge", [0.6, 0.4, 0]),
        {"game": third_row("t^-0.3")},
    ),
    ("missing-rows", (third_row("-1"), "t^0.7", "hedge", [0.6, 0.4, 0]), {"method": "pgd"}),
    ("missing-rows", (third_row("0"), "t^0.3", "hedge", [0.6, 0.4, 0]), {"schedule": "t^0.7"}),
    ("barrier", ("S", "t^0.7", "log-barrier"), {"method": "tsallis"}),
    ("barrier", ("S", "t^0.7", "log-barrier"), {"schedule": "t"}),
    ("barrier", ("S", "t^0.7", "log-barrier"), {"game": "Q"}),
    (
        "stalling",
        (f"P if {SQUARES} else 0 P", "10 t^0.75", "pgd", [0.9, 0.1]),
        {"schedule": "6 t^0.75"},
    ),
    (
        "stalling",
        (f"P if {SQUARES} else 0 P", "10 t^0.75", "pgd", [0.9, 0.1]),
        {"start": [0.5, 0.5]},
    ),
    (
        "stalling",
        (f"P/t^0.2 if {POWERS} else 0 P", "10 t^0.75", "pgd", [0.9, 0.1]),
        {"schedule": "10 t^0.9"},
    ),
    ("theorem-f", ("R", "sqrt(t)", "tsallis"), {"schedule": "sqrt(t) log(t + 1)^0.1"}),
    ("theorem-f", ("P", "1", "pgd"), {"game": [[0, 1, -2], [0, -2, 1]]}),
    ("theorem-f", ("P", "1", "pgd"), {"game": "S"}),
    ("theorem-f", ("P", "1", "pgd"), {"game": [[1, -1, 0], [-1, 1, 0]]}),
    ("theorem-f", ("P + U (-1)^t/t^0.6", "sqrt(t)", "pgd"), {"game": "P + U (-1)^t/sqrt(t)"}),
    ("theorem-f", ("P + N/t", "sqrt(t)", "pgd"), {"game": "P + N/sqrt(t)"}),
    (
        "theorem-f",
        ("P", f"t^0.1 if {POWERS} else t^0.9", "pgd"),
        {"schedule": f"t^0.4 if {POWERS} else t^0.9"},
    ),
    ("theorem-f", ("P/t^0.1", "t^0.3", "pgd"), {"game": "P/t^0.3"}),
    ("theorem-f", ("P + U sin(t^0.2)/4", "t^0.4", "hedge"), {"schedule": "t^0.7"}),
    ("jumping", ("P if t % 2 else Q", "t^0.7", "hedge"), {"game": "(-1)^t H"}),
    ("jumping", (f"Q if {SQUARES} else P", "t", "hedge"), {"schedule": "t log(t + 1)"}),
    # With the step 1/6, PGD can hop between 1/2 and 1/3.
    ("jumping", ("P if t % 2 else Q", "20", "pgd"), {"schedule": "6"}),
    ("jumping", ("P + U sin(t^0.5)/4", "t^0.7", "hedge"), {"game": "P + U sin(t^0.2)/4"}),
    ("jumping", ("P + U sin(log(t))/2", "40 t", "pgd"), {"schedule": "t"}),
    ("jumping", ("P + U sin(t)/t^0.3", "t^0.7", "pgd"), {"game": "P + U sin(t)/t^0.4"}),
    ("jumping", ("P + U (-1)^t/t^0.3", "t^0.4", "pgd"), {"schedule": "t^0.3"}),
    ("jumping", ("P + U (-1)^t/t^0.3", "t^0.7", "pgd"), {"game": "P + P (-1)^t/t^0.3"}),
]


@pytest.mark.parametrize(("key", "study", "change"), BORDERS)
def test_each_theorem_stops_at_its_border(key, study, change):
    given_ = dict(zip(("game", "schedule", "method", "start"), study))
    assert key in applying(**given_)
    assert key not in applying(**given_ | change)


@pytest.mark.parametrize(
    ("game", "schedule", "exact"),
    [("R", "t^0.7", "t^-0.7"), ("S", "t^0.7", None), ("P + Q/sqrt(t)", "t^0.7", None)],
)
def test_the_exact_rate(game, schedule, exact):
    result = tc.verify(tc.Study(A=game, matrices=MATRICES, schedule=schedule), rounds=10)
    assert result.guarantee_details.exact_rate == (exact and parse(exact))


@pytest.mark.parametrize(
    ("term", "total"),
    [
        ("t^-1.1", zeta(1.1)),
        (f"t^-0.55 if {SQUARES} else 0", zeta(1.1)),
        (f"t^-0.05 if {POWERS} else 0", 1 / (1 - 2**-0.05)),
        ("(-1)^t 0.999^t", 999),
        ("1/t", inf),
        (f"1/sqrt(t) if {SQUARES} else 0", inf),
        ("exp(-t sin(pi sqrt(t))^2)/sqrt(t)", inf),
        ("exp(t^-0.5 sin(pi sqrt(t))^2)/t^0.9", inf),
    ],
)
def test_sums_are_bounded_closely(term, total):
    assert total <= sum_bound(parse(term), 1) <= 1.1 * total


@pytest.mark.parametrize(
    "term", ["exp(-t sin(pi sqrt(t))^2)/t^0.7", "max(0, t^-0.3 - frac(log2(t)))/t^0.55"]
)
def test_peaks_are_bounded_by_more_than_a_long_partial_sum(term):
    rounds = np.arange(1, 2**21)
    assert evaluate(parse(term), rounds)[0].sum() < sum_bound(parse(term), 1) < inf


@settings(max_examples=15)
@given(any_studies(st.sampled_from(BEYOND.methods)))
def test_the_finite_round_inequalities(study):
    path = path_of(study.family, study.match, 20)
    for theorem in theorems():
        for inequality in theorem.inequalities if theorem.search is BEYOND else ():
            inequality.check(path)


@pytest.mark.parametrize(("key", "after"), [("stalling", [0.1, 0.9]), ("theorem-e", [0.99, 0.01])])
def test_an_inequality_catches_a_wrong_step(key, after):
    study = tc.Study(A=PENNIES, schedule="10", method="pgd", start=[0.6, 0.4])
    path = path_of(study.family, study.match, 30, lambda *_: after)
    (inequality,) = next(one for one in theorems() if one.key == key).inequalities
    with pytest.raises(AssertionError, match="fails at"):
        inequality.check(path)


def test_a_refutation_survives_an_attack():
    assert tc.falsify("theorem-f", seed=0, examples=4).claim.status != "fails"
