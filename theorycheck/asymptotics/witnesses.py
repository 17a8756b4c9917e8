"""Thin classes of rounds in which a formula may do something of its own.

They cover nothing, but each recurs. So they give lower bounds and refutations.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice

import sympy as sp

from theorycheck.asymptotics.branches import SHORT_PERIOD, Branch, Exprs, branches
from theorycheck.asymptotics.periodic import likely_period, telling_rounds
from theorycheck.asymptotics.scale import T
from theorycheck.asymptotics.sparse import Sparse
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import Pin, quarter_turns
from theorycheck.core.errors import Undecided
from theorycheck.formula.nodes import Parameter, t

_MOST_RESIDUES, _MOST_PARTS = 30, 12


def witnesses(exprs: Exprs) -> Iterator[Branch]:
    for start in (*_sparse(exprs), *_residues(exprs), *_pinned(exprs)):
        with suppress(Undecided):
            parts = list(islice(branches(exprs, SHORT_PERIOD, start), _MOST_PARTS))
            yield from (branch for branch in parts if branch[0].recurs())


def _sparse(exprs: Exprs) -> list[Tail]:
    sparse = Sparse.inside(*exprs)
    return [Tail(sparse=sparse, on_sparse=True)] if sparse else []


def _residues(exprs: Exprs) -> list[Tail]:
    if (period := likely_period(exprs)) <= SHORT_PERIOD:
        return []
    return [Tail(period, residue) for residue in telling_rounds(exprs)[:_MOST_RESIDUES]]


def _pinned(exprs: Exprs) -> Iterator[Tail]:
    """Each angle that can be pinned, at the zeros and extremes of its waves and of the formulas."""
    tail = Tail()
    waves = {wave for wave in sp.Tuple(*exprs).atoms(sp.sin, sp.cos) if wave.has(t)}
    leads = []
    for part in (*sorted(waves, key=sp.default_sort_key), *_with_waves(exprs)):
        with suppress(Undecided):
            leads.append(tail.series(part).lead[1])
    for symbol, wobble in tail.wobbles.box.items():
        if not (wobble.is_angle and wobble.scale and wobble.scale <= T):
            continue
        own = [lead for lead in leads if lead.free_symbols == {symbol}]
        phases = {wave.args[0] for lead in own for wave in lead.atoms(sp.sin, sp.cos)}
        multiples = [phase.coeff(symbol) for phase in phases if phase.has(symbol)]
        if not multiples or not tail.wobbles.dense([symbol]):
            continue
        # Every wave's angle is a whole multiple of the one that is pinned.
        unit = reduce(sp.gcd, multiples, sp.S.Zero)
        frequency = sp.expand(2 * sp.pi * wobble.turns * unit)
        targets = dict.fromkeys(root * unit for lead in own for root in _roots(lead, symbol))
        for target in [one for one in targets if not one.has(Parameter)] or targets:
            yield Tail(pin=Pin(wobble.scale, frequency, target))


def _with_waves(exprs: Exprs) -> list[sp.Expr]:
    sums = (part for part in sp.Tuple(*exprs).atoms(sp.Add) if part.has(sp.sin, sp.cos))
    return sorted(sums, key=sp.default_sort_key)[:_MOST_PARTS]


def _roots(lead: sp.Expr, symbol: sp.Symbol) -> list[sp.Expr]:
    """Guesses: the quarter turns of a single wave, or the zeros of a sum at multiples of π/12."""
    if lead.is_Add:
        turn = (k * sp.pi / 12 for k in range(24))
        return [angle for angle in turn if lead.xreplace({symbol: angle}) == 0]
    waves = sorted(lead.atoms(sp.sin, sp.cos), key=sp.default_sort_key)
    return quarter_turns(waves[0], symbol) if waves else []
