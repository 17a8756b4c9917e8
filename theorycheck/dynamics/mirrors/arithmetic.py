"""Functions that run as Python, and compile to float64 inside numba.

In such code `float` stands for any real number: as Python it also runs on those of mpmath, and
compiled it also runs on packs.
"""

import math
from collections.abc import Callable

import numpy as np
from numba import types
from numba.extending import lower_builtin, overload, register_jitable, type_callable

from theorycheck.dynamics.mirrors import packs

# Full fastmath assumes that no number is infinite or NaN. The limits on payoffs and steps see to
# that, except inside a mirror map, whose code must keep its comparisons with such numbers.
OPTIONS = {"fastmath": True, "error_model": "numpy"}
_CAREFUL_OPTIONS = OPTIONS | {"fastmath": {"contract", "nsz", "arcp", "reassoc"}}
_TERMS = tuple(1 / math.factorial(k) for k in range(14))


def shared[F](function: F) -> F:
    """Leave `function` plain Python, and let compiled code call it too."""
    return register_jitable(forceinline=True, _nrt=False, **OPTIONS)(function)


def careful[F](function: F) -> F:
    """As `shared`, for code that may overflow."""
    return register_jitable(forceinline=True, _nrt=False, **_CAREFUL_OPTIONS)(function)


def choose(test: float, a: float, b: float) -> float:
    return a if test else b


def anywhere(test: float) -> bool:
    """In some lane, if it is a pack."""
    return bool(test)


def larger(a: float, b: float) -> float:
    """For numbers other than NaN. Unlike `max`, it lets a loop that keeps the largest vectorise."""
    return max(a, b)


def smaller(a: float, b: float) -> float:
    return min(a, b)


def _into_exponent(x: float) -> float:
    """The float whose exponent field is the last bits of x."""
    return np.int64(np.float64(x).view(np.int64) << 52).view(np.float64)


def _as_written(function: Callable, on_packs: packs.Emit, result: types.Type = packs.PACK) -> None:
    """On floats, the function is compiled from its own code."""
    packs.define(function, function.__code__.co_argcount, on_packs, result)
    overload(function, jit_options={"forceinline": True, "_nrt": False, **OPTIONS}, strict=False)(
        lambda *kinds: None if packs.PACK in kinds else function
    )


def _as_instruction(function: Callable, name: str) -> None:
    emit, number = packs.instruction(name), types.float64
    packs.define(function, 2, emit)
    type_callable(function)(lambda _: lambda a, b: number if a == b == number else None)
    lower_builtin(function, number, number)(lambda _, builder, __, args: emit(builder, *args))


_as_written(choose, packs.select)
_as_written(anywhere, packs.in_any_lane, types.boolean)
_as_written(_into_exponent, packs.into_exponent)
_as_instruction(larger, "maxnum")
_as_instruction(smaller, "minnum")


def exp(x: float) -> float:
    """Once compiled, only for log weights: it is 0 below −650, and constant above 700."""
    return full_exp(x)


def full_exp(x: float) -> float:
    return getattr(x, "context", np).exp(x)


def log(x: float) -> float:
    return getattr(x, "context", np).log(x)


@overload(exp, jit_options={"forceinline": True, **OPTIONS})
def _exp(x: float) -> Callable[[float], float]:
    # The C library's exp takes one number at a time; this one vectorises.
    def compiled(x: float) -> float:
        y = min(max(x, -700.0), 700.0) * 1.4426950408889634
        whole = np.rint(y)
        r = (y - whole) * 0.6931471805599453
        c, r2 = _TERMS, r * r
        r4 = r2 * r2
        low = c[2] + c[3] * r + r2 * (c[4] + c[5] * r)
        middle = c[6] + c[7] * r + r2 * (c[8] + c[9] * r)
        high = c[10] + c[11] * r + r2 * (c[12] + c[13] * r)
        # The last bits of a float just above 2^52 count in units.
        power = _into_exponent(whole + (2.0**52 + 1023))
        value = (1 + (r + r2 * (low + r4 * (middle + r4 * high)))) * power
        return choose(x > -650.0, value, 0.0)

    return compiled


@overload(full_exp, jit_options=_CAREFUL_OPTIONS)
def _full_exp(x: float) -> Callable[[float], float]:
    def compiled(x: float) -> float:
        return math.exp(x)

    return compiled


@overload(log, jit_options=_CAREFUL_OPTIONS)
def _log(x: float) -> Callable[[float], float]:
    def compiled(x: float) -> float:
        return math.log(x)

    return compiled
