"""Self-play in mpmath, by the rules that the compiled loop uses."""

import numpy as np
from mpmath import mpf

from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.precise.rounds import PreciseGame, Round
from theorycheck.dynamics.kernels.selfplay import advance
from theorycheck.dynamics.match import Match, Player
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.rules import State


def _losses(round_: Round, row: State, column: State) -> None:
    x, y = ([round_.game.fixed(w) for w in player.x] for player in (row, column))
    row.loss[:] = [round_.unscaled(loss) for loss in round_.times(y, left=False)]
    column.loss[:] = [round_.unscaled(-gain) for gain in round_.times(x, left=True)]


class SelfPlayPath:
    def __init__(self, game: Game, match: Match, bits: int) -> None:
        self.precise = PreciseGame(game, bits)
        mirror, mp = match.learner.mirror, self.precise.mp
        self.rule = match.learner.rule
        assert isinstance(match.opponent, Player)
        self.step, self.constants = steps.precise_step(mirror), steps.constants(mirror, mp)
        self.row = State.first(*steps.first_state(mirror, match.learner.start, mp))
        self.column = State.first(*steps.first_state(mirror, match.opponent.start, mp))

    @property
    def strategies(self) -> np.ndarray:
        return np.concatenate([self.row.x, self.column.x])

    def play(self, block: Block) -> list[tuple[Round, np.ndarray, mpf, mpf]]:
        """Each round with x_t, V_t(x_t) and the duality gap."""
        record = []
        for round_ in self.precise.rounds(block):
            _losses(round_, self.row, self.column)
            worst = -min(self.column.loss)
            record.append((round_, self.row.x.copy(), worst, worst - min(self.row.loss)))
            eta = self.precise.number(*round_.eta)
            advance(
                self.rule.update,
                self.rule.looks_ahead,
                self.step,
                _losses,
                round_,
                self.row,
                self.column,
                eta,
                self.constants,
            )
        return record
