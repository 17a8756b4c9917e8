"""One-sided bounds on a formula that has no series, because a part of it comes close to zero."""

from contextlib import suppress
from functools import reduce
from operator import mul

import sympy as sp

from theorycheck.asymptotics.crosscheck import checked_series
from theorycheck.asymptotics.scale import ONE, Scale, logarithm
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE, ZERO
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import sign_of
from theorycheck.formula.nodes import t

_BOUNDED = sp.sin, sp.cos, sp.atan, sp.tanh, sp.erf


def at_most(tail: Tail, expr: sp.Expr) -> Scale | None:
    """|expr| = O(this) on the class. None stands for zero."""
    with suppress(Undecided):
        return checked_series(tail, expr).size
    if expr.is_Add or isinstance(expr, sp.Max | sp.Min | sp.Abs):
        return max(filter(None, (at_most(tail, arg) for arg in expr.args)), default=None)
    if expr.is_Mul:
        factors = [at_most(tail, arg) for arg in expr.args]
        return None if None in factors else reduce(mul, filter(None, factors))
    if expr.is_Pow and not expr.exp.has(t):
        base = (at_most if sign_of(expr.exp) > 0 else at_least)(tail, expr.base)
        return base and base**expr.exp
    if isinstance(expr, _BOUNDED):
        at_most(tail, expr.args[0])  # it must be defined
        return ONE
    if isinstance(expr, sp.exp) and 1 not in tail.signs(expr.args[0]):
        return ONE
    raise Undecided("an oscillating part has no upper bound")


def at_least(tail: Tail, expr: sp.Expr) -> Scale:
    """|expr| ≥ c·this in every late round of the class."""
    with suppress(Undecided):
        checked_series(tail, expr)
        seen: frozenset[int] = frozenset()
        for scale, coefficient in tail.long_series(expr, 4).terms:
            seen |= (signs := tail.wobbles.signs(coefficient)) - ZERO
            if 0 not in signs and len(seen) == 1:
                return scale
    if expr.is_Mul:
        return reduce(mul, (at_least(tail, arg) for arg in expr.args))
    if expr.is_Pow and not expr.exp.has(t):
        if base := (at_least if sign_of(expr.exp) > 0 else at_most)(tail, expr.base):
            return base**expr.exp
    elif tail.sparse and not tail.on_sparse and (ends := tail.sparse.extremes(expr)):
        if {tail.signs(end) for end in ends} in ({POSITIVE}, {NEGATIVE}):
            return min(at_least(tail, end) for end in ends)
    elif expr.is_Add and all(-1 not in tail.signs(arg) for arg in expr.args):
        for arg in expr.args:
            with suppress(Undecided):
                return at_least(tail, arg)
    raise Undecided("an oscillating factor comes arbitrarily close to zero")


def is_summable(tail: Tail, scale: Scale) -> bool:
    """Whether Σ scale converges over a class that is as thick as it can be (Lemma "Comparison")."""
    term = scale * tail.density
    border = reduce(mul, map(logarithm, range(term.depth + 2)))
    return term * border < ONE
