"""The schedules to choose from. A point is a few short decimals, which are what a user is told."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import asinh, exp, floor, inf, log, sinh
from random import Random
from typing import Protocol

import sympy as sp

Point = tuple[float, ...]


class Space(Protocol):
    def seeds(self, random: Random) -> list[Point]: ...

    def near(self, point: Point, reach: float, pivot: float, random: Random) -> Point | None:
        """A neighbour. `pivot` is the round whose step matters most. None if it is not allowed."""


def short(number: float, digits: int = 3) -> float:
    return float(f"{number:.{digits}g}")


@dataclass(frozen=True)
class Powers:
    """λ_t = c·(t + s)^α, for `least` < α ≤ 1. Payoffs are about `size`, and c scales with them."""

    least: float
    size: float

    @property
    def _lowest(self) -> float:
        return min(1.0, (floor(100 * self.least + 1e-9) + 1) / 100)

    def seeds(self, random: Random) -> list[Point]:
        shapes = (1.0, 0), (1.0, 40), (round((self._lowest + 1) / 2, 2), 0)
        return [(short(self.size * 4.0**k), s, alpha) for alpha, s in shapes for k in range(-4, 4)]

    def near(self, point: Point, reach: float, pivot: float, random: Random) -> Point | None:
        c, s, alpha = point
        at_pivot = c * (pivot + s) ** alpha * exp(random.gauss(0, reach))
        if random.random() < 0.6:
            shifted = (s + pivot / 30) * exp(random.gauss(0, 2 * reach)) - pivot / 30
            s = round(short(min(max(shifted, 0), 100 * pivot), 2))
        if random.random() < 0.4:
            alpha = min(1.0, max(self._lowest, round(alpha + random.gauss(0, reach / 4), 2)))
        return short(at_pivot / (pivot + s) ** alpha), s, alpha

    @staticmethod
    def text(point: Point) -> str:
        c, s, alpha = point
        return f"{c:g}*" + (f"(t + {s:.0f})" if s else "t") + f"^{alpha:g}" * (alpha != 1)


@dataclass(frozen=True)
class Axis:
    """A parameter's range. A wide one is searched by orders of magnitude."""

    low: float
    high: float

    @property
    def _unit(self) -> float | None:
        nearest = min(abs(self.low), abs(self.high)) if self.low * self.high > 0 else 0
        is_wide = self.high - self.low > 20 * (nearest or 0.25)
        return max(nearest, 1e-3) if is_wide else None

    def drawn(self, random: Random) -> float:
        if (unit := self._unit) is None:
            beyond = (self.high - self.low) / 4  # so that the ends are drawn too
            return self._kept(random.uniform(self.low - beyond, self.high + beyond), random)
        ends = max(self.low, min(-1e3, self.high * 1e3)), min(self.high, max(1e3, self.low * 1e3))
        return self._kept(unit * sinh(random.uniform(*(asinh(x / unit) for x in ends))), random)

    def near(self, value: float, reach: float, random: Random) -> float:
        if (unit := self._unit) is None:
            return self._kept(random.gauss(value, reach * (self.high - self.low) / 4), random)
        return self._kept(unit * sinh(random.gauss(asinh(value / unit), reach * log(3))), random)

    def _kept(self, value: float, random: Random) -> float:
        # Round numbers are likely to be borders, and the best values often lie on those.
        return min(self.high, max(self.low, short(value, random.choice((1, 2, 3, 3)))))


@dataclass(frozen=True)
class Parameters:
    """The study's own, where the `region` allows."""

    axes: dict[sp.Symbol, Axis]
    region: sp.Basic

    def values(self, point: Point) -> dict[sp.Symbol, sp.Expr]:
        return {symbol: sp.Rational(repr(x)) for symbol, x in zip(self.axes, point)}

    def _allows(self, point: Point) -> bool:
        return max(map(abs, point)) < inf and bool(self.region.subs(self.values(point)))

    def seeds(self, random: Random) -> list[Point]:
        def drawn() -> Iterator[Point]:
            for _ in range(600):
                yield tuple(axis.drawn(random) for axis in self.axes.values())

        return [point for point, _ in zip(filter(self._allows, drawn()), range(100))]

    def near(self, point: Point, reach: float, pivot: float, random: Random) -> Point | None:
        moved = tuple(
            axis.near(x, reach, random) if random.random() < 0.7 else x
            for axis, x in zip(self.axes.values(), point)
        )
        return moved if self._allows(moved) else None
