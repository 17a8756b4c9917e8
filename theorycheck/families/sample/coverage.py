"""Whether sampled rounds can speak for all rounds, given what the formulas say.

They can if every formula has reached its eventual form within the sample, in powers of t that are
large enough to see, and singles out no rounds other than the residues of a short period.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import isqrt, lcm

import numpy as np
import sympy as sp

from theorycheck.asymptotics.branches import branches
from theorycheck.asymptotics.scale import Scale, T
from theorycheck.asymptotics.series import Series
from theorycheck.asymptotics.tail import Tail
from theorycheck.core.errors import Undecided
from theorycheck.families.chance import Gaussian, Noise, Switch
from theorycheck.families.sample.sampling import LAST, Horizon, longest_period
from theorycheck.families.terms import Sum, Term
from theorycheck.formula.floats import UndefinedAt, evaluate
from theorycheck.formula.writing import pretty
from theorycheck.games.matrix import Matrix

# Relative to the largest part of a game, a smaller one is lost in the solver's tolerance.
_VISIBLE = 1e-7
_SHORTEST = 2**10


@dataclass(frozen=True)
class _Part:
    """About `size`·t^`exponent` is added to the game."""

    size: float
    exponent: float

    def at(self, round_: int) -> float:
        return self.size * round_**self.exponent


def horizon(sequence: Sum) -> Horizon:
    """The rounds to sample. Undecided names what a sample would miss."""
    terms = [*sequence.formulas, *sequence.sampled]
    if any(isinstance(term.matrix, Gaussian | Switch) for term in terms):
        raise Undecided("rare draws may differ from all that are sampled")
    sizes = list(map(_size, terms))
    last, period, oscillates = min(LAST, sequence.length or LAST), 1, False
    exponents = {0.0}
    for tail, resolved in branches(tuple(term.coefficient for term in terms)):
        if tail.guards or tail.sparse:
            raise Undecided(f"a formula singles out the rounds with {tail}")
        if (period := lcm(period, tail.period)) > longest_period(sequence):
            raise Undecided(f"a formula has a period of {period:,} rounds or more")
        series = [_in_powers(tail, formula) for formula in resolved]
        oscillates |= bool(tail.wobbles.box)
        heads = _heads(series)
        parts = [
            _Part(size * _amplitude(tail, coefficient), float(scale.exponent))
            for size, head in zip(sizes, heads)
            for scale, coefficient in head
        ]
        exponents |= {part.exponent for part in parts}
        last = _visible_until(parts, last)
        _check_order(parts, isqrt(last))
        for term, head in zip(terms, heads):
            _check_form(tail, term.coefficient, head, last)
    slowest = np.diff(sorted(exponents)).min(initial=np.inf)
    return Horizon(last, period, oscillates, float(slowest))


def _size(term: Term) -> float:
    if isinstance(term.matrix, Noise):
        return term.matrix.high - term.matrix.low
    if not isinstance(term.matrix, Matrix):
        return float(abs(term.matrix.block(1, min(8, term.matrix.length or 8))).max()) or 1.0
    entries = abs(term.matrix.floats)
    if ((entries > 0) & (entries < _VISIBLE * entries.max())).any():
        raise Undecided("some entries are too small to see beside the others")
    return float(entries.max())


def _in_powers(tail: Tail, formula: sp.Expr) -> Series:
    series = tail.long_series(formula, 4)
    for scale in [*(scale for scale, _ in series.terms), *filter(None, [series.error])]:
        if not (scale.exponent.is_finite and scale == T**scale.exponent):
            raise Undecided(f"a formula has a part of order {pretty(scale.expr)}, not a power of t")
    if series.error and not series.terms:
        raise Undecided("the leading terms of a formula cancel")
    return series


def _heads(series: list[Series]) -> list[tuple[tuple[Scale, sp.Expr], ...]]:
    """The terms that shape the game: each leading one, and the next after the very largest."""
    top = max((one.lead[0] for one in series if one.terms), default=None)
    return [one.terms[: 2 if one.terms and one.lead[0] == top else 1] for one in series]


def _amplitude(tail: Tail, coefficient: sp.Expr) -> float:
    amplitude = max(map(abs, tail.wobbles.enclosure(coefficient)))
    if not 1e-100 < amplitude < 1e100:
        raise Undecided("a constant is too large or too small for floats")
    return float(amplitude)


def _visible_until(parts: list[_Part], last: int) -> int:
    while parts and min(p.at(last) for p in parts) < _VISIBLE * max(p.at(last) for p in parts):
        if (last := last // 2) < _SHORTEST:
            raise Undecided("a part of the game is too small to see beside the others")
    return last


def _check_order(parts: list[_Part], round_: int) -> None:
    for pair in combinations(parts, 2):
        fading, lasting = sorted(pair, key=lambda part: part.exponent)
        if fading.exponent < lasting.exponent and fading.at(round_) > lasting.at(round_):
            raise Undecided(f"the part that lasts longest is not the largest by round {round_:,}")


def _check_form(
    tail: Tail, formula: sp.Expr, head: tuple[tuple[Scale, sp.Expr], ...], last: int
) -> None:
    """Over the later half of the octaves, the formula as typed must be near its leading terms."""
    rounds = np.array(list(_rounds(tail, isqrt(last), last)))
    eventual = sp.Add(*(tail.wobbles.defined(c) * scale.expr for scale, c in head))
    try:
        difference = abs(evaluate(formula - eventual, rounds)[0])
    except UndefinedAt as undefined:
        raise Undecided(f"a formula is undefined as late as t = {undefined.round:,}") from None
    allowed = 0.0
    for scale, coefficient in head[-1:]:
        allowed = _amplitude(tail, coefficient) * rounds ** float(scale.exponent) / 2
    if (late := rounds[difference > allowed]).size:
        raise Undecided(f"a formula has not reached its eventual form by round {late[-1]:,}")


def _rounds(tail: Tail, first: int, last: int) -> Iterator[int]:
    """One round of the class in each octave."""
    while last >= max(first, 1):
        yield last + (tail.residue - last) % tail.period
        last //= 2
