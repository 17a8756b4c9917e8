"""Update rules for self-play. A rule advances both players by one round.

A player is a tuple of arrays: strategy, dual point, current loss, memory, and a spare strategy and
dual point. `losses(game, row, column)` fills in both current losses, and has been called already.
"""

from typing import Any

from theorycheck.dynamics.methods.arithmetic import shared

X, DUAL, LOSS, MEMORY, SPARE_X, SPARE_DUAL = range(6)


@shared
def _copy(player: Any, target: int, source: int) -> None:
    """Copy a strategy and the dual point that follows it."""
    for i in range(len(player[X])):
        player[target][i], player[target + 1][i] = player[source][i], player[source + 1][i]


@shared
def plain(step: Any, losses: Any, game: Any, row: Any, column: Any, eta: Any, c: Any) -> None:
    for player in (row, column):
        step(player[X], player[DUAL], player[LOSS], eta, c)


@shared
def optimistic(step: Any, losses: Any, game: Any, row: Any, column: Any, eta: Any, c: Any) -> None:
    """Step against 2g_t − g_(t−1), with g_0 = 0."""
    for player in (row, column):
        loss, previous = player[LOSS], player[MEMORY]
        for i in range(len(loss)):
            loss[i], previous[i] = 2 * loss[i] - previous[i], loss[i]
    plain(step, losses, game, row, column, eta, c)


@shared
def extragradient(
    step: Any, losses: Any, game: Any, row: Any, column: Any, eta: Any, c: Any
) -> None:
    """Step against the losses at a trial step; both halves use this round's game."""
    for player in (row, column):
        _copy(player, SPARE_X, X)
    plain(step, losses, game, row, column, eta, c)
    losses(game, row, column)
    for player in (row, column):
        _copy(player, X, SPARE_X)
    plain(step, losses, game, row, column, eta, c)


@shared
def leader(step: Any, losses: Any, game: Any, row: Any, column: Any, eta: Any, c: Any) -> None:
    """Follow the regularised leader: one step from the start against all losses so far."""
    for player in (row, column):
        for i in range(len(player[X])):
            player[MEMORY][i] += player[LOSS][i]
        _copy(player, X, SPARE_X)
        step(player[X], player[DUAL], player[MEMORY], eta, c)
