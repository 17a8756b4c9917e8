"""Coefficients that only seem to oscillate, such as sin² θ + cos² θ."""

from contextlib import suppress
from functools import lru_cache

import sympy as sp
from flint import arb, fmpq

from theorycheck.formula.balls import Undefined, Unsure, compiled, precision


@lru_cache(maxsize=4096)
def steadied(coefficient: sp.Expr) -> sp.Expr:
    """Its value, if an identity between sines and cosines makes it constant; else itself."""
    waves = [wave for wave in coefficient.atoms(sp.sin, sp.cos) if wave.free_symbols]
    if len(waves) < 2 or not _looks_constant(coefficient):
        return coefficient
    value = coefficient.xreplace(dict.fromkeys(coefficient.free_symbols, sp.S.Zero))
    numerator = sp.numer(sp.together(coefficient - value))
    # In exponentials, every such identity is one between polynomials.
    is_identity = value.is_finite and sp.expand(numerator.rewrite(sp.exp)) == 0
    return value if is_identity else coefficient


def _looks_constant(coefficient: sp.Expr) -> bool:
    symbols, rule = sorted(coefficient.free_symbols, key=str), compiled(coefficient)
    with precision(64), suppress(Undefined, Unsure):
        one, other = (
            arb(rule({s: fmpq(seed, 7 + 3 * k) for k, s in enumerate(symbols)})) for seed in (2, 5)
        )
        return bool(one.overlaps(other))
    return False
