"""A_t on one class of rounds, stripped of what does not move its Nash set."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import sympy as sp

from theorycheck.asymptotics.branches import SHORT_PERIOD, Branch, branches, with_cases
from theorycheck.asymptotics.identities import steadied
from theorycheck.asymptotics.periodic import likely_period
from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size, size_on
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.witnesses import witnesses
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE, ZERO
from theorycheck.core import limits
from theorycheck.core.errors import Undecided
from theorycheck.families.terms import Term, independent
from theorycheck.formula.balls import binary, value_at
from theorycheck.formula.nodes import Parameter, at_a_sample, t
from theorycheck.games.matrix import Matrix, Vector, integers
from theorycheck.games.nash import NashSet

_TRIED_ROUNDS = 30
Combination = tuple[tuple[Fraction, Matrix], ...]


@lru_cache(maxsize=4)
def _solved(combination: Combination) -> NashSet:
    """A_t and C_t often have the same limit."""
    return NashSet(Matrix.combine(*zip(*combination)))


def _branches(coefficients: tuple[sp.Expr, ...]) -> list[Branch]:
    if likely_period(coefficients) <= limits.PERIOD:
        with suppress(Undecided):
            return list(branches(coefficients))
    return list(branches(coefficients, SHORT_PERIOD))


class Games:
    """The combinations Σ w_k·M_k of one family's matrices, each solved once."""

    def __init__(self, terms: list[Term], states: Sequence[dict] = ({},)) -> None:
        """Symbols in the coefficients take their values from any one of the `states` in each
        round."""
        # Adding a number to every entry changes no Nash set.
        self.terms = independent([replace(f, matrix=f.matrix.from_corner) for f in terms])
        self.matrices = [term.matrix for term in self.terms]
        self.coefficients = tuple(term.coefficient for term in self.terms)
        self.variants = [tuple(f.xreplace(at) for f in self.coefficients) for at in states]
        self._solved: dict[Combination, NashSet] = {}

    def nash(self, weights: Iterable[Fraction]) -> NashSet:
        size = max(map(abs, weights := tuple(weights))) or 1
        used = tuple((w / size, matrix) for w, matrix in zip(weights, self.matrices) if w)
        if (key := used or ((Fraction(0), self.matrices[0]),)) not in self._solved:
            self._solved[key] = _solved(key)
        return self._solved[key]

    @cached_property
    def branches(self) -> list[Branch]:
        return [branch for variant in self.variants for branch in _branches(variant)]

    @cached_property
    def regimes(self) -> list[Regime]:
        """They cover all late rounds in which the game is not zero, and so has a Nash set that
        leaves some strategy out."""
        return self._regimes(self.branches)

    @cached_property
    def magnitude(self) -> Scale | None:
        """The game is Θ(magnitude) in all late rounds, where that is known."""
        covers = [regime.tail for regime in self.regimes] == [tail for tail, _ in self.branches]
        found = {regime.magnitude for regime in self.regimes}
        return found.pop() if covers and len(found) == 1 else None

    @property
    def common_limit(self) -> NashSet | None:
        """The Nash set of the limit game, if there is only one."""
        found = {regime.limit for regime in self.regimes}
        return found.pop() if len(found) == 1 else None

    @property
    def multiple(self) -> sp.Expr:
        """Where there is a `common_limit`, the game is about this multiple of its matrix."""
        return self.regimes[0].multiple_among(self.coefficients)

    def differences(
        self, weights: Iterable[sp.Expr], point: Vector, replies: list[int]
    ) -> list[sp.Expr]:
        """The largest of them has the order of the differences between the payoffs of these columns
        against the point, in the game with these weights."""
        payoffs = (np.array(matrix.against(point))[replies] for matrix in self.matrices)
        terms = independent(list(map(Term, weights, (_row(p - p[0]) for p in payoffs))))
        return [term.coefficient for term in terms]

    def finer_regimes(self) -> list[Regime]:
        """The same, with no maximum, minimum or absolute value left in them."""
        cased = [tuple(map(with_cases, variant)) for variant in self.variants]
        if cased == self.variants:
            return self.regimes
        return self._regimes([branch for variant in cased for branch in _branches(variant)])

    @cached_property
    def witnesses(self) -> list[Regime]:
        """Thin regimes that recur."""
        found = []
        for branch in chain.from_iterable(map(witnesses, self.variants)):
            with suppress(Undecided):
                found += [r for r in self._regimes([branch]) if r.direction and r.tail.recurs()]
        return found

    def _regimes(self, classes: list[Branch]) -> list[Regime]:
        found = []
        for tail, coefficients in classes:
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

    @property
    def has_parameters(self) -> bool:
        return sp.Tuple(*self.coefficients).has(Parameter)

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
                return [steadied(sp.cancel(min(signs) * m / multiple)) for m in multiples]
        return multiples

    @cached_property
    def limit(self) -> NashSet | None:
        """The Nash set of the limit game, where that is one rational matrix."""
        if all(weight.is_Rational for weight in self.direction):
            return self.games.nash(tuple(Fraction(w.p, w.q) for w in self.direction))
        return None

    @cached_property
    def unit(self) -> sp.Expr:
        """The coefficients are about this multiple of the direction."""
        k = next(k for k, weight in enumerate(self.direction) if weight != 0)
        return self.coefficients[k] / self.direction[k]

    @property
    def multiple(self) -> sp.Expr:
        """The game is about this multiple of the matrix of `limit`."""
        return self.factor * self.multiple_among(self.coefficients)

    def multiple_among(self, coefficients: tuple[sp.Expr, ...]) -> sp.Expr:
        f, weight = max(zip(coefficients, self.direction), key=lambda pair: abs(pair[1]))
        return f * sp.sign(weight)

    @cached_property
    def deviations(self) -> list[sp.Expr]:
        return [f - w * self.unit for f, w in zip(self.coefficients, self.direction)]

    @cached_property
    def remainder(self) -> Size:
        """How far the game, scaled to size one, is from the limit game."""
        return self.relative(self.deviations)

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

    def differences(self, point: Vector, replies: list[int]) -> Size:
        """How much the payoffs of these columns differ against the point, in the leading unit."""
        return self.relative(self.games.differences(self.coefficients, point, replies))

    def snapshot(self, near: int) -> NashSet:
        """The Nash set of a rounded A_t: a guess, which a proof must then confirm.

        With parameters only its supports may be used. Its numbers would split the case at its
        sample.
        """
        tail = self.tail
        first = near - near % tail.period + tail.residue
        rounds = range(first, first + _TRIED_ROUNDS * tail.period, tail.period)
        inside = (n for n in rounds if all(sp.sign(rounded(g, n)) in s for g, s in tail.guards))
        round_ = next(inside, first)
        return self.games.nash(tuple(rounded(f, round_) for f in self.coefficients))


def _row(values: np.ndarray) -> Matrix:
    numerators, denominator = integers(values)
    return Matrix(numerators.reshape(1, -1), denominator)


def rounded(expr: sp.Expr, round_: int = 1) -> Fraction:
    """`expr` to a relative error below 2^−60, or 0 if it is astronomically small."""
    try:
        value = value_at(at_a_sample(expr), round_, 64)
    except ArithmeticError:
        raise Undecided("a formula is undefined in a late round") from None
    if hasattr(value, "q") and value.height_bits() < 2000:
        return Fraction(int(value.p), int(value.q))
    mantissa, exponent = binary(value, 64)
    return Fraction(0) if exponent < -3000 else mantissa * Fraction(2) ** min(exponent, 3000)
