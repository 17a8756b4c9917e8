"""A large matrix with a formula of its own in each entry. Formulas that differ only in their
numbers are evaluated and bounded together."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from math import inf

import numpy as np
import sympy as sp
from flint import fmpq

from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size, size_of
from theorycheck.formula.balls import Value, binary
from theorycheck.formula.batches import Batch
from theorycheck.formula.intervals import Enclosures
from theorycheck.formula.nodes import t
from theorycheck.formula.outward import Interval
from theorycheck.games.matrix import Index, Matrix, integers

_SMOOTH = sp.exp, sp.log, sp.sin, sp.cos, sp.atan, sp.tanh
_LATE = Interval.between(2**80, inf)
# Fewer entries are proved one by one.
_FEW = 8


def is_plain(formula: sp.Expr) -> bool:
    """It singles out no round, which a sample could miss."""
    return formula.free_symbols <= {t} and all(
        isinstance(node, _SMOOTH) for node in formula.atoms(sp.Function, sp.Max, sp.Min)
    )


@lru_cache
def _slot(k: int) -> sp.Symbol:
    return sp.Symbol(f"slot_{k}", real=True)


def _outline(expr: sp.Expr, numbers: list[sp.Rational]) -> object:
    """The tree without its numbers, which are collected. Whole exponents stay."""
    if expr.is_Rational:
        numbers.append(expr)
        return len(numbers) - 1
    if expr.is_Pow and expr.exp.is_Integer:
        return expr.func, _outline(expr.base, numbers), (expr.exp,)
    return (expr.func, *(_outline(arg, numbers) for arg in expr.args)) if expr.args else (expr,)


def _template(outline: object) -> sp.Expr:
    if not isinstance(outline, tuple):
        return _slot(outline)
    return outline[0](*map(_template, outline[1:])) if len(outline) > 1 else outline[0]


@dataclass(frozen=True)
class Group:
    """The entries at the `places` are the `template` with the rows of `numbers` in its slots."""

    template: sp.Expr
    places: list[int]
    numbers: list[list[sp.Rational]]

    @cached_property
    def batch(self) -> Batch:
        slots = {_slot(k): column for k, column in enumerate(zip(*self.numbers))}
        return Batch(self.template, slots, len(self.places))

    def not_within(self, scale: Scale | None) -> list[int]:
        """The places of the entries that no enclosure shows to be O(scale).

        Near the slowest entry an enclosure is too wide, so there the group is halved.
        """
        if scale is None or len(self.places) < _FEW:
            return self.places
        columns = [sorted(set(column)) for column in zip(*self.numbers)]
        if _is_within(self.template, columns, scale):
            return []
        k = max(range(len(columns)), key=lambda k: len(columns[k]), default=None)
        if k is None or len(columns[k]) == 1:
            return self.places
        middle = columns[k][len(columns[k]) // 2]
        halves: tuple[list, list] = [], []
        for pair in zip(self.places, self.numbers):
            halves[bool(pair[1][k] < middle)].append(pair)
        groups = (Group(self.template, *map(list, zip(*half))) for half in halves)
        return [place for group in groups for place in group.not_within(scale)]


def _is_within(template: sp.Expr, columns: list[list[sp.Rational]], scale: Scale) -> bool:
    """By one enclosure, in which each slot ranges over its sorted column."""
    enclosures = Enclosures(_LATE)
    for k, column in enumerate(columns):
        low, high = (Interval.of(Fraction(x.p, x.q)) for x in (column[0], column[-1]))
        enclosures.fix(_slot(k), low | high)
    fixed = {_slot(k): column[0] for k, column in enumerate(columns) if len(column) == 1}
    ratio = template.xreplace(fixed) / scale.expr
    # Intervals cannot tell that t^a/t^b is bounded, as they can of t^(a − b).
    return any(enclosures.range(one).bounded for one in (ratio, sp.powsimp(ratio)))


@dataclass(frozen=True, eq=False)
class Entrywise:
    """`formulas` has the entries that are not 0, by their place in the flattened matrix."""

    shape: tuple[int, int]
    formulas: dict[int, sp.Expr]
    length = None

    @property
    def transposed(self) -> Entrywise:
        m, n = self.shape
        return Entrywise((n, m), {k % n * m + k // n: f for k, f in self.formulas.items()})

    @cached_property
    def groups(self) -> list[Group]:
        found: dict[object, list] = defaultdict(list)
        for place, formula in self.formulas.items():
            numbers: list[sp.Rational] = []
            found[_outline(formula, numbers)].append((place, numbers))
        return [Group(_template(key), *map(list, zip(*rows))) for key, rows in found.items()]

    @cached_property
    def size(self) -> Size:
        """The entries with the extreme numbers suggest it, and enclosures confirm it for most
        others."""
        sizes = []
        for group in self.groups:
            columns = np.array(group.numbers, float).T
            telling = {0, *(int(pick(x)) for x in columns for pick in (np.argmin, np.argmax))}
            guess = Size.largest(size_of(self.formulas[group.places[k]]) for k in sorted(telling))
            others = group.not_within(guess.upper)
            sizes += [guess, *(size_of(self.formulas[place]) for place in others)]
        return Size.largest(sizes)

    @cached_property
    def _members(self) -> dict[int, tuple[Batch, int]]:
        groups = self.groups
        return {place: (one.batch, k) for one in groups for k, place in enumerate(one.places)}

    def value(self, place: int, round_: int, bits: int) -> Value:
        if place not in self._members:
            return fmpq(0)
        batch, k = self._members[place]
        return batch.value(k, round_, bits)

    def block(self, first: int, count: int) -> np.ndarray:
        """Each round is good to the TOLERANCE of its largest entry."""
        rounds = np.arange(first, first + count)
        block = np.zeros((count, self.shape[0] * self.shape[1]))
        for group in self.groups:
            block[:, group.places] = group.batch.at(rounds)
        return block.reshape(count, *self.shape)


class EntriesAt(Matrix):
    """One round of it, whose entries are found to so many bits as they are asked for."""

    def __init__(self, source: Entrywise, round_: int, floats: np.ndarray, bits: int) -> None:
        super().__init__(floats)
        self.source, self.round, self.bits = source, round_, bits

    def _entry(self, place: int) -> Fraction:
        mantissa, exponent = binary(self.source.value(place, self.round, self.bits), self.bits)
        return mantissa * Fraction(2) ** exponent if exponent > -100 * self.bits else Fraction(0)

    def block(self, rows: Index, columns: Index) -> tuple[np.ndarray, int]:
        places = np.arange(self.floats.size).reshape(self.shape)[rows][:, columns]
        numerators, denominator = integers(map(self._entry, places.ravel().tolist()))
        return numerators.reshape(places.shape), denominator

    @cached_property
    def exact(self) -> tuple[np.ndarray, int]:
        return self.block(slice(None), slice(None))
