"""The exponents ε and q, as Assumption 1 takes them."""

from dataclasses import dataclass

import sympy as sp

from theorycheck.core.errors import InputError, Undecided, at
from theorycheck.formula.balls import compare, sign_of
from theorycheck.formula.reading import infinity, parse


@dataclass(frozen=True)
class Exponent:
    """A supremum of exponents. If it is not attained, only smaller ones may be used."""

    value: sp.Expr
    attained: bool = True

    def smaller(self, other: Exponent) -> Exponent:
        order = compare(self.value, other.value)
        if order == 0:
            return Exponent(self.value, self.attained and other.attained)
        return self if order < 0 else other


def read_exponent(source: object, name: str) -> Exponent:
    """A positive number, oo, or a formula in free parameters; by default the parameter `name`."""
    if isinstance(source, Exponent):
        return source
    if source is None:
        return Exponent(sp.Symbol(name, real=True))
    if infinity(source) == sp.oo:
        return Exponent(sp.oo)
    with at(name):
        value = parse(source, {letter: sp.Symbol(letter, real=True) for letter in "nk"}, free=True)
        if "t" in map(str, value.free_symbols):
            raise InputError("must not depend on t; for ‖E_t‖ = O(1/√t) give the exponent 1/2")
        if not value.free_symbols and not _is_positive(value):
            raise InputError(f"must be positive, not {value}; give a number such as 1/2, or oo")
    return Exponent(value)


def _is_positive(constant: sp.Expr) -> bool:
    try:
        return sign_of(constant) > 0
    except Undecided as error:
        raise InputError(f"{error}; simplify it") from None
