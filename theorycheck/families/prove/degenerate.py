"""The general proof, for families whose limit game does not tell where the Nash sets go."""

from collections.abc import Iterator

import sympy as sp

from theorycheck.asymptotics.scale import ONE, Scale
from theorycheck.asymptotics.size import Size, size_on
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE
from theorycheck.core.errors import Undecided
from theorycheck.families.limit import Limit
from theorycheck.families.prove.germs import MovingGame, Ring
from theorycheck.families.prove.regimes import Regime, rounded
from theorycheck.formula.writing import pretty
from theorycheck.games.simplex import deepest

Level = tuple[Scale, list[sp.Expr]]
_LARGEST = 2_500


def prove_in_general(regimes: list[Regime]) -> Limit:
    rows, columns = regimes[0].games.matrices[0].shape
    if rows * columns > _LARGEST:
        raise Undecided(f"the limit game is degenerate and has more than {_LARGEST:,} entries")
    games = [MovingGame(regime) for regime in regimes]
    for game in games:
        if game.unique and game.tail.recurs():
            return _follow(game, game.unique, games)
    return _cut(games)


def _distance(game: MovingGame, point: list[sp.Expr]) -> tuple[Size, list[sp.Expr]]:
    cut = game.separate(point)
    return size_on(game.tail, sp.together(sum(a * x for a, x in zip(cut, point)))), cut


def _follow(leader: MovingGame, path: list[sp.Expr], games: list[MovingGame]) -> Limit:
    """A unique optimal strategy leaves one candidate: its limit."""
    tail, point = leader.tail, []
    for i, weight in enumerate(path, 1):
        series = tail.series(weight)
        limit = sp.simplify(series.parts()[1])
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
    for game in games:
        if game.unique:
            gaps = (sp.together(weight - x) for weight, x in zip(game.unique, point))
            sizes.append(Size.largest(size_on(game.tail, gap) for gap in gaps))
        else:
            sizes.append(_distance(game, point)[0])
        if sizes[-1].lower == ONE:
            shown = ", ".join(map(pretty, point))
            witness = f"the Nash sets tend to ({shown}) for {tail}, but not for {game.tail}"
            return Limit(None, witness=witness)
    return _limit(point, Size.largest(sizes))


def _limit(point: list[sp.Expr], distance: Size) -> Limit:
    if distance.upper == ONE:
        raise Undecided("it is not settled whether the Nash sets have a limit point")
    return Limit(tuple(point), distance)


def _cut(games: list[MovingGame]) -> Limit:
    """Inequalities that are valid on the Nash sets bound how well any point can do.

    Lemma "Cutting planes" gives that bound, and shows that the loop ends.
    """
    cuts: list[list[Level]] = []
    seen: set[tuple] = set()
    while True:
        point, bound = _best_point(cuts, games[0].m)
        if bound == ONE:
            classes = "; ".join(dict.fromkeys(str(game.tail) for game in games[:6]))
            return Limit(None, witness=f"no strategy stays near all the Nash sets ({classes})")
        found = [_distance(game, point) for game in games]
        upper = Size.largest(size for size, _ in found).upper
        fresh = [
            (game, cut)
            for game, (size, cut) in zip(games, found)
            if size.upper
            and (bound is None or size.upper > bound)
            and game.tail.recurs()
            and (game, *cut) not in seen
        ]
        if not fresh:
            return _limit(point, Size(upper, bound))
        for game, cut in fresh:
            seen.add((game, *cut))
            cuts.append(list(_levels(game.tail, cut)))


def _levels(tail: Tail, cut: list[sp.Expr]) -> Iterator[Level]:
    """The cut as linear forms with constant coefficients, one for each scale, largest first."""
    series = tail.deepen(lambda expand: [expand(a) for a in cut], least=8)
    error = max(filter(None, (s.error for s in series)), default=None)
    for scale in sorted({scale for s in series for scale, _ in s.terms}, reverse=True):
        form = [dict(s.terms).get(scale, sp.S.Zero) for s in series]
        if (error and scale <= error) or any(c.free_symbols for c in form):
            return
        yield scale, form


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
