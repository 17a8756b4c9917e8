"""Certificates about the size of a sequence of matrices Σ f_k(t)·M_k."""

from collections import defaultdict
from dataclasses import dataclass

import sympy as sp
from flint import fmpq, fmpq_mat

from theorycheck.checker import reading
from theorycheck.checker.evaluation import Evaluation
from theorycheck.checker.monomials import Monomial, interval
from theorycheck.checker.reading import ROUNDS, checking, formula
from theorycheck.checker.rejection import require
from theorycheck.checker.rounds import require_cover
from theorycheck.core.forms import FRACTION, Record
from theorycheck.formula import outward
from theorycheck.formula.outward import Interval

SIZE = {"order": str, "constant": FRACTION}


def rational(number: fmpq) -> sp.Rational:
    return sp.Rational(int(number.p), int(number.q))


@dataclass(frozen=True, eq=False)
class Sequence:
    """`sizes` has a formula and a bound on the entries for every term, noise too. If there is no
    noise, `terms` has each formula with its matrix."""

    shape: tuple[int, int]
    sizes: list[tuple[sp.Expr, sp.Rational]]
    terms: list[tuple[sp.Expr, fmpq_mat]] | None

    @property
    def exact(self) -> list[tuple[sp.Expr, fmpq_mat]]:
        require(self.terms is not None, "the matrices are known exactly")
        return self.terms or []

    def entry(self, i: int, j: int) -> sp.Expr:
        require(0 <= i < self.shape[0] and 0 <= j < self.shape[1], "the entry exists")
        return sp.Add(*(f * rational(matrix[i, j]) for f, matrix in self.exact))

    def against(self, weights: list[sp.Expr], rows: bool) -> list[sp.Expr]:
        """xᵀA_t for weights on the `rows`, or else A_t·y."""
        require(len(weights) == self.shape[not rows], "a strategy has the right length")
        parts: dict[sp.Expr, fmpq_mat] = defaultdict(lambda: fmpq_mat(1, len(weights)))
        for i, weight in enumerate(weights):
            for part, c in weight.as_coefficients_dict().items():
                parts[part][0, i] = fmpq(c.p, c.q)
        totals = [sp.S.Zero] * self.shape[rows]
        for f, matrix in self.exact:
            for part, vector in parts.items():
                products = (vector * (matrix if rows else matrix.transpose())).entries()
                totals = [total + rational(p) * (f * part) for total, p in zip(totals, products)]
        return totals


def largest_entry(enclose: Evaluation, sequence: Sequence, order: Monomial) -> Interval:
    """A bound on the entries, in units of `order`."""
    parts = (abs(enclose(f).over(order)) * interval(size) for f, size in sequence.sizes)
    return sum(parts, outward.ZERO)


def check_at_most(certificate: Record, sequence: Sequence) -> Monomial | None:
    """No entry exceeds constant·order. Returns the order, or None if the constant is 0."""
    with checking(certificate, "at most", SIZE | {"classes": [{"rounds": ROUNDS}]}):
        classes = [reading.on_class(certificate, part) for part in certificate["classes"]]
        require_cover([one.rounds for one in classes])
        order, constant = (
            classes[0].monomial(formula(certificate["order"])),
            certificate["constant"],
        )
        for enclose in classes:
            largest = largest_entry(enclose, sequence, order)
            require(largest.high <= interval(formula(constant)).low, "the entries are that small")
        return order if formula(constant) else None


def check_at_least(certificate: Record, sequence: Sequence) -> Monomial:
    """One entry is at least constant·order in size, infinitely often. Returns the order."""
    with checking(certificate, "at least", SIZE | {"rounds": ROUNDS, "row": int, "column": int}):
        entry = sequence.entry(certificate["row"] - 1, certificate["column"] - 1)
        return require_reached(certificate, reading.on_class(certificate, certificate), entry)


def require_reached(certificate: Record, enclose: Evaluation, expr: sp.Expr) -> Monomial:
    enclose.require_recurring()
    order, constant = enclose.monomial(formula(certificate["order"])), certificate["constant"]
    size = abs(enclose(expr).over(order))
    require(0 < interval(formula(constant)).high <= size.low, "that order is reached")
    return order


def require_same(one: Sequence, *parts: Sequence) -> None:
    """The parts add up to `one`. Noise must be told apart by the caller."""
    signed = [*one.exact, *((-f, matrix) for part in parts for f, matrix in part.exact)]
    sums: dict[sp.Expr, fmpq_mat] = defaultdict(lambda: fmpq_mat(*one.shape))
    for f, matrix in signed:
        for part, c in sp.expand(f).as_coefficients_dict().items():
            sums[part] += matrix * fmpq(c.p, c.q)
    require(all(total == fmpq_mat(*one.shape) for total in sums.values()), "A_t + E_t = C_t")
