"""Values as a saved result holds them."""

import math
from typing import SupportsFloat, cast

FORMAT = 1
type Json = None | bool | int | float | str | list[Json] | dict[str, Json]


def plain(value: object) -> Json:
    """`value` in JSON's types: exact numbers become strings, and non-finite floats null."""
    if value is None or isinstance(value, (int, str)):
        return value
    if isinstance(value, float) or getattr(value, "is_Float", False) is True:
        number = float(cast(SupportsFloat, value))
        return number if math.isfinite(number) else None
    if hasattr(value, "to_dict"):
        return plain(value.to_dict())
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(plain, value))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return exact_text(value)


def exact_text(value: object) -> str:
    if hasattr(value, "numerator") and hasattr(value, "denominator"):
        # Python refuses to print integers past 4,300 digits, which large games exceed.
        from gmpy2 import mpq

        return str(mpq(int(value.numerator), int(value.denominator)))
    return str(value)
