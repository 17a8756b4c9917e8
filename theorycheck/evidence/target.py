"""The rate that a gap is measured against, and how it and λ_t behave long after a run has ended."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import sympy as sp

from theorycheck.asymptotics.scale import Scale, T
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided
from theorycheck.dynamics.windows import Window
from theorycheck.formula.floats import UndefinedAt, evaluate
from theorycheck.formula.nodes import t
from theorycheck.schedules.schedule import growth_classes

# A formula is sampled on this many rounds in a row, which shows its quick oscillations.
_IN_A_ROW = 64
_NEAR, _FAR = 1 << 24, 1 << 40


@dataclass(frozen=True)
class Orders:
    """The least and the largest growth class of a positive formula, for large t."""

    least: Scale
    most: Scale


@lru_cache(maxsize=256)
def proved_orders(formula: sp.Expr) -> Orders | None:
    """InputError if the formula turns negative."""
    try:
        growths = within(limits.SCHEDULE_SECONDS, lambda: growth_classes(formula))
        scales = [growth.scale for growth in growths if growth.scale is not None]
        return Orders(min(scales), max(scales)) if len(scales) == len(growths) else None
    except Undecided:
        return None


@lru_cache(maxsize=256)
def orders(formula: sp.Expr) -> Orders | None:
    """By proof, or else as the powers of t that join two far stretches of rounds."""
    try:
        if proved := proved_orders(formula):
            return proved
        near, far = (_values(formula, start + np.arange(_IN_A_ROW)) for start in (_NEAR, _FAR))
    except InputError, UndefinedAt:
        return None
    exponents = (np.log([far.min(), far.max()]) - np.log([near.min(), near.max()])) / np.log(
        _FAR / _NEAR
    )
    return Orders(*(T ** sp.Rational(f"{exponent:.2f}") for exponent in sorted(exponents)))


def predicted_exponent(schedule: sp.Expr) -> float | None:
    """That of t in λ_t/t. Where λ_t has several growth classes, the largest counts."""
    try:
        found = proved_orders(schedule)
    except InputError:  # a schedule that ends has no exponent
        return None
    return float(found.most.exponent - 1) if found and found.most.exponent.is_finite else None


def _values(formula: sp.Expr, rounds: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.clip(evaluate(formula, rounds)[0], 1e-300, 1e300)


@dataclass(frozen=True)
class Target:
    """The theorem's gap = o(λ_t/t), or the user's gap = O(`claim`), which is little-o if `strict`.

    Unless it `is_sharp`, the claim holds an exponent that the family may not attain.
    """

    schedule: sp.Expr
    claim: sp.Expr | None = None
    strict: bool = False
    is_sharp: bool = True

    @property
    def is_strict(self) -> bool:
        return self.strict or self.claim is None

    @property
    def name(self) -> str:
        return "λ_t/t" if self.claim is None else "the claimed rate"

    @property
    def rate(self) -> sp.Expr:
        return self.schedule / t if self.claim is None else self.claim

    @property
    def orders(self) -> Orders | None:
        if self.claim is not None:
            return orders(self.claim)
        found = orders(self.schedule)
        return found and Orders(found.least * T**-1, found.most * T**-1)

    def allows(self, size: Scale | None) -> bool:
        """Whether a gap of this order, with None for 0, is sure to meet the target."""
        if size is None or self.orders is None:
            return size is None
        try:
            return size < self.orders.least if self.is_strict else size <= self.orders.least
        except Undecided:
            return False

    @property
    def allows_chatter(self) -> bool:
        """Whether the target is met by a gap of the order of the longest steps."""
        found = orders(self.schedule)
        return found is not None and self.allows(found.least**-1)

    def bounds(self, window: Window) -> tuple[float, float]:
        """The least and the largest value of the rate in a window; a claim's are sampled."""
        if self.claim is None:
            return window.least_bound, window.most_bound
        offsets = np.arange(min(_IN_A_ROW, window.last - window.first + 1))
        rounds = np.concatenate([window.first + offsets, [window.at], window.last - offsets])
        values = _values(self.claim, np.unique(rounds))
        return float(values.min()), float(values.max())

    def at(self, rounds: np.ndarray) -> np.ndarray:
        if self.claim is None:
            return _values(self.schedule, rounds) / rounds
        return _values(self.claim, rounds)

    def shifts(self, early: Window, late: Window) -> list[float]:
        """How the exponent of (1/λ_t)/rate will yet change from its value between two windows.

        There is one for the least values and one for the largest. They are 0 for power laws, and
        far from it where a warm-up, a floor on the step or an exponential decay lies ahead.
        """
        final, theorem = self.orders, Target(self.schedule)
        if final is None or theorem.orders is None:
            return [-np.inf, np.inf]
        shifts = np.zeros(2)
        for target, limit in ((self, final), (theorem, theorem.orders)):
            before, after = (np.clip(target.bounds(w), 1e-300, 1e300) for w in (early, late))
            so_far = (np.log(after) - np.log(before)) / np.log(late.last / early.last)
            ahead = [float(scale.exponent) for scale in (limit.least, limit.most)]
            # Infinite exponents are capped, so that those of the rate and the step can cancel.
            shifts += so_far - np.clip(ahead, -1e6, 1e6)
        return shifts.tolist()
