"""Formulas at single points, rigorously: exact rationals where possible, else Arb's balls."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cmp_to_key, lru_cache, reduce

import sympy as sp
from flint import arb, ctx, fmpq, fmpz
from gmpy2 import iroot, mpz

from theorycheck.core.budget import precision_lock
from theorycheck.core.errors import Undecided
from theorycheck.formula.nodes import Lookup, Mod, Parameter, Root, canonical, case_of, lowered, t

type Value = fmpq | arb
Point = Mapping[sp.Symbol, Value]
Rule = Callable[[Point], Value]

_EXACT_BITS = 1 << 14
# With larger parts, SymPy would run out of memory as it writes or simplifies a number.
_WRITTEN_BITS, _SIMPLIFIED_BITS = 1 << 22, 1 << 13
# Up to this length, the root of an integer is quicker than a logarithm and an exponential.
_ROOT_BITS = 3200


class Undefined(ArithmeticError):
    """The formula has no real value here."""


class Unsure(Undecided):
    """The balls are too wide to go on."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """FLINT's precision is shared between threads, so only one may hold it."""
    with precision_lock():
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def value_at(expr: sp.Expr, round_: int, bits: int = 64) -> Value:
    return values_at(expr, [round_], bits)[0]


def values_at(expr: sp.Expr, rounds: Iterable[int], bits: int = 64) -> list[Value]:
    """Values with `bits` correct bits. What cancels to thousands of bits is a ball around 0."""
    rule = compiled(expr)
    with precision(bits + 32):
        return [_accurate(rule, {t: fmpq(int(n))}, bits) for n in rounds]


def value_with(expr: sp.Expr, numbers: dict[sp.Symbol, sp.Rational], bits: int) -> Value:
    """As `value_at`, for a formula in these symbols."""
    rule = compiled(expr)
    with precision(bits + 32):
        return _accurate(rule, {symbol: fmpq(x.p, x.q) for symbol, x in numbers.items()}, bits)


