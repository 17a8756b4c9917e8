"""A second opinion on a series: compare it with the formula in mpmath at huge t."""

import sympy as sp

from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.series import Series
from theorycheck.asymptotics.tail import Tail
from theorycheck.core.errors import Undecided
from theorycheck.formula.multiprecision import context, mp_value
from theorycheck.formula.nodes import t

# (log₂ t, bits). The later rungs serve late regime changes and slow logarithms; the small ones
# serve towers of exponentials, and are used only if every large one overflows.
_LARGE = [(200, 1200), (1400, 9000), (2**12, 20_000), (2**40, 1200), (2**400, 1200)]
_SMALL = [(20, 1200), (8, 1200), (4, 1200)]


def crosscheck(
    tail: Tail, expr: sp.Expr, series: Series, unit: Scale, original: sp.Expr | None = None
) -> None:
    """Raise Undecided unless `expr` and `series` differ by a small fraction of `unit`.

    `original` is the formula before it was resolved on `tail`. It is used wherever t is exact.
    """
    claimed = sp.Add(*(tail.wobbles.defined(c) * scale.expr for scale, c in series.terms))
    for ladder in (_LARGE, _SMALL):
        reached = False
        for magnitude, bits in ladder:
            mp = context(bits)
            if magnitude < bits:
                whole = ((1 << magnitude) // 7 * 5 // tail.period + 1) * tail.period + tail.residue
                point, formula = {t: mp.mpf(whole)}, expr if original is None else original
            else:
                point, formula = {t: mp.ldexp(5, magnitude)}, expr
            try:
                difference = mp_value(formula, point, mp) - mp_value(claimed, point, mp)
                if abs(difference) < mp_value(unit.expr, point, mp) / 20:
                    return
                reached = True
            except ArithmeticError:
                continue
        if reached:
            break
    raise Undecided("the symbolic growth class is not confirmed by evaluation at huge t")
