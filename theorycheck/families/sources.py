"""Matrices that are given round by round, and so can only give evidence."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError, at
from theorycheck.families.chance import Gaussian, Noise, Switch
from theorycheck.families.entrywise import Entrywise
from theorycheck.games.matrix import Matrix, check_shape, rows_of


@dataclass(frozen=True, eq=False)
class Stack:
    """One matrix for each of the rounds 1, 2, …, length."""

    array: np.ndarray
    path: str | None = None

    def __post_init__(self) -> None:
        if self.array.ndim != 3 or not len(self.array):
            raise InputError(
                f"a stack has the shape (rounds, rows, columns), not {self.array.shape}"
            )
        check_shape(self.shape)
        finite = np.isfinite(self.array.min(axis=(1, 2))) & np.isfinite(self.array.max(axis=(1, 2)))
        if not finite.all():
            raise InputError(f"round {finite.argmin() + 1} has a NaN or an infinite entry; mend it")

    @property
    def shape(self) -> tuple[int, int]:
        return self.array.shape[1], self.array.shape[2]

    @property
    def length(self) -> int:
        return len(self.array)

    @property
    def transposed(self) -> Stack:
        return Stack(self.array.transpose(0, 2, 1))

    def block(self, first: int, count: int) -> np.ndarray:
        return np.array(self.array[first - 1 : first - 1 + count], float, order="C")


@dataclass(frozen=True)
class Function:
    """A Python function from the round to a matrix. Asked again, it must give the same one."""

    function: Callable[[int], object]
    length = None

    @cached_property
    def shape(self) -> tuple[int, int]:
        return self.exact(1).shape

    def exact(self, round_: int) -> Matrix:
        """Fractions stay exact, and SymPy's irrationals keep 300 digits."""
        value = self._call(round_)
        if isinstance(value, np.ndarray) and value.dtype == float:
            return Matrix.of(value)
        return Matrix.of([[_digits(entry) for entry in row] for row in rows_of(value)])

    def _call(self, round_: int) -> object:
        try:
            return self.function(round_)
        except Exception as error:
            raise InputError(f"the function raised {error!r} at t = {round_}") from error

    def block(self, first: int, count: int) -> np.ndarray:
        block = np.empty((count, *self.shape))
        for round_, slot in enumerate(block, first):
            value = self._call(round_)
            try:
                array = np.asarray(value, float)
            except TypeError, ValueError, OverflowError:
                with at(f"the function at t = {round_}"):
                    array = Matrix.of(value).floats
            if array.shape != self.shape:
                raise InputError(f"the function's shape at t = {round_} is not {self.shape}")
            slot[:] = array
        if not (finite := np.isfinite(block).all(axis=(1, 2))).all():
            raise InputError(
                f"the function gives a NaN or infinity at t = {first + finite.argmin()}"
            )
        return block


def _digits(entry: object) -> object:
    if isinstance(entry, sp.Float | bool | np.bool_):
        return float(entry)
    return entry.evalf(300) if isinstance(entry, sp.Expr) and not entry.is_Rational else entry


Source = Noise | Gaussian | Switch | Stack | Function | Entrywise
