"""A game and a schedule as float64 arrays, a block of rounds at a time."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from theorycheck.asymptotics.periodic import likely_period
from theorycheck.core.errors import InputError
from theorycheck.dynamics.kernels.fast.compiling import compiled
from theorycheck.dynamics.kernels.fast.draws import uniform_draws
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.mirrors.arithmetic import larger, smaller
from theorycheck.families.chance import Noise
from theorycheck.families.sources import Source
from theorycheck.families.terms import Sum, Term
from theorycheck.formula.floats import TOLERANCE, UndefinedAt, evaluate
from theorycheck.games.matrix import Matrix

_LARGEST = 1e140
USUAL_BLOCK = 1 << 14
# For compiled code: the matrices, their transposes, and a block's weights, extra and extra_weight.
Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


class GameUndefinedAt(UndefinedAt):
    """The fault is the game's, and not the step's."""


def step_sizes(step: sp.Expr, rounds: range) -> tuple[np.ndarray, float]:
    """1/λ_t, and a bound on its relative error."""
    eta, error = evaluate(step, rounds)
    if eta.min() < 0:
        raise UndefinedAt(rounds[np.flatnonzero(eta < 0)[-1]])
    return eta, error


class Reach(NamedTuple):
    """Over a block: a bound on how far the losses move a dual point, and the range of t/λ_t."""

    travel: float
    least: float
    most: float


@compiled
def _reach(eta: np.ndarray, scale: np.ndarray, first: float) -> tuple[float, float, float]:
    travel, least, most = 0.0, 1e300, 0.0
    for r in range(len(eta)):
        # Few processors convert a vector of longer integers.
        ratio = eta[r] * (first + np.int32(r))
        travel, least, most = travel + eta[r] * scale[r], smaller(least, ratio), larger(most, ratio)
    return travel, least, most


@dataclass(frozen=True)
class Block:
    """Round first + r plays Σ_k weights[k, r]·matrices[k] + extra_weight[r]·extra[r].

    `scale` bounds its entries, and `error` the relative error of the weights and the steps `eta`.
    `opposing` is the opponent's step, or 1/temperature. So many `runs` play these payoffs.
    """

    first: int
    weights: np.ndarray
    extra: np.ndarray
    extra_weight: np.ndarray
    eta: np.ndarray
    opposing: np.ndarray
    scale: np.ndarray
    error: float
    samples: tuple[np.ndarray, ...]
    runs: int = 1
    _known: dict[Hashable, Any] = field(default_factory=dict)

    def once[T](self, name: Hashable, work: Callable[[], T]) -> T:
        """What depends on the payoffs alone is worked out by the first run that needs it."""
        if name not in self._known:
            self._known[name] = work()
        return self._known[name]

    def __len__(self) -> int:
        return len(self.eta)

    @property
    def last(self) -> int:
        return self.first + len(self.eta) - 1

    @property
    def rounds(self) -> range:
        return range(self.first, self.first + len(self.eta))

    @property
    def largest_scale(self) -> float:
        return self.once("largest scale", self.scale.max)

    @cached_property
    def reach(self) -> Reach:
        return Reach(*_reach(self.eta, self.scale, float(self.first)))


class Game:
    """C_t with each matrix centred and scaled to at most 1, which changes no gap and no step."""

    def __init__(
        self, c: Sum, schedule: sp.Expr, distinct_columns: bool, opposing: sp.Expr | None = None
    ) -> None:
        self.schedule, self.opposing, self.sampled = schedule, opposing, c.sampled
        self.step, self.table_error = 1 / schedule, TOLERANCE * bool(c.tables)
        self.formulas, self.width, self.is_pure = c.formulas, c.shape[1], distinct_columns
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

    @staticmethod
    def of(c: Sum, match: Match) -> Game:
        return Game(c, match.learner.schedule, match.has_pure_responses, match.opposing)

    @cached_property
    def offset(self) -> sp.Expr:
        """What centring has taken off every entry."""
        shifted = (term for term in self.formulas if _centred(term) is not term)
        return sp.Add(*(term.coefficient * term.matrix[0, 0] for term in shifted))

    def offsets(self, block: Block) -> np.ndarray:
        return evaluate(self.offset, block.rounds)[0]

    @cached_property
    def transposed(self) -> np.ndarray:
        return np.ascontiguousarray(self.matrices.transpose(0, 2, 1))

    @property
    def longest_block(self) -> int:
        """Short enough to stay in the cache, and to answer Ctrl-C at once."""
        entries = self.shape[0] * self.shape[1]
        most = (1 << 20) // entries if self.sampled else (1 << 29) // entries
        return max(1, min(4 * USUAL_BLOCK, most, (1 << 20) // (len(self.terms) + 1)))

    def block(self, first: int, count: int) -> Block:
        rounds = range(first, first + count)
        try:
            found = [evaluate(term.coefficient, rounds) for term in (*self.terms, *self.sampled)]
            samples = tuple(_drawn(term.matrix, first, count) for term in self.sampled)
        except UndefinedAt as undefined:
            raise GameUndefinedAt(undefined.round) from None
        eta, error = step_sizes(self.step, rounds)
        weights = np.empty((len(self.terms), count))
        for row, (values, _), size in zip(weights, found, self.sizes):
            np.multiply(values, size, out=row)
        scale = abs(weights).sum(axis=0)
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
        error += max((error for _, error in found), default=0) + self.table_error
        opposing = (
            eta if self.opposing in (None, self.schedule) else _opposing(self.opposing, rounds)
        )
        return Block(first, weights, extra, extra_weight, eta, opposing, scale, error, samples)

    def with_own_steps(self, block: Block) -> Block:
        """As `block`, from one of the same game against a best response with the step 1."""
        eta, error = step_sizes(self.step, block.rounds)
        if not eta.max() < _LARGEST:
            return self.block(block.first, len(block))
        own = replace(block, eta=eta, opposing=eta, error=block.error + error)
        _ = own.reach  # while the steps are in the cache
        return own

    def gains(self, block: Block, xs: np.ndarray) -> np.ndarray:
        """x_tᵀC_t in each round."""
        return _products(block, xs, self.matrices, block.extra)

    def losses(self, block: Block, ys: np.ndarray) -> np.ndarray:
        """C_t·y_t in each round."""
        if not self.sampled and np.count_nonzero(ys) == len(ys) and len(self.terms) < 8:
            return np.einsum("kt,kti->ti", block.weights, self.transposed[:, ys.argmax(axis=1)])
        return _products(block, ys, self.transposed, block.extra.transpose(0, 2, 1))

    def true_matrices(self, block: Block, part: slice, offsets: np.ndarray) -> np.ndarray:
        """C_t as the study gives it, for a user's class."""
        flat = self.matrices.reshape(len(self.terms), self.shape[0] * self.shape[1])
        total = (block.weights[:, part].T @ flat).reshape(-1, *self.shape)
        if self.sampled:
            total += block.extra_weight[part, None, None] * block.extra[part]
        return total if self.offset == 0 else total + offsets[part, None, None]

    def as_played(self, replies: np.ndarray) -> np.ndarray:
        """A pure response is kept as the number of its column in the study."""
        return np.array(self.columns)[replies.argmax(axis=1)] if self.is_pure else replies

    def arrays(self, block: Block) -> Arrays:
        return self.matrices, self.transposed, block.weights, block.extra, block.extra_weight

    def matrix(self, block: Block, r: int) -> np.ndarray:
        total = np.tensordot(block.weights[:, r], self.matrices, 1)
        return total + block.extra_weight[r] * block.extra[r] if self.sampled else total


def _opposing(formula: sp.Expr, rounds: range) -> np.ndarray:
    try:
        # A softmax this cold is a best response already.
        return np.minimum(step_sizes(1 / formula, rounds)[0], _LARGEST)
    except UndefinedAt as undefined:
        raise InputError(
            f"opponent: its step or temperature is undefined or negative at t = "
            f"{undefined.round:,}; mend it, or play fewer rounds"
        ) from None


def _drawn(source: Source, first: int, count: int) -> np.ndarray:
    is_large = isinstance(source, Noise) and count * source.shape[0] * source.shape[1] > 1 << 15
    if isinstance(source, Noise) and is_large and not source.is_transposed:
        return uniform_draws(source, first, count)
    return source.block(first, count)


def _products(
    block: Block, vectors: np.ndarray, matrices: np.ndarray, extra: np.ndarray
) -> np.ndarray:
    total = np.zeros((len(block), matrices.shape[2]))
    for weights, matrix in zip(block.weights, matrices):
        total += (vectors * weights[:, None]) @ matrix
    if len(extra):
        total += block.extra_weight[:, None] * (vectors[:, None] @ extra)[:, 0]
    return total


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
