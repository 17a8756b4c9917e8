"""The vocabulary of formulas, and constructors that refuse numbers too large to hold."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy as sp

from theorycheck.core import limits
from theorycheck.core.errors import InputError

t = sp.Symbol("t", integer=True, positive=True)

_BITS = int(limits.NUMBER_DIGITS * 3.33)
_TOO_LARGE = f"a number would have more than {limits.NUMBER_DIGITS:,} digits; use a smaller one"


class Mod(sp.Function):
    """a − b·floor(a/b). Unlike SymPy's Mod it rewrites nothing but numbers."""

    nargs = 2

    @classmethod
    def eval(cls, a: sp.Expr, b: sp.Expr) -> sp.Expr | None:
        if b.is_zero:
            return sp.nan
        return a - b * sp.floor(a / b) if a.is_number and b.is_number else None

    def _eval_is_integer(self) -> bool | None:
        return (all(arg.is_integer for arg in self.args) and self.args[1].is_nonzero) or None

    def _eval_is_nonnegative(self) -> bool | None:
        return (self.args[0].is_real and self.args[1].is_positive) or None

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = r"\left({} \bmod {}\right)".format(*map(printer._print, self.args))
        return f"{text}^{{{exp}}}" if exp else text


class Root(sp.Function):
    """A positive rational to a long decimal power, which SymPy would expand into huge integers."""

    nargs = 2
    is_positive = True

    def _eval_evalf(self, prec: int) -> sp.Expr:
        return sp.Pow(*self.args, evaluate=False)._eval_evalf(prec)

    def _sympystr(self, printer: Any) -> str:
        return "(({})**({}))".format(*map(printer._print, self.args))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = printer._print(sp.Pow(*self.args, evaluate=False))
        return rf"\left({text}\right)^{{{exp}}}" if exp else text


def _height(expr: sp.Expr) -> int:
    return max((max(abs(n.p), n.q).bit_length() - 1 for n in expr.atoms(sp.Rational)), default=0)


def checked(expr: sp.Expr) -> sp.Expr:
    if _height(expr) > _BITS + 10:
        raise InputError(_TOO_LARGE)
    return expr


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if base is sp.E:
        return exp(exponent)
    if exponent.has(t) and abs(base) != 1:
        # The provers split such exponents, and would then raise numbers to their constant parts.
        for round_ in (1, 2, 3):
            with suppress(TypeError):
                _moderate(exponent.xreplace({t: sp.Integer(round_)}), 10**6)
    constant, rest = base.as_coeff_Mul()
    numeric = base.as_independent(*base.free_symbols, as_Add=False)[0] if base.is_Mul else base
    if exponent.is_number and abs(base) != 1 and not base.is_zero and exponent.is_finite:
        size = _height(numeric) if numeric.is_number else 0
        if max(size, 1) * abs(exponent.n(5)) > _BITS:
            raise InputError(_TOO_LARGE)
    if exponent.is_Rational and exponent.q > 500 and constant.is_Rational and abs(constant) != 1:
        if constant.is_zero:
            return base**exponent
        return Root(abs(constant), exponent) * (sp.sign(constant) * rest) ** exponent
    return base**exponent


def exp(x: sp.Expr) -> sp.Expr:
    # SymPy turns exp(c·log b) into b**c.
    parts = []
    for term in sp.Add.make_args(x):
        factor, rest = term.as_coeff_Mul()
        if isinstance(rest, sp.log) and rest.args[0] is not sp.E:
            parts.append(power(rest.args[0], factor))
        else:
            parts.append(sp.exp(_moderate(term, 10**6)))
    return sp.Mul(*parts)


def _moderate(x: sp.Expr, most: int = 450) -> sp.Expr:
    if x.is_number and x.is_finite and abs(x.n(5)) > most:
        raise InputError(_TOO_LARGE)
    return x


def _log(x: sp.Expr, base: sp.Expr | None = None) -> sp.Expr:
    return sp.log(x) if base is None else sp.log(x, base)


def _binomial(n: sp.Expr, k: sp.Expr) -> sp.Expr:
    return sp.binomial(n if k.is_Integer else _moderate(n), _moderate(k))


def _round(x: sp.Expr) -> sp.Expr:
    """Halves go to the even neighbour, as in Python and NumPy."""
    return sp.floor(x + sp.S.Half) - sp.Piecewise((1, sp.Eq(Mod(x, 2), sp.S.Half)), (0, True))


