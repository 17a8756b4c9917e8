"""Claims of a user's own, and the pictures of a sweep."""

import pytest
from conftest import PENNIES, outcome
from hypothesis import strategies as st
from matplotlib.figure import Figure

import theorycheck as tc

POWERS = st.sampled_from(["0.9", "0.75", "0.6", "0.3"]).map(
    lambda alpha: tc.Study(A=PENNIES, schedule=f"t^{alpha}", start=[0.7, 0.3], rounds=2000)
)


@pytest.mark.parametrize(
    ("rate", "expected"),
    [
        ("O(t^-m + 1/lambda_t)", ("holds", "proof")),
        ("t^-eps + t^-q + 1/lambda_t", ("holds", "proof")),
        ("o(t^-0.5)", ("holds", "proof")),
        ("o(1/lambda_t)", ("fails", "proof")),
        ("O(1/t)", ("fails", "proof")),
    ],
)
def test_a_rate_is_big_or_little_o(rate, expected):
    """On matching pennies the gap is of the order of the step."""
    study = tc.Study(A=PENNIES, E="1/t", schedule="t^0.75", start=[0.7, 0.3], rate=rate)
    assert outcome(tc.verify(study, rounds=50_000).claim) == expected


@pytest.mark.long
def test_our_sharp_rate_survives_and_its_little_o_does_not():
    options = {"games": ["perturbed"], "schedules": ["power"], "examples": 6}
    assert tc.falsify("O(t^-m + 1/lambda_t)", **options).claim.status != "fails"
    result = tc.falsify("o(1/lambda_t)", studies=POWERS)
    assert outcome(result.claim) == ("fails", "proof")
    assert " 1  -1\n" in repr(result) and "[[" not in repr(result)


def test_only_studies_that_meet_the_hypotheses_count():
    found = tc.falsify("o(lambda_t/t)", studies=POWERS).study
    assert found.document["learner"]["schedule"] == "t^0.3"
    kept = tc.falsify("o(lambda_t/t)", studies=POWERS, assume=lambda known: known.hypotheses)
    assert kept.claim.status == "holds" and sum(kept.tried.values()) == 3


def test_a_claim_may_be_a_predicate():
    result = tc.falsify(lambda one: one.run.windows[-1].max_gap < 0.05, studies=POWERS)
    assert result.claim.status == "fails" and result.verification.run.rounds == 2000
    assert result.verification.run.windows[-1].max_gap >= 0.05


@pytest.mark.parametrize(
    "keys",
    [
        {"studies": [1]},
        {"studies": st.integers()},
        {"studies": POWERS, "method": "pgd"},
        {"assume": True},
        {"assume": lambda known: known.nothing},
        {"claim": lambda result: None, "studies": POWERS},
        {"claim": None},
        {"claim": "o(-1/t)"},
        {"claim": "O(x)"},
        {"games": 5},
        {"method": 5},
    ],
)
def test_wrong_arguments(keys):
    with pytest.raises(tc.InputError):
        tc.falsify(**keys)


def test_a_sweep_over_two_keys_draws_panels(tmp_path):
    grid = {"alpha": [0.6, 0.7, 0.9], "method": ["hedge", "pgd"]}
    result = tc.sweep("drifting", grid, rounds=300, workers=1)
    left, right = result.plot(Figure().subplots()).figure.axes
    assert (left.get_title(), right.get_title()) == ("Hedge", "Projected gradient descent")
    assert [line.get_label() for line in right.lines] == ["α = 0.6", "α = 0.7", "α = 0.9"]
    result.save_plot(tmp_path / "figure.pdf")
    assert b"/Type3" not in (tmp_path / "figure.pdf").read_bytes()
