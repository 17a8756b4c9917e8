"""A second opinion on a series: compare it with the formula in mpmath at huge t."""

import sympy as sp
from mpmath import mpf

from theorycheck.asymptotics.scale import Scale, T
from theorycheck.asymptotics.series import Series
from theorycheck.asymptotics.tail import Tail
from theorycheck.core.errors import Undecided
from theorycheck.formula.multiprecision import context, mp_value
from theorycheck.formula.nodes import at_a_sample, t

# (log₂ t, bits). The later rungs serve late regime changes and slow logarithms; the small ones
# serve towers of exponentials, and are used only if every large one overflows.
_LARGE = [(200, 1200), (1400, 9000), (2**12, 20_000), (2**40, 1200), (2**400, 1200)]
_SMALL = [(20, 1200), (8, 1200), (4, 1200)]


def checked_series(tail: Tail, expr: sp.Expr) -> Series:
    series = tail.series(expr)
    if series.terms:
        # No precision resolves an exponentially small difference, so there smallness is checked.
        scale = series.lead[0]
        crosscheck(tail, expr, series, T**-4 if scale.exponent == -sp.oo else scale)
    return series


def crosscheck(
    tail: Tail, expr: sp.Expr, series: Series, unit: Scale, original: sp.Expr | None = None
) -> None:
    """Raise Undecided if `expr` and `series` differ by more than a small fraction of `unit`.

    `original` is the formula before it was resolved on `tail`. It is used wherever t is exact.
    """
    if tail.pin:
        return  # its rounds are not known
    claimed = sp.Add(*(tail.wobbles.defined(c) * scale.expr for scale, c in series.terms))
    if claimed == expr and original is None:
        return  # the series is the formula itself
    parts = sp.Tuple(expr, expr if original is None else original, claimed, unit.expr)
    try:
        expr, original, claimed, allowed = at_a_sample(parts)
    except Undecided:
        return
    for ladder in (_LARGE, _SMALL):
        outcomes = set()
        for magnitude, bits in ladder:
            formula = original if magnitude < bits else expr
            outcomes.add(_compare(tail, (formula, claimed, allowed), magnitude, bits))
            if "agrees" in outcomes:
                return
        if "differs" in outcomes:
            break
        if "cancels" in outcomes:
            return  # it is the evaluation that fails, and not the series
    raise Undecided("the symbolic growth class is not confirmed by evaluation at huge t")


def _compare(tail: Tail, exprs: tuple[sp.Expr, ...], magnitude: int, bits: int) -> str:
    try:
        value, expected, unit = _at(tail, exprs, magnitude, bits)
        if abs(value - expected) < unit / 20:
            return "agrees"
        (again,) = _at(tail, exprs[:1], magnitude, bits + 64)
    except ArithmeticError as error:
        return "cancels" if isinstance(error, ZeroDivisionError) else "has no value"
    return "differs" if abs(again - value) < abs(value) / 10**6 else "cancels"


def _at(tail: Tail, exprs: tuple[sp.Expr, ...], magnitude: int, bits: int) -> list[mpf]:
    mp = context(bits)
    if magnitude < bits:
        round_ = mp.mpf(((1 << magnitude) // 7 * 5 // tail.period + 1) * tail.period + tail.residue)
    else:
        round_ = mp.ldexp(5, magnitude)
    return [mp_value(expr, {t: round_}, mp) for expr in exprs]
