"""The growth class of a positive formula, and the convergence of series built from it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import sympy as sp

from theorycheck.asymptotics.crosscheck import crosscheck
from theorycheck.asymptotics.expansion import Expansion
from theorycheck.asymptotics.scale import LOG, ONE, Scale, logarithm
from theorycheck.asymptotics.series import Series, Shallow
from theorycheck.asymptotics.tail import DEPTHS, Tail
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE, Signs
from theorycheck.core.errors import Undecided


@dataclass(frozen=True)
class Growth:
    """A positive formula on one class of rounds, through the series of its logarithm."""

    tail: Tail
    formula: sp.Expr
    log: Series

    @property
    def complete(self) -> bool:
        """Whether the formula is known up to a constant factor."""
        return self.log.error is None or self.log.error <= ONE

    @cached_property
    def scale(self) -> Scale | None:
        """The formula is Θ(scale), unless its exponent oscillates."""
        steady = not any(coefficient.free_symbols for _, coefficient in self.log.large)
        return Scale.exp(self.log.large) if steady and self.complete else None

    @cached_property
    def expr(self) -> sp.Expr:
        """The formula is Θ(expr)."""
        if self.scale is not None:
            return self.scale.expr
        if not self.complete:
            return self.formula
        shown = self.tail.wobbles.shown
        return sp.Mul(*(Scale.exp([(m, sp.S.One)]).expr ** shown(c) for m, c in self.log.large))

    def converges(self, power: int, extra: sp.Expr = sp.S.Zero) -> bool:
        """Whether Σ t^(−extra)/formula^power converges over this class; extra = ∞ means some."""
        excess = self._log_over_the_border(power, extra)
        signs = self._signs_of(excess)
        if signs == NEGATIVE:
            return True
        wanted = [] if signs == POSITIVE else [(excess.lead[1], POSITIVE)]
        if self.tail.recurs(*wanted, thick=True):
            return False
        raise Undecided("it depends on how often an oscillating part is large")

    def _log_over_the_border(self, power: int, extra: sp.Expr) -> Series:
        """log(term/b), where Σ b = Σ 1/(t·log t·log log t ⋯) just diverges (Lemma "Comparison")."""
        terms = [(m, -power * c) for m, c in self.log.large]
        terms += self.tail.density.log
        deepest = max((m.depth for m, _ in terms), default=1) + 1
        terms += [(logarithm(k), sp.S.One) for k in range(1, deepest + 1)]
        if extra == sp.oo:
            terms = [*(term for term in terms if term[0] > LOG), (LOG, sp.S.NegativeOne)]
        else:
            terms.append((LOG, -extra))
        return Series((), None, len(terms)).make(terms, None if self.complete else self.log.error)

    def _signs_of(self, excess: Series) -> Signs:
        """The logarithm is linear in each θ_t, so the ends of their range decide."""
        thetas = [symbol for symbol, wobble in self.tail.wobbles.box.items() if wobble.shown]
        expand = Expansion(self.tail.wobbles, excess.depth)
        signs: Signs = frozenset()
        for ends in product((sp.S.Zero, sp.S.One), repeat=len(thetas)):
            at = dict(zip(thetas, ends))
            terms = ((m, c.xreplace(at)) for m, c in excess.terms)
            signs |= expand.signs(excess.make(terms, excess.error))
        return signs


def growth_on(tail: Tail, expr: sp.Expr, original: sp.Expr) -> Growth:
    """`original` is the formula before it was resolved on `tail`, for the cross-check."""

    def logarithm_of(expand: Expansion) -> Series:
        log = expand.log_of(expr)
        if log.error is not None and log.error >= ONE and (log.depth < DEPTHS[2] or not log.terms):
            raise Shallow
        return log

    log = tail.deepen(logarithm_of, patience=DEPTHS[2])
    unit = ONE if log.error is None or log.error < ONE else log.terms[-1][0]
    plain = not (tail.guards or tail.sparse)
    resolved, typed = (sp.log(f, evaluate=False) for f in (expr, original))
    crosscheck(tail, resolved, log, unit, typed if plain else None)
    growth = Growth(tail, expr, log)
    _ = growth.expr  # a constant in it that cannot be decided must be met here, within the budget
    return growth
