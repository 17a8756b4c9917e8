"""For each kind of opponent, the state of a run in float64 and the loop that advances it."""

from collections.abc import Callable
from functools import cache
from typing import cast

import numpy as np

from theorycheck.dynamics import rules
from theorycheck.dynamics.blocks import Block, Game
from theorycheck.dynamics.kernels.fast.compiling import compiled_for
from theorycheck.dynamics.kernels.fast.mixed import learners_loop, softmax_loop
from theorycheck.dynamics.kernels.fast.record import Record
from theorycheck.dynamics.kernels.fast.responses import response_loop, workspace
from theorycheck.dynamics.match import Match, Player, Responder
from theorycheck.dynamics.mirrors import steps
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.dynamics.own import Own
from theorycheck.dynamics.players import TIES, MirrorLearner, Pair
from theorycheck.dynamics.rules import State

_NOTHING = np.empty(0, int)
# Up to so many rows, a loop over them costs more than its body. Each such size is compiled apart.
UNROLLED = 4
# The matrices of the plain loop are formed so many numbers at a time, to stay in the cache.
_AT_ONCE, _FORMED = 1 << 18, 2000


class Kernel:
    """A block changes `arrays` and nothing else."""

    def __init__(self, game: Game, match: Match, first: int) -> None:
        self.game, self.match, self.first = game, match, first
        players = [p for p in (match.learner, match.opponent) if isinstance(p, Player)]
        self.states = tuple(State.first(*steps.first_state(p.mirror, p.start)) for p in players)
        self.constants = tuple(steps.constants(p.mirror) for p in players)
        self.arrays = [array for state in self.states for array in state]
        self._beginning = [array.copy() for array in self.arrays]

    @property
    def x(self) -> np.ndarray:
        return self.states[0].x.copy()

    @property
    def y(self) -> np.ndarray | None:
        return self.states[1].x.copy() if len(self.states) > 1 else None

    def restart(self) -> None:
        for array, first in zip(self.arrays, self._beginning):
            array[:] = first

    def run(self, block: Block, record: Record) -> object:
        raise NotImplementedError


class Responses(Kernel):
    def __init__(self, game: Game, match: Match, first: int) -> None:
        super().__init__(game, match, first)
        assert isinstance(match.opponent, Responder)
        mirror, rule, rows = match.learner.mirror, match.learner.rule, game.shape[0]
        is_unrolled = rows <= UNROLLED and mirror.closed_form and rule == rules.DESCENT
        self.loop = response_loop(mirror, rule, rows if is_unrolled else 0)
        self.space, self.payoffs = workspace(game.matrices), np.empty(game.shape[1])
        self.most = game.shape[1] if match.opponent.uniform else 1
        self.past = np.zeros((match.opponent.delay + 1, self.most + 1), int)
        self.arrays.append(self.past)
        # Where mpmath settles the close calls, no margin is needed.
        self.margin = 0.0 if match.has_pure_responses else TIES

    def run(
        self, block: Block, record: Record, forced: np.ndarray = _NOTHING, guard: float = 0.0
    ) -> int:
        return self.loop(
            self.game.arrays(block),
            (block.eta, block.scale, forced),
            (guard, self.margin),
            self.states[0],
            self.constants[0],
            (self.space, self.payoffs, self.past),
            block.first - self.first,
            record,
        )


class Softmax(Kernel):
    def __init__(self, game: Game, match: Match, first: int) -> None:
        super().__init__(game, match, first)
        assert isinstance(match.opponent, Responder)
        self.loop = softmax_loop(match.learner.mirror, match.learner.rule)
        self.past = np.zeros((match.opponent.delay + 1, game.shape[1]))

    def run(self, block: Block, record: Record) -> None:
        row, done = (self.states[0], self.constants[0]), block.first - self.first
        self.loop(self.game.arrays(block), block.eta, block.opposing, *row, self.past, done, record)


class Learners(Kernel):
    def __init__(self, game: Game, match: Match, first: int) -> None:
        super().__init__(game, match, first)
        row, column = match.learner, match.opponent
        assert isinstance(column, Player)
        self.loop = learners_loop(row.mirror, row.rule, column.mirror, column.rule)

    def run(self, block: Block, record: Record) -> None:
        arrays = self.game.arrays(block)
        self.loop(arrays, block.eta, block.opposing, self.states, self.constants, record)


