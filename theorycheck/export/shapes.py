"""A formula c·(t + s)^a·log^b(t + s′), however it is spelled."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from theorycheck.core.errors import NotCovered
from theorycheck.export.formulas import Order, is_plainly_positive, text
from theorycheck.formula.nodes import power, t
from theorycheck.formula.writing import pretty


@dataclass(frozen=True)
class Shape:
    factor: sp.Expr
    shift: sp.Expr
    log_shift: sp.Expr
    order: Order

    @staticmethod
    def of(expr: sp.Expr, first: int, name: str) -> Shape:
        """Both bases must be positive from the round `first` on."""
        refusal = NotCovered(f"{name} = {pretty(expr)} is not of the form c·(t + s)^a·log^b(t + s)")
        factor, exponents = sp.S.One, defaultdict[sp.Expr, sp.Expr](lambda: sp.S.Zero)
        for base, exponent in _factors(expr, sp.S.One):
            if base.has(t):
                exponents[base] += exponent
            else:
                factor *= power(base, exponent)
        bases = [base for base in exponents if exponents[base] != 0]
        logs, powers = sp.sift(bases, lambda base: isinstance(base, sp.log), binary=True)
        if max(len(logs), len(powers)) > 1 or not is_plainly_positive(factor):
            raise refusal
        (plain,), (logged,) = powers or [t], logs or [sp.log(t + 1)]
        shifts, order = (plain - t, logged.args[0] - t), (exponents[plain], exponents[logged])
        is_simple = all(x.is_Rational or x in (sp.E, sp.pi) for x in shifts)
        if not (is_simple and all(x.is_Rational for x in order)):
            raise refusal
        if not (first + shifts[0] > 0 and first + shifts[1] > 1):
            raise refusal
        return Shape(factor, *shifts, order)

    @property
    def text(self) -> str:
        a, b = self.order
        logarithm = f" * power (ln (INR t + {text(self.log_shift)})) {text(b)}" * bool(b)
        return f"{text(self.factor)} * power (INR t + {text(self.shift)}) {text(a)}{logarithm}"

    @property
    def lemma(self) -> str:
        return "follows_logged" if self.order[1] else "follows_power"


def _factors(expr: sp.Expr, exponent: sp.Expr) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Bases with their exponents. A polynomial is factored, and its factors are made monic."""
    if not expr.has(t):
        yield expr, exponent
    elif expr.is_Mul:
        for part in expr.args:
            yield from _factors(part, exponent)
    elif expr.is_Pow and not expr.exp.has(t):
        yield from _factors(expr.base, exponent * expr.exp)
    elif isinstance(expr, sp.log) and len(inner := list(_factors(expr.args[0], sp.S.One))) == 1:
        yield from ((sp.log(inner[0][0]), exponent), (inner[0][1], exponent))
    elif expr.is_Add and not (factored := sp.factor(expr)).is_Add:
        yield from _factors(factored, exponent)
    elif expr.is_Add and not (slope := expr.diff(t)).has(t) and slope != 1:
        yield from ((slope, exponent), (sp.expand(expr / slope), exponent))
    else:
        yield expr, exponent
