"""An exact payoff matrix."""

from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import gcd, lcm
from typing import Protocol

import numpy as np
from flint import fmpq_mat, fmpz_mat
from gmpy2 import mpq

from theorycheck.core import limits
from theorycheck.core.errors import InputError
from theorycheck.core.numbers import rational

Vector = tuple[Fraction, ...]
Index = np.ndarray | slice | list[int]
Entry = int | float | Fraction | Decimal | str


class HasRows(Protocol):
    """A NumPy array, or a SymPy matrix."""

    def tolist(self) -> object: ...


class DataFrame(Protocol):
    def to_numpy(self) -> np.ndarray: ...


MatrixLike = Sequence[Sequence[Entry]] | HasRows | DataFrame


def check_shape(shape: Sequence[int]) -> None:
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"a matrix needs rows and columns, but the shape is {tuple(shape)}")
    if shape[0] * shape[1] > limits.MATRIX_ENTRIES:
        raise InputError(f"a matrix may have at most {limits.MATRIX_ENTRIES:,} entries")


def rows_of(source: object) -> list[list[object]]:
    """The entries of anything shaped like a matrix."""
    rows = source.tolist() if hasattr(source, "tolist") else source
    kinds = list, tuple, np.ndarray
    if not isinstance(rows, kinds) or not all(isinstance(row, kinds) for row in rows):
        raise InputError("a matrix is a list of rows, such as [[1, -1], [-1, 1]]")
    check_shape((len(rows), len(rows[0]) if len(rows) else 0))
    for i, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {i} has {len(row)} entries, but row 1 has {len(rows[0])}")
    return [list(row) for row in rows]


