"""Typed numbers, read exactly."""

import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from theorycheck.core import limits
from theorycheck.core.errors import InputError, brief

if TYPE_CHECKING:
    from mpmath import mpf

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)
MINUS_SIGNS = str.maketrans("−–—‐‑﹣－", "-------")


def rational(value: object) -> Fraction:
    """`value` as an exact fraction; a float means the decimal that it prints as."""
    if not isinstance(value, str) and isinstance(value, numbers.Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
        if max(abs(number.numerator), number.denominator).bit_length() > 7 * limits.NUMBER_DIGITS:
            raise InputError(f"a number has more than {limits.NUMBER_DIGITS:,} digits")
        return number
    text = str(value).strip().translate(MINUS_SIGNS)
    if not (match := NUMBER.fullmatch(text)):
        raise InputError(
            f"'{brief(text)}' is not a finite rational number; write it like 0.25 or 1/4"
        )
    top, bottom = _decimal(match[1]), _decimal(match[2]) if match[2] else 1
    if bottom == 0:
        raise InputError(f"'{brief(text)}' divides by zero")
    return top if bottom == 1 else top / bottom


def _decimal(text: str) -> Fraction:
    digits, _, exponent = text.lower().partition("e")
    if len(exponent) > 8 or max(len(digits), abs(int(exponent or 0))) > limits.NUMBER_DIGITS:
        raise InputError(f"'{brief(text)}' has more than {limits.NUMBER_DIGITS:,} digits")
    return Fraction(*Decimal(text).as_integer_ratio())


def decimal_text(number: mpf, digits: int | None) -> str:
    """One of mpmath's numbers, to this many digits."""
    return number.context.nstr(number, digits) if number else "0.0"


def whole(value: object, name: str, least: int, most: int) -> int:
    """`value` as an integer in a range; 1e6 and 1_000_000 are whole numbers too."""
    try:
        number = rational(value.replace("_", "") if isinstance(value, str) else value)
    except InputError:
        number = None
    if isinstance(value, bool) or number is None or number % 1 or not least <= number <= most:
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}")
    return int(number)
