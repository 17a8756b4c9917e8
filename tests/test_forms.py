"""Games written as papers write them."""

import numpy as np
import pytest
import sympy as sp
from conftest import PENNIES, outcome

import theorycheck as tc

M, P = np.array([[1, 2, 3], [4, 5, 7]]), np.array(PENNIES)
NORMAL = {"normal": [1, 2], "shape": [2, 2], "seed": 5, "fresh": True}
STICKY = [[0.9, 0.1], [0.5, 0.5]]


def rounds(study, *numbers):
    return study.family.c.at(np.array(numbers))


def test_entries_in_i_and_j():
    study = tc.Study(A={"entry": "sin(i j)/t + (1/(i - j) if i != j else 0)", "shape": [2, 3]})
    i, j = np.indices((2, 3)) + 1
    expected = np.sin(i * j) / 4 + np.divide(1, i - j, where=i != j, out=np.zeros((2, 3)))
    assert rounds(study, 4)[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"2 {name}/t", M.T) for name in ("M.T", "M^T", r"M^\top", "M'", "Mᵀ", "transpose(M)")),
        ("(M + M/t)^{T}", 1.5 * M.T),
        ("kron(P, M/t)", np.kron(P, M) / 2),
        ("P ⊗ M.T + 1", np.kron(P, M.T) + 1),
        (r"(P - P^T/t) \otimes P", np.kron(P, P) / 2),
        ("np.kron(transpose(M), kron(P, P))", np.kron(M.T, np.kron(P, P))),
    ],
)
def test_transposes_and_kronecker_products(text, expected):
    assert rounds(tc.Study(A=text, matrices={"M": M, "P": P}), 2)[0] == pytest.approx(expected)


def test_normal_draws_are_numpys_in_any_order():
    study = tc.Study(A="G + G.T", matrices={"G": NORMAL})
    drawn = np.random.default_rng(5).normal(1, 2, (300_000, 2, 2))
    wanted = [300_000, 1, 131_072, 131_073]
    assert rounds(study, *wanted) == pytest.approx(
        (drawn + drawn.transpose(0, 2, 1))[np.array(wanted) - 1]
    )
    assert rounds(tc.Study(A=NORMAL | {"fresh": False}), 7)[0] == pytest.approx(drawn[0])


def test_a_chain_follows_its_draws():
    study = tc.Study(A={"markov": [[[0]], [["1/t"]]], "transition": STICKY, "seed": 3})
    states = [0]
    for draw in np.random.default_rng(3).random(40_000):
        states.append(int(draw >= STICKY[states[-1]][0]))
    assert list(study.family.c.terms[-1].matrix.block(1, len(states)).ravel()) == states


def chain(*items, transition=STICKY):
    return {"markov": list(items), "transition": transition}


@pytest.mark.parametrize(
    ("game", "status", "draws", "exponents"),
    [
        ({"A": "P", "E": "U/t"}, "holds", "for every draw", (1, sp.oo)),
        ({"A": "P", "E": "G/t"}, "holds", "almost surely", (1, sp.oo)),
        ({"A": "P + G/sqrt(t)"}, "holds", "almost surely", (sp.oo, sp.S.Half)),
        ({"A": "P + G/100"}, "fails", "almost surely", None),
        ({"A": chain("P", "-2 P")}, "holds", "for every draw", (sp.oo, sp.oo)),
        ({"A": chain("P", "P + Q/t")}, "holds", "for every draw", (sp.oo, 1)),
        ({"A": chain("P", "Q")}, "fails", "almost surely", None),
        (
            {"A": chain("Q", "P", transition=[[0.5, 0.5], [0, 1]])},
            "holds",
            "almost surely",
            (sp.oo, sp.oo),
        ),
        (
            {"A": chain("P", "Q", transition=[[1, 0], [1, 0]])},
            "holds",
            "for every draw",
            (sp.oo, sp.oo),
        ),
        ({"A": "P", "E": chain("0", "Q/t^2")}, "holds", "for every draw", (2, sp.oo)),
    ],
)
def test_a_random_family_says_which_draws_it_covers(game, status, draws, exponents):
    uniform = {"uniform": [-1, 1], "shape": [2, 2], "fresh": True}
    matrices = {"P": P, "Q": [[3, -1], [-1, 1]], "G": NORMAL, "U": uniform}
    result = tc.verify(tc.Study(**game, matrices=matrices, schedule="t^0.75"), rounds=200)
    found = result.family
    assert outcome(found.decomposable) == (status, "proof") and draws in found.decomposable.reason
    assert exponents in (None, (found.eps, found.q))
    assert tc.recheck(result).certificates.status == "holds" and "Setting" in result.to_latex()


@pytest.mark.parametrize(
    "game",
    [
        chain("P", "P", "Q", transition=[[0, 0.5, 0.5], [0, 1, 0], [0, 0, 1]]),
        # Q is on the table only in even rounds, when this chain is in its second state.
        chain("P if t % 2 else Q", "Q if t % 2 else P", transition=[[0, 1], [1, 0]]),
    ],
)
def test_what_hangs_on_the_path_of_a_chain_is_not_refuted(game):
    study = tc.Study(A=game, matrices={"P": P, "Q": [[3, -1], [-1, 1]]})
    assert tc.check_family(study).decomposable.status == "unknown"


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ({"entry": "1/(i - j)", "shape": [2, 2]}, "row 1, column 1: the formula is undefined"),
        ({"entry": "i^(j^j)", "shape": [9, 9]}, "1,000 digits"),
        ({"entry": "i"}, "shape"),
        ({"normal": [0, 0], "shape": [2, 2]}, "positive standard deviation"),
        (chain("P", "P", transition=[[1, 1], [0, 1]]), "row 1 must hold probabilities"),
        (chain("P", "P", "P"), "needs 3 rows"),
        ("kron(P)", "with two"),
        ("kron(P, P", "not closed"),
    ],
)
def test_refusals(game, cause):
    with pytest.raises(tc.InputError, match=cause):
        tc.Study(A=game, matrices={"P": P})


def test_a_sweep_shows_the_exponents():
    study = tc.Study(A=[["1 + t^-b", 0], [0, 1]], schedule="t", parameters={"b": {"free": [0, 2]}})
    result = tc.sweep(study, {"b": ["1/2"]}, rounds=10, workers=1)
    assert [(row["eps"], row["q"]) for row in result.table()] == [("oo", "1/2")]
    assert "ε = ∞, q = 1/2" in repr(result)
