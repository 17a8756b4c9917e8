"""The leading term c·t^a·log^b t·(log log t)^d of a formula with free parameters, case by case.

The cases cover every value of the parameters at which the formula is real for all large t. That
includes the values at which a part of it is zero, and those at which its leading term is unknown.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import sympy as sp
from sympy.utilities.iterables import multiset_partitions

from theorycheck.asymptotics.tail import Tail
from theorycheck.core.errors import Undecided
from theorycheck.formula.nodes import t
from theorycheck.schedules.inequalities import Cases, both, complement, either, holds

Powers = tuple[sp.Expr, ...]
FLAT: Powers = (sp.S.Zero,) * 3
_SMALL_POWERS = range(-2, 3)
_MOST_SUMMANDS = 4
_TOTAL = (sp.exp, sp.Abs, sp.sin, sp.cos, sp.atan, sp.tanh, sp.erf)


@dataclass(frozen=True)
class Lead:
    """Under `when`, the formula is about factor·t^powers[0]⋯; exactly that, if `pure`.

    Where the factor is 0, the formula is 0. Unless the lead is `sure`, fresh symbols stand for
    what is not known of it.
    """

    when: Cases
    factor: sp.Expr
    powers: Powers = FLAT
    pure: bool = True
    sure: bool = True

    def given(self, *conditions: Cases) -> "Lead":
        return replace(self, when=both(self.when, *conditions))


def above(a: Powers, b: Powers) -> Cases:
    """a > b, lexicographically."""
    steps = (both(equal(a[:k], b[:k]), holds(a[k] - b[k], ">")) for k in range(len(a)))
    return either(*steps)


def equal(a: Powers, b: Powers) -> Cases:
    return both(*(holds(x - y, "==") for x, y in zip(a, b)))


def at_most(a: Powers, b: Powers) -> Cases:
    return either(above(b, a), equal(a, b))


def leads(expr: sp.Expr) -> list[Lead]:
    return [lead for lead in _leads(expr) if lead.when]


def _leads(expr: sp.Expr) -> Iterator[Lead]:
    if not expr.has(t) and _is_defined_everywhere(expr):
        yield Lead(both(), expr)
    elif expr.free_symbols == {t}:
        yield _without_parameters(expr)
    elif expr.is_Mul:
        yield from map(_product, product(*map(leads, expr.args)))
    elif expr.is_Add and len(expr.args) <= _MOST_SUMMANDS:
        for parts in product(*map(leads, expr.args)):
            yield from _sum(parts)
    elif expr.is_Pow and not expr.exp.has(t):
        for base, exponent in product(leads(expr.base), leads(expr.exp)):
            known = replace(base.given(exponent.when), sure=base.sure and exponent.sure)
            yield from _power(known, exponent.factor)
    elif isinstance(expr, sp.log):
        for inner in leads(expr.args[0]):
            yield from _log(inner)
    else:
        raise Undecided("regions are found for sums and products of c·(t + s)^a·log(t)^b")


def _is_defined_everywhere(constant: sp.Expr) -> bool:
    if constant.is_Atom or constant.is_number:
        return True
    if constant.is_Pow:
        total = constant.base.is_positive or (constant.exp.is_Integer and constant.exp > 0)
    else:
        total = constant.is_Add or constant.is_Mul or isinstance(constant, _TOTAL)
    return bool(total) and all(map(_is_defined_everywhere, constant.args))


def _without_parameters(expr: sp.Expr) -> Lead:
    if expr.has(sp.Piecewise):
        raise Undecided("cases and free parameters cannot be mixed")
    series = Tail().series(expr)
    scale, factor = series.lead
    if scale.rest or len(scale.powers) > 3 or factor.free_symbols:
        raise Undecided(f"{expr} is not of the form c·t^a·log^b t")
    pure = len(series.terms) == 1 and series.error is None
    return Lead(both(), factor, (*scale.powers, *FLAT)[:3], pure)


def _unknown(when: Cases, ceiling: Powers) -> Lead:
    """Something of any sign that grows no faster than `ceiling`."""
    factor, *powers = (sp.Dummy(real=True) for _ in range(4))
    bounded = at_most(tuple(powers), ceiling)
    return Lead(both(when, bounded), factor, tuple(powers), pure=False, sure=False)


def _product(parts: tuple[Lead, ...]) -> Lead:
    return Lead(
        when=both(*(part.when for part in parts)),
        factor=sp.Mul(*(part.factor for part in parts)),
        powers=tuple(sp.Add(*level) for level in zip(*(part.powers for part in parts))),
        pure=all(part.pure for part in parts),
        sure=all(part.sure for part in parts),
    )


def _power(base: Lead, exponent: sp.Expr) -> Iterator[Lead]:
    def raised(p: sp.Expr, *conditions: Cases) -> Lead:
        powers = tuple(sp.expand(power * p) for power in base.powers)
        return replace(base.given(*conditions), factor=base.factor**p, powers=powers)

    if exponent.is_Integer:
        yield raised(exponent, holds(base.factor, "!=") if exponent < 0 else both())
        return
    yield raised(exponent, holds(base.factor, ">"))
    zero = replace(base.given(holds(base.factor, "==")), powers=FLAT, pure=True)
    yield replace(zero.given(holds(exponent, ">")), factor=sp.S.Zero)
    yield replace(zero.given(holds(exponent, "==")), factor=sp.S.One)
    if exponent.is_Rational or not (negative := holds(-base.factor, ">")):
        return
    # A negative base has a real power at whole exponents. Far ones are left open.
    for k in map(sp.Integer, _SMALL_POWERS):
        yield raised(k, negative, holds(exponent - k, "=="))
    far = either(*(holds(side * exponent - _SMALL_POWERS.stop, ">=") for side in (1, -1)))
    yield replace(raised(exponent, negative, far), factor=sp.Dummy(real=True), sure=False)


def _log(inner: Lead) -> Iterator[Lead]:
    if not (inner := inner.given(holds(inner.factor, ">"))).when:
        return
    for k, power in enumerate(inner.powers[:2]):
        rising = inner.given(equal(inner.powers[:k], FLAT), holds(power, "!="))
        logarithm = (*FLAT[: k + 1], sp.S.One, *FLAT)[:3]
        yield replace(rising, factor=power, powers=logarithm, pure=False)
    triple = inner.given(equal(inner.powers[:2], FLAT), holds(inner.powers[2], "!="))
    yield _unknown(triple.when, (*FLAT[:2], sp.S.One))
    level = replace(inner.given(equal(inner.powers, FLAT)), powers=FLAT)
    yield replace(level.given(holds(inner.factor - 1, "!=")), factor=sp.log(inner.factor))
    one = level.given(holds(inner.factor - 1, "=="))
    yield replace(one, factor=sp.S.Zero) if inner.pure else _unknown(one.when, FLAT)


@dataclass(frozen=True)
class _Group:
    """Summands with equal powers."""

    parts: list[Lead]

    @property
    def powers(self) -> Powers:
        return self.parts[0].powers

    @property
    def total(self) -> sp.Expr:
        return sp.Add(*(part.factor for part in self.parts))

    @property
    def has_remainder(self) -> Cases:
        return either(*(holds(part.factor, "!=") for part in self.parts if not part.pure))

    @property
    def vanishes(self) -> Cases:
        factors = [self.total, *(part.factor for part in self.parts if not part.pure)]
        return both(*(holds(factor, "==") for factor in factors))

    def yields_to(self, other: "_Group") -> Cases:
        larger = both(above(self.powers, other.powers), self.vanishes)
        return either(above(other.powers, self.powers), larger)


def _sum(parts: tuple[Lead, ...]) -> Iterator[Lead]:
    """The largest group that does not vanish leads. If all of them vanish, the sum is 0."""
    sure = all(part.sure for part in parts)
    for indices in multiset_partitions(list(range(len(parts)))):
        groups = [_Group([parts[i] for i in group]) for group in indices]
        ties = (equal(group.powers, part.powers) for group in groups for part in group.parts)
        if not (when := both(*(part.when for part in parts), *ties)):
            continue
        yield Lead(both(when, *(group.vanishes for group in groups)), sp.S.Zero, sure=sure)
        for group in groups:
            others = [other for other in groups if other is not group]
            top = both(when, *(other.yields_to(group) for other in others))
            lead = Lead(both(top, holds(group.total, "!=")), group.total, group.powers, sure=sure)
            more = either(group.has_remainder, *(complement(other.vanishes) for other in others))
            yield replace(lead.given(more), pure=False)
            yield lead.given(complement(more))
            yield _unknown(both(top, holds(group.total, "=="), group.has_remainder), group.powers)