@cache
def _one_step(mirror: MirrorMap, update: rules.Update) -> Callable[..., None]:
    step = mirror.step

    def apply(arrays: np.ndarray, loss: np.ndarray, eta: float, constants: np.ndarray) -> None:
        state = State(arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], arrays[5])
        for i in range(len(loss)):
            state.loss[i] = loss[i]
        update(step, state, eta, constants)

    return compiled_for((mirror,), apply, update.__name__)


class CompiledLearner(MirrorLearner):
    """Its state is one array, which compiled code takes most quickly."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.arrays = np.array(self.state)
        self.state = State(*self.arrays)
        updates = rules.look_ahead, player.rule.update
        self.compiled = {update: _one_step(player.mirror, update) for update in updates}

    def _apply(self, update: rules.Update, loss: np.ndarray, eta: float) -> np.ndarray:
        self.compiled[update](self.arrays, loss, eta, self.constants)
        return self.state.x.copy()


class Unformed:
    """C_t by its terms, which is quicker for an opponent that only multiplies by it."""

    __array_ufunc__ = None

    def __init__(self, game: Game, weights: np.ndarray, offset: float) -> None:
        self.game, self.weights, self.offset = game, weights, offset

    def __rmatmul__(self, x: np.ndarray) -> np.ndarray:
        """Up to the offset, which changes no response."""
        return self.weights.dot(x @ self.game.matrices)

    def __matmul__(self, y: np.ndarray) -> np.ndarray:
        is_pure = y[j := y.argmax()] == 1
        loss = self.weights.dot(self.game.transposed[:, j] if is_pure else self.game.matrices @ y)
        return loss + self.offset if self.offset else loss


class Plain(Kernel):
    """The plain loop, for a user's own class."""

    def __init__(self, game: Game, match: Match, first: int) -> None:
        self.game, self.match = game, match
        self.restart()

    def restart(self) -> None:
        self.pair = Pair(self.match, CompiledLearner)
        self.constants = tuple(learner.constants for learner in self.pair.learners)

    @property
    def x(self) -> np.ndarray:
        return self.pair.x.copy()

    @property
    def y(self) -> np.ndarray | None:
        return self.pair.y

    def _matrices(self, block: Block, part: slice, offsets: np.ndarray) -> np.ndarray:
        game = self.game
        is_large = game.shape[0] * game.shape[1] > _FORMED and not game.sampled
        if is_large and not isinstance(self.match.opponent, Own):
            rounds = zip(block.weights[:, part].T.copy(), offsets[part].tolist())
            return cast(np.ndarray, [Unformed(game, *one) for one in rounds])
        matrices = game.true_matrices(block, part, offsets)
        matrices.flags.writeable = False
        return matrices

    def run(self, block: Block, record: Record) -> None:
        game, clock = self.game, self.pair.clock
        size, offsets = max(1, _AT_ONCE // (game.shape[0] * game.shape[1])), game.offsets(block)
        rates, margins, steps_ = block.opposing.tolist(), TIES * block.scale, block.eta.tolist()
        for r in range(0, len(block), size):
            part = slice(r, r + size)
            matrices = self._matrices(block, part, offsets)
            clock.first, clock.rates = block.first + r, tuple(rates[part])
            clock.margins = tuple(margins[part].tolist())
            played = self.pair.play(zip(range(clock.first, block.last + 1), matrices, steps_[part]))
            record.trail[part] = [one.x for one in played]
            record.replies[part] = [one.y for one in played]
        losses = game.losses(block, record.replies)
        record.worst[:] = game.gains(block, record.trail).max(axis=1)
        record.duality[:] = record.worst - losses.min(axis=1)
        record.x[:], record.y[:] = record.trail.sum(axis=0), record.replies.sum(axis=0)
        record.loss[:], record.payoff[0] = losses.sum(axis=0), (record.trail * losses).sum()


def kernel_for(match: Match) -> type[Kernel]:
    if match.has_own_class:
        return Plain
    if isinstance(match.opponent, Responder):
        return Responses if match.opponent.temperature is None else Softmax
    return Learners
