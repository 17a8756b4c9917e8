"""The step of a user's own ψ, generated from ψ′ and ψ″."""

import sympy as sp

from theorycheck.dynamics.mirrors import arithmetic, separable
from theorycheck.dynamics.mirrors.geometries import Step


def generate(x: sp.Symbol, slope: sp.Expr, curvature: sp.Expr) -> tuple[Step, list[sp.Expr]]:
    """The step, and the numbers in ψ that it reads from its constants."""
    numbers: list[sp.Expr] = []
    table = sp.IndexedBase("constants", real=True)

    def lift(expr: sp.Expr) -> sp.Expr:
        """Numbers leave the generated code, where they would be float64 at every precision."""
        if expr == x or (expr.is_Integer and abs(expr) < 100):
            return expr
        if expr.has(x):
            return expr.func(*map(lift, expr.args))
        numbers.append(expr)
        return table[separable.OWN + len(numbers) - 1]

    def function(expr: sp.Expr) -> separable.Function:
        names = {"exp": arithmetic.full_exp, "log": arithmetic.log}
        return arithmetic.careful(sp.lambdify([x, table], lift(expr), [names]))

    first, second = function(slope), function(curvature)
    return separable.separable_step(separable.newton_inverse(first, second), second), numbers
