"""One round in which both players learn, for the compiled kernel and for mpmath's."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from theorycheck.dynamics.mirrors.arithmetic import shared
from theorycheck.dynamics.mirrors.geometries import Step
from theorycheck.dynamics.rules import State, Update, look_ahead

G = TypeVar("G")


@shared
def advance(
    update: Update,
    looks_ahead: bool,
    step: Step,
    losses: Callable[[G, State, State], None],
    game: G,
    row: State,
    column: State,
    eta: float,
    constants: np.ndarray,
) -> None:
    """`losses` fills in both players' current losses, and has been called already."""
    if looks_ahead:
        for player in (row, column):
            look_ahead(step, player, eta, constants)
        losses(game, row, column)
    for player in (row, column):
        update(step, player, eta, constants)
