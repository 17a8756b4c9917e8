"""Games that a family keeps coming close to, and how long it may stay away (Lemma "Returns")."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import sympy as sp

from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import POSITIVE, Wobble, hidden_period
from theorycheck.families.prove.regimes import Regime
from theorycheck.formula.nodes import t


@dataclass(frozen=True)
class Visit:
    """In every stretch of O(wait) rounds, the game comes close to size·Σ weights[k]·M_k.

    `wobbles` are those that must come round for it.
    """

    regime: Regime
    size: Scale
    weights: list[sp.Expr]
    wobbles: list[Wobble]
    wait: Scale


def visits(regime: Regime, count: int) -> Iterator[Visit]:
    tail, (scale, multiples) = regime.tail, regime.lead
    if tail.is_thin:
        return
    factor_scale, factor = tail.series(regime.factor).lead
    symbols = set().union(*(multiple.free_symbols for multiple in multiples))
    for sample in islice(tail.visited(symbols, (factor, POSITIVE)), count if symbols else 1):
        # A factor whose wobbles were not sampled is positive whatever they are.
        known = factor if factor.free_symbols <= sample.keys() else 1
        weights = [(multiple * known).xreplace(sample) for multiple in multiples]
        wobbles = [tail.wobbles.box[symbol] for symbol in sample]
        waits = [_wait(wobble) for wobble in wobbles]
        if None not in waits:
            wait = max(filter(None, waits), default=ONE)
            yield Visit(regime, scale * factor_scale, weights, wobbles, wait)


def _wait(wobble: Wobble) -> Scale | None:
    assert wobble.scale is not None
    if wobble.scale <= T:
        return Tail().series(1 / wobble.scale.expr.diff(t)).size
    return ONE if wobble.is_angle and hidden_period(wobble.scale, sp.S.One) else None
