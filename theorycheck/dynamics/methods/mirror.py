"""A separable mirror map Σ ψ(x_i): what is proved about ψ."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from functools import cached_property, lru_cache
from math import inf, nextafter
from typing import Any

import sympy as sp

from theorycheck.asymptotics.tail import Tail
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided, brief
from theorycheck.dynamics.methods.convexity import doubt_of_sign, lower_bound, sign_in_the_middle
from theorycheck.formula.floats import defined
from theorycheck.formula.intervals import Enclosures
from theorycheck.formula.multiprecision import context, mp_value
from theorycheck.formula.nodes import t
from theorycheck.formula.outward import REALS, ZERO, Interval
from theorycheck.formula.writing import pretty
from theorycheck.games.matrix import Vector

x = sp.Symbol("x", positive=True)
ENTROPY, EUCLIDEAN = x * sp.log(x), x**2 / 2


@dataclass(frozen=True)
class MirrorMap:
    psi: sp.Expr

    @cached_property
    def slope(self) -> sp.Expr:
        return self.psi.diff(x)

    @cached_property
    def curvature(self) -> sp.Expr:
        return sp.expand_mul(self.slope.diff(x))

    @property
    def kind(self) -> str:
        """Linear terms change no step, so the curvature tells the map."""
        if self.curvature in (1 / x, 1):
            return "euclidean" if self.curvature == 1 else "entropy"
        return "power" if self.power_form else "general"

    @cached_property
    def power_form(self) -> tuple[sp.Expr, sp.Expr, sp.Expr] | None:
        """(c, p, d) with ψ′ = c·x^p + d."""
        shift, rest = sp.expand_mul(self.slope).as_independent(x, as_Add=True)
        factor, exponent = sp.powsimp(rest).as_coeff_exponent(x)
        return None if factor.has(x) or exponent == 0 else (factor, exponent, shift)

    @cached_property
    def at_zero(self) -> sp.Expr:
        return _limit(self.psi, 1 / t)

    @cached_property
    def slopes(self) -> tuple[sp.Expr, sp.Expr]:
        """ψ′ at both ends of (0, 1)."""
        return _limit(self.slope, 1 / t), _limit(self.slope, 1 - 1 / t)

    @property
    def steep(self) -> bool:
        """Whether iterates can neither reach the boundary nor leave it."""
        return self.slopes[0] == -sp.oo

    @cached_property
    def sigma(self) -> float | None:
        """A proved lower bound σ > 0 on ψ″ over (0, 1), by interval arithmetic."""
        if self.kind in ("entropy", "euclidean"):
            return 1.0
        bound = lower_bound(self.curvature)
        if not bound > 0:
            return None
        # Three digits are shown, and they must be a bound too.
        shown = float(Context(prec=3, rounding=ROUND_FLOOR).create_decimal(bound))
        return shown if shown <= bound else nextafter(shown, -inf)

    def value(self, expr: sp.Expr, point: Any, mp: Any) -> Any:
        """ψ or ψ′ at a weight, with the limit at an end."""
        if 0 < point < 1:
            return mp_value(expr, {x: mp.mpf(point)}, mp)
        end = self.slopes[int(point)] if expr is self.slope else self.ends[int(point)]
        return mp_value(end, {}, mp) if end.is_finite else mp.inf * int(sp.sign(end))

    @cached_property
    def ends(self) -> tuple[sp.Expr, sp.Expr]:
        return self.at_zero, _limit(self.psi, 1 - 1 / t)

    def divergence(self, target: Any, point: Any, dual: Any) -> float:
        """The Bregman divergence D(target, point), where `dual` is ψ′(point) up to a constant."""
        mp = context(80)
        return float(
            sum(
                self.value(self.psi, u, mp) - self.value(self.psi, v, mp) - mp.mpf(d) * (u - v)
                for u, v, d in zip(target, point, dual)
                if u != v
            )
        )

    def divergence_bound(self, target: Vector, point: Vector) -> float:
        """An upper bound on D(target, point), by intervals."""
        total = ZERO
        for u, v in zip(target, point):
            if u != v:
                total += self._enclose(self.psi, u) - self._enclose(self.psi, v)
                total -= self._enclose(self.slope, v) * Interval.of(u - v)
        return total.floats()[1]

    def _enclose(self, expr: sp.Expr, weight: Fraction) -> Interval:
        """ψ or ψ′ at a weight, with the limit at an end."""
        if weight in (0, 1):
            expr = (self.slopes if expr is self.slope else self.ends)[int(weight)]
        return REALS if expr.is_infinite else Enclosures(Interval.of(weight)).range(expr)


def _limit(expr: sp.Expr, approach: sp.Expr) -> sp.Expr:
    series = Tail().series(expr.subs(x, approach))
    return series.parts()[1] if series.bounded else sp.sign(series.lead[1]) * sp.oo


@lru_cache(maxsize=256)
def mirror_map(psi: sp.Expr) -> MirrorMap:
    """Refuses a ψ for which the mirror step has no single answer."""
    if psi.has(t) or not psi.has(x):
        raise InputError('write ψ as a function of one weight x, such as "x*log(x)"')
    made = MirrorMap(psi)
    if psi in (ENTROPY, EUCLIDEAN):
        return made
    try:
        within(limits.SCHEDULE_SECONDS, lambda: _establish(made))
    except Undecided as error:
        raise InputError(f"ψ cannot be analysed on (0, 1) ({error}); simplify it") from None
    return made


def _establish(mirror: MirrorMap) -> None:
    _require_smooth(mirror.psi)
    if doubt := doubt_of_sign(mirror.curvature, 1):
        fault = "is not positive at" if doubt.refuted else "is not shown to be positive near"
        remedy = "for an entropy, flip the sign" if doubt.refuted else "simplify it"
        raise InputError(
            "ψ must be real and strictly convex on (0, 1), but "
            f"ψ″ = {brief(pretty(mirror.curvature), 200)} {fault} {doubt.place}; {remedy}"
        )
    _ = mirror.slopes, mirror.ends


def _require_smooth(part: sp.Expr) -> None:
    """Sums, products and exp are smooth; so are log and powers, where the argument avoids 0."""
    if part == x:
        return
    if not part.has(x):
        if not defined(part, 1):
            raise InputError(f"ψ must be real, but {brief(pretty(part))} is not")
        return
    if not isinstance(part, sp.Add | sp.Mul | sp.Pow | sp.exp | sp.log):
        raise InputError("ψ must be smooth: use sums, products, powers, exp and log")
    for arg in part.args:
        _require_smooth(arg)
    whole_power = part.is_Pow and part.exp.is_Integer
    if not isinstance(part, sp.Pow | sp.log) or (whole_power and part.exp > 0):
        return
    inner = part.args[0]
    sign = -1 if whole_power and sign_in_the_middle(inner) == -1 else 1
    if doubt := doubt_of_sign(inner, sign):
        raise InputError(
            f"ψ must be smooth and convex on (0, 1), but {brief(pretty(part))} may have a pole, a "
            f"kink or no real value: {brief(pretty(inner))} is not shown to stay "
            f"{'above' if sign > 0 else 'below'} 0 near {doubt.place}"
        )
