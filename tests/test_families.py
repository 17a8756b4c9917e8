import math

import numpy as np
import pytest
import sympy as sp
from conftest import PENNIES, cases, outcome
from hypothesis import given, settings

import theorycheck as tc
from theorycheck.families.check import check as analyse
from theorycheck.formula.reading import parse
from theorycheck.testing import families


def check(**keys):
    return tc.check_family(tc.Study(**keys))


def diagonal(a, b="1"):
    return [[a, "0"], ["0", b]]


@pytest.mark.parametrize("case", cases("families"))
def test_known_families(case):
    record = check(A=case["A"], E=case["E"]).to_dict()
    verdict = record["decomposable"]
    assert (verdict["status"] == "holds", verdict["basis"]) == (case["decomposable"], "proof")
    assert (record["eps"], record["q"]) == (case["eps"], case["q"])
    assert case["limit_point"] in (None, record["limit_point"])


@pytest.mark.parametrize(
    ("a", "q"),
    [
        (diagonal("2 + sin(t)"), None),
        (diagonal("2 + sin(log(log(t + 2)))"), None),
        (diagonal("2 + cos(2 pi t/5)"), None),
        (diagonal("2 + (-1)^floor(log2(t))"), None),
        (diagonal("1 + floor(sqrt(t)) - floor(sqrt(t - 1))"), None),
        (diagonal("1 + (t % 997 == 5)"), None),
        (diagonal("1 + (-1)^t sqrt(2)/10^40"), None),
        (diagonal("1 + 1/log(t + 1)"), "0"),
        (diagonal("sqrt(2)", "pi + 1/t"), "1"),
        (diagonal("1 + exp(-t)"), "oo"),
        (diagonal("2 + tanh(t - 10^30)"), "oo"),
        (diagonal("2 + cos(2 pi t/5)", "2 + cos(2 pi t/5)"), "oo"),
        # Segments of optimal strategies: one slides, one turns about a point, one only shrinks.
        ([["1", "0"], ["1", "0"], ["0", "1 + 1/sqrt(t)"]], "1/2"),
        ([["1", "-1"], ["-1", "1"], ["1/log(t + 1)", "-1/log(t + 1)"]], "oo"),
        ([["1 + 1/t^2", "-1 - 1/t^2"], ["-1", "1"], ["1/log(t + 1)", "-1/log(t + 1)"]], "2"),
        ([["1 + 1/log(t + 1)", "0"], ["-1", "0"]], "oo"),
        ([["(-1)^t", "0"], ["-(-1)^t + (-1)^t/t", "0"]], "1"),
        ([["(-1)^t (1 + 1/t) - 2/t", "0"], ["-(-1)^t", "0"]], "oo"),
        ([["(-1)^t (1 + 1/t) + 2/t", "0"], ["-(-1)^t", "0"]], "1"),
    ],
)
def test_harder_families(a, q):
    result = check(A=a)
    assert outcome(result.decomposable) == ("fails" if q in (None, "0") else "holds", "proof")
    assert result.to_dict()["q"] == q


def test_an_irrational_limit_point_is_exact():
    point = check(A=diagonal("sqrt(2)", "1 + 1/t")).limit_point
    assert sp.simplify(point[0] - 1 / (1 + sp.sqrt(2))) == 0


@settings(max_examples=60)
@given(families())
def test_the_prover_finds_what_the_strategy_built(family):
    result = tc.check_family(family)
    assert result.decomposable.proved
    assert (result.eps, result.q) == (family.eps, family.q)
    assert family.limit_point in (None, result.limit_point)


@pytest.mark.parametrize(
    ("game", "eps", "q", "structure"),
    [
        ({"A": "M", "E": "N/sqrt(t)"}, "1/2", "oo", ["fixed", "sharp"]),
        ({"A": {"cycle": ["M", "2 M + 1"]}, "E": "B sin(t)/t"}, "1", "oo", ["periodic", "sharp"]),
        ({"A": "M + B/t^0.3"}, "oo", "3/10", ["asymptotically fixed", "sharp"]),
        ({"A": "sqrt(2) M/t"}, "oo", "oo", ["asymptotically fixed", "scaled"]),
        ({"A": {"cycle": ["M", "B"]}}, "oo", None, []),
        ({"A": "M + B cos(2 pi t/5)"}, "oo", None, []),
        ({"C": "M + B/t^2 + N/t"}, "1", "oo", ["fixed", "sharp"]),
    ],
)
def test_the_papers_size(game, eps, q, structure):
    draw = {"uniform": [-5, 5], "shape": [100, 200]}
    matrices = {"M": draw, "B": draw | {"seed": 1}, "N": draw | {"seed": 2, "fresh": True}}
    record = check(matrices=matrices, **game).to_dict()
    assert record["decomposable"]["basis"] == "proof"
    assert (record["eps"], record["q"], record["structure"]) == (eps, q, structure)


