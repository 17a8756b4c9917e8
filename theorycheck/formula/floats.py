"""Formulas over blocks of rounds in float64, with a running bound on the error.

Rounds whose bound is too wide, through cancellation, overflow or a near tie in a floor or a
comparison, are computed again in extended precision if the machine has it, and then in balls.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy as sp

from theorycheck.formula.balls import (
    RELATIONS,
    Undefined,
    Unsure,
    Value,
    as_power,
    value_at,
    values_at,
)
from theorycheck.formula.given import GivenSteps
from theorycheck.formula.nodes import Lookup, Mod, lowered, t
from theorycheck.formula.powers import Rounds, as_array, powers

TOLERANCE = 1e-12
# An absolute error this small is accepted whatever the value.
NEGLIGIBLE = 1e-300
# Only the IEEE formats of 80 and 128 bits. Elsewhere long double is float64, or a pair of them.
EXTENDED = np.longdouble if np.finfo(np.longdouble).nmant in (63, 112) else np.float64
_EPS = float(np.finfo(float).eps)
# What NumPy's exp, log, power and so on may be off by, in units of the last place.
_LIBRARY_ULPS = 4
# Up to this relative error, twice the first-order term bounds the error of a power.
_FIRST_ORDER = 0.01
# An angle with more error than this is worth taking apart.
_WIDE_ANGLE = TOLERANCE / 16
# More than any number that loses digits by underflow is off by.
_UNDERFLOW = 1e-305

# One number that serves all rounds, or an array with one for each; NumPy treats both alike.
type Numbers = Any
Pair = tuple[Numbers, Numbers]  # values, and bounds on their absolute errors


class UndefinedAt(ArithmeticError):
    def __init__(self, round_: int) -> None:
        self.round = round_


def evaluate(expr: sp.Expr, rounds: Rounds) -> tuple[np.ndarray, float]:
    """The values at `rounds`, and a bound on their relative errors."""
    if isinstance(expr, GivenSteps):
        return expr.at(as_array(rounds)), 0.0
    last = max(rounds.start, rounds.stop) if isinstance(rounds, range) else rounds.max(initial=0)
    if (law := _power_law(expr)) and (law[1] == 0 or last <= 2**53):
        return _evaluate_law(*law, rounds)
    rounds = as_array(rounds)
    values, wrong, worst = _attempt(expr, rounds, np.float64)
    if wrong.size:
        values[wrong], again, _ = _attempt(expr, rounds[wrong], EXTENDED)
        wrong, worst = wrong[again][::-1], TOLERANCE
        try:
            values[wrong] = [as_float(x) for x in values_at(expr, rounds[wrong], 53)]
        except Undefined, Unsure:
            raise UndefinedAt(next(int(n) for n in rounds[wrong] if not defined(expr, n))) from None
    return values, worst


def with_errors(
    expr: sp.Expr, rounds: np.ndarray, number: type[np.floating], known: Mapping[sp.Symbol, Pair]
) -> Pair:
    """In numbers of this type, with those `known` for the symbols other than t."""
    block = _Block(rounds, number)
    block.known.update(known)
    return block(lowered(expr))


@lru_cache(maxsize=4096)
def _power_law(expr: sp.Expr) -> tuple[float, float] | None:
    """c and p, if `expr` is a c·t^p that can neither cancel nor leave float64's range."""
    if (law := as_power(expr)) and 1e-100 < abs(law[0]) < 1e100:
        return float(law[0]), float(law[1])
    return None


def _evaluate_law(factor: float, power: float, rounds: Rounds) -> tuple[np.ndarray, float]:
    if power == 0:
        return np.full(len(rounds), factor), _EPS
    values, ulps = powers(rounds, power)
    if factor != 1:
        values *= factor
    # The power, the factor and their product are rounded. So is a fractional exponent, and
    # log t < 37 magnifies that.
    error = (_LIBRARY_ULPS + ulps + 1) * _EPS
    return values, error if power.is_integer() else error + 37 * abs(power) * _EPS / 2


def defined(expr: sp.Expr, round_: int) -> bool:
    try:
        value_at(expr, round_, 53)
    except Undefined, Unsure:
        return False
    return True


