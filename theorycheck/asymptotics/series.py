"""Truncated asymptotic series, whose error term is part of the arithmetic."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import sympy as sp

from theorycheck.asymptotics.identities import steadied
from theorycheck.asymptotics.scale import ONE, Scale
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import sign_of
from theorycheck.formula.nodes import Parameter, canonical

Term = tuple[Scale, sp.Expr]


class Shallow(Undecided):
    """More terms might settle it."""

    def __init__(self) -> None:
        super().__init__("too many leading terms cancel")


@dataclass(frozen=True)
class Series:
    """Σ coefficient·scale + O(error), largest first. Coefficients are bounded, maybe wobbling."""

    terms: tuple[Term, ...]
    error: Scale | None
    depth: int

    def make(self, terms: Iterable[Term], *errors: Scale | None) -> Series:
        error = max((scale for scale in errors if scale is not None), default=None)
        sums: dict[Scale, list[sp.Expr]] = defaultdict(list)
        for scale, coefficient in terms:
            if error is None or error < scale:
                sums[scale].append(coefficient)
        kept: list[Term] = []
        for scale in sorted(sums, reverse=True):
            if (coefficient := _total(sums[scale])) != 0:
                if len(kept) == self.depth:
                    return Series(tuple(kept), scale, self.depth)
                kept.append((scale, coefficient))
        return Series(tuple(kept), error, self.depth)

    def term(self, coefficient: sp.Expr | int, scale: Scale = ONE) -> Series:
        return self.make([(scale, sp.S(coefficient))])

    @property
    def size(self) -> Scale | None:
        """An upper bound on the growth; None for zero."""
        return self.terms[0][0] if self.terms else self.error

    @property
    def lead(self) -> Term:
        if not self.terms:
            raise Shallow if self.error else Undecided("a divisor or a logarithm's argument is 0")
        return self.terms[0]

    @property
    def bounded(self) -> bool:
        return self.size is None or self.size <= ONE

    def parts(self) -> tuple[list[Term], sp.Expr, Series]:
        """The terms that grow, the constant, and what tends to zero."""
        if self.error is not None and self.error >= ONE:
            raise Shallow
        small = tuple(term for term in self.terms if term[0] < ONE)
        return self.large, dict(self.terms).get(ONE, sp.S.Zero), self.make(small, self.error)

    @property
    def large(self) -> list[Term]:
        return [term for term in self.terms if term[0] > ONE]

    def __add__(self, other: Series) -> Series:
        return self.make(self.terms + other.terms, self.error, other.error)

    def __sub__(self, other: Series) -> Series:
        return self + other.times(-1)

    def times(self, factor: sp.Expr | int, scale: Scale = ONE) -> Series:
        return self * self.term(factor, scale)

    def __mul__(self, other: Series) -> Series:
        if self.size is None or other.size is None:
            return self.make([])
        errors = [self.error and self.error * other.size, other.error and other.error * self.size]
        return self.make(((m * n, c * d) for m, c in self.terms for n, d in other.terms), *errors)

    def taylor(self, coefficient: Callable[[int], sp.Expr]) -> Series:
        """Σ coefficient(k)·self^k, for a series that tends to zero."""
        power, total = self, self.term(coefficient(0))
        for k in range(1, self.depth + 1):
            if power.size is None or (total.error and power.size <= total.error):
                break
            total, power = total + power.times(coefficient(k)), power * self
        return total + self.make([], power.size)


def _total(parts: list[sp.Expr]) -> sp.Expr:
    total = sp.Add(*parts)
    if len(parts) == 1 or total.is_Rational:
        return total
    expanded = canonical(total)
    if not expanded.free_symbols:
        return expanded if expanded.has(Parameter) or sign_of(expanded) else sp.S.Zero
    # Products keep their signs in plain sight, so the expanded form is only used if shorter.
    shorter = steadied(min(total, expanded, key=sp.count_ops))
    return shorter if shorter.free_symbols or sign_of(shorter) else sp.S.Zero