# Each name, with its builder and the numbers of arguments that it takes.
FUNCTIONS: dict[str, tuple[Callable[..., sp.Expr], range]] = {
    name: (build, arity)
    for arity, table in {
        range(1, 2): {
            "sqrt": sp.sqrt,
            "cbrt": sp.cbrt,
            "exp": exp,
            "exp2": lambda x: power(sp.Integer(2), x),
            "expm1": lambda x: exp(x) - 1,
            "ln": sp.log,
            "log2": lambda x: sp.log(x, 2),
            "log10": lambda x: sp.log(x, 10),
            "log1p": lambda x: sp.log(1 + x),
            "loglog": lambda x: sp.log(sp.log(x)),
            "sin": sp.sin,
            "cos": sp.cos,
            "tan": lambda x: sp.sin(x) / sp.cos(x),
            "cot": lambda x: sp.cos(x) / sp.sin(x),
            "atan arctan": sp.atan,
            "asin arcsin": lambda x: 2 * sp.atan(x / (1 + sp.sqrt(1 - x**2))),
            "acos arccos": lambda x: sp.pi / 2 - 2 * sp.atan(x / (1 + sp.sqrt(1 - x**2))),
            "sinh": lambda x: (exp(x) - exp(-x)) / 2,
            "cosh": lambda x: (exp(x) + exp(-x)) / 2,
            "tanh": sp.tanh,
            "asinh arcsinh": lambda x: sp.log(x + sp.sqrt(x**2 + 1)),
            "acosh arccosh": lambda x: sp.log(x + sp.sqrt(x**2 - 1)),
            "atanh arctanh": lambda x: sp.log((1 + x) / (1 - x)) / 2,
            "sigmoid expit": lambda x: 1 / (1 + exp(-x)),
            "erf": sp.erf,
            "floor": sp.floor,
            "ceil ceiling": sp.ceiling,
            "round": _round,
            "int trunc": lambda x: sp.sign(x) * sp.floor(abs(x)),
            "frac": lambda x: Mod(x, 1),
            "float": lambda x: x,
            "heaviside": lambda x: (1 + sp.sign(x)) / 2,
            "digamma": lambda x: sp.harmonic(_moderate(x, 2000) - 1) - sp.EulerGamma,
            "abs fabs": sp.Abs,
            "sign sgn": sp.sign,
            "gamma": lambda x: sp.gamma(_moderate(x)),
            "loggamma lgamma gammaln": lambda x: sp.log(sp.gamma(_moderate(x))),
            "factorial": lambda x: sp.factorial(_moderate(x)),
            "harmonic": lambda x: sp.harmonic(_moderate(x, 2000)),
        },
        range(1, 3): {"log": _log},
        range(2, 3): {
            "pow power": power,
            "root": lambda x, n: power(x, 1 / n),
            "rational fraction": lambda p, q: p / q,
            "mod remainder": Mod,
            "binomial binom comb": _binomial,
        },
        range(3, 4): {"clip": lambda x, low, high: sp.Min(sp.Max(x, low), high)},
        range(2, 30): {"min minimum": sp.Min, "max maximum": sp.Max},
    }.items()
    for names, build in table.items()  # type: ignore[attr-defined]
    for name in names.split()
}


@lru_cache(maxsize=4096)
def lowered(expr: sp.Basic) -> sp.Basic:
    """`expr` without the functions that others define, so that evaluators need fewer rules."""
    if not expr.has(sp.factorial, sp.binomial):
        return expr
    args = [lowered(arg) for arg in expr.args]
    if isinstance(expr, sp.factorial):
        return sp.gamma(args[0] + 1)
    if isinstance(expr, sp.binomial):
        n, k = args
        if k.is_Integer:
            return sp.Mul(*((n - i) / (i + 1) for i in range(k)))
        return sp.gamma(n + 1) / sp.gamma(k + 1) / sp.gamma(n - k + 1)
    return expr.func(*args)


def canonical(constant: sp.Expr) -> sp.Expr:
    """A form in which equal constants usually look equal: log 4 / log 2 becomes 2."""
    if constant.is_Rational:
        return constant
    logs = {
        node: sp.Add(*(n * sp.log(p) for p, n in sp.factorrat(node.args[0], limit=1000).items()))
        for node in constant.atoms(sp.log)
        if node.args[0].is_Rational and node.args[0] > 0
    }
    return sp.expand(constant.xreplace(logs), power_exp=False, power_base=False)
