"""One form for the prover and both simulators: C_t = Σ f_k(t)·M_k."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import sympy as sp

from theorycheck.families.chance import Gaussian, Noise
from theorycheck.families.entrywise import Entrywise
from theorycheck.families.sources import Source
from theorycheck.formula.domain import first_round
from theorycheck.formula.floats import evaluate
from theorycheck.formula.writing import source_text
from theorycheck.games.matrix import Matrix, to_flint


@dataclass(frozen=True)
class Term:
    coefficient: sp.Expr
    matrix: Any  # a Matrix, or a Source
    name: str | None = None

    def equals(self, other: Term) -> bool:
        """`==` tells matrices apart by their identity, and this by their entries."""
        ours, theirs = self.matrix, other.matrix
        are_plain = type(ours) is type(theirs) is Matrix
        is_same = ours.equals(theirs) if are_plain else ours == theirs
        return is_same and (self.coefficient, self.name) == (other.coefficient, other.name)


@dataclass(frozen=True)
class Sum:
    """A sequence of matrices of one shape."""

    shape: tuple[int, int]
    terms: tuple[Term, ...] = ()

    def __add__(self, other: Sum) -> Sum:
        return Sum(self.shape, self.terms + other.terms)

    def with_terms(self, terms: Iterable[Term]) -> Sum:
        return Sum(self.shape, tuple(term for term in terms if term.coefficient != 0))

    @property
    def sampled(self) -> list[Term]:
        return [term for term in self.terms if isinstance(term.matrix, Source)]

    @property
    def opaque(self) -> bool:
        """Whether a function, a stack or a chain takes part, which no formula describes."""
        return any(not isinstance(term.matrix, Noise | Gaussian) for term in self.sampled)

    @property
    def tables(self) -> list[Term]:
        """The terms with a formula in each entry. To most provers they are `opaque`."""
        return [term for term in self.terms if isinstance(term.matrix, Entrywise)]

    @cached_property
    def without_tables(self) -> Sum:
        if not self.tables:
            return self
        return self.with_terms(f for f in self.terms if not isinstance(f.matrix, Entrywise))

    @property
    def has_bounded_terms(self) -> bool:
        """Whether each matrix is fixed, or is uniform noise."""
        return all(isinstance(term.matrix, Noise) for term in self.sampled)

    @property
    def noise(self) -> dict[Noise | Gaussian, sp.Expr]:
        """Each source of noise, with its whole coefficient."""
        found: dict[Noise | Gaussian, sp.Expr] = {}
        for term in self.sampled:
            if isinstance(term.matrix, Noise | Gaussian):
                found[term.matrix] = found.get(term.matrix, 0) + term.coefficient
        return found

    @property
    def noise_sizes(self) -> list[sp.Expr]:
        return [coefficient * source.envelope for source, coefficient in self.noise.items()]

    @cached_property
    def formulas(self) -> list[Term]:
        """The other terms, with linearly independent matrices: they cannot cancel each other."""
        return independent([term for term in self.terms if isinstance(term.matrix, Matrix)])

    @property
    def length(self) -> int | None:
        return min((t.matrix.length for t in self.sampled if t.matrix.length), default=None)

    @cached_property
    def first_round(self) -> int:
        return max((first_round(term.coefficient) for term in self.terms), default=1)

    def at(self, rounds: np.ndarray) -> np.ndarray:
        """The matrices of these rounds, in float64."""
        total = np.zeros((len(rounds), *self.shape))
        for term in (*self.formulas, *self.sampled):
            if isinstance(term.matrix, Matrix):
                matrices = term.matrix.floats
            else:
                matrices = np.concatenate([term.matrix.block(int(n), 1) for n in rounds])
            total += evaluate(term.coefficient, rounds)[0][:, None, None] * matrices
        return total

    def mapped(self, change: Callable[[sp.Expr], sp.Expr]) -> Sum:
        return self.with_terms(replace(f, coefficient=change(f.coefficient)) for f in self.terms)

    def on_rows(self, rows: list[int]) -> Sum:
        """Its noise has the same law, but not the same draws. It must have no function or stack."""
        shape = len(rows), self.shape[1]
        terms = [Term(term.coefficient, term.matrix.on_rows(rows)) for term in self.formulas]
        terms += [Term(f, replace(source, shape=shape)) for source, f in self.noise.items()]
        return Sum(shape, tuple(terms))

    def table(self) -> list[list[sp.Expr]]:
        m, n = self.shape
        return [
            [sp.Add(*(f.coefficient * f.matrix[i, j] for f in self.formulas)) for j in range(n)]
            for i in range(m)
        ]

    def to_dict(self) -> str | list[list[str]] | None:
        """As a study would write it; None where only a Python function or a stack says."""
        if all(term.name for term in self.terms):
            total = sp.Add(*(term.coefficient * sp.Symbol(term.name) for term in self.terms))
            return source_text(total)
        if self.sampled:
            return None
        return [[source_text(entry) for entry in row] for row in self.table()]


@dataclass(frozen=True)
class Family:
    """C_t = A_t + E_t; unless `split`, the user gave C_t alone and `a` holds all of it."""

    a: Sum
    e: Sum
    split: bool = True

    @cached_property
    def c(self) -> Sum:
        return self.a + self.e

    def equals(self, other: Family) -> bool:
        outlines = [(f.split, f.a.shape, len(f.a.terms), len(f.e.terms)) for f in (self, other)]
        return outlines[0] == outlines[1] and all(map(Term.equals, self.c.terms, other.c.terms))


# The cases of a free parameter ask this of the same matrices again and again.
@lru_cache(maxsize=32)
def relations(matrices: tuple[Matrix, ...]) -> list[tuple[int, list[sp.Rational]]]:
    """Each matrix that is independent of the earlier ones: its place, and its share in each."""
    columns = to_flint(np.column_stack([matrix.exact[0].ravel() for matrix in matrices]))
    # The Gram matrix has the same reduced rows, and may be the smaller of the two.
    is_tall = columns.nrows() > columns.ncols()
    reduced, scale, rank = (columns.transpose() * columns if is_tall else columns).rref()
    found = []
    for row in reduced.tolist()[:rank]:
        first = next(k for k, weight in enumerate(row) if weight != 0)
        shares = [
            sp.Rational(int(weight) * matrices[first].exact[1], int(scale) * matrix.exact[1])
            for matrix, weight in zip(matrices, row)
        ]
        found.append((first, shares))
    return found


def independent(terms: list[Term]) -> list[Term]:
    """The same sum, with each dependent matrix folded into the earlier ones."""
    terms = sorted(terms, key=lambda term: bool(term.coefficient.free_symbols))
    if not terms or _plainly_independent(terms):
        return terms
    kept = []
    for first, shares in relations(tuple(term.matrix for term in terms)):
        total = sp.Add(*(share * term.coefficient for share, term in zip(shares, terms)))
        if total != 0:
            kept.append(replace(terms[first], coefficient=total))
    return kept


def _plainly_independent(terms: list[Term]) -> bool:
    """A quick test that spares large float matrices their exact form."""
    if not all(term.matrix.from_floats for term in terms):
        return False
    sample = np.array([term.matrix.floats.ravel()[: 50 * len(terms)] for term in terms])
    return np.linalg.matrix_rank(sample, rtol=1e-8) == len(terms)
