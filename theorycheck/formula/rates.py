"""A claim gap = O(rate) or gap = o(rate), in t, λ_t and the family's exponents."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.formula.nodes import t
from theorycheck.formula.reading import as_text, parse

EPS, Q, M = sp.symbols("eps q m", positive=True)
_NAMES = {"eps": EPS, "epsilon": EPS, "varepsilon": EPS, "q": Q, "m": M}
_WRAPPED = re.compile(
    r"(?:(?:gap|f_t)\s*=\s*)?(o|O|\\mathcal\{O\})\s*(?:\\left)?\((.*?)(?:\\right)?\)"
)
# An infinite exponent allows every power. No run could tell this one from a steeper.
_HUGE, _STEEPEST = 10**6, 8


@dataclass(frozen=True)
class Rate:
    """If it is `strict`, the claim is little-o."""

    formula: sp.Expr
    strict: bool

    def with_exponents(self, values: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
        finite = {name: sp.Min(value, _HUGE) for name, value in values.items()}

        def capped(power: sp.Expr) -> sp.Expr:
            exponent = power.exp.xreplace(finite)
            is_steep = exponent.is_number and exponent < -_STEEPEST
            return power.base ** (-_STEEPEST if is_steep else exponent)

        powers = self.formula.replace(lambda node: node.is_Pow and node.exp.has(*finite), capped)
        return powers.xreplace(finite)


def read_rate(source: object, schedule: sp.Expr, parameters: Mapping[str, sp.Expr]) -> Rate:
    """A study's own parameter hides an exponent of the same name."""
    text = as_text(source).strip()
    wrapped = _WRAPPED.fullmatch(text)
    names = _NAMES | dict(parameters) | dict.fromkeys(("lambda", "lambda_t"), schedule)
    formula = parse(wrapped[2] if wrapped else text, names)
    if formula.xreplace({t: sp.Dummy(positive=True)}).is_nonpositive:
        raise InputError("a rate must be positive, such as O(1/lambda_t) or o(t^-0.5)")
    return Rate(formula, strict=wrapped is not None and wrapped[1] == "o")
