"""A_t on one class of rounds, stripped of what does not move its Nash set."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import sympy as sp

from theorycheck.asymptotics.branches import SHORT_PERIOD, Branch, branches
from theorycheck.asymptotics.periodic import likely_period
from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size, size_on
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE, ZERO
from theorycheck.core import limits
from theorycheck.core.errors import Undecided
from theorycheck.families.terms import Term, independent
from theorycheck.formula.balls import binary, value_at
from theorycheck.formula.nodes import t
from theorycheck.games.matrix import Matrix
from theorycheck.games.nash import NashSet


class Games:
    """The combinations Σ w_k·M_k of one family's matrices, each solved once."""

    def __init__(self, terms: list[Term]) -> None:
        # Adding a number to every entry changes no Nash set.
        shifted = [replace(f, matrix=f.matrix.shifted(-f.matrix[0, 0])) for f in terms]
        self.terms = independent(shifted)
        self.matrices = [term.matrix for term in self.terms]
        self._solved: dict[tuple[Fraction, ...], NashSet] = {}

    def nash(self, weights: tuple[Fraction, ...]) -> NashSet:
        size = max(map(abs, weights)) or 1
        key = tuple(weight / size for weight in weights)
        if key not in self._solved:
            self._solved[key] = NashSet(Matrix.combine(key, self.matrices))
        return self._solved[key]

    @cached_property
    def branches(self) -> list[Branch]:
        coefficients = tuple(term.coefficient for term in self.terms)
        if likely_period(coefficients) <= limits.PERIOD:
            with suppress(Undecided):
                return list(branches(coefficients))
        return list(branches(coefficients, SHORT_PERIOD))

    @cached_property
    def regimes(self) -> list[Regime]:
        """Classes in which the game is zero are left out, since there every strategy is optimal."""
        found = []
        for tail, coefficients in self.branches:
            coefficients = tuple(sp.S.Zero if tail.signs(f) == ZERO else f for f in coefficients)
            if not any(f != 0 for f in coefficients):
                continue
            common, rest = _common_factor(coefficients)
            signs = tail.signs(common)
            for sign in signs - ZERO:
                guard = ((common, frozenset({sign})),) if len(signs) > 1 else ()
                part = replace(tail, guards=tail.guards + guard) if guard else tail
                found.append(Regime(self, part, sign * common, tuple(sign * f for f in rest)))
        return found


def _common_factor(coefficients: tuple[sp.Expr, ...]) -> tuple[sp.Expr, list[sp.Expr]]:
    used = [f for f in coefficients if f != 0]
    if len(used) == 1:
        return used[0], [sp.Integer(f != 0) for f in coefficients]
    factored = [sp.factor_terms(f) for f in coefficients]
    shared = set.intersection(*(set(sp.Mul.make_args(f)) for f in factored if f != 0))
    common = sp.Mul(*(factor for factor in shared if factor.has(t)))
    return common, [f / common for f in factored]


@dataclass(frozen=True, eq=False)
class Regime:
    """In these rounds A_t is `factor`·Σ coefficients[k]·M_k, with a positive factor."""

    games: Games
    tail: Tail
    factor: sp.Expr
    coefficients: tuple[sp.Expr, ...]

    @cached_property
    def lead(self) -> tuple[Scale, list[sp.Expr]]:
        """The largest scale among the coefficients, and each one's multiple of it."""
        series = [self.tail.series(f) for f in self.coefficients]
        scale = max(filter(None, (s.size for s in series)))
        if any(s.error and s.error >= scale for s in series):
            raise Undecided("the leading term of A_t cancels")
        return scale, [dict(s.terms).get(scale, sp.S.Zero) for s in series]

    @cached_property
    def direction(self) -> list[sp.Expr]:
        """The limit of the coefficients up to a positive factor. It may wobble or be irrational."""
        multiples = self.lead[1]
        for multiple in multiples:
            if (signs := self.tail.wobbles.signs(multiple)) in (POSITIVE, NEGATIVE):
                return [sp.cancel(min(signs) * m / multiple) for m in multiples]
        return multiples

    @cached_property
    def limit(self) -> NashSet | None:
        """The Nash set of the limit game, where that is one rational matrix."""
        if all(weight.is_Rational for weight in self.direction):
            return self.games.nash(tuple(Fraction(w.p, w.q) for w in self.direction))
        return None

    @cached_property
    def remainder(self) -> Size:
        """How far the game, scaled to size one, is from the limit game."""
        k = next(k for k, weight in enumerate(self.direction) if weight != 0)
        unit = self.coefficients[k] / self.direction[k]
        return self.relative([f - w * unit for f, w in zip(self.coefficients, self.direction)])

    @property
    def constant(self) -> bool:
        return not any(f.has(t) for f in self.coefficients) or (
            self.limit is not None and self.remainder.upper is None
        )

    def relative(self, formulas: list[sp.Expr]) -> Size:
        """The size of the largest of `formulas`, in units of the leading scale."""
        return Size.largest(size_on(self.tail, f / self.lead[0].expr) for f in formulas)

    @cached_property
    def magnitude(self) -> Scale | None:
        """A_t is Θ(magnitude), where that is known."""
        try:
            scale, multiple = self.tail.series(self.factor).lead
            definite = (0 not in self.tail.wobbles.signs(m) for m in self.lead[1])
            steady = 0 not in self.tail.wobbles.signs(multiple) and any(definite)
        except Undecided:
            return None
        return scale * self.lead[0] if steady else None

    @property
    def persistent(self) -> bool:
        """Whether A_t is too large here to be moved into E_t."""
        reached = self.magnitude
        if reached is None and self.constant:
            # The game is the same in all these rounds, so one large coefficient is enough.
            products = (self.factor * f for f in self.coefficients)
            reached = Size.largest(size_on(self.tail, f) for f in products).lower
        return Size(reached).decay == 0

    def snapshot(self, near: int) -> NashSet:
        """The Nash set of a rounded A_t: a guess, which a proof must then confirm."""
        round_ = near - near % self.tail.period + self.tail.residue
        return self.games.nash(tuple(rounded(f, round_) for f in self.coefficients))


def rounded(expr: sp.Expr, round_: int = 1) -> Fraction:
    """`expr` to a relative error below 2^−60, or 0 if it is astronomically small."""
    try:
        value = value_at(expr, round_, 64)
    except ArithmeticError:
        raise Undecided("a formula is undefined in a late round") from None
    if hasattr(value, "q") and value.height_bits() < 2000:
        return Fraction(int(value.p), int(value.q))
    mantissa, exponent = binary(value, 64)
    return Fraction(0) if exponent < -3000 else mantissa * Fraction(2) ** min(exponent, 3000)
