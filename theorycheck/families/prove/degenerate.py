"""The general proof, for families whose limit game does not tell where the Nash sets go."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import sympy as sp

from theorycheck.asymptotics.bounds import at_most
from theorycheck.asymptotics.guards import ends, is_empty
from theorycheck.asymptotics.scale import ONE, Scale
from theorycheck.asymptotics.size import Size, size_on
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE
from theorycheck.core.errors import Undecided
from theorycheck.families.limit import Limit
from theorycheck.families.prove.germs import MovingGame, Oscillates, Ring
from theorycheck.families.prove.regimes import Regime, rounded
from theorycheck.formula.nodes import Parameter
from theorycheck.formula.writing import pretty
from theorycheck.games.simplex import Tableau, deepest

Level = tuple[Scale, list[sp.Expr]]
_LARGEST, _MOST_GUARDS = 2_500, 8


def prove_in_general(regimes: list[Regime], witnesses: list[Regime]) -> Limit:
    """The `regimes` cover the rounds, and the `witnesses` add lower bounds."""
    rows, columns = regimes[0].games.matrices[0].shape
    if rows * columns > _LARGEST:
        raise Undecided(f"the limit game is degenerate and has more than {_LARGEST:,} entries")
    games = solved(regimes)
    probes = []
    for witness in witnesses:
        with suppress(Undecided):
            probes.append(MovingGame(witness))
    for game in (*games, *probes):
        if game.unique and game.tail.recurs():
            with suppress(Undecided):
                return _follow(game, game.unique, games, probes)
    return _cut(games, probes)


def solved(regimes: list[Regime]) -> list[MovingGame]:
    """The rounds are split wherever the simplex method meets a sign that oscillates."""
    games, waiting = [], list(regimes)
    while waiting:
        regime = waiting.pop(0)
        try:
            games.append(MovingGame(regime))
        except Oscillates as sign:
            waiting += _sides(regime, sign)
    return games


def _sides(regime: Regime, sign: Oscillates) -> list[Regime]:
    if len(regime.tail.guards) >= _MOST_GUARDS or regime.tail.pin:
        raise Undecided(str(sign))
    sides = sorted(sign.signs, reverse=True)
    tails = (regime.tail.guarded(sign.formula, frozenset({side})) for side in sides)
    return [replace(regime, tail=tail) for tail in tails if not is_empty(tail)]


class Miss(NamedTuple):
    """On this class a point is that far from the Nash sets, as the cut shows."""

    tail: Tail
    size: Size
    cut: list[sp.Expr]


def _misses(games: list[MovingGame], point: list[sp.Expr]) -> Iterator[Miss]:
    for game in games:
        if game.unique:
            gaps = (weight - x for weight, x in zip(game.unique, point))
            with suppress(Undecided):
                yield Miss(game.tail, Size.largest(_size(game.tail, gap) for gap in gaps), [])
                continue
        yield from _separated(game, point)


def _separated(game: MovingGame, point: list[sp.Expr]) -> Iterator[Miss]:
    try:
        miss = _by_walls(game, point) or _miss(game.tail, game.separate(point), point)
    except Oscillates as sign:
        for part in solved(_sides(game.regime, sign)):
            yield from _separated(part, point)
    else:
        yield miss


def _miss(tail: Tail, cut: list[sp.Expr], point: list[sp.Expr]) -> Miss:
    return Miss(tail, _size(tail, sum(a * x for a, x in zip(cut, point))), cut)


def _by_walls(game: MovingGame, point: list[sp.Expr]) -> Miss | None:
    """A distance of 0, or of the order 1, shows in the payoffs themselves."""
    signs = game.signs([sum(a * x for a, x in zip(wall, point)) for wall in game.walls])
    crossed = [wall for wall, sign in zip(game.walls, signs) if sign > 0]
    for wall in crossed:
        with suppress(Undecided):
            if (miss := _miss(game.tail, wall, point)).size.lower == ONE:
                return miss
    return None if crossed else Miss(game.tail, Size(), [])


def _size(tail: Tail, expr: sp.Expr) -> Size:
    """The guards may keep a formula far smaller than its series says."""
    sizes = []
    with suppress(Undecided):
        sizes.append(size_on(tail, sp.together(expr)))
    for values in ends(tail, expr) if not sizes or sizes[0].upper != sizes[0].lower else ():
        with suppress(Undecided):
            sizes.append(Size.largest(Size(at_most(tail, value)) for value in values))
    if not sizes:
        raise Undecided("the distance to the Nash sets has no bound on a class of rounds")
    uppers = [size.upper for size in sizes]
    return Size(None if None in uppers else min(filter(None, uppers)), sizes[0].lower)


def _probed(probes: list[MovingGame], point: list[sp.Expr], cuts: bool) -> Iterator[Miss]:
    for probe in probes:
        with suppress(Undecided):
            for miss in _separated(probe, point) if cuts else _misses([probe], point):
                yield miss._replace(size=Size(miss.size.lower, miss.size.lower))


def _follow(
    leader: MovingGame, path: list[sp.Expr], games: list[MovingGame], probes: list[MovingGame]
) -> Limit:
    """A unique optimal strategy leaves one candidate: its limit."""
    tail, point = leader.tail, []
    for i, weight in enumerate(path, 1):
        series = tail.series(weight)
        limit = sp.simplify(series.parts()[1])
        if limit.free_symbols and limit.has(Parameter):
            raise Undecided("it is not settled whether the optimal strategy keeps oscillating")
        if limit.free_symbols:
            values = [
                rounded(limit.xreplace(at)) for at in tail.wobbles.samples(limit.free_symbols, 9)
            ]
            middle = sp.Rational(min(values) + max(values)) / 2
            if all(tail.recurs((limit - middle, side)) for side in (POSITIVE, NEGATIVE)):
                return Limit(None, witness=f"the weight of row {i} keeps oscillating, for {tail}")
            raise Undecided("it is not settled whether the optimal strategy keeps oscillating")
        point.append(limit)
    sizes = []
    for miss in chain(_probed(probes, point, cuts=False), _misses(games, point)):
        if miss.size.lower == ONE:
            shown = ", ".join(map(pretty, point))
            witness = f"the Nash sets tend to ({shown}) for {tail}, but not for {miss.tail}"
            return Limit(None, witness=witness)
        sizes.append(miss.size)
    return _limit(point, Size.largest(sizes))


def _limit(point: list[sp.Expr], distance: Size) -> Limit:
    if distance.upper == ONE:
        raise Undecided("it is not settled whether the Nash sets have a limit point")
    return Limit(tuple(point), distance)


def _cut(games: list[MovingGame], probes: list[MovingGame]) -> Limit:
    """Inequalities that are valid on the Nash sets bound how well any point can do.

    Lemma "Cutting planes" gives that bound, and shows that the loop ends.
    """
    cuts: list[list[Level]] = []
    seen: set[tuple] = set()
    # A corner has a short formula in the parameters, so corners are tried while they bring news.
    at_corners = any(game.regime.has_parameters for game in games)
    while True:
        point, bound = (_corner if at_corners else _best_point)(cuts, games[0].m)
        if bound == ONE:
            classes = "; ".join(dict.fromkeys(str(game.tail) for game in games[:6]))
            return Limit(None, witness=f"no strategy stays near all the Nash sets ({classes})")
        found = [miss for game in games for miss in _separated(game, point)]
        upper = Size.largest(miss.size for miss in found).upper
        fresh = [
            (tail, cut)
            for tail, size, cut in (*found, *_probed(probes, point, cuts=True))
            if size.upper
            and (bound is None or size.upper > bound)
            and tail.recurs()
            and (tail, *cut) not in seen
        ]
        if not fresh and not (at_corners and upper):
            return _limit(point, Size(upper, bound))
        at_corners &= bool(fresh) and upper == ONE
        for tail, cut in fresh:
            seen.add((tail, *cut))
            with suppress(Undecided):
                cuts.append(list(_levels(tail, cut)))


def _levels(tail: Tail, cut: list[sp.Expr]) -> Iterator[Level]:
    """The cut as linear forms with constant coefficients, one for each scale, largest first."""
    series = tail.deepen(lambda expand: [expand(a) for a in cut], least=8)
    error = max(filter(None, (s.error for s in series)), default=None)
    for scale in sorted({scale for s in series for scale, _ in s.terms}, reverse=True):
        form = [dict(s.terms).get(scale, sp.S.Zero) for s in series]
        if (error and scale <= error) or any(c.free_symbols for c in form):
            return
        yield scale, form


def _corner(cuts: list[list[Level]], size: int) -> tuple[list[sp.Expr], Scale | None]:
    """A vertex of the strategies that violate no cut by the order 1, if there is one."""
    walls = [levels[0][1] for levels in cuts if levels and levels[0][0] == ONE]
    ring = Ring(Tail(), [*walls, [sp.S.One] * size])
    ones = ring.rows[-1]
    best = Tableau(ring.rows, [ones[0] * 0] * len(walls) + ones[:1], ones, ring.sign).maximise()
    if ring.sign(best.value) == 0:
        return [], ONE
    return [sp.cancel(ring.formula(w) / ring.formula(best.value)) for w in best.primal], None


def _best_point(cuts: list[list[Level]], size: int) -> tuple[list[sp.Expr], Scale | None]:
    """The strategy that violates the cuts least, and the order of the violation.

    A cut's next level matters only while its earlier levels are zero on all remaining candidates.
    """
    walls = (-sp.eye(size)).tolist()
    tight = {k: iter(levels) for k, levels in enumerate(cuts)}
    pending = {k: level for k, levels in tight.items() if (level := next(levels, None))}
    resting: dict[int, int] = {}
    point = [sp.Rational(1, size)] * size
    while pending:
        threshold = max(scale for scale, _ in pending.values())
        while due := [k for k, (scale, _) in pending.items() if scale >= threshold]:
            for k in due:
                resting[k] = len(walls)
                walls.append(pending.pop(k)[1])
            ring = Ring(Tail(), walls)
            weights, strict = deepest(ring.rows, ring.sign)
            if not any(strict[:size]):
                return point, threshold
            for k in [k for k, wall in resting.items() if not strict[wall]]:
                del resting[k]
                if level := next(tight[k], None):
                    pending[k] = level
        point = [sp.radsimp(ring.formula(w) / ring.formula(sum(weights))) for w in weights]
    return point, None
