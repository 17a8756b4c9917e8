"""A separable mirror map Σ ψ(x_i): what is proved about ψ."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from math import inf
from typing import Any

import sympy as sp

from theorycheck.asymptotics.tail import Tail
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided
from theorycheck.formula.intervals import value_range
from theorycheck.formula.multiprecision import context, mp_value
from theorycheck.formula.nodes import Root, t
from theorycheck.formula.writing import pretty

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
        halves = [sp.expand_mul(self.curvature.subs(x, end)) for end in (1 / t, 1 - 1 / t)]
        cells = [(-inf, side, 2.0, inf) for side in (0, 1)]
        for _ in range(3000):
            bound, side, first, last = heappop(cells)
            if 0 < bound >= 0.95 * value_range(halves[side], first, first)[1]:
                break
            middle = min(first * first, (first * last) ** 0.5)
            if middle > 1e100:
                break
            for a, b in ((first, middle), (middle, last)):
                heappush(cells, (value_range(halves[side], a, b)[0], side, a, b))
        return bound if bound > 0 else None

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


def _limit(expr: sp.Expr, approach: sp.Expr) -> sp.Expr:
    series = Tail().series(expr.subs(x, approach))
    return series.parts()[1] if series.bounded else sp.sign(series.lead[1]) * sp.oo


@lru_cache(maxsize=256)
def mirror_map(psi: sp.Expr) -> MirrorMap:
    """Refuses a ψ for which the mirror step has no single answer."""
    if psi.has(t) or not psi.has(x):
        raise InputError('write ψ as a function of one weight x, such as "x*log(x)"')
    if any(f.has(x) and not isinstance(f, sp.exp | sp.log | Root) for f in psi.atoms(sp.Function)):
        raise InputError("ψ must be smooth: use sums, products, powers, exp and log")
    made = MirrorMap(psi)
    if made.kind in ("entropy", "euclidean"):
        return made
    mp = context(200)
    near = [mp.mpf(2) ** -k for k in range(9, 100)]
    for point in [*(mp.mpf(k) / 509 for k in range(1, 509)), *near, *(1 - p for p in near)]:
        values = [mp_value(expr, {x: point}, mp) for expr in (psi, made.curvature)]
        if any(value.imag for value in values) or not values[1] > 0:
            raise InputError(
                f"ψ must be real and strictly convex on (0, 1), but ψ″ = {pretty(made.curvature)} "
                f"is not positive at x = {mp.nstr(point, 3)}; for an entropy, flip the sign"
            )
    try:
        within(limits.SCHEDULE_SECONDS, lambda: (made.slopes, made.at_zero))
    except Undecided as error:
        raise InputError(f"ψ cannot be analysed at 0 and 1 ({error}); simplify it") from None
    return made
