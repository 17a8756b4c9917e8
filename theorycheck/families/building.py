"""From the ways of writing a game to a sum of terms."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import sympy as sp

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at
from theorycheck.core.numbers import NUMBER, rational, whole
from theorycheck.families.algebra import Algebra
from theorycheck.families.chance import Chain, Gaussian, Noise, Switch
from theorycheck.families.cycles import cycle
from theorycheck.families.entrywise import Entrywise, is_plain
from theorycheck.families.sources import Function, Source
from theorycheck.families.terms import Sum, Term
from theorycheck.formula.floats import UndefinedAt
from theorycheck.formula.given import is_code
from theorycheck.formula.nodes import with_values
from theorycheck.formula.reading import as_text, constant, parse, real
from theorycheck.formula.tokens import greek
from theorycheck.games.matrix import Matrix, check_shape, integers, rows_of

Cells = dict[tuple[int, int], Fraction]
# The provers take a table whole if it has at most so many formulas, or so many entries.
_MOST_FORMULAS, _SMALL = 64, 200


class Builder:
    """Reads games over given parameters and named matrices."""

    def __init__(self, parameters: Mapping[str, sp.Expr]) -> None:
        self.parameters = parameters
        self.matrices: dict[str, Sum] = {}
        self.symbols: dict[str, sp.Symbol] = {}

    def define(self, name: str, spec: object) -> None:
        built = self(spec)
        if [term.coefficient for term in built.terms] == [1]:
            built = built.with_terms([replace(built.terms[0], name=name)])
        self.matrices[name], self.symbols[name] = built, sp.Symbol(name, real=True)

    def __call__(self, spec: object, shape: tuple[int, int] | None = None) -> Sum:
        built = self._build(spec, shape)
        if shape and built.shape != shape:
            raise InputError(f"has the shape {built.shape} where {shape} is needed")
        if len(built.terms) * built.shape[0] * built.shape[1] > 10 * limits.MATRIX_ENTRIES:
            raise InputError("has too many different terms for its size; use named matrices")
        if built.first_round > limits.LATEST_START:
            late = built.first_round - 1
            raise InputError(
                f"has no real value as late as t = {late:,}; define it for all large t"
            )
        return built

    def _build(self, spec: object, shape: tuple[int, int] | None) -> Sum:
        if isinstance(spec, dict):
            if "cycle" in spec:
                return cycle(self._items(spec["cycle"], shape, limits.PERIOD, "a cycle"))
            if "markov" in spec:
                return self._markov(spec, shape)
            return self._entries(spec) if "entry" in spec else self._drawn(spec)
        if isinstance(spec, np.ndarray) and spec.dtype.kind in "fiub":
            return _single(Matrix.of(spec))
        if isinstance(spec, Matrix | Source):
            return _single(spec)
        if isinstance(spec, list | tuple | np.ndarray | sp.MatrixBase):
            return self._table(rows_of(spec))
        if is_code(spec):
            return _single(Function(spec))
        return self._formula(spec, shape)

    def _formula(self, spec: object, shape: tuple[int, int] | None) -> Sum:
        algebra = Algebra(lambda text: self._formula(text, None), self._named, self._names_a_game)
        text = algebra.without_operations(as_text(spec)[: limits.FORMULA_LENGTH + 1])
        expr = parse(text, {**self.parameters, **self.symbols})
        used = {name: symbol for name, symbol in self.symbols.items() if expr.has(symbol)}
        shapes = {name: self.matrices[name].shape for name in used}
        if len(set(shapes.values())) > 1:
            raise InputError(f"adds matrices of different shapes: {shapes}")
        if not (shape := next(iter(shapes.values()), shape)):
            raise InputError("names no matrix; define one under [matrices], or write a table")
        if not _linear(expr, set(used.values())):
            raise InputError("a matrix may only be scaled and added, as in A + B/t")
        zeros = dict.fromkeys(used.values(), sp.S.Zero)
        offset = expr.xreplace(zeros)
        terms = [
            replace(term, coefficient=term.coefficient * factor)
            for name, symbol in used.items()
            for factor in [expr.xreplace(zeros | {symbol: sp.S.One}) - offset]
            for term in self.matrices[name].terms
        ]
        if offset != 0:
            terms.append(Term(offset, Matrix(np.ones(shape))))
        return Sum(shape).with_terms(terms)

    def _named(self, result: Sum) -> str:
        name = next(
            name for k in count() if (name := f"part{k}") not in {*self.symbols, *self.parameters}
        )
        self.matrices[name], self.symbols[name] = result, sp.Symbol(name, real=True)
        return name

    def _names_a_game(self, text: str) -> bool:
        return any(greek(word) in self.matrices for word in re.findall(r"[^\W\d]\w*", text))

    def _entries(self, spec: dict[str, object]) -> Sum:
        m, n = self._shape(spec, 'write { entry = "1/(i + j)", shape = [rows, columns] }')
        if taken := {"i", "j"} & self.parameters.keys():
            raise InputError(f"{min(taken)} counts the rows or columns here; rename the parameter")
        i, j = (sp.Symbol(name, integer=True, positive=True) for name in "ij")
        entry = parse(spec["entry"], {**self.parameters, "i": i, "j": j})

        def filled(row: int, column: int) -> sp.Expr:
            with at(f"row {row}, column {column}"):
                return real(with_values(entry, {i: sp.Integer(row), j: sp.Integer(column)}))

        rows = [[filled(row, column) for column in range(1, n + 1)] for row in range(1, m + 1)]
        return self._table(rows, is_read=True)

    def _table(self, rows: list[list], is_read: bool = False) -> Sum:
        shape = len(rows), len(rows[0])
        weights: dict[sp.Expr, Cells] = defaultdict(dict)
        for i, j in np.ndindex(shape):
            with at(f"row {i + 1}, column {j + 1}"):
                if not is_read and NUMBER.fullmatch(str(rows[i][j])):
                    weights[sp.S.One][i, j] = rational(rows[i][j])
                    continue
                entry = rows[i][j] if is_read else parse(rows[i][j], self.parameters)
            for formula, weight in sp.expand_mul(entry, deep=False).as_coefficients_dict().items():
                weights[formula][i, j] = rational(weight)
        return _from_cells(shape, weights)

    def _shape(self, spec: dict[str, object], remedy: str) -> tuple[int, int]:
        m, n = (
            self.whole(size, "shape", 1, limits.MATRIX_ENTRIES)
            for size in _pair(spec.get("shape"), remedy)
        )
        check_shape((m, n))
        return m, n

    def _seed(self, spec: dict[str, object]) -> int:
        return self.whole(spec.get("seed", 0), "seed", 0, 2**64)

    def _drawn(self, spec: dict[str, object]) -> Sum:
        law, numbers = (
            ("uniform", "low, high") if "uniform" in spec else ("normal", "mean, deviation")
        )
        remedy = f"write {{ {law} = [{numbers}], shape = [rows, columns], seed = 0 }}"
        one, other = (float(constant(x, self.parameters)) for x in _pair(spec[law], remedy))
        if not 0 < (other - one if law == "uniform" else other) < np.inf or abs(one) == np.inf:
            need = "low < high" if law == "uniform" else "a positive standard deviation"
            raise InputError(f"{law} = [{numbers}] needs {need}")
        kind = Noise if law == "uniform" else Gaussian
        noise = kind(one, other, self._shape(spec, remedy), self._seed(spec))
        if not isinstance(fresh := spec.get("fresh", False), bool):
            raise InputError("fresh is true or false, without quotes")
        return _single(noise if fresh else Matrix(noise.block(1, 1)[0]))

    def _markov(self, spec: dict[str, object], shape: tuple[int, int] | None) -> Sum:
        """Round 1 plays the first item."""
        parts = self._items(spec["markov"], shape, limits.STATES, "markov")
        if any(part.sampled for part in parts):
            raise InputError("the games of a chain take no fresh noise, chain, stack or function")
        with at("transition"):
            rows = [
                [rational(constant(x, self.parameters)) for x in row]
                for row in rows_of(spec.get("transition"))
            ]
            if (len(rows), len(rows[0])) != (len(parts),) * 2:
                raise InputError(f"needs {len(parts)} rows and columns, one for each game")
            for number, row in enumerate(rows, 1):
                if (
                    min(row) < 0
                    or abs(float(sum(row)) - 1) > 1e-6
                    or any(0 < x < 1e-15 for x in row)
                ):
                    raise InputError(
                        f"row {number} must hold probabilities, 0 or above 1e-15, with the sum 1"
                    )
        chain = Chain(tuple(tuple(map(float, row)) for row in rows), self._seed(spec))
        zero = Matrix(np.zeros(parts[0].shape, int))
        matrices: dict[sp.Expr, list[Matrix]] = defaultdict(lambda: [zero] * len(parts))
        for k, term in ((k, term) for k, part in enumerate(parts) for term in part.terms):
            each = matrices[term.coefficient]
            each[k] = Matrix.combine([Fraction(1)] * 2, [each[k], term.matrix])
        return parts[0].with_terms(
            Term(f, Switch(chain, tuple(each))) for f, each in matrices.items()
        )

    def _items(
        self, items: object, shape: tuple[int, int] | None, most: int, key: str
    ) -> list[Sum]:
        if not isinstance(items, list | tuple) or not 0 < len(items) <= most:
            raise InputError(f'{key} is a list of 1 to {most:,} games, like ["P", "-P"]')
        parts: list[Sum] = []
        for k, item in enumerate(items, 1):
            with at(f"item {k}"):
                parts.append(self(item, parts[0].shape if parts else shape))
        return parts

    def whole(self, value: object, name: str, least: int, most: int) -> int:
        """A whole number, which may be a formula over the parameters."""
        if isinstance(value, str):
            with at(name):
                value = constant(value, self.parameters)
        return whole(value, name, least, most)


def _from_cells(shape: tuple[int, int], weights: dict[sp.Expr, Cells]) -> Sum:
    """A matrix for each formula; but where those are many, the rare ones share a single term."""
    entries, terms = shape[0] * shape[1], []
    rare: dict[int, sp.Expr] = defaultdict(lambda: sp.S.Zero)
    is_crowded = len(weights) > _MOST_FORMULAS and entries > _SMALL
    dense = []
    for formula, cells in weights.items():
        if is_crowded and formula != 1 and len(cells) * 16 < entries and is_plain(formula):
            for (i, j), weight in cells.items():
                rare[i * shape[1] + j] += sp.Rational(weight) * formula
        else:
            dense.append((formula, cells))
    if len(dense) * entries > limits.MATRIX_ENTRIES:
        raise InputError("has too many different formulas for its size; use named matrices")
    for formula, cells in dense:
        numerators, denominator = integers(cells.values())
        matrix = np.zeros(shape, object)
        matrix[tuple(zip(*cells))] = numerators
        terms.append(Term(formula, Matrix(matrix, denominator)))
    if rare:
        terms.append(Term(sp.S.One, source := Entrywise(shape, dict(rare))))
        try:
            source.block(limits.LATEST_START, 1)
        except UndefinedAt:
            raise InputError("an entry has no real value for large t; define it there") from None
    return Sum(shape).with_terms(terms)


def _pair(given: object, remedy: str) -> list[object]:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError(remedy)
    return list(given)


def _single(matrix: Matrix | Source) -> Sum:
    return Sum(matrix.shape, (Term(sp.S.One, matrix),))


def _linear(expr: sp.Expr, symbols: set[sp.Symbol]) -> bool:
    inside = [arg for arg in expr.args if arg.free_symbols & symbols]
    if isinstance(expr, sp.Piecewise):
        return all(_linear(v, symbols) and not c.free_symbols & symbols for v, c in expr.args)
    if expr.is_Add or (expr.is_Mul and len(inside) == 1):
        return all(_linear(arg, symbols) for arg in inside)
    return not inside
