"""Schedules with free parameters: the exact region in which each condition holds.

A formula is reduced, case by case, to a leading term c·t^a·log^b t·(log log t)^d.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import sympy as sp
from sympy.utilities.iterables import multiset_partitions

from theorycheck.asymptotics.growth import Growth
from theorycheck.asymptotics.tail import Tail
from theorycheck.core.errors import Undecided
from theorycheck.formula.nodes import t
from theorycheck.theorem.conditions import least_extra
from theorycheck.theorem.inequalities import Cases, both, either, holds

Powers = tuple[sp.Expr, ...]
FLAT: Powers = (sp.S.Zero,) * 3


@dataclass(frozen=True)
class Lead:
    """Under `when`, the formula is about factor·t^powers[0]⋯; exactly that, if `pure`."""

    when: Cases
    factor: sp.Expr
    powers: Powers
    pure: bool


def above(a: Powers, b: Powers) -> Cases:
    """a > b, lexicographically."""
    steps = (both(equal(a[:k], b[:k]), holds(a[k] - b[k], ">")) for k in range(len(a)))
    return either(*steps)


def equal(a: Powers, b: Powers) -> Cases:
    return both(*(holds(x - y, "==") for x, y in zip(a, b)))


def at_most(a: Powers, b: Powers) -> Cases:
    return either(above(b, a), equal(a, b))


class Leads:
    """`partial` records that some parameter values were left out because leading terms cancel."""

    def __init__(self) -> None:
        self.partial = False

    def __call__(self, expr: sp.Expr) -> list[Lead]:
        return [lead for lead in self._leads(expr) if lead.when]

    def _leads(self, expr: sp.Expr) -> Iterator[Lead]:
        if not expr.has(t):
            yield Lead(_real(expr), expr, FLAT, True)
        elif expr.free_symbols == {t}:
            if expr.has(sp.Piecewise, sp.Max, sp.Min):
                raise Undecided("cases and free parameters cannot be mixed")
            series = Tail().series(expr)
            scale, factor = series.lead
            if scale.rest or len(scale.powers) > 3 or factor.free_symbols:
                raise Undecided(f"{expr} is not of the form c·t^a·log^b t")
            pure = len(series.terms) == 1 and series.error is None
            yield Lead(both(), factor, (*scale.powers, *FLAT)[:3], pure)
        elif expr.is_Mul:
            for parts in product(*map(self, expr.args)):
                yield Lead(
                    both(*(part.when for part in parts)),
                    sp.Mul(*(part.factor for part in parts)),
                    tuple(sp.Add(*level) for level in zip(*(part.powers for part in parts))),
                    all(part.pure for part in parts),
                )
        elif expr.is_Add and len(expr.args) <= 4:
            for parts in product(*map(self, expr.args)):
                yield from self._sum(parts)
        elif expr.is_Pow and not expr.exp.has(t):
            for base in self(expr.base):
                domain = _real(sp.Pow(base.factor, expr.exp, evaluate=False))
                powers = tuple(sp.expand(power * expr.exp) for power in base.powers)
                yield Lead(both(base.when, domain), base.factor**expr.exp, powers, base.pure)
        elif isinstance(expr, sp.log):
            for inner in self(expr.args[0]):
                yield from self._log(inner)
        else:
            raise Undecided("regions are found for sums and products of c·(t + s)^a·log(t)^b")

    def _log(self, inner: Lead) -> Iterator[Lead]:
        when = both(inner.when, holds(inner.factor, ">"))
        for k in (0, 1):
            rising = both(when, equal(inner.powers[:k], FLAT), holds(inner.powers[k], "!="))
            yield Lead(rising, inner.powers[k], (*FLAT[: k + 1], sp.S.One, *FLAT)[:3], False)
        level = both(when, equal(inner.powers, FLAT))
        yield Lead(both(level, holds(inner.factor - 1, "!=")), sp.log(inner.factor), FLAT, False)
        slow = both(when, equal(inner.powers[:2], FLAT), holds(inner.powers[2], "!="))
        self.partial |= bool(
            slow or (not inner.pure and both(level, holds(inner.factor - 1, "==")))
        )

    def _sum(self, parts: tuple[Lead, ...]) -> Iterator[Lead]:
        """Terms with equal powers form groups; the largest group that does not vanish leads."""
        for indices in multiset_partitions(list(range(len(parts)))):
            groups = [[parts[i] for i in group] for group in indices]
            ties = (equal(group[0].powers, part.powers) for group in groups for part in group)
            when = both(*(part.when for part in parts), *ties)
            totals = [sp.Add(*(part.factor for part in group)) for group in groups]
            vanish = [
                both(holds(total, "=="), *(holds(p.factor, "==") for p in group if not p.pure))
                for group, total in zip(groups, totals)
            ]
            for group, total in zip(groups, totals):
                powers = group[0].powers
                others = [(g[0].powers, zero) for g, zero in zip(groups, vanish) if g is not group]
                below = (
                    either(above(powers, other), both(above(other, powers), zero))
                    for other, zero in others
                )
                top = both(when, *below)
                yield Lead(both(top, holds(total, "!=")), total, powers, False)
                cancelled = either(*(holds(p.factor, "!=") for p in group if not p.pure))
                self.partial |= bool(both(top, holds(total, "=="), cancelled))


def _real(constant: sp.Expr) -> Cases:
    """Where a constant is defined, taking the base of any fractional power as positive."""
    needs = [holds(node.args[0], ">") for node in constant.atoms(sp.log)]
    for node in constant.atoms(sp.Pow):
        if not node.exp.is_Integer:
            needs.append(holds(node.base, ">"))
        elif node.exp < 0:
            needs.append(holds(node.base, "!="))
    return both(*needs)


def _drift(m: tuple[sp.Expr, ...], powers: Powers) -> Cases:
    finite = (value for value in m if value != sp.oo)
    return both(*(above((powers[0] + value, *powers[1:]), (sp.S.One,) * 3) for value in finite))


def regions(expr: sp.Expr, m: tuple[sp.Expr, ...]) -> tuple[dict[str, Cases], Cases, bool]:
    """Where each condition holds, where λ_t is positive, and whether that is all decided."""
    leads, border = Leads(), (sp.S.One,) * 3
    found = [(both(lead.when, holds(lead.factor, ">")), lead.powers) for lead in leads(expr)]
    tests = {
        "steps_diverge": lambda powers: at_most(powers, border),
        "squares_converge": lambda powers: above(tuple(2 * p for p in powers), border),
        "drift_converges": lambda powers: _drift(m, powers),
        "monotone": lambda powers: above(powers, FLAT),
    }
    where = {
        name: either(*(both(when, test(powers)) for when, powers in found))
        for name, test in tests.items()
    }
    return where, either(*(when for when, _ in found)), not leads.partial


def drift_region(growths: list[Growth], m: tuple[sp.Expr, ...]) -> Cases:
    """The free ε and q for which the third condition holds, for any decided schedule."""
    needs = []
    for growth, value in product(growths, (value for value in m if value != sp.oo)):
        least = least_extra(growth)
        if least.is_finite:
            needs.append(holds(value - least, ">=" if growth.converges(1, least) else ">"))
        elif least == sp.oo:
            return either()
    return both(*needs)