def over_common_denominator(ratios: Iterable[tuple[int, int]]) -> tuple[np.ndarray, int]:
    pairs, common = list(ratios), 1
    for denominator in {d for _, d in pairs}:
        common = lcm(common, denominator)
        if common.bit_length() * len(pairs) > 8 * limits.FILE_BYTES:
            raise InputError("the entries' common denominator is too large; write decimals")
    return np.array([n * (common // d) for n, d in pairs], object), common


def integers(vector: Iterable[Fraction]) -> tuple[np.ndarray, int]:
    return over_common_denominator((x.numerator, x.denominator) for x in vector)


def as_strategy(weights: np.ndarray) -> Vector:
    """The floats, taken exactly and divided by their sum."""
    exact = [Fraction(weight) for weight in np.maximum(weights, 0).tolist()]
    total = sum(exact)
    return tuple(weight / total for weight in exact)


def support(vector: Vector) -> list[int]:
    return [i for i, weight in enumerate(vector) if weight]


def _printed(floats: np.ndarray) -> tuple[np.ndarray, int]:
    """The decimals that the floats print as; each has at most 17 significant digits."""
    smallest = abs(floats[floats != 0]).min(initial=1e16)
    places = 17 - int(np.floor(np.log10(smallest)))
    decimals = map(Decimal, map(repr, floats.ravel().tolist()))
    numerators = list(map(int, map(Context(prec=20).scaleb, decimals, repeat(places))))
    common = gcd(10**places, *numerators)
    return np.array(numerators, object).reshape(floats.shape) // common, 10**places // common


class Matrix:
    """Integers over one denominator. Floats mean the decimals they print as, found when needed."""

    def __init__(self, entries: np.ndarray, denominator: int = 1) -> None:
        self.shape: tuple[int, int] = (entries.shape[0], entries.shape[1])
        self.from_floats = entries.dtype == float
        if self.from_floats:
            self.floats = entries
        else:
            self.exact = entries.astype(object), denominator

    @staticmethod
    def of(source: object) -> Matrix:
        """From nested lists of numbers, fractions or strings, an array, or a SymPy matrix."""
        if isinstance(source, Matrix):
            return source
        source = source.to_numpy() if hasattr(source, "to_numpy") else source
        if isinstance(source, np.ndarray) and source.dtype.kind in "fiub":
            check_shape(source.shape)
            if source.dtype.kind != "f":
                return Matrix(np.array((source + 0).tolist(), object))
            if np.isfinite(source).all():
                return Matrix(
                    np.array(source if source.dtype == float else source.astype(str), float)
                )
        rows, ratios = rows_of(source), []
        for i, row in enumerate(rows, 1):
            for j, entry in enumerate(row, 1):
                try:
                    ratios.append(rational(entry).as_integer_ratio())
                except InputError as error:
                    raise InputError(f"row {i}, column {j}: {error}") from None
        numerators, denominator = over_common_denominator(ratios)
        return Matrix(numerators.reshape(len(rows), -1), denominator)

    @staticmethod
    def combine(weights: Iterable[Fraction], matrices: Iterable[Matrix]) -> Matrix:
        pairs = list(zip(weights, matrices))
        used = [(w, matrix) for w, matrix in pairs if w]
        if not used:
            return Matrix(np.zeros(pairs[0][1].shape, object))
        factors, denominator = integers(w / matrix.exact[1] for w, matrix in used)
        parts = [matrix.exact[0] * factor for factor, (_, matrix) in zip(factors, used)]
        return Matrix(sum(parts[1:], parts[0]), denominator)

    def equals(self, other: Matrix) -> bool:
        """True only if the entries are equal, and were given in the same way."""
        if (self.shape, self.from_floats) != (other.shape, other.from_floats):
            return False
        if self.from_floats:
            return np.array_equal(self.floats, other.floats)
        return self.exact[1] == other.exact[1] and np.array_equal(self.exact[0], other.exact[0])

    @cached_property
    def exact(self) -> tuple[np.ndarray, int]:
        return _printed(self.floats)

    @cached_property
    def floats(self) -> np.ndarray:
        try:
            return (self.exact[0] / self.exact[1]).astype(float)
        except OverflowError:
            raise InputError("an entry is beyond the range of float64; scale the game") from None

    @cached_property
    def unit(self) -> np.ndarray:
        """Shifted and scaled to [0, 1] before rounding, so that no difference is lost."""
        if self.from_floats and 0 < abs(self.floats).max() < 4 * np.ptp(self.floats) < np.inf:
            return (self.floats - self.floats.min()) / np.ptp(self.floats)
        shifted = self.exact[0] - self.exact[0].min()
        return (shifted / (shifted.max() or 1)).astype(float)

    @property
    def largest(self) -> Fraction:
        """The largest absolute value of an entry."""
        return Fraction(int(abs(self.exact[0]).max()), self.exact[1])

    def block(self, rows: Index, columns: Index) -> tuple[np.ndarray, int]:
        """Part of `exact`, which need not be found whole."""
        if "exact" in self.__dict__:
            return self.exact[0][rows][:, columns], self.exact[1]
        return _printed(self.floats[rows][:, columns])

    def rational(self, columns: Index = slice(None)) -> fmpq_mat:
        numerators, denominator = self.exact
        return fmpq_mat(to_flint(numerators[:, columns])) / denominator

    def shifted(self, amount: Fraction) -> Matrix:
        numerators, denominator = self.exact
        common = lcm(denominator, amount.denominator)
        return Matrix(numerators * (common // denominator) + int(amount * common), common)

    @cached_property
    def from_corner(self) -> Matrix:
        """With the first entry taken off all entries."""
        return self.shifted(-self[0, 0])

    @property
    def from_first_row(self) -> Matrix:
        numerators, denominator = self.exact
        return Matrix(numerators - numerators[0], denominator)

    def on_rows(self, rows: list[int]) -> Matrix:
        return Matrix(self.exact[0][rows], self.exact[1])

    def __neg__(self) -> Matrix:
        return Matrix(-self.floats) if self.from_floats else Matrix(-self.exact[0], self.exact[1])

    def __getitem__(self, place: tuple[int, int]) -> Fraction:
        return Fraction(self.exact[0][place], self.exact[1])

    def against(self, x: Iterable[Fraction]) -> list[Fraction]:
        """xᵀM, the payoff of each column."""
        weights, denominator = integers(x)
        used = np.flatnonzero(weights)
        entries, unit = self.block(used, slice(None))
        return [Fraction(total, denominator * unit) for total in weights[used] @ entries]

    @property
    def transposed(self) -> Matrix:
        return Matrix(self.exact[0].T, self.exact[1])

    def to_dict(self) -> list[list[str]]:
        if self.from_floats:
            return [[repr(x) for x in row] for row in self.floats.tolist()]
        return [[str(mpq(n, self.exact[1])) for n in row] for row in self.exact[0]]


def to_flint(entries: np.ndarray) -> fmpz_mat:
    return fmpz_mat(*entries.shape, entries.ravel().tolist())


def from_flint(matrix: fmpz_mat) -> np.ndarray:
    entries = np.array([int(x) for x in matrix.entries()], object)
    return entries.reshape(matrix.nrows(), matrix.ncols())
