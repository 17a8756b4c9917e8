"""A start without some rows plays the game on the other rows, and also loses a difference in
value."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size, reached_on, size_on
from theorycheck.core.verdict import Verdict, proof
from theorycheck.families.check import check_by_proof
from theorycheck.families.prove.degenerate import solved
from theorycheck.families.prove.regimes import Games
from theorycheck.families.terms import Family, Sum
from theorycheck.games.matrix import support
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import missing_rows
from theorycheck.theorems.premises import Premises, fact, premises_for
from theorycheck.theorems.theorem import hypothesis


@hypothesis("a start without some rows", "ψ′(0) = −∞, and x_1 gives some rows no weight.")
def confined(study: Premises) -> Verdict:
    rows = ", ".join(str(i + 1) for i in missing_rows(study))
    return proof(bool(rows), f"the learner never uses row {rows}" if rows else "no row is missing")


def _rows(study: Premises) -> list[int]:
    return support(study.match.learner.start)


@fact
def restricted(study: Premises) -> Premises:
    """The study on the rows that the start uses. Only the size of its noise is that of the
    study."""
    rows, learner = _rows(study), study.match.learner
    c = facts.whole(study).on_rows(rows)
    start = tuple(learner.start[i] for i in rows)
    match = replace(study.match, learner=replace(learner, start=start))
    return premises_for(check_by_proof(Family(c, Sum(c.shape), split=False)), match)


def lost_value(study: Premises) -> Iterator[Size]:
    """On each regime, by how much the value on those rows exceeds that of C_t, apart from noise."""
    games, rows = facts.games(study), _rows(study)
    fewer = _on_rows(games, rows)
    for regime in games.regimes:
        own = replace(regime, games=fewer)
        size = size_on(regime.tail, regime.factor * regime.lead[0].expr)
        if regime.limit and own.limit:
            if own.limit.value > regime.limit.value:
                yield size
                continue
            if regime.constant or regime.limit.solution.nondegenerate:
                continue
        for game in solved([regime]):
            for part in solved([replace(game.regime, games=fewer)]):
                lost = regime.factor * (part.value - game.value)
                reached: list[Scale] = reached_on(part.tail, lost.together())
                yield Size(size_on(part.tail, lost.together()).upper, max(reached, default=None))


def _on_rows(games: Games, rows: list[int]) -> Games:
    """With the same coefficients, so that the values of both can be compared."""
    fewer = copy(games)
    fewer.matrices = [matrix.on_rows(rows) for matrix in games.matrices]
    return fewer