def as_float(value: Value) -> float:
    try:
        return float(value)
    except OverflowError:
        return np.inf if value > 0 else -np.inf


def _attempt(
    expr: sp.Expr, rounds: np.ndarray, dtype: type
) -> tuple[np.ndarray, np.ndarray, float]:
    with np.errstate(all="ignore"):
        value, error = with_errors(expr, rounds, dtype, {})
        relative = error / (abs(value) + NEGLIGIBLE / TOLERANCE)
        worst = float(np.max(relative))
        values = np.full(rounds.shape, value, float)
    if worst <= TOLERANCE:
        return values, np.empty(0, int), worst
    return values, np.flatnonzero(~np.broadcast_to(relative <= TOLERANCE, rounds.shape)), TOLERANCE


class _Block:
    def __init__(self, rounds: np.ndarray, number: type[np.floating]) -> None:
        self.number, self.eps = number, np.finfo(number).eps
        self.library_eps = _LIBRARY_ULPS * self.eps
        self.known: dict[sp.Basic, Pair] = {t: self.rounded(rounds.astype(number), 0.0, True)}

    def __call__(self, expr: sp.Basic) -> Pair:
        if expr not in self.known:
            self.known[expr] = self.compute(expr)
        return self.known[expr]

    def compute(self, expr: sp.Basic) -> Pair:
        if isinstance(expr, sp.Piecewise):
            value: Numbers = np.nan
            error: Numbers = np.nan
            for piece, condition in reversed(expr.args):
                (new, new_error), (holds, doubt) = self(piece), self.condition(condition)
                value = np.where(holds, new, value)
                error = np.where(doubt, np.inf, np.where(holds, new_error, error))
            return value, error
        if not expr.free_symbols:
            return self.constant(expr)
        if expr.is_Add or expr.is_Mul:
            exact = all(arg.is_integer for arg in expr.args)
            step = self.add if expr.is_Add else self.multiply
            return reduce(lambda a, b: self.rounded(*step(a, b), exact), map(self, expr.args))
        if expr.is_Pow:
            return self.power(*expr.args)
        if isinstance(expr, sp.Max | sp.Min):
            values, errors = zip(*map(self, expr.args))
            pick: np.ufunc = np.maximum if isinstance(expr, sp.Max) else np.minimum
            value = reduce(pick, values)
            return value, sum(
                np.where(abs(v - value) > 2 * e, 0, e) for v, e in zip(values, errors)
            )
        if isinstance(expr, Lookup):
            index, doubt = self(expr.args[0])
            value = np.array(expr.args[1].floats, self.number)[
                np.where(doubt, 0, index).astype(int)
            ]
            return value, np.where(doubt, np.inf, _EPS * abs(value))
        if isinstance(expr, Mod):
            a, b = expr.args
            product = self.rounded(*self.multiply(self(-b), self.floor(a / b)), b.is_integer)
            return self.rounded(*self.add(self(a), product), expr.is_integer)
        if isinstance(expr, sp.floor):
            return self.floor(expr.args[0])
        if isinstance(expr, sp.ceiling):
            value, error = self.floor(-expr.args[0])
            return -value, error
        if isinstance(expr, sp.sin | sp.cos):
            return self.wave(expr)
        return self.function(expr)

    def constant(self, expr: sp.Expr) -> Pair:
        if expr.is_Rational and max(abs(expr.p), expr.q) < 2**53:
            value = self.number(expr.p) / expr.q
            return value, 0.0 if expr.q & (expr.q - 1) == 0 else self.eps * abs(value) / 2
        if not defined(expr, 1):
            return self.number(np.nan), np.nan
        high = as_float(value_at(expr, 1, 80))
        if not NEGLIGIBLE < abs(high) < np.inf:
            return self.number(high), np.inf
        value = self.number(high) + float(value_at(expr - sp.Rational(high), 1, 20))
        return value, self.eps * abs(value)

    def rounded(self, value: Numbers, error: Numbers, integers: bool | None = False) -> Pair:
        if integers and np.max(abs(value)) < 2**53:
            return value, error
        return value, error + self.eps * abs(value)

    def called(self, value: np.ndarray, error: np.ndarray | float) -> Pair:
        """The result of a library function, whose argument brought `error`."""
        return value, error + self.library_eps * abs(value)

    def add(self, a: Pair, b: Pair) -> Pair:
        return a[0] + b[0], a[1] + b[1]

    def multiply(self, a: Pair, b: Pair) -> Pair:
        error = 0.0 if _exact(a[1]) else a[1] * (abs(b[0]) + b[1])
        value, error = a[0] * b[0], error if _exact(b[1]) else error + b[1] * abs(a[0])
        return value, _underflow(value, error, lambda: _is_zero(a) | _is_zero(b))

    def power(self, base: sp.Expr, exponent: sp.Expr) -> Pair:
        (x, dx), (p, dp) = self(base), self(exponent)
        if base == -1 and exponent.is_integer:
            return 1 - 2 * (p - 2 * np.floor(p / 2)), np.where(dp == 0, 0.0, np.inf)
        value = 1 / x if exponent == -1 else x**p
        # The change of log(x^p) is at most dp·|log x| + (|p| + dp)·dx/(|x| − dx).
        relative: Numbers = self.eps if exponent == -1 else self.library_eps
        if not _exact(dp):
            log = np.log(np.max(x)) if base == t else abs(np.log(np.where(x == 0, 1, x)))
            relative = relative + 2 * np.where(dp == 0, 0, dp * log)
        if not _exact(dx):
            share = np.where(dx == 0, 0, dx / abs(x))
            relative = relative + np.where(share < _FIRST_ORDER, 2 * (abs(p) + dp) * share, np.inf)
        if not np.max(relative) < _FIRST_ORDER:
            relative = np.where(relative < _FIRST_ORDER, relative, np.inf)
        if base.is_integer and exponent.is_integer and exponent.is_nonnegative:
            exact = (dx == 0) & (dp == 0) & (abs(value) < 2**53)
            return np.where(exact, np.rint(value), value), np.where(exact, 0, relative * abs(value))
        return value, _underflow(value, relative * abs(value), lambda: _is_zero((x, dx)) & (p > dp))

    def floor(self, expr: sp.Expr) -> Pair:
        top, bottom = expr.as_numer_denom()
        if top.is_integer and bottom.is_integer:
            (a, da), (b, db) = self(top), self(bottom)
            sure = (da == 0) & (db == 0) & (abs(a) < 2**52) & (b != 0)
            return np.floor(a / b), _doubt(sure)
        x, dx = self(expr)
        return np.floor(x), _doubt(np.floor(x - 2 * dx) == np.floor(x + 2 * dx))

    def wave(self, expr: sp.Expr) -> Pair:
        function = np.sin if isinstance(expr, sp.sin) else np.cos
        top, bottom = _in_half_turns(expr.args[0])
        if top.is_integer and bottom.is_Integer and bottom < 10**5:
            # Whole turns come off exactly, and the zeros are exact.
            steps, doubt = self(Mod(top, 2 * bottom))
            table = _half_turns(int(bottom), isinstance(expr, sp.cos), np.dtype(self.number))
            value = table[np.where(doubt == 0, steps, 0).astype(int)]
            return value, np.where(doubt == 0, 2 * self.library_eps * abs(value), np.inf)
        x, dx = self(expr.args[0])
        value, error = self.called(function(x), dx)
        if not np.max(dx) > _WIDE_ANGLE or not (parts := _whole_and_rest(expr.args[0])):
            return value, error
        (k, dk), (rest, drest) = map(self, parts)
        slope = np.cos(k) if function is np.sin else -np.sin(k)
        # The sizes of the two products add up to at most 1.
        added = function(k) * np.cos(rest) + slope * np.sin(rest)
        closer = dk + drest + 3 * self.library_eps
        return np.where(closer < error, added, value), np.fmin(closer, error)

    def function(self, expr: sp.Expr) -> Pair:
        x, dx = self(expr.args[0])
        if isinstance(expr, sp.exp):
            value = np.exp(x)
            error = value * (np.expm1(dx) + self.library_eps)
            if np.max(dx) > 1:
                # A value that underflows would hide how large it might be.
                error = np.where(dx > 1, 2 * np.exp(x + 2 * dx), error)
            return value, _underflow(value, error, lambda: False)
        if isinstance(expr, sp.log):
            return self.called(np.log(x), np.where(x > 2 * dx, 2 * dx / x, np.nan))
        if isinstance(expr, sp.Abs):
            return abs(x), dx
        if isinstance(expr, sp.sign):
            return np.sign(x), _doubt((abs(x) > dx) | (dx == 0))
        if isinstance(expr, sp.atan | sp.tanh):
            value = np.arctan(x) if isinstance(expr, sp.atan) else np.tanh(x)
            return self.called(value, dx / (1 + np.maximum(abs(x) - dx, 0) ** 2))
        if isinstance(expr, sp.harmonic):
            from scipy.special import digamma

            value = digamma(np.asarray(x + 1, float)) + np.euler_gamma
            return value, np.where(x >= 1 + 2 * dx, 2 * dx / x + 2e-15 * value, np.inf)
        return x, np.inf

    def condition(self, test: sp.Basic) -> tuple[Numbers, Numbers]:
        """Where `test` holds, and where that is in doubt."""
        if isinstance(test, sp.Rel):
            x, dx = self(test.lhs - test.rhs)
            return RELATIONS[test.rel_op](x, 0), ~np.asarray((abs(x) > 2 * dx) | (dx == 0))
        if not test.args:
            return bool(test), False
        if not isinstance(test, sp.And | sp.Or):
            return self.condition(test.to_nnf())
        holds, doubts = zip(*map(self.condition, test.args))
        combine: np.ufunc = np.logical_and if isinstance(test, sp.And) else np.logical_or
        return reduce(combine, holds), reduce(np.logical_or, doubts)


