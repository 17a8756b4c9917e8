"""The nodes of formulas, and constructors that refuse numbers too large to hold.

SymPy simplifies as it builds, from what it believes of each function's sign and type. Where those
beliefs are wrong, a subclass here withdraws them. So tell nodes apart with isinstance.
"""

from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Protocol

import sympy as sp
from sympy.printing.printer import Printer

from theorycheck.core import limits
from theorycheck.core.errors import InputError, Undecided
from theorycheck.formula.outward import Interval

t = sp.Symbol("t", integer=True, positive=True)

_BITS = int(limits.NUMBER_DIGITS * 3.33)
_TOO_LARGE = f"a number would have more than {limits.NUMBER_DIGITS:,} digits; use a smaller one"


class atan(sp.atan):
    """SymPy calls the arctangent of every rational irrational, and so non-zero, even at 0."""

    _eval_is_rational = None


class gamma(sp.gamma):
    """SymPy takes the sign from the parity of floor(x), which is right only for x < 0."""

    def _eval_is_positive(self) -> bool | None:
        return self.args[0].is_positive or None

    _eval_is_real = _eval_is_positive


class Abs(sp.Abs):
    """Every value is real here, whereas SymPy splits what may be complex into its parts."""

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        if x.is_real:
            return sp.Abs(x)
        return cls(-x) if x.could_extract_minus_sign() else None


class Mod(sp.Function):
    """a − b·floor(a/b). Unlike SymPy's Mod it rewrites nothing but numbers."""

    nargs = 2

    @classmethod
    def eval(cls, a: sp.Expr, b: sp.Expr) -> sp.Expr | None:
        if b.is_zero:
            return sp.nan
        return a - b * sp.floor(a / b) if a.is_Rational and b.is_Rational else None

    def _eval_is_integer(self) -> bool | None:
        return (all(arg.is_integer for arg in self.args) and self.args[1].is_nonzero) or None

    def _eval_is_nonnegative(self) -> bool | None:
        return (self.args[0].is_real and self.args[1].is_positive) or None

    def _latex(self, printer: Printer, exp: str | None = None) -> str:
        text = r"\left({} \bmod {}\right)".format(*map(printer._print, self.args))
        return f"{text}^{{{exp}}}" if exp else text


class Root(sp.Function):
    """A positive rational to a long decimal power, which SymPy would expand into huge integers."""

    nargs = 2
    is_positive = True

    def _eval_evalf(self, prec: int) -> sp.Expr:
        return sp.Pow(*self.args, evaluate=False)._eval_evalf(prec)

    def _sympystr(self, printer: Printer) -> str:
        return "(({})**({}))".format(*map(printer._print, self.args))

    def _latex(self, printer: Printer, exp: str | None = None) -> str:
        text = printer._print(sp.Pow(*self.args, evaluate=False))
        return rf"\left({text}\right)^{{{exp}}}" if exp else text


class Table(sp.AtomicExpr):
    """Rational numbers, as one node."""

    is_number = False
    values: tuple[sp.Rational, ...]
    _key: str

    def __new__(cls, values: tuple[sp.Rational, ...]) -> Table:
        made = super().__new__(cls)
        made.values, made._key = values, str([(value.p, value.q) for value in values])
        return made

    def __getnewargs__(self) -> tuple[tuple[sp.Rational, ...]]:
        return (self.values,)

    def _hashable_content(self) -> tuple[str]:
        return (self._key,)

    @cached_property
    def ends(self) -> tuple[sp.Rational, sp.Rational]:
        return min(self.values), max(self.values)

    def around(self, index: Interval) -> tuple[sp.Rational, ...]:
        """Numbers whose hull holds the entry at every such index."""
        is_known = index.low == index.high == index.floor().low
        return (self.values[int(index.low)],) if is_known else self.ends

    @cached_property
    def floats(self) -> list[float]:
        return [value.p / value.q for value in self.values]


class Lookup(sp.Function):
    """An entry of a table, at an index that counts from 0."""

    nargs = 2
    is_real = True

    @classmethod
    def eval(cls, index: sp.Expr, table: Table) -> sp.Expr | None:
        return table.values[index] if index.is_Integer else None

    def _sympystr(self, printer: Printer) -> str:
        index, values = printer._print(self.args[0]), self.args[1].values
        cases = "".join(f"({value}, Eq({index}, {k})), " for k, value in enumerate(values) if value)
        return f"Piecewise({cases}(0, True))"

    def _latex(self, printer: Printer, exp: str | None = None) -> str:
        first = ", ".join(map(printer._print, self.args[1].values[:4]))
        text = rf"\left({first}, \ldots\right)_{{{printer._print(self.args[0])}}}"
        return f"{text}^{{{exp}}}" if exp else text


class Oracle(Protocol):
    """It answers for all values of the parameters in one case."""

    @property
    def sample(self) -> dict[Parameter, sp.Expr] | None: ...

    def sign(self, constant: sp.Expr) -> int: ...

    def floor(self, constant: sp.Expr) -> int: ...


class Parameter(sp.AtomicExpr):
    """A free parameter within one case. To the provers it is a real constant, like π, whose signs
    come from the case. No ball encloses it."""

    is_real, is_commutative, is_number = True, True, False
    symbol: sp.Symbol
    case: Oracle

    def __new__(cls, symbol: sp.Symbol, case: Oracle) -> Parameter:
        made = super().__new__(cls)
        made.symbol, made.case = symbol, case
        return made

    def _hashable_content(self) -> tuple[str, int]:
        return self.symbol.name, id(self.case)

    def _sympystr(self, printer: Printer) -> str:
        return printer._print(self.symbol)

    _latex = _sympystr


