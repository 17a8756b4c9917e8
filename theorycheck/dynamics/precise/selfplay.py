"""Self-play in mpmath, by the rules that the compiled loop uses."""

from typing import Any

import numpy as np

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.methods import rules, steps
from theorycheck.dynamics.methods.learner import Learner
from theorycheck.dynamics.methods.rules import LOSS, X
from theorycheck.dynamics.precise.rounds import PreciseGame, Round


def _losses(round_: Round, row: Any, column: Any) -> None:
    x, y = ([round_.game.fixed(w) for w in player[X]] for player in (row, column))
    row[LOSS][:] = [round_.unscaled(loss) for loss in round_.times(y, left=False)]
    column[LOSS][:] = [round_.unscaled(-gain) for gain in round_.times(x, left=True)]


class SelfPlayPath:
    def __init__(self, game: Game, learner: Learner, bits: int) -> None:
        self.precise = PreciseGame(game, bits)
        mirror, mp = learner.mirror, self.precise.mp
        self.rule = getattr(rules, str(learner.rule))
        self.step, self.constants = steps.precise_step(mirror), steps.constants(mirror, mp)
        self.row = steps.first_player(mirror, learner.start, mp)
        self.column = steps.first_player(mirror, learner.opponent_start, mp)

    @property
    def strategies(self) -> np.ndarray:
        return np.concatenate([self.row[X], self.column[X]])

    def play(self, block: Block) -> list[tuple[Round, np.ndarray, Any, Any]]:
        """Each round with x_t, V_t(x_t) and the duality gap."""
        record = []
        for round_ in self.precise.rounds(block):
            _losses(round_, self.row, self.column)
            worst = -min(self.column[LOSS])
            record.append((round_, self.row[X].copy(), worst, worst - min(self.row[LOSS])))
            eta = self.precise.number(*round_.eta)
            self.rule(self.step, _losses, round_, self.row, self.column, eta, self.constants)
        return record
