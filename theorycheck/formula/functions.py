"""The functions that a formula may name, each built from the few nodes that the provers know."""

from collections.abc import Callable

import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.formula.balls import RELATIONS, floor_of, sign_of
from theorycheck.formula.nodes import Abs, Mod, atan, binomial, exp, gamma, moderate, power

Builder = Callable[..., sp.Expr]

# SymPy compares constants in floating point, and so takes erf(100) for 1. In the builders that
# branch on a constant, balls decide instead.


def relation(sign: str, a: sp.Expr, b: sp.Expr) -> sp.Basic:
    if (a - b).is_number:
        return sp.S(RELATIONS[sign](sign_of(a - b), 0))
    return sp.Rel(a, b, sign)


def floor(x: sp.Expr) -> sp.Expr:
    return sp.Integer(floor_of(x)) if x.is_number else sp.floor(x)


def ceiling(x: sp.Expr) -> sp.Expr:
    return -floor(-x) if x.is_number else sp.ceiling(x)


def sign(x: sp.Expr) -> sp.Expr:
    return sp.Integer(sign_of(x)) if x.is_number else sp.sign(x)


def absolute(x: sp.Expr) -> sp.Expr:
    return sign(x) * x if x.is_number else Abs(x)


def remainder(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return a - b * floor(a / b) if a.is_number and b.is_number else Mod(a, b)


def _extreme(node: Builder, side: int) -> Builder:
    def build(*args: sp.Expr) -> sp.Expr:
        constants, varying = sp.sift(args, lambda arg: arg.is_number, binary=True)
        while len(constants) > 1:
            constants.pop(sign_of(constants[0] - constants[1]) == side)
        return node(*constants, *varying)

    return build


_minimum, _maximum = _extreme(sp.Min, -1), _extreme(sp.Max, 1)


def _round(x: sp.Expr) -> sp.Expr:
    """Halves go to the even neighbour, as in Python and NumPy."""
    down = relation("==", remainder(x, sp.Integer(2)), sp.S.Half)
    return floor(x + sp.S.Half) - sp.Piecewise((1, down), (0, True))


def _log(x: sp.Expr, base: sp.Expr | None = None) -> sp.Expr:
    return sp.log(x) if base is None else sp.log(x, base)


def _arcsine(x: sp.Expr) -> sp.Expr:
    return 2 * atan(x / (1 + sp.sqrt(1 - x**2)))


def _gamma(x: sp.Expr) -> sp.Expr:
    return gamma(moderate(x))


def _harmonic(x: sp.Expr) -> sp.Expr:
    return sp.harmonic(moderate(x, 2000))


def _digamma(x: sp.Expr) -> sp.Expr:
    return _harmonic(x - 1) - sp.EulerGamma


def _polygamma(order: sp.Expr, x: sp.Expr) -> sp.Expr:
    if order != 0:
        raise InputError("polygamma is read only at the order 0; write its asymptotic form")
    return _digamma(x)


_BY_ARITY: dict[range, dict[str, Builder]] = {
    range(1, 2): {
        "sqrt": sp.sqrt,
        "rsqrt": lambda x: 1 / sp.sqrt(x),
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
        "atan arctan": atan,
        "asin arcsin": _arcsine,
        "acos arccos": lambda x: sp.pi / 2 - _arcsine(x),
        "sinh": lambda x: (exp(x) - exp(-x)) / 2,
        "cosh": lambda x: (exp(x) + exp(-x)) / 2,
        "tanh": sp.tanh,
        "asinh arcsinh": lambda x: sp.log(x + sp.sqrt(x**2 + 1)),
        "acosh arccosh": lambda x: sp.log(x + sp.sqrt(x**2 - 1)),
        "atanh arctanh": lambda x: sp.log((1 + x) / (1 - x)) / 2,
        "sigmoid expit": lambda x: 1 / (1 + exp(-x)),
        "erf": sp.erf,
        "floor": floor,
        "ceil ceiling": ceiling,
        "round": _round,
        "int trunc": lambda x: sign(x) * floor(absolute(x)),
        "frac": lambda x: remainder(x, sp.S.One),
        "float": lambda x: x,
        "heaviside": lambda x: (1 + sign(x)) / 2,
        "abs fabs": absolute,
        "sign sgn": sign,
        "gamma": _gamma,
        "loggamma lgamma gammaln": lambda x: sp.log(_gamma(x)),
        "digamma": _digamma,
        "factorial": lambda x: sp.factorial(moderate(x)),
        "harmonic": _harmonic,
    },
    range(1, 3): {"log": _log},
    range(2, 3): {
        "pow power": power,
        "root": lambda x, n: power(x, 1 / n),
        "rational fraction": lambda p, q: p / q,
        "mod remainder": remainder,
        "binomial binom comb": binomial,
        "rf risingfactorial poch": lambda x, n: _gamma(x + n) / _gamma(x),
        "polygamma": _polygamma,
    },
    range(3, 4): {"clip": lambda x, low, high: _minimum(_maximum(x, low), high)},
    range(2, 30): {"min minimum": _minimum, "max maximum": _maximum},
}

# Each name, with its builder and the numbers of arguments that it takes.
FUNCTIONS: dict[str, tuple[Builder, range]] = {
    name: (build, arity)
    for arity, table in _BY_ARITY.items()
    for names, build in table.items()
    for name in names.split()
}
