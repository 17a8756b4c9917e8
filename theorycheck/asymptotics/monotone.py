"""Whether a formula is eventually non-decreasing."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice

import sympy as sp

from theorycheck.asymptotics.branches import Branch, branches, fine_branches
from theorycheck.asymptotics.growth import Growth
from theorycheck.asymptotics.scale import ONE
from theorycheck.asymptotics.sparse import Sparse
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import ANY, NEGATIVE, POSITIVE, ZERO, Signs, times
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import sign_of
from theorycheck.formula.nodes import Mod, derivative, is_smooth, t

_INCREASING = (sp.floor, sp.ceiling, sp.exp, sp.log, sp.atan, sp.tanh, sp.erf, sp.Max, sp.Min)


def decreases(expr: sp.Expr) -> Tail | None:
    """None if `expr` is eventually non-decreasing, else a class of rounds beside which it falls."""
    whole = list(islice(branches((expr,), 1), 2))
    if len(whole) == 1 and -1 not in _steps(whole[0][0], whole[0][1][0]):
        return None
    if (sparse := Sparse.inside(expr)) and (tail := _drop_at(sparse, expr)):
        return tail
    try:
        return _by_steps(branches((expr, expr.xreplace({t: t + 1}))))
    except Undecided:
        if sparse is None:
            raise
    return _by_steps(fine_branches((expr.xreplace({t: t - 1}), expr)))


def _by_steps(classes: Iterator[Branch]) -> Tail | None:
    doubt = False
    for tail, (now, then) in classes:
        if -1 in tail.signs(then - now):
            if tail.takes(then - now, NEGATIVE):
                return tail
            doubt = True
    if doubt:
        raise Undecided("the sign of the change from one round to the next is not settled")
    return None


def _drop_at(sparse: Sparse, expr: sp.Expr) -> Tail | None:
    """A sawtooth falls where its floor or its ceiling jumps."""
    tail = Tail(sparse=sparse, on_sparse=True)
    for shift in (-1, 1):
        change = sparse.on(shift * (expr.xreplace({t: t + shift}) - expr))
        if not change.has(sp.floor, sp.ceiling, Mod, sp.Piecewise) and tail.takes(change, NEGATIVE):
            return tail
    return None


def _steps(tail: Tail, expr: sp.Expr) -> Signs:
    """The signs that expr(t + 1) − expr(t) may take; staircases are taken apart."""
    if not expr.has(t):
        return ZERO
    if not expr.has(sp.floor, sp.ceiling, Mod):
        # The derivative cancels far less than the difference, where it is as easy to expand.
        if is_smooth(expr):
            return tail.signs(derivative(expr))
        return tail.signs(expr.xreplace({t: t + 1}) - expr)
    if expr.is_Add or isinstance(expr, _INCREASING):
        return reduce(frozenset.union, (_steps(tail, arg) for arg in expr.args), ZERO)
    if expr.is_Mul:
        a, b = expr.as_two_terms()
        sides = [tail.signs(a) - ZERO, tail.signs(b) - ZERO]
        return ZERO | times(_steps(tail, a), sides[1]) | times(_steps(tail, b), sides[0])
    if expr.is_Pow and tail.signs(expr.base) == POSITIVE:
        return _steps(tail, expr.exp * sp.log(expr.base, evaluate=False))
    return ANY


def classes_differ(growths: list[Growth]) -> bool:
    """Whether a formula keeps jumping by a factor, from one class of rounds to another."""
    steady = [
        growth
        for growth in growths
        if growth.scale is not None
        and growth.scale.exponent.is_finite
        and not growth.tail.guards
        and not any(c.free_symbols for m, c in growth.log.terms if m >= ONE)
    ]
    ordinary = [growth for growth in steady if not growth.tail.on_sparse]
    return any(_differ_by_a_factor(one, other) for one in ordinary[:1] for other in steady)


def _differ_by_a_factor(one: Growth, other: Growth) -> bool:
    log_ratio = one.log - other.log
    return any(scale >= ONE and sign_of(c) for scale, c in log_ratio.terms)