def test_suprema_say_whether_they_are_attained():
    record = check(A=diagonal("1 + log(t)/t"), E=diagonal("1/(t log(t + 1))", "0")).to_dict()
    assert (record["eps_attained"], record["q_attained"]) == (True, False)


def test_splits():
    c = diagonal("(2 + (-1)^t)/t", "2/t")
    given_ = check(A=c)
    assert given_.decomposable.status == "fails" and "t ≡ 1 (mod 2)" in given_.decomposable.reason
    offer = given_.to_dict()["alternative"]["split"]
    assert check(**offer).decomposable.proved
    rounds = np.arange(1, 9)
    assert tc.Study(**offer).family.c.at(rounds) == pytest.approx(given_.study.family.c.at(rounds))
    wavy = "(1 if t % 7 < 5 else -1/2) + sin(t^2)/log(t + 1)"
    (kept,) = check(C=f"({wavy}) P", matrices={"P": PENNIES}).split["A"].terms
    assert kept.coefficient == parse(wavy)
    # A slow common factor belongs in A_t, where it moves nothing.
    best = check(C="(1 + t^-0.1) P + B/t^2", matrices={"P": PENNIES, "B": diagonal("1", "0")})
    assert min(best.eps, best.q) == 2
    assert check(C=diagonal("1 + 2t/(t + 10^30)")).limit_point == (
        sp.Rational(1, 4),
        sp.Rational(3, 4),
    )
    assert outcome(check(C=diagonal("2 + (-1)^t")).decomposable) == ("fails", "proof")


@pytest.mark.parametrize(
    ("entry", "status", "q"),
    [
        (lambda t: 1 + t**-0.5, "holds", 0.5),
        (lambda t: 1 + (-1) ** t / t, "holds", 1),
        (lambda t: 2 + (t % 6 == 1), "fails", None),
        (lambda t: 2 + (math.isqrt(t) ** 2 == t), "fails", None),
        (lambda t: 1 + 1 / math.log(t + 1), "unknown", None),
        (lambda t: 2 + math.sin(math.log(t)), "unknown", None),
        (lambda t: math.log(t + 1), "fails", None),
    ],
)
def test_functions_give_only_evidence(entry, status, q):
    result = check(A=lambda t: [[entry(t), 0], [0, 1]])
    assert result.decomposable.basis != "proof"
    assert result.decomposable.status in ((status, "fails") if status == "unknown" else (status,))
    if q:
        assert result.q_interval[0] <= q <= result.q_interval[1] < q + 0.2


def test_rare_spikes_are_not_taken_for_a_bound():
    assert check(A=diagonal("tan(t)", "tan(t)")).clauses["bounded"].status != "holds"
    assert check(A=PENNIES, E=diagonal("1/(sqrt(t) sin(t))")).clauses["vanishing"].status != "holds"


def test_a_stack(tmp_path):
    t = np.arange(1, 20_001)[:, None, None]
    np.save(tmp_path / "e.npy", np.sin(t) * np.eye(2) / t**0.75)
    result = check(A=PENNIES, E={"stack": tmp_path / "e.npy"})
    assert outcome(result.decomposable) == ("holds", "evidence")
    assert float(result.eps) == pytest.approx(0.75, abs=0.05)


def test_a_function_alone_is_split_too():
    result = check(C=lambda t: [[1 + (2 + (-1) ** t) / t, 1], [1, 1 + 2 / t]])
    assert outcome(result.decomposable) == ("holds", "evidence")
    assert float(result.eps) == pytest.approx(1, abs=0.05)


def test_sampled_distances_agree_with_the_proof():
    rounds, distances = analyse(tc.Study(A=diagonal("1 + 1/sqrt(t)")).family).distances()
    assert distances == pytest.approx(1 / 2 - 1 / (2 + rounds**-0.5), rel=1e-6)
