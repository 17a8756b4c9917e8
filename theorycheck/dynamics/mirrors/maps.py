"""A separable mirror map Σ ψ(x_i): what is proved about ψ."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from functools import cached_property, lru_cache
from math import inf, nextafter
from typing import ClassVar

import numpy as np
import sympy as sp
from mpmath import MPContext, mpf

from theorycheck.asymptotics.tail import Tail
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided, brief
from theorycheck.dynamics.mirrors import geometries, separable
from theorycheck.dynamics.mirrors.convexity import doubt_of_sign, lower_bound, sign_in_the_middle
from theorycheck.dynamics.mirrors.generated import generate
from theorycheck.dynamics.mirrors.geometries import Step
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
    """Any strictly convex ψ. Its subclasses are the maps of which more is known."""

    psi: sp.Expr
    # Whether the step is a formula, and so cannot fail; otherwise it is solved for.
    closed_form: ClassVar[bool] = False
    # Whether K_t is Hoeffding's osc(g)²/8, and not ‖g − mean‖²/(2σ).
    hoeffding: ClassVar[bool] = False

    @cached_property
    def slope(self) -> sp.Expr:
        return self.psi.diff(x)

    @cached_property
    def curvature(self) -> sp.Expr:
        return sp.expand_mul(self.slope.diff(x))

    @cached_property
    def _generated(self) -> tuple[Step, list[sp.Expr]]:
        return generate(x, self.slope, self.curvature)

    @property
    def step(self) -> Step:
        return self._generated[0]

    @property
    def numbers(self) -> list[sp.Expr]:
        """Those of ψ, which the step reads from its constants."""
        return self._generated[1]

    def dual(self, weight: mpf, mp: MPContext) -> mpf:
        """ψ′ at a weight, up to a constant."""
        return self.value(self.slope, weight, mp)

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
        if self.closed_form:
            return 1.0
        bound = lower_bound(self.curvature)
        if not bound > 0:
            return None
        # Three digits are shown, and they must be a bound too.
        shown = float(Context(prec=3, rounding=ROUND_FLOOR).create_decimal(bound))
        return shown if shown <= bound else nextafter(shown, -inf)

    def value(self, expr: sp.Expr, point: mpf, mp: MPContext) -> mpf:
        """ψ or ψ′ at a weight, with the limit at an end."""
        if 0 < point < 1:
            return mp_value(expr, {x: mp.mpf(point)}, mp)
        end = self.slopes[int(point)] if expr is self.slope else self.ends[int(point)]
        return mp_value(end, {}, mp) if end.is_finite else mp.inf * int(sp.sign(end))

    def slope_at(self, weight: Fraction) -> sp.Expr:
        """ψ′ exactly, with the limit at an end."""
        return self.slopes[int(weight)] if weight in (0, 1) else self.slope.subs(x, weight)

    @cached_property
    def ends(self) -> tuple[sp.Expr, sp.Expr]:
        return self.at_zero, _limit(self.psi, 1 - 1 / t)

    def divergences(self, target: np.ndarray, points: np.ndarray, duals: np.ndarray) -> np.ndarray:
        """The Bregman divergence D(target, point) for each row of `points`, where that of `duals`
        is ψ′(point) up to a constant."""
        mp, height = context(80), self._height

        def term(u: float, v: float, dual: float) -> mpf:
            return height(u) - height(v) - mp.mpf(dual) * (u - v) if u != v else 0

        return np.array([float(sum(map(term, target, *pair))) for pair in zip(points, duals)])

    @cached_property
    def _height(self) -> Callable[[float], mpf]:
        """ψ, which a run asks again and again at the weights of one target."""
        return lru_cache(maxsize=4096)(lambda weight: self.value(self.psi, weight, context(80)))

    def divergence_bound(self, target: Vector, point: Vector) -> float:
        """An upper bound on D(target, point), by intervals."""
        total = ZERO
        for u, v in zip(target, point):
            if u != v:
                (height, _), (own_height, slope) = self._enclose(u), self._enclose(v)
                total += height - own_height
                total -= slope * Interval.of(u - v)
        return total.floats()[1]

    @cached_property
    def _enclose(self) -> Callable[[Fraction], list[Interval]]:
        """ψ and ψ′ at a weight, with their limits at an end. Many bounds share one target."""

        def enclose(weight: Fraction) -> list[Interval]:
            both, enclosures = (self.psi, self.slope), Enclosures(Interval.of(weight))
            if weight in (0, 1):
                both = self.ends[int(weight)], self.slopes[int(weight)]
            return [REALS if expr.is_infinite else enclosures.range(expr) for expr in both]

        return lru_cache(maxsize=4096)(enclose)


class PowerMap(MirrorMap):
    """ψ′ = c·x^p + d, as for Tsallis entropy and the log barrier."""

    @property
    def step(self) -> Step:
        return separable.power_step

    @property
    def numbers(self) -> list[sp.Expr]:
        return _power_form(self.slope)


class Entropy(MirrorMap):
    """Hedge's map."""

    closed_form = hoeffding = True

    @property
    def step(self) -> Step:
        return geometries.entropy_step

    def dual(self, weight: mpf, mp: MPContext) -> mpf:
        return mp.log(weight)

    def divergences(self, target: np.ndarray, points: np.ndarray, duals: np.ndarray) -> np.ndarray:
        u, v = np.asarray(target, float), np.asarray(points, float)
        heights = u * np.log(u + (u == 0)) - v * np.log(v + (v == 0))
        return (heights - np.where(u != v, duals, 0).astype(float) * (u - v)).sum(axis=1)


