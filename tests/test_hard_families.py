"""Families that oscillate, are degenerate, or have noise in A_t."""

import numpy as np
import pytest
import sympy as sp
from conftest import PENNIES, cases, outcome

import theorycheck as tc

# Its zeros come as fast as its bias falls, so the constant in Dirichlet's theorem decides.
OPEN = {"sign_change_with_bias"}


@pytest.mark.parametrize("case", cases("hard-families"))
def test_the_hard_cases(case):
    result = tc.check_family(tc.Study(A=case["A"], E=case["E"]))
    if case["id"] in OPEN and result.decomposable.status == "unknown":
        return
    assert outcome(result.decomposable) == ("holds" if case["decomposable"] else "fails", "proof")
    assert [result.eps, result.q] == [sp.sympify(case[key]) for key in ("eps", "q")]
    for found, weight in zip(result.limit_point or (), case["limit_point"] or ()):
        assert sp.simplify(found - sp.sympify(weight)) == 0


@pytest.mark.parametrize(
    ("a", "q"),
    [
        ("P + N/t", 1),
        ("P/t + N/t^2", 1),
        ("(-1)^t P + N/sqrt(t)", sp.S.Half),
        ("P + N/log(t + 1)", 0),
        ("P + N/100", None),
        ("N/t", None),
        ("S + N/t", sp.oo),
        ("S + N/4", sp.oo),  # the saddle leads by 1, and two entries differ by under 1/2
        ("S + 3 N", None),
    ],
)
def test_noise_inside_a(a, q):
    noise = {"uniform": [-1, 1], "shape": [2, 2], "fresh": True, "seed": 3}
    matrices = {"P": PENNIES, "S": [[1, 2], [3, 4]], "N": noise}
    result = tc.check_family(tc.Study(A=a, matrices=matrices))
    assert (outcome(result.decomposable), result.q) == (("holds" if q else "fails", "proof"), q)


@pytest.mark.parametrize(("rows", "columns", "shape"), [(2, 1, (80, 100)), (2, 2, (24, 30))])
def test_a_large_game_with_repeated_strategies(rows, columns, shape):
    numbers = np.random.default_rng(1)
    a = np.tile(numbers.integers(-99, 99, (shape[0] // rows, shape[1] // columns)), (rows, columns))
    b = numbers.integers(-99, 99, shape)
    result = tc.check_family(tc.Study(A="M + B/t", matrices={"M": a, "B": b}))
    assert result.decomposable.proved and result.q == 1
    late = tc.nash_set(a * 10**7 + b)
    assert 1e-11 < late.distance(result.limit_point) < 1e-4
