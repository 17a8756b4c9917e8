from fractions import Fraction

import numpy as np
import oracles
import pytest
import sympy as sp
from conftest import RPS, cases
from hypothesis import given, settings
from hypothesis import strategies as st

import theorycheck as tc
from theorycheck.games import solve
from theorycheck.testing import games


@pytest.mark.parametrize("case", cases("games"))
def test_known_games(case):
    result = tc.nash_set(case["matrix"])
    assert result.value == Fraction(case["value"])
    assert result.dimension == case["dimension"]
    assert set(result.vertices) == {tuple(map(Fraction, vertex)) for vertex in case["vertices"]}
    assert result.distance(case["point"]) == pytest.approx(case["distance"], abs=1e-13)
    if case.get("sharpness"):
        assert result.sharpness == pytest.approx(case["sharpness"], rel=1e-12)


@settings(max_examples=100)
@given(games())
def test_against_enumeration(matrix):
    result = tc.nash_set(matrix)
    assert (result.value, set(result.vertices)) == oracles.nash(matrix)
    ratios = [
        float(worst - result.value) / result.distance(x)
        for x, worst in oracles.epigraph(matrix)
        if worst > result.value
    ]
    assert result.sharpness == pytest.approx(min(ratios, default=np.inf))


@given(games(rows=st.integers(1, 7), columns=st.integers(1, 7)), st.randoms(), st.integers(-12, 12))
def test_invariance(matrix, random, power):
    before, scale, shift = tc.nash_set(matrix), Fraction(10) ** power, 10**15
    rows = random.sample(range(len(matrix)), len(matrix))
    columns = random.sample(range(len(matrix[0])), len(matrix[0])) + [0]
    after = tc.nash_set([[matrix[i][j] * scale + shift for j in columns] for i in rows])
    assert after.value == before.value * scale + shift
    assert set(after.vertices) == {tuple(vertex[i] for i in rows) for vertex in before.vertices}
    doubled = tc.nash_set([*matrix, matrix[0]])
    assert all((v[0] + v[-1], *v[1:-1]) in before for v in doubled.vertices)


@given(games(), st.data())
def test_a_projection_makes_an_obtuse_angle_with_every_vertex(matrix, data):
    result = tc.nash_set(matrix)
    point = np.array(
        data.draw(
            st.lists(
                st.fractions(-2, 2, max_denominator=9), min_size=len(matrix), max_size=len(matrix)
            )
        )
    )
    nearest = np.array(result.project(point))
    assert nearest in result
    assert all((point - nearest) @ (vertex - nearest) <= 0 for vertex in result.vertices)


def test_too_many_vertices_leave_the_distance_working():
    base = tc.nash_set(np.random.default_rng(0).integers(-99, 99, (40, 60)))
    result = tc.nash_set(np.repeat(base.matrix.exact[0], 2, axis=0))
    assert result.dimension == np.count_nonzero(base.vertices[0]) > 13
    assert result.to_dict()["vertices"] is None and "not listed" in result.notes[0]
    halves = np.repeat(base.vertices[0], 2) / 2
    assert result.distance([0] * 80) == pytest.approx(float(halves @ halves) ** 0.5, rel=1e-14)


@pytest.mark.parametrize("guess", [None, (np.eye(6)[0], np.eye(6)[0]), (np.full(6, 1 / 6),) * 2])
def test_a_failed_or_misled_solver_is_repaired(monkeypatch, guess):
    matrix = np.random.default_rng(3).integers(-9, 9, (6, 6))
    monkeypatch.setattr(solve, "approximate", lambda unit: guess)
    result = tc.nash_set(matrix)
    assert (result.value, set(result.vertices)) == oracles.nash(matrix.tolist())


def test_kinds_of_input():
    tied = [[0.1, 0.7], [0.7, 0.1], [0.4, 0.4]]
    for matrix in (
        tied,
        np.array(tied),
        np.array(tied, np.float32),
        sp.Matrix(tied),
        np.array(tied, str),
    ):
        result = tc.nash_set(matrix)
        assert (result.value, result.dimension) == (Fraction(2, 5), 1)
    assert tc.nash_set([[1, 2], [3, 4]], maximize=True).to_dict()["value"] == "3"
    assert tc.nash_set(RPS, point="1,0,0").to_dict()["projection"] == ["1/3"] * 3


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 2], [3]], "row 2 has 1"),
        (np.array([[1, np.nan]]), "row 1, column 2"),
        ([], "shape"),
        ([1, 2], "list of rows"),
        (sp.Matrix([[sp.sqrt(2)]]), "rational"),
        (np.broadcast_to(0.0, (3000, 3000)), "at most"),
    ],
)
def test_refusals(matrix, message):
    with pytest.raises(tc.InputError, match=message):
        tc.nash_set(matrix)
