"""Formulas in mpmath: at huge t to cross-check the provers, and over ranges of t for bounds."""

from collections.abc import Mapping
from functools import lru_cache
from math import inf
from typing import Any

import mpmath
import sympy as sp
from mpmath.ctx_iv import MPIntervalContext

from theorycheck.formula.balls import RELATIONS
from theorycheck.formula.nodes import Mod, Root, lowered, t

_NAMES = {sp.Abs: "fabs", sp.ceiling: "ceil", Root: "power", sp.Pow: "power"}
_CONSTANTS = {sp.pi: "pi", sp.E: "e", sp.EulerGamma: "euler"}
_INTERVALS = MPIntervalContext()
_GROWING = (sp.exp, sp.gamma, sp.sin, sp.cos, sp.tanh, sp.erf, sp.floor, sp.ceiling)


@lru_cache(maxsize=64)
def context(bits: int) -> Any:
    """A context of our own, since mpmath's global precision is shared between threads."""
    made = mpmath.MPContext()
    made.prec = bits
    return made


def mp_value(expr: sp.Basic, point: Mapping[sp.Symbol, Any], mp: Any) -> Any:
    """Plain evaluation; OverflowError where an argument is too large for the precision."""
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
    return getattr(mp, _NAMES.get(type(expr), type(expr).__name__))(*args)


def _holds(test: sp.Basic, point: Mapping[sp.Symbol, Any], mp: Any) -> bool:
    if isinstance(test, sp.Rel):
        return RELATIONS[test.rel_op](mp_value(test.lhs - test.rhs, point, mp), 0)
    return bool(test.func(*(_holds(arg, point, mp) for arg in test.args)) if test.args else test)


def value_range(expr: sp.Expr, first: float, last: float = inf) -> tuple[float, float]:
    """Bounds on `expr` for first ≤ t ≤ last by interval arithmetic, which may be infinite."""
    iv = _INTERVALS
    everything = iv.mpf(["-inf", "inf"])

    def hull(parts: list[Any]) -> Any:
        return iv.mpf([min(part.a for part in parts), max(part.b for part in parts)])

    def walk(node: sp.Expr) -> Any:
        if node == t:
            return iv.mpf([first, last])
        if node.is_Rational or node in _CONSTANTS:
            return mp_value(node, {}, iv)
        if isinstance(node, sp.Piecewise):
            return hull([walk(value) for value, _ in node.args if value is not sp.nan])
        if isinstance(node, sp.sign) or (node.is_Pow and node.base == -1):
            return iv.mpf([-1, 1])
        args = [walk(arg) for arg in node.args]
        if node.is_Add or node.is_Mul:
            return iv.fsum(args) if node.is_Add else iv.fprod(args)
        if isinstance(node, Mod):
            return hull([iv.zero, args[1] - (1 if node.is_integer and args[1].a >= 1 else 0)])
        if isinstance(node, sp.Max | sp.Min):
            pick = max if isinstance(node, sp.Max) else min
            return iv.mpf([pick(x.a for x in args), pick(x.b for x in args)])
        if isinstance(node, sp.floor | sp.ceiling):
            return args[0] + iv.mpf([-1, 0] if isinstance(node, sp.floor) else [0, 1])
        if isinstance(node, sp.tanh | sp.erf | sp.atan):
            return iv.mpf([-1, 1]) * (iv.pi / 2 if isinstance(node, sp.atan) else 1)
        if isinstance(node, sp.Pow | Root) and (node.args[1].is_Integer or args[0].a > 0):
            return args[0] ** args[1]
        if isinstance(node, sp.exp | sp.sin | sp.cos) or (type(node) is sp.log and args[0].a > 0):
            return getattr(iv, type(node).__name__)(args[0])
        return abs(args[0]) if isinstance(node, sp.Abs) else everything

    bounds = walk(expr)
    return float(bounds.a), float(bounds.b)