@lru_cache(maxsize=4096)
def _in_half_turns(angle: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    return (angle / sp.pi).expand().as_numer_denom()


@lru_cache(maxsize=4096)
def _whole_and_rest(angle: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    """A whole number and a small rest, which add up to the angle but for whole turns."""
    top, bottom = _in_half_turns(angle)
    if top.is_integer and bottom.is_integer:
        return sp.S.Zero, sp.pi * Mod(top, 2 * bottom) / bottom
    top, bottom = angle.as_numer_denom()
    if top.is_integer and bottom.is_integer:
        return sp.floor(angle), Mod(top, bottom) / bottom
    return None


def _exact(error: Numbers) -> bool:
    return np.ndim(error) == 0 and error == 0


def _doubt(sure: Numbers) -> Numbers:
    return 0.0 if np.all(sure) else np.where(sure, 0.0, np.inf)


def _is_zero(pair: Pair) -> np.ndarray:
    return (pair[0] == 0) & (pair[1] == 0)


def _underflow(
    value: Numbers, error: Numbers, truly_zero: Callable[[], np.ndarray | bool]
) -> Numbers:
    """An underflow is not an exact zero: a large factor may bring it back."""
    if np.min(abs(value)) > NEGLIGIBLE:
        return error
    lost = (abs(value) <= NEGLIGIBLE) & ~np.asarray(truly_zero())
    return np.where(lost, error + _UNDERFLOW, error)


@lru_cache(maxsize=64)
def _half_turns(parts: int, cosine: bool, dtype: np.dtype) -> np.ndarray:
    """sin or cos of π·k/parts for k < 2·parts.

    Whole numbers bring the angle into [0, π/2]. There the sine does not magnify a relative error,
    so that the three roundings of the angle cost fewer units than the library may.
    """
    # The angle is π·halves/(2·parts), and a cosine is a sine a quarter turn on.
    halves = (2 * np.arange(2 * parts) + cosine * parts) % (4 * parts)
    sign, halves = np.where(halves < 2 * parts, 1, -1), halves % (2 * parts)
    share = np.minimum(halves, 2 * parts - halves).astype(dtype) / (2 * parts)
    return (sign * np.sin(share * np.arccos(dtype.type(-1)))).astype(dtype)
