"""Find X* for all t. Short arguments that scale to large games come before the general one."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import sympy as sp

from theorycheck.asymptotics.size import Size
from theorycheck.core.errors import Undecided
from theorycheck.families.limit import Limit, rounded_point
from theorycheck.families.prove.clusters import clearly_apart
from theorycheck.families.prove.degenerate import prove_in_general
from theorycheck.families.prove.regimes import Games, Regime
from theorycheck.families.terms import Term, independent
from theorycheck.games.matrix import Matrix, Vector, integers, support
from theorycheck.games.nash import NashSet


def prove_limit(games: Games, rows: int) -> Limit:
    regimes = games.regimes
    if not regimes:
        simplex = NashSet(Matrix(np.zeros((rows, 1))))
        return Limit((sp.Rational(1, rows),) * rows, whole=simplex, whole_is_all=True)
    # X* lies in the Nash set of every limit game (Lemma "Limit games").
    exact = {regime.limit: regime for regime in regimes if regime.limit is not None}
    common = intersection(list(exact)) if exact else None
    if exact and common is None and (apart := _exactly_apart(regimes)):
        return _disjoint(apart)
    if any(regime.limit is None for regime in regimes) and (apart := clearly_apart(regimes)):
        return _disjoint(apart)
    for point in _candidates(regimes, common):
        sizes = [_distance(regime, point) for regime in regimes]
        if None not in sizes:
            return _limit_at(point, dict(zip(regimes, filter(None, sizes))), common)
    try:
        return prove_in_general(regimes)
    except Undecided:
        if len({tuple(r.direction) for r in regimes}) > 1 or not all(r.constant for r in regimes):
            raise
    # A fixed game is its own limit, even when its irrational equilibrium can only be rounded.
    return Limit(rounded_point(regimes[0].snapshot(10**6).solution.x))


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


def _disjoint(regimes: list[Regime]) -> Limit:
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
    for regime in [r for r in regimes if not (r.limit and r.constant)][:2]:
        yield regime.snapshot(10**6).polytope.centre


def _distance(regime: Regime, point: Vector) -> Size | None:
    """The order of dist(point, Nash set), where a short argument gives it."""
    limit, matrices = regime.limit, regime.games.matrices
    if limit is not None:
        if point not in limit:
            return None
        if regime.constant:
            return Size()
        if limit.solution.nondegenerate:
            # The distance has the order of the differences between the payoffs that should be
            # equal (Lemma "Non-degenerate limit").
            replies = support(limit.opponent)
            payoffs = (np.array(matrix.against(point))[replies] for matrix in matrices)
            differences = [_row(p - p[0]) for p in payoffs]
            terms = independent(list(map(Term, regime.coefficients, differences)))
            size = regime.relative([term.coefficient for term in terms])
            return size if size.upper is None or regime.tail.recurs() else None
    opponent = regime.snapshot(10**6).opponent
    return Size() if _saddle(regime, point, opponent) else None


def _row(values: np.ndarray) -> Matrix:
    numerators, denominator = integers(values)
    return Matrix(numerators.reshape(1, -1), denominator)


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
