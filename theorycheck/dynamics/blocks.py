"""A game and a schedule as float64 arrays, a block of rounds at a time."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import sympy as sp

from theorycheck.asymptotics.periodic import likely_period
from theorycheck.core.errors import InputError
from theorycheck.families.chance import Noise
from theorycheck.families.terms import Sum, Term
from theorycheck.formula.floats import UndefinedAt, evaluate
from theorycheck.games.matrix import Matrix

_LARGEST = 1e140
# For compiled code: the matrices, their transposes, and a block's weights, extra and extra_weight.
Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


class GameUndefinedAt(UndefinedAt):
    """The fault is the game's, and not the step's."""


def step_sizes(schedule: sp.Expr, rounds: np.ndarray) -> tuple[np.ndarray, float]:
    """1/λ_t, and a bound on its relative error."""
    eta, error = evaluate(1 / schedule, rounds)
    if eta.min() < 0:
        raise UndefinedAt(int(rounds[eta < 0][-1]))
    return eta, error


@dataclass(frozen=True)
class Block:
    """Round first + r plays Σ_k weights[k, r]·matrices[k] + extra_weight[r]·extra[r].

    `scale` bounds its entries, and `error` the relative error of the weights and the steps `eta`.
    """

    first: int
    weights: np.ndarray
    extra: np.ndarray
    extra_weight: np.ndarray
    eta: np.ndarray
    scale: np.ndarray
    error: float
    samples: tuple[np.ndarray, ...]

    def __len__(self) -> int:
        return len(self.eta)

    @property
    def last(self) -> int:
        return self.first + len(self) - 1


class Game:
    """C_t with each matrix centred and scaled to at most 1, which changes no gap and no step."""

    def __init__(self, c: Sum, schedule: sp.Expr, distinct_columns: bool) -> None:
        self.schedule, self.sampled = schedule, c.sampled
        self.terms = [term for term in map(_centred, c.formulas) if term.matrix.floats.any()]
        self.columns = list(range(c.shape[1]))
        if distinct_columns and self.terms and not self.sampled:
            self.columns = _distinct([term.matrix for term in self.terms])
        self.shape = c.shape[0], len(self.columns)
        floats = [term.matrix.floats[:, self.columns] for term in self.terms]
        self.sizes = [2.0 ** np.ceil(np.log2(abs(matrix).max())) for matrix in floats]
        scaled = [matrix / size for matrix, size in zip(floats, self.sizes)]
        self.matrices = np.ascontiguousarray(np.reshape(scaled, (len(floats), *self.shape)), float)
        self.period = likely_period(tuple(term.coefficient for term in self.terms))

    @cached_property
    def transposed(self) -> np.ndarray:
        return np.ascontiguousarray(self.matrices.transpose(0, 2, 1))

    @property
    def longest_block(self) -> int:
        """Short enough to stay in the cache, and to answer Ctrl-C at once."""
        entries = self.shape[0] * self.shape[1]
        most = (1 << 19) // entries if self.sampled else (1 << 29) // entries
        return max(1, min(1 << 14, most, (1 << 20) // (len(self.terms) + 1)))

    def block(self, first: int, count: int) -> Block:
        rounds = np.arange(first, first + count)
        try:
            found = [evaluate(term.coefficient, rounds) for term in (*self.terms, *self.sampled)]
        except UndefinedAt as undefined:
            raise GameUndefinedAt(undefined.round) from None
        eta, error = step_sizes(self.schedule, rounds)
        weights = np.empty((len(self.terms), count))
        for row, (values, _), size in zip(weights, found, self.sizes):
            np.multiply(values, size, out=row)
        scale = abs(weights).sum(axis=0)
        samples = tuple(term.matrix.block(first, count) for term in self.sampled)
        factors = [values for values, _ in found[len(self.terms) :]]
        for term, sample, factor in zip(self.sampled, samples, factors):
            if isinstance(term.matrix, Noise):
                scale += abs(factor) * max(abs(term.matrix.low), abs(term.matrix.high))
            else:
                scale += abs(factor) * np.maximum(sample.max(axis=(1, 2)), -sample.min(axis=(1, 2)))
        if len(samples) > 1:
            extra = reduce(np.add, (f[:, None, None] * part for f, part in zip(factors, samples)))
            extra_weight = np.ones(count)
        else:
            extra, extra_weight = (*samples, *factors) or (np.empty((0, *self.shape)), np.empty(0))
        if not max(scale.max(), eta.max()) < _LARGEST:
            round_ = first + np.argmin(np.maximum(scale, eta) < _LARGEST)
            raise InputError(
                f"at t = {round_} the payoffs or the step pass {_LARGEST:g}; "
                "scale the game, or play fewer rounds"
            )
        error += max((error for _, error in found), default=0)
        return Block(first, weights, extra, extra_weight, eta, scale, error, samples)

    def arrays(self, block: Block) -> Arrays:
        return self.matrices, self.transposed, block.weights, block.extra, block.extra_weight

    def matrix(self, block: Block, r: int) -> np.ndarray:
        total = np.tensordot(block.weights[:, r], self.matrices, 1)
        return total + block.extra_weight[r] * block.extra[r] if self.sampled else total


def _centred(term: Term) -> Term:
    """A shift far larger than the differences would swallow them in float64."""
    floats = term.matrix.floats
    if abs(floats).max() <= 4 * np.ptp(floats):
        return term
    return Term(term.coefficient, term.matrix.shifted(-term.matrix[0, 0]))


def _distinct(matrices: list[Matrix]) -> list[int]:
    """The first of each set of columns that are equal in every round."""
    first: dict[tuple, int] = {}
    for j in range(matrices[0].shape[1]):
        parts = (
            m.floats[:, j].tobytes() if m.from_floats else (*m.exact[0][:, j],) for m in matrices
        )
        first.setdefault(tuple(parts), j)
    return list(first.values())
