"""From a formula to its asymptotic series, one rule for each function (Lemma "Expansion")."""

from functools import reduce
from operator import add, mul

import sympy as sp

from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.series import Series, Shallow
from theorycheck.asymptotics.wobbles import (
    ANY,
    NEGATIVE,
    POSITIVE,
    THETA,
    ZERO,
    Signs,
    Wobble,
    Wobbles,
)
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import floor_of, sign_of
from theorycheck.formula.nodes import Mod, Parameter, canonical, gamma, is_smooth, lowered, t
from theorycheck.formula.nodes import power as number_power

_x = sp.Dummy("x", real=True)


class NotReal(Undecided):
    """The formula is undefined or complex in every late round of the branch."""


class Expansion:
    """Series with at most `depth` terms."""

    def __init__(self, wobbles: Wobbles, depth: int) -> None:
        self.wobbles = wobbles
        self.zero = Series((), None, depth)
        self.term = self.zero.term
        self._known = {t: self.term(1, T)}

    def __call__(self, expr: sp.Expr) -> Series:
        if expr not in self._known:
            self._known[expr] = self._expand(lowered(expr))
        return self._known[expr]

    def signs(self, series: Series) -> Signs:
        """The signs that the series may take in late rounds."""
        seen: Signs = frozenset()
        for _, coefficient in series.terms:
            signs = self.wobbles.signs(coefficient)
            seen |= signs - ZERO
            if len(seen) > 1:
                return ANY
            if 0 not in signs:
                return seen
        if series.error is None:
            return seen | ZERO
        raise Shallow

    def _expand(self, expr: sp.Expr) -> Series:
        if expr.has(sp.nan, sp.zoo, sp.I):
            raise NotReal("it is undefined")
        if not expr.free_symbols:
            # Whoever needs the sign of a parameter asks for it; asking here would split the case.
            return self.term(expr if expr.has(Parameter) or sign_of(expr) else 0)
        if expr.is_Add or expr.is_Mul:
            if expr.is_Mul and any(map(_is_exponential, expr.args)):
                return self._product(expr)
            total = reduce(add if expr.is_Add else mul, map(self, expr.args))
            return self._factored(expr, total) if expr.is_Add and not total.terms else total
        if expr.is_Pow and not expr.exp.free_symbols:
            return self.power(self(expr.base), expr.exp)
        if expr.is_Pow and expr.base.is_negative and expr.exp.is_integer:
            return self((-expr.base) ** expr.exp) * self._opaque((-1) ** expr.exp, -1, 1)
        if _is_exponential(expr):
            return self._product(expr)
        if isinstance(expr, sp.Max | sp.Min):
            a, b = expr.args[0], expr.func(*expr.args[1:])
            spread = self.absolute(self(a - b)).times(1 if isinstance(expr, sp.Max) else -1)
            return (self(a + b) + spread).times(sp.S.Half)
        if isinstance(expr, Mod):
            a, b = expr.args
            if a.is_integer and b.is_Integer and b > 0:
                return self._opaque(expr, 0, b - 1) if b > 1 else self.zero
            return self(b) * self.fraction(a / b)
        return self._function(expr, expr.args[0])

    def _factored(self, expr: sp.Expr, cancelled: Series) -> Series:
        """No number of terms tells exp(1/t + 2^−t) from exp(1/t), but their common factor does."""
        if cancelled.error is None or not expr.has(sp.exp):
            return cancelled
        product = sp.factor_terms(sp.expand_power_exp(expr))
        varying = [factor for factor in sp.Mul.make_args(product) if factor.free_symbols]
        return reduce(mul, map(self, product.args)) if len(varying) > 1 else cancelled

    def _function(self, expr: sp.Expr, arg: sp.Expr) -> Series:
        if isinstance(expr, sp.log):
            return self.log_of(arg)
        if isinstance(expr, sp.floor):
            return self(arg) - self.fraction(arg)
        if isinstance(expr, sp.ceiling):
            return self(arg) + self.fraction(-arg)
        if isinstance(expr, sp.Abs):
            return self.absolute(self(arg))
        if isinstance(expr, sp.sin | sp.cos):
            return self._wave(expr)
        if not isinstance(expr, sp.atan | sp.tanh | sp.erf | sp.harmonic):
            raise Undecided(f"no rule expands {expr.func.__name__}")
        x = self(arg)
        if isinstance(expr, sp.harmonic):
            inverse = self._inverse_of_large(x)
            tail = inverse.taylor(lambda k: -_bernoulli(k) / k if k else sp.EulerGamma)
            return self.log(x) + tail
        if x.bounded:
            return self._analytic(expr.func(_x), x)
        if (signs := self.wobbles.signs(x.lead[1])) not in (POSITIVE, NEGATIVE):
            reach = 2 if isinstance(expr, sp.atan) else 1
            return self._opaque(expr, -reach, reach)
        (sign,) = signs
        if isinstance(expr, sp.tanh):
            return self(sign * (1 - 2 / (sp.exp(2 * sign * arg) + 1)))
        if isinstance(expr, sp.erf):
            return self.term(sign) + self.zero.make([], self(sp.exp(-(arg**2))).size)
        inverse = self.power(x, sp.S.NegativeOne)
        return self.term(sign * sp.pi / 2) - self._analytic(sp.atan(_x), inverse)

    def _opaque(self, expr: sp.Expr, low: int, high: int) -> Series:
        return self.term(self.wobbles.add(Wobble(expr, sp.S(low), sp.S(high))))

    def _analytic(self, function: sp.Expr, x: Series) -> Series:
        _, centre, small = x.parts()
        return small.taylor(lambda k: function.diff(_x, k).subs(_x, centre) / sp.factorial(k))

    def _factor(self, x: Series) -> tuple[Scale, sp.Expr, int, Series]:
        """x = scale·coefficient·(1 + small), with the coefficient's sign."""
        if x.size is None:
            raise NotReal("it divides by zero, or takes log(0)")
        scale, coefficient = x.lead
        signs = self.wobbles.signs(coefficient)
        if 0 in signs:
            raise Undecided("an oscillating factor comes arbitrarily close to zero")
        small = x.make(x.terms[1:], x.error).times(1 / coefficient, scale**-1)
        return scale, coefficient, min(signs), small

    def power(self, x: Series, p: sp.Expr) -> Series:
        if p.is_Integer and 0 < p <= 6:
            return reduce(mul, [x] * p)
        if sign_of(p) > 0:
            if x.size is None:
                return x
            touches_zero = x.terms and self.wobbles.signs(x.lead[1]) not in (POSITIVE, NEGATIVE)
            if touches_zero and (p.is_Integer or -1 not in self.signs(x)):
                rest = x.make(x.terms[1:], x.error).size
                error = rest and x.size**p * (rest * x.size**-1) ** (p if sign_of(p - 1) < 0 else 1)
                return x.make([(x.size**p, x.lead[1] ** p)], error)
        scale, coefficient, sign, small = self._factor(x)
        if sign < 0 and not p.is_Integer:
            if not p.has(Parameter) or sign_of(sp.sin(sp.pi * p)):
                raise NotReal("it takes a fractional power of a negative number")
            return self.power(x.times(-1), p).times(sign_of(sp.cos(sp.pi * p)))
        binomial = small.taylor(lambda k: sp.expand(sp.ff(p, k)) / sp.factorial(k))
        return binomial.times(number_power(coefficient, p), scale**p)

    def log(self, x: Series) -> Series:
        scale, coefficient, sign, small = self._factor(x)
        if sign < 0:
            raise NotReal("it takes the logarithm of a negative number")
        constant = canonical(sp.expand_log(sp.log(coefficient)))
        tail = small.taylor(lambda k: sp.Rational((-1) ** (k + 1), k) if k else constant)
        return x.make(scale.log) + tail

    def log_of(self, expr: sp.Expr) -> Series:
        """log(expr), taken factor by factor so that exponents may oscillate and cancel."""
        expr = lowered(expr)
        if isinstance(expr, sp.exp):
            return self(expr.args[0])
        if isinstance(expr, sp.gamma) and not (x := self(expr.args[0])).bounded:
            inverse = self._inverse_of_large(x)
            stirling = inverse.taylor(
                lambda k: sp.bernoulli(k + 1) / (k * (k + 1)) if k else sp.log(2 * sp.pi) / 2
            )
            return (x - self.term(sp.S.Half)) * self.log(x) - x + stirling
        if expr.is_Pow and self._positive(expr.base):
            return self(expr.exp) * self.log_of(expr.base)
        if expr.is_Pow and expr.exp.free_symbols:
            # It is real all the same, if the exponent is a whole number in every round.
            raise Undecided("a varying power has a base that may not be positive")
        if expr.is_Mul and all(map(self._positive, expr.args)):
            return reduce(add, map(self.log_of, expr.args))
        if isinstance(expr, sp.gamma) and expr.free_symbols:
            _, centre, small = self(expr.args[0]).parts()
            if self.wobbles.signs(centre) != POSITIVE:
                raise Undecided("gamma is expanded only where its argument stays above 0")
            return self.term(sp.log(gamma(centre))) + small.make([], small.size)
        x = self(expr)
        if x.terms and 0 in self.wobbles.signs(x.lead[1]) and self.signs(x) == POSITIVE:
            return self._log_between(expr, x)
        return self.log(x)

    def _log_between(self, expr: sp.Expr, x: Series) -> Series:
        """t·sin² t + √t lies between √t and t, so it is Θ(t^((1 + θ)/2)) for some θ_t in [0, 1]."""
        low = next(scale for scale, c in x.terms if self.wobbles.signs(c) == POSITIVE)
        span = x.lead[0] * low**-1
        share = sp.Min(1, sp.Max(0, sp.log(expr / low.expr) / sp.log(span.expr)))
        theta = self.wobbles.add(Wobble(share, sp.S.Zero, sp.S.One, shown=THETA))
        return x.make([*low.log, *((scale, theta * c) for scale, c in span.log)], ONE)

    def _positive(self, expr: sp.Expr) -> bool:
        if expr.is_Pow and self._positive(expr.base):
            return True
        if isinstance(expr, sp.exp | sp.gamma):
            return isinstance(expr, sp.exp) or self._positive(expr.args[0])
        return self.signs(self(expr)) == POSITIVE

    def _product(self, expr: sp.Expr) -> Series:
        """Exponential factors are joined first: in Γ(t + 1)/Γ(t) the large parts cancel."""
        fast, slow = sp.sift(sp.Mul.make_args(expr), _is_exponential, binary=True)
        try:
            x = reduce(add, map(self.log_of, fast))
        except NotReal:
            if len(fast) == 1:
                raise
            return reduce(mul, map(self, expr.args))
        if any(coefficient.free_symbols for _, coefficient in x.large):
            return self._bounded_exp(sp.Mul(*fast), x) * self(sp.Mul(*slow))
        large, constant, small = x.parts()
        tail = small.taylor(lambda k: 1 / sp.factorial(k))
        return tail.times(sp.exp(constant), Scale.exp(large)) * self(sp.Mul(*slow))

    def _bounded_exp(self, expr: sp.Expr, x: Series) -> Series:
        """exp(x) for an oscillating x, as a scale times a wobble in [0, 1]."""
        ceiling = []
        for scale, coefficient in x.large:
            if coefficient.free_symbols:
                top = self.wobbles.ceiling(coefficient)
                if top > 0 and 1 not in self.wobbles.signs(coefficient):
                    continue
                ceiling.append((scale, top))
                break
            ceiling.append((scale, coefficient))
        if 1 in self.signs(x - x.make(ceiling)):
            raise Undecided("an exponent oscillates")
        scale = Scale.exp(ceiling)
        return self._opaque(expr / scale.expr, 0, 1).times(1, scale)

    def _inverse_of_large(self, x: Series) -> Series:
        if x.bounded or self.signs(x) != POSITIVE:
            raise Undecided("gamma and harmonic numbers are expanded only at +∞")
        return self.power(x, sp.S.NegativeOne)

    def absolute(self, x: Series) -> Series:
        if x.size is None or not x.terms:
            return x
        scale, coefficient = x.lead
        signs = self.wobbles.signs(coefficient)
        if 0 not in signs:
            return x.times(min(signs))
        return x.make([(scale, sp.Abs(coefficient))], x.make(x.terms[1:], x.error).size)

    def _wave(self, expr: sp.Expr) -> Series:
        try:
            large, angle, small = self(expr.args[0]).parts()
        except Shallow:
            if self.zero.depth < 4:
                raise
            return self._opaque(expr, -1, 1)
        if any(coefficient.free_symbols for _, coefficient in large):
            return self._opaque(expr, -1, 1)
        for part, error in (self.wobbles.angle(*term) for term in large):
            angle, small = angle + part, small + small.make([], error)
        return small.taylor(lambda k: expr.func(angle + k * sp.pi / 2) / sp.factorial(k))

    def fraction(self, expr: sp.Expr) -> Series:
        """expr − floor(expr)."""
        expr = sp.Add(*(term for term in sp.Add.make_args(expr) if not term.is_integer))
        x = self(expr)
        wobble = Wobble(expr - sp.floor(expr), sp.S.Zero, sp.S.One)
        if x.bounded:
            _, constant, small = x.parts()
            if not constant.free_symbols:
                whole = floor_of(constant)
                signs = self.signs(small) if sign_of(constant - whole) == 0 else POSITIVE
                if signs == NEGATIVE or -1 not in signs:
                    return x - self.term(whole - int(signs == NEGATIVE))
        elif x.terms and (is_smooth(expr) or _is_nearly_smooth(x)):
            wobble.scale, wobble.turns = x.lead
        return self.term(self.wobbles.add(wobble))


def _is_nearly_smooth(x: Series) -> bool:
    """Whether x is a smooth function up to o(1). An error of order 1 may hide a floor."""
    wobbling = any(coefficient.free_symbols for scale, coefficient in x.terms if scale >= ONE)
    return not wobbling and (x.error is None or x.error < ONE)


def _is_exponential(expr: sp.Expr) -> bool:
    if expr.is_Pow and not expr.exp.free_symbols:
        return isinstance(expr.base, sp.gamma) and bool(expr.free_symbols)
    varying = expr.is_Pow and not expr.base.is_negative
    return bool(expr.free_symbols) and (varying or isinstance(expr, sp.exp | sp.gamma))


def _bernoulli(k: int) -> sp.Expr:
    return -sp.S.Half if k == 1 else sp.bernoulli(k)