class Euclidean(MirrorMap):
    """The map of projected gradient descent."""

    closed_form = True

    @property
    def step(self) -> Step:
        return geometries.euclidean_step

    def dual(self, weight: mpf, mp: MPContext) -> mpf:
        return weight

    def divergences(self, target: np.ndarray, points: np.ndarray, duals: np.ndarray) -> np.ndarray:
        return (((target - points) ** 2).sum(axis=1) / 2).astype(float)


def _power_form(slope: sp.Expr) -> list[sp.Expr]:
    """c, p and d, if the slope is c·x^p + d."""
    shift, rest = sp.expand_mul(slope).as_independent(x, as_Add=True)
    factor, exponent = sp.powsimp(rest).as_coeff_exponent(x)
    return [] if factor.has(x) or exponent == 0 else [factor, exponent, shift]


def _classified(psi: sp.Expr) -> MirrorMap:
    """Linear terms change no step, so the curvature tells the map."""
    general = MirrorMap(psi)
    if general.curvature == 1:
        return Euclidean(psi)
    if general.curvature == 1 / x:
        return Entropy(psi)
    return PowerMap(psi) if _power_form(general.slope) else general


def _limit(expr: sp.Expr, approach: sp.Expr) -> sp.Expr:
    series = Tail().series(expr.subs(x, approach))
    return series.parts()[1] if series.bounded else sp.sign(series.lead[1]) * sp.oo


@lru_cache(maxsize=256)
def mirror_map(psi: sp.Expr) -> MirrorMap:
    """Refuses a ψ for which the mirror step has no single answer."""
    if psi.has(t) or not psi.has(x):
        raise InputError('write ψ as a function of one weight x, such as "x*log(x)"')
    if psi in (ENTROPY, EUCLIDEAN):
        return _classified(psi)
    try:
        within(limits.SCHEDULE_SECONDS, lambda: _require_smooth(psi))
        made = _classified(psi)
        within(limits.SCHEDULE_SECONDS, lambda: _require_convex(made))
    except Undecided as error:
        raise InputError(f"ψ cannot be analysed on (0, 1) ({error}); simplify it") from None
    return made


def _require_convex(mirror: MirrorMap) -> None:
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
