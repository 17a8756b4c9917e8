"""Formulas over ranges of t, for bounds."""

from math import inf
from typing import Any

import sympy as sp
from mpmath.ctx_iv import MPIntervalContext

from theorycheck.formula.multiprecision import mp_value
from theorycheck.formula.nodes import Mod, Root, t

_INTERVALS = MPIntervalContext()


def value_range(expr: sp.Expr, first: float, last: float = inf) -> tuple[float, float]:
    """Bounds on `expr` for first ≤ t ≤ last by interval arithmetic, which may be infinite."""
    iv = _INTERVALS
    everything = iv.mpf(["-inf", "inf"])

    def hull(parts: list[Any]) -> Any:
        return iv.mpf([min(part.a for part in parts), max(part.b for part in parts)])

    def walk(node: sp.Expr) -> Any:
        if node == t:
            return iv.mpf([first, last])
        if node.is_Rational or isinstance(node, sp.NumberSymbol):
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
