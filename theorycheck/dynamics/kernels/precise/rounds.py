"""A game's rounds in mpmath. Long sums use fixed-point integers, which mpmath converts from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
import sympy as sp
from flint import fmpz_mat
from mpmath import mpf
from mpmath.libmp import from_man_exp, to_fixed

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.families.entrywise import EntriesAt, Entrywise
from theorycheck.families.sources import Function
from theorycheck.formula.balls import binaries, binary, value_at
from theorycheck.formula.given import GivenSteps
from theorycheck.formula.multiprecision import context
from theorycheck.games.matrix import Matrix, from_flint, to_flint

# With fewer entries, passing numbers to FLINT takes longer than multiplying them.
_FLINT_FROM = 200


class PreciseGame:
    """A fixed-point number is an integer that stands for itself divided by 2^bits."""

    def __init__(self, game: Game, bits: int) -> None:
        self.game, self.bits, self.mp = game, bits, context(bits)
        self.squared_one = 1 << 2 * bits
        self.parts = [Part(self, term.matrix, size) for term, size in zip(game.terms, game.sizes)]
        self.formulas = [t.coefficient * sp.Rational(s) for t, s in zip(game.terms, game.sizes)]
        self.formulas += [term.coefficient for term in game.sampled]
        # The bits of the most finely specified entry met so far.
        self.fineness = 0

    def number(self, mantissa: int, exponent: int) -> mpf:
        return self.mp.make_mpf(from_man_exp(mantissa, exponent))

    def fixed(self, number: mpf) -> int:
        return int(to_fixed(number._mpf_, self.bits))

    def evaluate(self, expr: sp.Expr, block: Block) -> list[tuple[int, int]]:
        """Mantissas and exponents."""
        if isinstance(expr, GivenSteps):
            ratios = map(float.as_integer_ratio, expr.at(block.first + np.arange(len(block))))
            return [(top, 1 - bottom.bit_length()) for top, bottom in ratios]
        if expr.free_symbols:
            return binaries(expr, block.rounds, self.bits)
        return [binary(value_at(expr, 1, self.bits), self.bits)] * len(block)

    def _sampled(self, block: Block, r: int) -> list[Part]:
        parts = []
        for term, sample in zip(self.game.sampled, block.samples):
            matrix = Matrix(sample[r])
            if isinstance(term.matrix, Function):
                matrix = term.matrix.exact(block.first + r)
            elif isinstance(term.matrix, Entrywise):
                matrix = EntriesAt(term.matrix, block.first + r, sample[r], self.bits + 8)
            parts.append(Part(self, matrix, 1.0))
        return parts

    def rounds(self, block: Block) -> list[Round]:
        steps = self.evaluate(self.game.step, block)
        weights = [self.evaluate(formula, block) for formula in self.formulas]
        moves = [
            [_shift(step * m, place + e + self.bits) for (step, place), (m, e) in zip(steps, one)]
            for one in weights
        ]
        parts = [self.parts] * len(block)
        if block.samples:
            parts = [self.parts + self._sampled(block, r) for r in range(len(block))]
        by_round = (zip(*lists) if lists else repeat(()) for lists in (weights, moves))
        return list(map(Round, repeat(self), steps, parts, *by_round))


class Part:
    """One matrix divided by `size`, a power of two, converted column by column as needed."""

    def __init__(self, owner: PreciseGame, matrix: Matrix, size: float) -> None:
        self.owner, self.matrix, self.size = owner, matrix, size.as_integer_ratio()
        self._columns: dict[int, list[int]] = {}

    def _fix(self, numerators: np.ndarray, denominator: int) -> np.ndarray:
        self.owner.fineness = max(self.owner.fineness, int(abs(numerators).max()).bit_length())
        return (numerators * self.size[1] << self.owner.bits) // (denominator * self.size[0])

    def entries(self, j: int) -> list[int]:
        if j not in self._columns:
            entries, denominator = self.matrix.block(slice(None), [self.owner.game.columns[j]])
            self._columns[j] = self._fix(entries[:, 0], denominator).tolist()
        return self._columns[j]

    def column(self, j: int) -> np.ndarray:
        return np.array(self.entries(j), object)

    @cached_property
    def floats(self) -> np.ndarray:
        return self.matrix.floats[:, self.owner.game.columns] * (self.size[1] / self.size[0])

    @cached_property
    def whole(self) -> np.ndarray:
        numerators, denominator = self.matrix.exact
        return self._fix(numerators[:, self.owner.game.columns], denominator)

    @cached_property
    def _in_flint(self) -> fmpz_mat:
        return to_flint(self.whole)

    def times(self, vector: np.ndarray, left: bool) -> np.ndarray:
        if self.whole.size < _FLINT_FROM:
            return vector @ self.whole if left else self.whole @ vector
        exact = to_flint(vector.reshape((1, -1) if left else (-1, 1)))
        return from_flint(exact * self._in_flint if left else self._in_flint * exact).ravel()


@dataclass
class Round:
    """The step, and the weights of the parts of C_t, as (mantissa, exponent). `moves` are their
    products, in fixed point."""

    game: PreciseGame
    eta: tuple[int, int]
    parts: list[Part]
    weights: tuple[tuple[int, int], ...]
    moves: tuple[int, ...]
    # NumPy leaves `x @ round` to this class, so that a round serves as the plain loop's matrix.
    __array_ufunc__ = None

    def __matmul__(self, y: np.ndarray) -> np.ndarray:
        return self._product(y, left=False)

    def __rmatmul__(self, x: np.ndarray) -> np.ndarray:
        return self._product(x, left=True)

    @cached_property
    def _products(self) -> list[tuple[np.ndarray, bool, np.ndarray]]:
        return []

    def _product(self, vector: np.ndarray, left: bool) -> np.ndarray:
        for earlier, side, product in self._products:
            if earlier is vector and side == left:
                return product
        used = [] if left else np.flatnonzero(vector).tolist()
        if len(used) == 1:
            product = self.column(used[0]) * vector[used[0]]
        else:
            fixed = [self.game.fixed(weight) if weight else 0 for weight in vector]
            product = np.array(list(map(self.unscaled, self.times(fixed, left))), object)
        self._products.append((vector, left, product))
        return product

    @property
    def terms(self) -> list[tuple[tuple[int, int], Part]]:
        """Those that are not zero."""
        return [pair for pair in zip(self.weights, self.parts) if pair[0][0]]

    @cached_property
    def scaled(self) -> tuple[list[tuple[int, Part]], int]:
        """Fixed-point weights of at most 1, and the power of two that they were divided by."""
        top = max((m.bit_length() + e for (m, e), _ in self.terms), default=0)
        return [(_shift(m, e - top + self.game.bits), part) for (m, e), part in self.terms], top

    def column(self, j: int) -> np.ndarray:
        """Column j of C_t."""
        weights, top = self.scaled
        total = sum(
            (w * part.column(j) for w, part in weights), np.zeros(self.game.game.shape[0], object)
        )
        return np.array([self.game.number(x, top - 2 * self.game.bits) for x in total], object)

    def times(self, vector: list[int] | np.ndarray, left: bool) -> np.ndarray:
        """xᵀC_t or C_t·y for a fixed-point vector, in fixed point over the scale of `scaled`."""
        exact = np.array(vector, object)
        total = np.zeros(self.game.game.shape[left], object)
        for weight, part in self.scaled[0]:
            total += part.times(exact, left) * weight
        return total >> 2 * self.game.bits

    def unscaled(self, fixed: int) -> mpf:
        return self.game.number(fixed, self.scaled[1] - self.game.bits)


def _shift(mantissa: int, places: int) -> int:
    return mantissa << places if places >= 0 else mantissa >> min(-places, mantissa.bit_length())