def binary(value: Value, bits: int) -> tuple[int, int]:
    """A mantissa and an exponent of two, good to `bits` bits; a ball around 0 gives 0."""
    if type(value) is fmpq:
        shift = max(0, bits + 2 + value.q.bit_length() - value.p.bit_length())
        return int((value.p << shift) // value.q), -shift
    mantissa, exponent = value.mid().man_exp()
    return (int(mantissa), int(exponent)) if value.rel_accuracy_bits() > 2 else (0, 0)


@lru_cache(maxsize=4096)
def as_power(expr: sp.Expr) -> tuple[sp.Rational, sp.Rational] | None:
    """c and p, if `expr` is c·t^p with rational numbers and a moderate exponent."""
    factor, power = expr.as_coeff_exponent(t)
    return (factor, power) if factor.is_Rational and power.is_Rational and abs(power) < 9 else None


def binaries(expr: sp.Expr, rounds: range, bits: int) -> list[tuple[int, int]]:
    """`binary` of each value. A power c·t^p cannot cancel, so it needs no check of its accuracy."""
    if (law := as_power(expr)) is None:
        return [binary(value, bits) for value in values_at(expr, rounds, bits)]
    factor, power = law
    top, bottom, degree, order = int(factor.p), int(factor.q), -int(power.p), int(power.q)
    if degree >= 0 and (order == 1 or (top > 0 and order * bits <= _ROOT_BITS)):
        below = bottom**order
        shift = bits + 3 + (below * rounds[-1] ** degree).bit_length() // order
        above = mpz(top**order << shift * order)
        powers = (above // (below * n**degree) for n in rounds)
        return [(int(x if order == 1 else iroot(x, order)[0]), -shift) for x in powers]
    with precision(bits + 32):
        c, p = arb(fmpq(top, bottom)), arb(fmpq(power.p, power.q))
        pairs = ((c * arb(n) ** p).mid().man_exp() for n in rounds)
        return [(int(mantissa), int(exponent)) for mantissa, exponent in pairs]


def _accurate(rule: Rule, point: Point, bits: int) -> Value:
    try:
        value = rule(point)
        if type(value) is fmpq or value.rel_accuracy_bits() >= bits:
            return value
    except Unsure:
        value = None
    if ctx.prec < 4 * bits + 6000:
        with precision(ctx.prec * 3):
            return _accurate(rule, point, bits)
    if value is None or not abs(value) < arb(2) ** -(2 * bits + 2000):
        raise Unsure("a formula cannot be evaluated to enough digits")
    return value


@lru_cache(maxsize=1 << 14)
def sign_of(constant: sp.Expr) -> int:
    """The sign of a constant. Zero is proved symbolically, never by smallness."""
    if constant.is_Rational:
        return (constant.p > 0) - (constant.p < 0)
    if case := case_of(constant):
        return case.sign(constant)
    value = _constant(constant, 8)
    if value > 0 or value < 0 or value == 0:
        return (value > 0) - (value < 0)
    if _vanishes(constant, {}):
        return 0
    raise Undecided(f"cannot tell whether the constant {constant} is zero")


def _constant(constant: sp.Expr, bits: int) -> Value:
    try:
        return value_at(constant, 1, bits)
    except Undefined:
        raise Undecided(f"the constant {constant} is not a real number") from None


def compare(a: sp.Expr, b: sp.Expr | int) -> int:
    """The sign of a − b, for constants that may be infinite."""
    infinite = [side for side in (sp.S(a), -sp.S(b)) if side in (sp.oo, -sp.oo)]
    difference = sp.S.Zero if a == b else infinite[0] if infinite else a - b
    return int(sp.sign(difference)) if difference in (sp.oo, -sp.oo) else sign_of(difference)


# A key for sorting constants.
BY_SIZE = cmp_to_key(compare)


def floor_of(constant: sp.Expr) -> int:
    if constant.is_Rational:
        return constant.p // constant.q
    if case := case_of(constant):
        return case.floor(constant)
    whole_bits = int(abs(enclosure(_constant(constant, 8))[0])).bit_length()
    nearest = round(enclosure(_constant(constant, whole_bits + 8))[0])
    return nearest - (sign_of(constant - nearest) < 0)


def enclosure(value: Value) -> tuple[Fraction, Fraction]:
    """Rationals below and above a value."""
    if type(value) is fmpq:
        return (Fraction(int(value.p), int(value.q)),) * 2
    if not abs(value) < arb(2) ** _EXACT_BITS:
        raise Unsure("a value is too large, or too uncertain, to enclose")
    # Astronomically small parts would cost as many digits, so they join the radius.
    tiny = arb(2) ** -_EXACT_BITS
    centre = _dyadic(value.mid()) if abs(value.mid()) > tiny else Fraction(0)
    radius = _dyadic(value.rad()) if value.rad() > tiny else Fraction(0)
    radius += 0 if value == 0 or min(abs(centre), radius) else 2 * _dyadic(tiny)
    return centre - radius, centre + radius


def _dyadic(exact: Value) -> Fraction:
    mantissa, exponent = exact.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _has_part_beyond(bits: int, expr: sp.Expr, point: Point) -> bool:
    """Whether some power in it is above 2^bits, or below 2^−bits."""
    for part in expr.atoms(sp.Pow, sp.exp, sp.gamma):
        with suppress(Undefined, Undecided), precision(128):
            size, limit = abs(arb(compiled(part)(point))), arb(2) ** bits
            if size > limit or 0 < size < 1 / limit:
                return True
    return False


def _vanishes(expr: sp.Expr, point: Point) -> bool:
    """Whether it is proved to be 0 at a rational point."""
    if _has_part_beyond(_WRITTEN_BITS, expr, point):
        return False
    exact = {symbol: sp.Rational(int(x.p), int(x.q)) for symbol, x in point.items()}
    if (constant := canonical(expr.xreplace(exact))) == 0:
        return True
    if _has_part_beyond(_SIMPLIFIED_BITS, expr, point):
        return False
    if sp.simplify(constant) == 0:
        return True
    try:
        return bool(sp.minimal_polynomial(constant).is_Symbol)
    except sp.polys.polyerrors.NotAlgebraic, NotImplementedError:
        return False


def _sign(value: Value, expr: sp.Expr, point: Point) -> int:
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    narrow = ctx.prec > 400 and value.rad() < 2.0**-300
    is_short = all(type(x) is fmpq and x.height_bits() < 400 for x in point.values())
    if narrow and is_short and _vanishes(expr, point):
        return 0
    raise Unsure("a sign is too close to call")


@lru_cache(maxsize=1 << 14)
def compiled(expr: sp.Basic) -> Rule:
    """`expr` as a function of its symbols' values, at the precision in force."""
    expr = lowered(expr)
    if expr.is_Rational:
        number = fmpq(expr.p, expr.q)
        return lambda _: number
    if expr.is_Symbol:
        return lambda point: point[expr]
    if expr in _CONSTANTS:
        return lambda _: _CONSTANTS[expr]()
    if isinstance(expr, sp.Piecewise):
        return _piecewise([(compiled(value), compiled(test)) for value, test in expr.args])
    if isinstance(expr, sp.Rel):
        difference, relation = expr.lhs - expr.rhs, RELATIONS[expr.rel_op]
        rule = compiled(difference)
        return lambda point: relation(_sign(rule(point), difference, point), 0)
    if isinstance(expr, Lookup):
        index, values = compiled(expr.args[0]), expr.args[1].values
        return lambda point: compiled(values[int(index(point))])(point)
    if isinstance(expr, Mod):
        a, b = expr.args
        top, bottom, quotient = compiled(a), compiled(b), _floor(a / b)
        return lambda point: top(point) - bottom(point) * quotient(point)
    if isinstance(expr, sp.floor):
        return _floor(expr.args[0])
    if isinstance(expr, sp.ceiling):
        below = _floor(-expr.args[0])
        return lambda point: -below(point)
    if isinstance(expr, sp.sin | sp.cos) and not (turns := (expr.args[0] / sp.pi).expand()).has(
        sp.pi
    ):
        return _half_turns(compiled(turns), isinstance(expr, sp.cos))
    rules = [compiled(arg) for arg in expr.args]
    if isinstance(expr, sp.sign):
        return lambda point: fmpq(_sign(rules[0](point), expr.args[0], point))
    if isinstance(expr, sp.ITE):
        return lambda point: rules[1 if rules[0](point) else 2](point)
    if isinstance(expr, sp.And | sp.Or):
        combine = all if isinstance(expr, sp.And) else any
        return lambda point: combine(rule(point) for rule in rules)
    kind = next((kind for kind in type(expr).__mro__ if kind in _OPERATIONS), None)
    if kind is None:
        return _unknown if rules or isinstance(expr, Parameter) else _undefined
    operation, first = _OPERATIONS[kind], rules[0]
    if len(rules) == 1:
        return lambda point: operation(first(point))
    return lambda point: reduce(operation, [rule(point) for rule in rules])


def _undefined(_: Point) -> Value:
    raise Undefined


def _unknown(_: Point) -> Value:
    raise Unsure("a formula has a function that cannot be evaluated")


def _piecewise(pieces: list[tuple[Rule, Rule]]) -> Rule:
    return lambda point: next((value for value, test in pieces if test(point)), _undefined)(point)


def _floor(expr: sp.Expr) -> Rule:
    rule = compiled(expr)

    def floor(point: Point) -> Value:
        value = rule(point)
        if type(value) is fmpq:
            return fmpq(value.floor())
        if not (value.rad() < 0.25 and abs(value) < arb(2) ** _EXACT_BITS):
            return value - arb(0.5, 0.5)
        nearest = round(enclosure(value)[0])
        return fmpq(nearest - (_sign(value - nearest, expr - nearest, point) < 0))

    return floor


def _half_turns(turns: Rule, cosine: bool) -> Rule:
    def wave(point: Point) -> Value:
        x = turns(point) + fmpq(cosine, 2)
        if type(x) is not fmpq:
            return x.sin_pi()
        value = arb.sin_pi_fmpq(x)
        return fmpq((2 * value).unique_fmpz(), 2) if value.is_exact() else value

    return wave


def _power(base: Value, exponent: Value) -> Value:
    if type(exponent) is fmpq:
        p, q = exponent.p, exponent.q
        if type(base) is fmpq:
            if base == 0 and p < 0:
                raise Undefined
            if q == 1 and base == -1:
                return fmpq(1 - 2 * (p % 2))
            if q == 1 and abs(p) * base.height_bits() < _EXACT_BITS:
                return base ** int(p)
            if 1 < q <= base.height_bits() and base > 0:
                root = fmpq(base.p.root(int(q)), base.q.root(int(q)))
                if root ** int(q) == base:
                    return _power(root, fmpq(p))
        if q == 1 and 0 < p <= 16:
            # Arb's power gives up on a ball that contains zero.
            return reduce(operator.mul, [base] * int(p))
        if q == 1:
            return _finite(arb(base) ** fmpz(p))
    if base == 1 or (base == 0 and exponent > 0):
        return base
    if base < 0 and (type(exponent) is fmpq or not exponent.contains_integer()):
        raise Undefined
    return _finite(arb(base) ** exponent)


def _finite(value: Value) -> Value:
    if not value.is_finite():
        raise Unsure("a value is too close to the edge of a function's domain")
    return value


def _log(x: Value) -> Value:
    if x <= 0:
        raise Undefined
    return fmpq(0) if x == 1 else _finite(arb(x).log())


def _gamma(x: Value) -> Value:
    if type(x) is fmpq and x.q == 1 and x < 200:
        if x <= 0:
            raise Undefined
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return _finite(arb(x).gamma())


def _harmonic(x: Value) -> Value:
    if type(x) is fmpq and x.q == 1 and x < 200:
        if x < 0:
            raise Undefined
        return fmpq.harmonic(int(x.p))
    return _finite(arb(x + 1).digamma() + arb.const_euler())


def _method(name: str) -> Callable[[Value], Value]:
    return lambda x: _finite(getattr(arb(x), name)())


RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_CONSTANTS: dict[sp.Basic, Callable[[], Value]] = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.true: lambda: True,
    sp.false: lambda: False,
}
_OPERATIONS: dict[type, Callable[..., Value]] = {
    sp.Add: operator.add,
    sp.Mul: operator.mul,
    sp.Not: operator.not_,
    sp.Pow: _power,
    Root: _power,
    sp.Abs: abs,
    sp.Max: lambda a, b: a if a >= b else b if b >= a else arb(a).max(arb(b)),
    sp.Min: lambda a, b: a if a <= b else b if b <= a else arb(a).min(arb(b)),
    sp.log: _log,
    sp.gamma: _gamma,
    sp.harmonic: _harmonic,
}
_OPERATIONS |= {f: _method(f.__name__) for f in (sp.exp, sp.sin, sp.cos, sp.atan, sp.tanh, sp.erf)}
