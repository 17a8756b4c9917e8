"""From the ways of writing a game to a sum of terms."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

import numpy as np
import sympy as sp

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at
from theorycheck.core.numbers import NUMBER, rational, whole
from theorycheck.families.sources import Function, Noise, Source
from theorycheck.families.terms import Sum, Term
from theorycheck.formula.nodes import Mod, t
from theorycheck.formula.reading import constant, parse
from theorycheck.games.matrix import Matrix, check_shape, rows_of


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
            return self._cycle(spec["cycle"], shape) if "cycle" in spec else self._uniform(spec)
        if isinstance(spec, np.ndarray) and spec.dtype.kind in "fiub":
            return _single(Matrix.of(spec))
        if isinstance(spec, Matrix | Source):
            return _single(spec)
        if isinstance(spec, list | tuple | np.ndarray | sp.MatrixBase):
            return self._table(rows_of(spec))
        if callable(spec) and not isinstance(spec, sp.Basic):
            return _single(Function(spec))
        return self._formula(spec, shape)

    def _formula(self, spec: object, shape: tuple[int, int] | None) -> Sum:
        expr = parse(spec, {**self.parameters, **self.symbols})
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

    def _table(self, rows: list[list[object]]) -> Sum:
        shape = len(rows), len(rows[0])
        weights: dict[sp.Expr, dict[tuple[int, int], Fraction]] = defaultdict(dict)
        for i, j in np.ndindex(shape):
            with at(f"row {i + 1}, column {j + 1}"):
                if NUMBER.fullmatch(str(rows[i][j])):
                    weights[sp.S.One][i, j] = rational(rows[i][j])
                    continue
                entry = sp.expand_mul(parse(rows[i][j], self.parameters), deep=False)
            for formula, weight in entry.as_coefficients_dict().items():
                weights[formula][i, j] = rational(weight)
            if len(weights) * shape[0] * shape[1] > limits.MATRIX_ENTRIES:
                raise InputError("has too many different formulas for its size; use named matrices")
        terms = (
            Term(
                formula,
                Matrix.of(
                    [[cells.get((i, j), 0) for j in range(shape[1])] for i in range(shape[0])]
                ),
            )
            for formula, cells in weights.items()
        )
        return Sum(shape).with_terms(terms)

    def _uniform(self, spec: dict[str, object]) -> Sum:
        given = [spec["uniform"], spec.get("shape")]
        pairs = [pair for pair in given if isinstance(pair, list | tuple) and len(pair) == 2]
        if len(pairs) != 2:
            raise InputError("write { uniform = [low, high], shape = [rows, columns], seed = 0 }")
        low, high = (float(constant(end, self.parameters)) for end in pairs[0])
        if not 0 < high - low < np.inf:
            raise InputError("uniform = [low, high] needs low < high")
        m, n = (self.whole(size, "shape", 1, limits.MATRIX_ENTRIES) for size in pairs[1])
        check_shape((m, n))
        noise = Noise(low, high, (m, n), self.whole(spec.get("seed", 0), "seed", 0, 2**64))
        if not isinstance(fresh := spec.get("fresh", False), bool):
            raise InputError("fresh is true or false, without quotes")
        return _single(noise if fresh else Matrix(noise.block(1, 1)[0]))

    def whole(self, value: object, name: str, least: int, most: int) -> int:
        """A whole number, which may be a formula over the parameters."""
        if isinstance(value, str):
            with at(name):
                value = constant(value, self.parameters)
        return whole(value, name, least, most)

    def _cycle(self, items: object, shape: tuple[int, int] | None) -> Sum:
        """Round 1 plays the first item."""
        if not isinstance(items, list | tuple) or not 0 < len(items) <= limits.PERIOD:
            raise InputError(f'a cycle is a list of 1 to {limits.PERIOD:,} games, like ["P", "-P"]')
        terms = []
        for k, item in enumerate(items, 1):
            with at(f"item {k}"):
                part = self(item, shape)
            shape, turn = part.shape, sp.Eq(Mod(t, len(items)), k % len(items))
            for term in part.terms:
                cases = sp.Piecewise((term.coefficient, turn), (0, True))
                terms.append(replace(term, coefficient=cases) if len(items) > 1 else term)
        return part.with_terms(terms)


def _single(matrix: Matrix | Source) -> Sum:
    return Sum(matrix.shape, (Term(sp.S.One, matrix),))


def _linear(expr: sp.Expr, symbols: set[sp.Symbol]) -> bool:
    inside = [arg for arg in expr.args if arg.free_symbols & symbols]
    if isinstance(expr, sp.Piecewise):
        return all(_linear(v, symbols) and not c.free_symbols & symbols for v, c in expr.args)
    if expr.is_Add or (expr.is_Mul and len(inside) == 1):
        return all(_linear(arg, symbols) for arg in inside)
    return not inside
