"""Find X* for all t. Short arguments that scale to large games come before the general one."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

import numpy as np
import sympy as sp

from theorycheck.asymptotics.guards import is_empty
from theorycheck.asymptotics.size import Size
from theorycheck.core.errors import Undecided
from theorycheck.families.limit import Limit, rounded_point
from theorycheck.families.prove.clusters import clearly_apart
from theorycheck.families.prove.degenerate import prove_in_general
from theorycheck.families.prove.first_order import by_first_order
from theorycheck.families.prove.regimes import Games, Regime
from theorycheck.games.matrix import Matrix, Vector, support
from theorycheck.games.nash import NashSet


def prove_limit(games: Games, rows: int) -> Limit:
    try:
        return _on_all_rounds(games, rows)
    except Undecided:
        if apart := _apart(games.witnesses):
            return disjoint(apart)
        raise


def _on_all_rounds(games: Games, rows: int) -> Limit:
    regimes = games.regimes
    if not regimes:
        simplex = NashSet(Matrix(np.zeros((rows, 1))))
        return Limit((sp.Rational(1, rows),) * rows, whole=simplex, whole_is_all=True)
    if found := _by_short_arguments(regimes, games):
        return found
    if (finer := games.finer_regimes()) is not regimes:
        regimes = [regime for regime in finer if not is_empty(regime.tail)]
        if found := _by_short_arguments(regimes, games):
            return found
    if games.witnesses and (apart := _apart([*games.witnesses, *regimes])):
        return disjoint(apart)
    try:
        return by_first_order(regimes) or prove_in_general(regimes, games.witnesses)
    except Undecided:
        is_fixed = all(regime.constant and not regime.has_parameters for regime in regimes)
        if len({tuple(regime.direction) for regime in regimes}) > 1 or not is_fixed:
            raise
    # A fixed game is its own limit, even when its irrational equilibrium can only be rounded.
    return Limit(rounded_point(regimes[0].snapshot(10**6).solution.x))


def _by_short_arguments(regimes: list[Regime], games: Games) -> Limit | None:
    # X* lies in the Nash set of every limit game (Lemma "Limit games").
    exact = list(dict.fromkeys(r.limit for r in regimes if r.limit is not None))
    common = intersection(exact) if exact else None
    if (common is None or any(r.limit is None for r in regimes)) and (apart := _apart(regimes)):
        return disjoint(apart)
    for point in _candidates(regimes, common):
        sizes = [_distance(regime, point) for regime in regimes]
        if None in sizes:
            continue
        distances = dict(zip(regimes, filter(None, sizes)))
        if not Size.largest(distances.values()).exact:
            for witness in games.witnesses:
                with suppress(Undecided):
                    distances[witness] = Size(None, (_distance(witness, point) or Size()).lower)
        return _limit_at(point, distances, common)
    return None


def _apart(regimes: list[Regime]) -> list[Regime] | None:
    is_exact = all(regime.limit is not None for regime in regimes)
    return _exactly_apart(regimes) or (None if is_exact else clearly_apart(regimes))


def _exactly_apart(regimes: list[Regime]) -> list[Regime] | None:
    """Recurring regimes with rational limit games that share no optimal strategy; two if we can."""
    recurring = {r.limit: r for r in regimes if r.limit is not None and r.tail.recurs()}
    if not recurring or intersection(list(recurring)) is not None:
        return None
    pairs = combinations(list(recurring)[:8], 2)
    apart = next((pair for pair in pairs if intersection(list(pair)) is None), tuple(recurring))
    return [recurring[limit] for limit in apart]


def _limit_at(point: Vector, distances: dict[Regime, Size], common: NashSet | None) -> Limit:
    # Only a non-degenerate limit game gives a lower bound. It is sharp, and so the gap has the
    # order of the distance times the size of the game.
    gaps = [r.magnitude * d.lower for r, d in distances.items() if d.lower and r.magnitude]
    least_gap = max(gaps, default=None)
    constant = all(regime.limit and regime.constant for regime in distances)
    return Limit(
        point=tuple(map(sp.Rational, point)),
        distance=Size.largest(distances.values()),
        final=Size(least_gap).decay == 0,
        whole=common if constant else None,
        # A class of rounds that may never occur rules no strategy out.
        whole_is_all=constant and all(regime.tail.recurs() for regime in distances),
        least_gap=least_gap,
    )


def intersection(sets: list[NashSet]) -> NashSet | None:
    """The common optimal strategies, as the Nash set of one game; None if there are none."""
    for one in sets:
        if len(sets) == 1 or one.solution.nondegenerate:
            return one if all(one.solution.x in other for other in sets) else None
    blocks = [one.matrix.shifted(-one.value).exact[0] for one in sets]
    bits = [int(abs(block).max()).bit_length() for block in blocks]
    joined = NashSet(Matrix(np.hstack([b << (max(bits) - k) for b, k in zip(blocks, bits)])))
    return joined if joined.value == 0 else None


def disjoint(regimes: list[Regime]) -> Limit:
    classes = list(dict.fromkeys(str(regime.tail) for regime in regimes))
    which = "Nash sets" if all(regime.constant for regime in regimes) else "limits of the Nash sets"
    if len(classes) == 1:
        witness = f"A_t keeps returning to games with no common optimal strategy, for {classes[0]}"
    else:
        named = " and for ".join(classes[:4]) + (", and so on," if len(classes) > 4 else "")
        witness = f"the {which} for {named} have no common point"
    return Limit(None, witness=witness, final=all(regime.persistent for regime in regimes))


def _candidates(regimes: list[Regime], common: NashSet | None) -> Iterator[Vector]:
    if common is not None:
        yield common.polytope.centre
    for regime in [r for r in regimes if not (r.limit and r.constant or r.has_parameters)][:2]:
        yield regime.snapshot(10**6).polytope.centre


def _distance(regime: Regime, point: Vector) -> Size | None:
    """The order of dist(point, Nash set), where a short argument gives it."""
    limit = regime.limit
    if limit is not None:
        if point not in limit:
            return None
        if regime.constant:
            return Size()
        if limit.solution.nondegenerate:
            # The distance has the order of the differences between the payoffs that should be
            # equal (Lemma "Non-degenerate limit").
            size = regime.differences(point, support(limit.opponent))
            # Where the class may be finite, another point may do as well.
            return size if size.upper is None or regime.tail.recurs() else None
    if regime.has_parameters:
        return Size() if limit and _saddle(regime, point, limit.opponent) else None
    opponent = regime.snapshot(10**6).opponent
    return Size() if _saddle(regime, point, opponent) else None


def _saddle(regime: Regime, x: Vector, y: Vector) -> bool:
    """Whether one fixed pair is optimal in every late round."""
    gains = []
    for matrix in regime.games.matrices:
        columns, rows = np.array(matrix.against(x)), np.array(matrix.transposed.against(y))
        value = columns @ np.array(y)
        gains.append([*(columns - value), *(value - rows)])
    return all(
        1 not in regime.tail.signs(sp.Add(*(f * g for f, g in zip(regime.coefficients, gain))))
        for gain in set(zip(*gains))
    )