def case_of(expr: sp.Basic) -> Oracle | None:
    return next((parameter.case for parameter in expr.atoms(Parameter)), None)


def at_a_sample(expr: sp.Expr) -> sp.Expr:
    """For a guess, or for a second opinion."""
    if (case := case_of(expr)) is None:
        return expr
    if case.sample is None:
        raise Undecided("no point of this case is known, and it may be empty")
    return substituted(expr, case.sample)


def _height(expr: sp.Expr) -> int:
    return max((max(abs(n.p), n.q).bit_length() - 1 for n in expr.atoms(sp.Rational)), default=0)


def checked(expr: sp.Expr) -> sp.Expr:
    if _height(expr) > _BITS + 10:
        raise InputError(_TOO_LARGE)
    return expr


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if base is sp.E:
        return exp(exponent)
    if exponent.has(t) and base not in (1, -1):
        # The provers split such exponents, and would then raise numbers to their constant parts.
        for round_ in (1, 2, 3):
            with suppress(TypeError):
                moderate(exponent.xreplace({t: sp.Integer(round_)}), 10**6)
    constant, rest = base.as_coeff_Mul()
    numeric = base.as_independent(*base.free_symbols, as_Add=False)[0] if base.is_Mul else base
    if exponent.is_number and base not in (1, -1) and not base.is_zero and exponent.is_finite:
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
            parts.append(sp.exp(moderate(term, 10**6)))
    return sp.Mul(*parts)


def moderate(x: sp.Expr, most: int = 450) -> sp.Expr:
    if x.is_number and x.is_finite and abs(x.n(5)) > most:
        raise InputError(_TOO_LARGE)
    return x


def binomial(n: sp.Expr, k: sp.Expr) -> sp.Expr:
    """A polynomial for a whole number k, and otherwise by the gamma function."""
    if moderate(k).is_Integer:
        return sp.Mul(*((n - i) / (i + 1) for i in range(k))) if k >= 0 else sp.S.Zero
    value = gamma(moderate(n) + 1) / gamma(k + 1) / gamma(n - k + 1)
    if n.is_integer and k.is_integer:
        return sp.Piecewise((0, (k < 0) | ((k > n) & (n >= 0))), (value, True))
    return value


@lru_cache(maxsize=4096)
def lowered(expr: sp.Basic) -> sp.Basic:
    """`expr` without the functions that others define, so that evaluators need fewer rules."""
    if not expr.has(sp.factorial, sp.binomial):
        return expr
    args = [lowered(arg) for arg in expr.args]
    if isinstance(expr, sp.factorial):
        return gamma(args[0] + 1)
    return binomial(*args) if isinstance(expr, sp.binomial) else expr.func(*args)


@lru_cache(maxsize=256)
def derivative(expr: sp.Expr) -> sp.Expr:
    return expr.diff(t)


def is_smooth(expr: sp.Expr) -> bool:
    """Whether `expr` is built from powers, exp, log and atan, which cannot oscillate."""
    calls = (node for node in expr.atoms(sp.Function, sp.Min, sp.Max) if node.has(t))
    bases = (node.base for node in expr.atoms(sp.Pow) if node.exp.has(t))
    plain = all(isinstance(node, sp.exp | sp.log | sp.atan) for node in calls)
    return plain and all(base.is_positive for base in bases)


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


def substituted(expr: sp.Expr, known: dict[sp.Basic, sp.Basic]) -> sp.Expr:
    try:
        return expr.xreplace(known)
    except (TypeError, ValueError) as error:
        # SymPy has no exception of its own for comparing what is not real.
        if "compar" not in str(error):
            raise
        raise Undecided("a condition has no real value on some class of rounds") from None


def _is_algebraic_in_t(expr: sp.Expr) -> bool:
    nodes = list(sp.preorder_traversal(expr))
    is_plain = (x == t or x.is_Rational or x.is_Add or x.is_Mul or x.is_Pow for x in nodes)
    return all(is_plain) and t in nodes


def _by_parity(function: type[sp.Function], x: sp.Expr) -> sp.Expr:
    """All that SymPy would do with such an argument. Its search for special values would take
    most of the time of a large table."""
    if not x.could_extract_minus_sign():
        return function(x, evaluate=False)
    value = function(-x, evaluate=False)
    return value if function is sp.cos else -value


def with_values(expr: sp.Basic, values: dict[sp.Symbol, sp.Expr]) -> sp.Basic:
    """Numbers put in for symbols, under the limits on size that the reader has."""
    if not expr.has(*values):
        return expr
    if expr.is_Symbol:
        return values[expr]
    if isinstance(expr, sp.Piecewise):
        # A piece that is not chosen need not be defined.
        tests = ((piece, with_values(test, values)) for piece, test in expr.args)
        return sp.Piecewise(
            *((with_values(x, values), test) for x, test in tests if test != sp.false)
        )
    args = [with_values(arg, values) for arg in expr.args]
    if isinstance(expr, sp.Rel) and not all(
        arg.is_real is not False and arg is not sp.nan for arg in args
    ):
        raise InputError("a condition has no real value")
    if isinstance(expr, sp.sin | sp.cos | sp.atan | sp.tanh) and _is_algebraic_in_t(args[0]):
        return _by_parity(expr.func, args[0])
    if isinstance(expr, sp.gamma | sp.factorial | sp.binomial | sp.harmonic):
        moderate(args[0])
    return checked(
        power(*args)
        if expr.is_Pow
        else exp(*args)
        if isinstance(expr, sp.exp)
        else expr.func(*args)
    )
