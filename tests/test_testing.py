import numpy as np
import oracles
import pytest
from conftest import PENNIES, RPS, outcome
from hypothesis import find, given, settings

import theorycheck as tc
from theorycheck import testing
from theorycheck.studies.strategies import FAMILY_KINDS


@given(testing.studies(rounds=500))
@pytest.mark.long
def test_the_true_statements_hold_on_every_study(study):
    result = tc.verify(study)
    assert result.hypotheses.proved and result.guarantee != "none" and result.run.inequality.holds
    testing.assert_one_step(study)
    testing.assert_cumulative_bound(study)
    testing.assert_last_iterate_bound(study)
    testing.assert_sharp_bound(study.replace(method="pgd"))


MINE = tc.Study(A=[["1 + t^-0.2", "0"], ["0", "1"]])


@settings(max_examples=10)
@given(testing.studies(family=MINE, psi="x^2 - log(x)/4", rounds=50))
@pytest.mark.long
def test_pinned_parts(study):
    assert tc.verify(study).hypotheses.proved
    testing.assert_one_step(study)


def test_strategies_reach_awkward_cases_and_shrink():
    assert find(testing.games(), lambda game: tc.nash_set(game).dimension == 1) == [[0], [0]]
    assert find(testing.starts(2, interior=False), lambda x: 0 in x) == [1, 0]
    for kind in FAMILY_KINDS:
        assert find(testing.families(), lambda f, kind=kind: f.kind == kind).family.a.shape == (
            2,
            2,
        )


def update(method, sign=1, size=1, pick=np.argmax):
    def step(x, matrix, eta):
        move = sign * size * eta * matrix[:, pick(x @ matrix)]
        if method == "pgd":
            return oracles.project(x - move)
        return x * np.exp(-move) / (x @ np.exp(-move))

    return step


@pytest.mark.parametrize("method", ["pgd", "hedge"])
@pytest.mark.parametrize("fault", [{"sign": -1}, {"pick": np.argmin}, {"size": 2}])
@pytest.mark.long
def test_planted_faults_are_caught(method, fault):
    @given(testing.studies(method=method, family=testing.families(["fixed", "perturbed"])))
    def check(step, study):
        testing.assert_one_step(study, step)

    check(update(method))
    with pytest.raises(AssertionError, match="Lemma 1.*fails at t"):
        check(update(method, **fault))


@pytest.mark.parametrize("name", ["cumulative", "last_iterate", "sharp"])
def test_the_other_inequalities_bite(name):
    study = tc.Study(A=RPS, method="pgd", schedule="1000", start=[0.34, 0.33, 0.33])
    check = getattr(testing, f"assert_{name}_bound")
    check(study, update("pgd"))
    with pytest.raises(AssertionError, match="inequality"):
        check(study, update("pgd", sign=-1))


def test_assertions_explain_themselves():
    testing.assert_admissible("t^0.7", eps=1, q=1)
    testing.assert_rate("periodic", proof=True)
    with pytest.raises(AssertionError, match="diverges by comparison"):
        testing.assert_admissible("sqrt(t)", eps=1, q=1)
    with pytest.raises(AssertionError, match="no common point"):
        testing.assert_decomposable(tc.Study(A={"cycle": [PENNIES, [[1, 0], [0, 2]]]}))
    with pytest.raises(AssertionError, match="only evidence"):
        testing.assert_decomposable(tc.Study(A=lambda t: PENNIES), proof=True)
    with pytest.raises(AssertionError, match="outgrows"):
        testing.assert_rate("counterexample-sparse", rounds=20_000)
    with pytest.raises(AssertionError, match="claimed rate"):
        testing.assert_rate("periodic", "1/t")


@pytest.mark.long
def test_the_search_refutes_theorem_1(cli):
    status, record, _ = cli("falsify", "--seed", 2, "--out", "found.toml", "--json")
    assert (status, record["claim"]["basis"]) == (1, "proof")
    result = tc.verify("found.toml")
    assert result.hypotheses.proved and result.theorem.status == "fails"
    assert min(result.study.learner.start) > 0
    assert tc.recheck(record).certificates.status == "holds"


@pytest.mark.parametrize("letter", "abcd")
@pytest.mark.long
def test_the_repaired_theorems_survive(letter):
    result = tc.falsify(f"theorem-{letter}", examples=15)
    assert outcome(result.claim) == ("holds", "evidence") and sum(result.tried.values()) == 15


def test_a_users_rate():
    where = {"games": "fixed", "schedules": "power", "examples": 20}
    assert tc.falsify("1/lambda_t", **where).claim.status == "holds"
    assert tc.verify(tc.falsify("1/lambda_t^2", **where).study).claim.status == "fails"
