"""Checks that use none of the provers and solvers: plain rational arithmetic, and evaluation."""

import re
from collections.abc import Iterator
from fractions import Fraction

import sympy as sp
from gmpy2 import mpq

from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.verdict import Verdict, evidence, proof, unknown
from theorycheck.formula.balls import value_at
from theorycheck.formula.reading import parse
from theorycheck.games.cones import null_space
from theorycheck.games.matrix import Matrix
from theorycheck.referee.form import Record

Finding = tuple[str, Verdict]


def _vector(texts: list[str]) -> list[mpq]:
    return [mpq(text) for text in texts]


def _payoffs(x: list[mpq], rows: list[list[mpq]]) -> list[mpq]:
    if len(x) != len(rows) or min(x) < 0 or sum(x) != 1:
        return []
    used = [(weight, row) for weight, row in zip(x, rows) if weight]
    return [sum(weight * row[j] for weight, row in used) for j in range(len(rows[0]))]


def nash_checks(record: Record) -> Iterator[Finding]:
    matrix, sign = Matrix.of(record["inputs"]["matrix"]), -1 if record["inputs"]["maximize"] else 1
    rows = [[mpq(sign * entry, matrix.exact[1]) for entry in row] for row in matrix.exact[0]]
    value = sign * _vector([record["value"]])[0]
    x, y = (_vector(record["certificates"][key]) for key in ("strategy", "opponent"))
    high = max(_payoffs(x, rows), default=None)
    low = min(_payoffs(y, [list(column) for column in zip(*rows)]), default=None)
    claim = "the two recorded strategies enclose the value exactly"
    yield (
        "value",
        proof(high == low == value, claim if high == low == value else f"not true: {claim}"),
    )
    for number, texts in enumerate(record["vertices"] or [], 1):
        payoffs = _payoffs(vertex := _vector(texts), rows)
        support = [i for i, weight in enumerate(vertex) if weight]
        if max(payoffs, default=None) != value:
            yield "vertices", proof(False, f"vertex {number} is not an optimal strategy")
            return
        tight = [
            [Fraction(rows[i][j]) for i in support] for j, p in enumerate(payoffs) if p == value
        ]
        if len(null_space(Matrix.of([*tight, [1] * len(support)]).exact[0])):
            yield "vertices", proof(False, f"point {number} is optimal, but is not a vertex")
            return
    if record["vertices"]:
        yield "vertices", proof(True, "each listed point is optimal and is a vertex")


def growth_checks(record: Record) -> Iterator[Finding]:
    """log(λ_t/growth) must stay put from t = 10^150 to 10^600, within what a wobble can add."""
    formula = parse(record["inputs"]["formula"], free=True)
    for item in record["certificates"]["classes"][:12]:
        residue = re.fullmatch(r"large t|t ≡ (\d+) \(mod (\d+)\)", item["rounds"])
        if not residue:
            continue
        shift, period = int(residue[1] or 0), int(residue[2] or 1)
        rounds = [10**digits * period + shift for digits in (150, 300, 600)]
        try:
            ratio = sp.log(formula / parse(item["growth"]), evaluate=False) + sp.S.Half
            logs = [float(value_at(ratio, round_, 20)) for round_ in rounds]
        except (ArithmeticError, Undecided, InputError):
            yield "growth", unknown(f"λ_t cannot be evaluated at t = 10^600 for {item['rounds']}")
            continue
        move = max(logs) - min(logs)
        reason = f"log(λ_t/({item['growth']})) moves by {move:.2g} from t = 10^150 to 10^600"
        yield "growth", evidence(True, reason) if move < 5 else unknown(reason)
