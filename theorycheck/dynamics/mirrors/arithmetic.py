"""Functions that run as Python, and compile to float64 inside numba.

In such code `float` stands for any real number: as Python it also runs on those of mpmath.
"""

import math
from collections.abc import Callable

import numpy as np
from numba.extending import overload, register_jitable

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
        power = np.int64((np.int64(whole) + 1023) << 52).view(np.float64)
        value = (1 + (r + r2 * (low + r4 * (middle + r4 * high)))) * power
        return value if x > -650.0 else 0.0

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
