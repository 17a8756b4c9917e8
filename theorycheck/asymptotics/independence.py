"""Linear independence over the rationals, where Lemma "Independence" gives it."""

from itertools import combinations
from math import isqrt

import sympy as sp


def independent(numbers: list[sp.Expr]) -> bool:
    """Whether no rational combination of these non-zero constants vanishes. False if unknown."""
    if len(numbers) == 1:
        return True
    if len(numbers) == 2 and _is_irrational(numbers[0] / numbers[1]):
        return True
    forms = list(filter(None, map(_root_and_power, numbers)))
    return len(forms) == len(numbers) and all(_differ(*pair) for pair in combinations(forms, 2))


def _root_and_power(number: sp.Expr) -> tuple[int, sp.Expr] | None:
    """n and k, if the number is a rational multiple of √n·π^k."""
    factor, power = number.as_coeff_exponent(sp.pi)
    square = factor.as_coeff_Mul()[1] ** 2
    return (int(square), power) if square.is_Integer and power.is_Integer else None


def _differ(a: tuple[int, sp.Expr], b: tuple[int, sp.Expr]) -> bool:
    """π is transcendental, and roots of distinct square-free numbers are independent."""
    product = a[0] * b[0]
    return a[1] != b[1] or isqrt(product) ** 2 != product


def _is_irrational(number: sp.Expr) -> bool:
    """For r + s·x or its reciprocal, with rational r and s ≠ 0, it is a question about x."""
    core = number.as_coeff_Mul()[1].as_coeff_Add()[1].as_coeff_Mul()[1]
    base, exponent = core.as_base_exp()
    if exponent == -1:
        return _is_irrational(base)
    if base in (sp.pi, sp.E):
        return bool(exponent.is_Rational)  # Lindemann and Hermite
    if base.is_Integer and exponent.is_Rational:
        return bool(base > 0 and not sp.integer_nthroot(base, exponent.q)[1])
    if isinstance(core, sp.log):
        return bool(core.args[0].is_Rational)  # or else a rational power of e would be rational
    logs = core.as_numer_denom()
    if all(isinstance(log, sp.log) and log.args[0].is_Integer for log in logs):
        return bool(sp.gcd(*(log.args[0] for log in logs)) == 1)  # unique factorisation
    return False
