"""A number that bounds an infinite sum Σ |f(t)|.

The first rounds are added up. The rest is compared with a power of t, by the checker's enclosures.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import inf, log

import numpy as np
import sympy as sp

from theorycheck.asymptotics.sparse import Sparse
from theorycheck.certify.search import covers
from theorycheck.checker import reading
from theorycheck.checker.enclosures import Late
from theorycheck.checker.evaluation import Evaluation
from theorycheck.checker.monomials import T
from theorycheck.checker.rejection import Rejected
from theorycheck.checker.rounds import Rounds, SparseSet
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import Undefined
from theorycheck.formula.floats import UndefinedAt, evaluate
from theorycheck.formula.intervals import Enclosures
from theorycheck.formula.nodes import Mod, Parameter, canonical, t
from theorycheck.formula.outward import ROUNDING, UNIT, Interval

_LATE = Late(1 << 17, 4)
_OFFSET = sp.Dummy("offset", nonnegative=True)


def sum_bound(expr: sp.Expr, first: int) -> float:
    """It is infinite where none is found."""
    if expr.has(Parameter):
        return inf
    rest = _by_classes(expr)
    rest = rest if rest < inf else _by_peaks(expr)
    if rest == inf:
        return inf
    try:
        values, _ = evaluate(expr, np.arange(min(first, _LATE.first), _LATE.first + 1))
    except UndefinedAt:
        return inf
    return ROUNDING * (float(abs(values).sum()) + rest) + 1e-290


def _by_classes(expr: sp.Expr) -> float:
    for cover in covers([expr]):
        total = sum(_on_class(expr, reading.rounds(saved)) for saved in cover)
        if total < inf:
            return total
    return inf


def _on_class(expr: sp.Expr, rounds: Rounds) -> float:
    sparse = rounds.sparse if rounds.on_sparse else None
    bounds = _power_bounds(expr, rounds, _border(sparse))
    return min((c * _power_sum(s, sparse, _LATE.first) for c, s in bounds), default=inf)


def _border(sparse: SparseSet | None) -> float:
    """Σ t^−s over the set, or over all rounds, converges for every s above this."""
    return 1 if sparse is None else 0 if sparse.powers else 1 / sparse.order


def _power_bounds(expr: sp.Expr, rounds: Rounds, least: float) -> Iterator[tuple[float, float]]:
    """Pairs c and s > `least`, with |expr| ≤ c·t^−s in the late rounds of the class."""
    with suppress(Rejected, Undecided, Undefined):
        enclosure = Evaluation(_LATE, rounds)(expr)
        most = min(-enclosure.order.exponent, sp.Integer(8)) if enclosure.terms else sp.Integer(8)
        for share in (0, 10, 30, 60, 90, 98) if most > least + 1e-6 else ():
            s = most - sp.Rational(round(share * 10**4 * (most - least)), 10**6)
            with suppress(Rejected):
                yield abs(enclosure.over(T**-s)).floats()[1], float(s)


def _power_sum(s: float, sparse: SparseSet | None, start: float) -> float:
    """A bound on Σ t^−s from `start` on, by the integral test or as a geometric series."""
    if sparse is None:
        return start**-s + start ** (1 - s) / (s - 1)
    if (shifted := start + sparse.shift) < 1:
        return inf
    stretch = max(1, shifted / start) ** s
    if sparse.powers:
        return stretch * shifted**-s / (1 - sparse.order**-s)
    return stretch * _power_sum(s * sparse.order, None, shifted ** (1 / sparse.order))


def _by_peaks(expr: sp.Expr) -> float:
    """For a formula that falls off on both sides of a sparse set (Lemma "Peaks")."""
    found = Sparse.inside(expr)
    if found is None or not found.is_plain or found.shift:
        return inf
    sparse, index = SparseSet(found.order, 0, found.powers), found.index
    wave, fraction = sp.sin(sp.pi * index), sp.Dummy(nonnegative=True)
    by_fraction = {sp.floor(index): index - fraction, Mod(index, 1): fraction}
    by_wave = {
        wave**2: _OFFSET**2,
        abs(wave): _OFFSET,
        sp.cos(2 * sp.pi * index): 1 - 2 * _OFFSET**2,
    }
    smooth, peaked = expr.xreplace(by_fraction | by_wave).as_independent(
        fraction, _OFFSET, as_Add=False
    )
    if peaked.has(fraction) and peaked.has(_OFFSET):
        return inf
    is_rectified = isinstance(peaked, sp.Max) and 0 in peaked.args
    if not (is_rectified or peaked.is_nonnegative):
        return inf
    total = 0.0
    for piece in set(peaked.args) - {0} if is_rectified else [peaked]:
        sides = (_in_powers(piece.xreplace({fraction: side})) for side in (_OFFSET, 1 - _OFFSET))
        total += next((_peak(smooth, side, sparse) for side in sides if _falls(side)), inf)
    return total


def _in_powers(expr: sp.Expr) -> sp.Expr:
    """2^(c·log₂ t + x) is t^c·2^x."""

    def split(power: sp.Expr) -> sp.Expr:
        exponent = sp.expand(power.exp)
        share = exponent.coeff(sp.log(t))
        return t ** canonical(share * sp.log(power.base)) * power.base ** sp.expand(
            exponent - share * sp.log(t)
        )

    return expr.replace(
        lambda node: node.is_Pow and node.base.is_Rational and node.exp.has(t), split
    )


def _falls(shape: sp.Expr) -> bool:
    enclosures = Enclosures(Interval.between(_LATE.first, inf))
    enclosures.with_sums, enclosures.ranges[_OFFSET] = False, UNIT
    return bool(enclosures.range(shape.diff(_OFFSET)).high <= 0)


def _peak(smooth: sp.Expr, shape: sp.Expr, sparse: SparseSet) -> float:
    """Rounds whose offset is under width·t^−r count with the full height; the best width wins."""

    def at(offset: sp.Expr) -> sp.Expr:
        return smooth * sp.Max(0, shape.xreplace({_OFFSET: offset}), evaluate=False)

    best = inf
    for r, width in product([sp.Rational(k, 20) for k in range(1, 21)], (1, 2, 4)):
        if (near := _near(at(sp.S.Zero), sparse, width, float(r))) < best:
            best = min(best, near + _on_class(at(width * t**-r), Rounds()))
    return best


def _near(height: sp.Expr, sparse: SparseSet, width: int, r: float) -> float:
    """The near rounds of a member p lie within a factor c of it, and one unit of the index takes
    at most slope·t^spacing rounds."""
    if (widest := width * _LATE.first**-r) > 1 / 2:
        return inf
    n, spacing = sparse.order, 1 - _border(sparse)
    c = n**widest if sparse.powers else (1 + 2 * _LATE.first ** (-1 / n)) ** n
    slope, start = log(n) if sparse.powers else n, _LATE.first / c
    totals = []
    for size, s in _power_bounds(height, Rounds(), _border(sparse) + max(0, spacing - r)):
        others = width * slope * c ** (r + spacing) * _power_sum(s + r - spacing, sparse, start)
        totals.append(size * c**s * (_power_sum(s, sparse, start) + others))
    return min(totals, default=inf)
