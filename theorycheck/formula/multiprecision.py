"""Formulas in mpmath: at any precision and at huge t."""

from collections.abc import Mapping
from functools import lru_cache

import mpmath
import sympy as sp

from theorycheck.formula.balls import RELATIONS
from theorycheck.formula.nodes import Lookup, Mod, lowered

_NAMES = {"Abs": "fabs", "ceiling": "ceil", "Root": "power", "Pow": "power"}
_CONSTANTS = {sp.pi: "pi", sp.E: "e", sp.EulerGamma: "euler"}
_GROWING = (sp.exp, sp.gamma, sp.sin, sp.cos, sp.tanh, sp.erf, sp.floor, sp.ceiling)


@lru_cache(maxsize=64)
def context(bits: int) -> mpmath.MPContext:
    """A context of our own, since mpmath's global precision is shared between threads."""
    made = mpmath.MPContext()
    made.prec = bits
    return made


def mp_value(
    expr: sp.Basic, point: Mapping[sp.Symbol, mpmath.mpf], mp: mpmath.MPContext
) -> mpmath.mpf:
    """Plain evaluation; ArithmeticError where there is no real value, and its subclass
    OverflowError where an argument is too large for the precision."""
    expr = lowered(expr)
    if expr.is_Symbol:
        return point[expr]
    if expr.is_Rational:
        return mp.mpf(expr.p) / expr.q
    if expr in _CONSTANTS:
        return +getattr(mp, _CONSTANTS[expr])
    if isinstance(expr, sp.Piecewise):
        piece = next((value for value, test in expr.args if _holds(test, point, mp)), None)
        return mp.nan if piece is None else mp_value(piece, point, mp)
    if expr in (sp.nan, sp.zoo, sp.I):
        raise ArithmeticError("the value is not real")
    if isinstance(expr, Lookup):
        index = int(mp_value(expr.args[0], point, mp))
        return mp_value(expr.args[1].values[index % len(expr.args[1].values)], point, mp)
    args = [mp_value(arg, point, mp) for arg in expr.args]
    if expr.is_Add or expr.is_Mul:
        return mp.fsum(args) if expr.is_Add else mp.fprod(args)
    if isinstance(expr, sp.Max | sp.Min):
        return (max if isinstance(expr, sp.Max) else min)(args)
    if (isinstance(expr, _GROWING) or expr.is_Pow) and mp.mag(args[-1]) > mp.prec - 40:
        if isinstance(expr, sp.floor | sp.ceiling):
            return args[0]
        if not isinstance(expr, sp.sin | sp.cos):
            raise OverflowError
        # The phase is lost. Any will do, so long as equal angles get the same one.
        args = [mp.frexp(args[0])[0] * 1000]
    if isinstance(expr, Mod):
        return args[0] - args[1] * mp.floor(args[0] / args[1])
    if isinstance(expr, sp.tanh | sp.erf) and abs(args[0]) > mp.prec:
        return mp.sign(args[0])
    name = type(expr).__name__
    if isinstance(expr, sp.gamma) and mp.isnpint(args[0]):
        raise ZeroDivisionError
    if isinstance(value := getattr(mp, _NAMES.get(name, name))(*args), mp.mpc):
        raise ArithmeticError("the value is not real")
    return value


def _holds(test: sp.Basic, point: Mapping[sp.Symbol, mpmath.mpf], mp: mpmath.MPContext) -> bool:
    if isinstance(test, sp.Rel):
        return RELATIONS[test.rel_op](mp_value(test.lhs - test.rhs, point, mp), 0)
    return bool(test.func(*(_holds(arg, point, mp) for arg in test.args)) if test.args else test)
