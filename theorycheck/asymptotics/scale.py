"""Growth scales such as t^(3/4)·log(t)²·exp(−√log t), which are totally ordered."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, total_ordering
from itertools import zip_longest

import sympy as sp

from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import sign_of
from theorycheck.formula.nodes import canonical, t


@total_ordering
@dataclass(frozen=True)
class Scale:
    """t^powers[0] · (log t)^powers[1] ⋯ · exp(Σ c·m), over the pairs (m, c) of `rest`.

    Each m tends to infinity and is not an iterated logarithm, which makes the form unique.
    """

    powers: tuple[sp.Expr, ...] = ()
    rest: frozenset[tuple[Scale, sp.Expr]] = frozenset()

    @staticmethod
    def exp(terms: Iterable[tuple[Scale, sp.Expr]]) -> Scale:
        """exp(Σ c·m)."""
        sums: dict[Scale, sp.Expr] = defaultdict(lambda: sp.S.Zero)
        for scale, factor in terms:
            sums[scale] += factor
        kept = {m: c for m, total in sums.items() if sign_of(c := canonical(total))}
        logs = {len(m.powers) - 2: kept.pop(m) for m in list(kept) if m.is_logarithm}
        powers = tuple(logs.get(k, sp.S.Zero) for k in range(max(logs, default=-1) + 1))
        return Scale(powers, frozenset(kept.items()))

    @cached_property
    def is_logarithm(self) -> bool:
        return len(self.powers) > 1 and self == logarithm(len(self.powers) - 1)

    @cached_property
    def log(self) -> list[tuple[Scale, sp.Expr]]:
        """The terms of this scale's logarithm, largest first."""
        terms = [(logarithm(k + 1), power) for k, power in enumerate(self.powers) if power != 0]
        if self.rest:
            return sorted([*terms, *self.rest], key=lambda term: term[0], reverse=True)
        return terms

    @cached_property
    def _hash(self) -> int:
        return hash((self.powers, self.rest))

    def __hash__(self) -> int:
        return self._hash

    def __mul__(self, other: Scale) -> Scale:
        return _product(self, other)

    def __pow__(self, power: sp.Expr | int) -> Scale:
        return Scale.exp((scale, factor * power) for scale, factor in self.log)

    def __lt__(self, other: Scale) -> bool:
        return _less(self, other)

    @property
    def exponent(self) -> sp.Expr:
        """The limit of log(scale)/log t."""
        if not self.log or self.log[0][0] < LOG:
            return sp.S.Zero
        scale, factor = self.log[0]
        return factor if scale == LOG else sign_of(factor) * sp.oo

    @property
    def depth(self) -> int:
        """More than the number of nested logarithms anywhere inside."""
        return max([len(self.powers), *(scale.depth + 1 for scale, _ in self.rest)])

    @property
    def expr(self) -> sp.Expr:
        factors, level = [], t
        for power in self.powers:
            factors.append(level**power)
            level = sp.log(level)
        return sp.Mul(*factors) * sp.exp(sp.Add(*(c * m.expr for m, c in self.rest)))


@lru_cache(maxsize=64)
def logarithm(times: int) -> Scale:
    return Scale((sp.S.Zero,) * times + (sp.S.One,))


ONE, T, LOG = Scale(), logarithm(0), logarithm(1)


@lru_cache(maxsize=1 << 16)
def _product(a: Scale, b: Scale) -> Scale:
    return Scale.exp([*a.log, *b.log])


@lru_cache(maxsize=1 << 16)
def _less(a: Scale, b: Scale) -> bool:
    if a == b:
        return False
    if a.rest or b.rest:
        differences = [factor for _, factor in (a * b**-1).log]
    else:
        differences = [p - q for p, q in zip_longest(a.powers, b.powers, fillvalue=sp.S.Zero)]
    for difference in differences:
        if sign := sign_of(difference):
            return sign < 0
    raise Undecided(f"the exponents of {a.expr} and {b.expr} are equal but spelled differently")
