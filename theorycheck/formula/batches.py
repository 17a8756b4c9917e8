"""Formulas that differ only in their numbers, evaluated together.

As for one formula, a value in doubt is computed again in extended precision, and then in balls.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import sympy as sp

from theorycheck.formula.balls import Undefined, Unsure, Value, value_with
from theorycheck.formula.floats import (
    EXTENDED,
    NEGLIGIBLE,
    TOLERANCE,
    UndefinedAt,
    as_float,
    with_errors,
)
from theorycheck.formula.nodes import t

_EPS = float(np.finfo(float).eps)


class Batch:
    """Formula k is the `template` with the k-th of the `numbers` of each slot."""

    def __init__(
        self, template: sp.Expr, numbers: Mapping[sp.Symbol, Sequence[sp.Rational]], count: int
    ) -> None:
        self.template, self.numbers, self.count = template, numbers, count
        self.given: dict[sp.Symbol, np.ndarray] = {}
        fractions = {slot: self._fraction(slot, column) for slot, column in numbers.items()}
        self.in_floats = template.xreplace(fractions)

    def _fraction(self, slot: sp.Symbol, column: Sequence[sp.Rational]) -> sp.Expr:
        """Whole numbers have no rounding error, which a large angle would magnify."""
        tops, bottoms = zip(*((x.p, x.q) for x in column))
        if max(*map(abs, tops), *bottoms) >= 2**53:
            self.given[slot] = np.array(column, float)
            return slot
        top = sp.Symbol(f"{slot}_top", integer=True)
        bottom = sp.Symbol(f"{slot}_bottom", integer=True, positive=True)
        self.given |= {top: np.array(tops, float), bottom: np.array(bottoms, float)}
        return top if max(bottoms) == 1 else top / bottom

    def value(self, k: int, round_: int, bits: int) -> Value:
        slots = {slot: column[k] for slot, column in self.numbers.items()}
        return value_with(self.template, slots | {t: sp.Integer(round_)}, bits)

    def at(self, rounds: np.ndarray) -> np.ndarray:
        """A row for each round, good to the TOLERANCE of its largest value."""
        values, errors = self._attempt(rounds, slice(None), np.float64)
        if (columns := _in_doubt(values, errors).any(axis=0).nonzero()[0]).size:
            values[:, columns], errors[:, columns] = self._attempt(rounds, columns, EXTENDED)
            # An undefined round is reported from the end, since the run starts after it.
            for r, k in np.argwhere(_in_doubt(values, errors))[::-1].tolist():
                try:
                    values[r, k] = as_float(self.value(k, int(rounds[r]), 53))
                except Undefined, Unsure:
                    raise UndefinedAt(int(rounds[r])) from None
        return values

    def _attempt(
        self, rounds: np.ndarray, columns: np.ndarray | slice, number: type[np.floating]
    ) -> tuple[np.ndarray, np.ndarray]:
        known = {}
        for symbol, column in self.given.items():
            part = column[columns].astype(number)
            known[symbol] = part, 0.0 if symbol.is_integer else _EPS * abs(part) + NEGLIGIBLE
        shape = len(rounds), len(np.arange(self.count)[columns])
        with np.errstate(all="ignore"):
            value, error = with_errors(self.in_floats, rounds[:, None], number, known)
            return np.full(shape, value, float), np.full(shape, error, float)


def _in_doubt(values: np.ndarray, errors: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        sizes = abs(values) - errors
    is_finite = np.isfinite(sizes)
    largest = np.max(sizes, axis=1, keepdims=True, initial=0, where=is_finite)
    return ~(is_finite & (errors <= TOLERANCE * largest + NEGLIGIBLE))
