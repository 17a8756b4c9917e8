"""Formulas as text that the grammar and SymPy read back, as text for people, and as LaTeX."""

import keyword
from functools import lru_cache

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter


class _Source(StrPrinter):
    def _print_Float(self, expr: sp.Float) -> str:
        return repr(float(expr)) if expr._prec <= 53 else super()._print_Float(expr)

    def _print_Exp1(self, expr: sp.Expr) -> str:
        return "exp(1)"

    def _print_Dummy(self, expr: sp.Dummy) -> str:
        return expr.name


class _ForSympify(_Source):
    def _print_Symbol(self, expr: sp.Symbol) -> str:
        taken = hasattr(sp, expr.name) or keyword.iskeyword(expr.name)
        return f"Symbol('{expr.name}')" if taken else expr.name


def _printed(printer: type[Printer], expr: sp.Basic, **settings: bool) -> str:
    try:
        return printer(settings).doprint(expr)
    except ZeroDivisionError:
        # SymPy sorts terms by their float values, and in floats log(erf 7) is 0.
        return printer({**settings, "order": "none"}).doprint(expr)


@lru_cache(maxsize=1024, typed=True)
def source_text(expr: sp.Basic) -> str:
    return _printed(_Source, expr)


def sympy_text(expr: sp.Basic) -> str:
    """Text for `sympify`, to which a bare `beta` would be a function."""
    return _printed(_ForSympify, expr)


def pretty(expr: sp.Basic) -> str:
    return source_text(expr).replace("**", "^").replace("*", "·")


def latex(expr: sp.Basic) -> str:
    return _printed(
        LatexPrinter, expr, fold_frac_powers=True, root_notation=False, fold_short_frac=False
    )
