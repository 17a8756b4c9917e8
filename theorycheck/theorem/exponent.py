"""The exponents ε and q, as Assumption 1 takes them."""

from dataclasses import dataclass

import sympy as sp

from theorycheck.core.errors import InputError, at
from theorycheck.formula.balls import sign_of
from theorycheck.formula.reading import parse

_INFINITE = {"oo", "inf", "infty", "infinity", "∞", "\\infty"}


@dataclass(frozen=True)
class Exponent:
    """A supremum of exponents. If it is not attained, only smaller ones may be used."""

    value: sp.Expr
    attained: bool = True

    def smaller(self, other: "Exponent") -> "Exponent":
        if self.value == other.value:
            return Exponent(self.value, self.attained and other.attained)
        if self.value.free_symbols or other.value.free_symbols:
            return Exponent(sp.Min(self.value, other.value))
        return self if self.value < other.value else other


def read_exponent(source: object, name: str) -> Exponent:
    """A positive number, oo, or a formula in free parameters; by default the parameter `name`."""
    if isinstance(source, Exponent):
        return source
    if source is None:
        return Exponent(sp.Symbol(name, real=True))
    if str(source).strip().lower().lstrip("+") in _INFINITE:
        return Exponent(sp.oo)
    with at(name):
        value = parse(source, {letter: sp.Symbol(letter, real=True) for letter in "nk"}, free=True)
        if "t" in map(str, value.free_symbols):
            raise InputError("must not depend on t; for ‖E_t‖ = O(1/√t) give the exponent 1/2")
        if not value.free_symbols and not (value.is_real and sign_of(value) > 0):
            raise InputError(f"must be positive, not {value}; give a number such as 1/2, or oo")
    return Exponent(value)
