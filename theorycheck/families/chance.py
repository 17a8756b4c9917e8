"""Matrices that are drawn afresh in each round. The seed fixes all draws."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import sympy as sp

from theorycheck.formula.nodes import t
from theorycheck.games.matrix import Matrix


@dataclass(frozen=True)
class Noise:
    """Uniform entries. Round t holds the t-th draw of NumPy's default generator with this seed,
    or its transpose."""

    low: float
    high: float
    shape: tuple[int, int]
    seed: int
    is_transposed: bool = False
    length = None
    # The order of the largest draws up to round t.
    envelope = sp.S.One

    @property
    def transposed(self) -> Noise:
        return replace(self, shape=self.shape[::-1], is_transposed=not self.is_transposed)

    def block(self, first: int, count: int) -> np.ndarray:
        bits = np.random.PCG64(self.seed).advance((first - 1) * self.shape[0] * self.shape[1])
        draws = np.random.Generator(bits).random((count, self.shape[0] * self.shape[1]))
        draws *= self.high - self.low
        draws += self.low
        return _shaped(draws, self.shape, self.is_transposed)


def _shaped(draws: np.ndarray, shape: tuple[int, int], is_transposed: bool) -> np.ndarray:
    if is_transposed:
        return draws.reshape(-1, *shape[::-1]).transpose(0, 2, 1).copy()
    return draws.reshape(-1, *shape)


class _InOrder[S]:
    """Rounds that can only be drawn one after another. `draw` gives a chunk of them, from its
    number and the state before it, and the state after it. Only the states are kept."""

    def __init__(self, start: S, size: int, draw: Callable[[int, S], tuple[np.ndarray, S]]) -> None:
        self.states, self.size, self.draw = {0: start}, size, draw
        self.latest = -1, np.empty(0)

    def _chunk(self, number: int) -> np.ndarray:
        if (latest := self.latest)[0] != number:
            for k in range(min(number, len(self.states) - 1), number + 1):
                drawn, self.states[k + 1] = self.draw(k, self.states[k])
            self.latest = latest = number, drawn
        return latest[1]

    def rounds(self, first: int, count: int) -> np.ndarray:
        start, stop = first - 1, first - 1 + count
        chunks = range(start // self.size, (stop - 1) // self.size + 1)
        parts = (
            self._chunk(k)[max(start - k * self.size, 0) : stop - k * self.size] for k in chunks
        )
        return np.concatenate(list(parts))


@dataclass(frozen=True)
class Gaussian:
    """The same with normal entries."""

    mean: float
    deviation: float
    shape: tuple[int, int]
    seed: int
    is_transposed: bool = False
    length = None
    # Almost surely the draws are O(√log t), and of that order infinitely often.
    envelope = sp.sqrt(sp.log(t))

    @property
    def transposed(self) -> Gaussian:
        return replace(self, shape=self.shape[::-1], is_transposed=not self.is_transposed)

    @cached_property
    def _stream(self) -> _InOrder[np.random.PCG64]:
        entries = self.shape[0] * self.shape[1]
        size = max(1, 2**19 // entries)

        def draw(_: int, before: np.random.PCG64) -> tuple[np.ndarray, np.random.PCG64]:
            bits = deepcopy(before)
            drawn = np.random.Generator(bits).normal(self.mean, self.deviation, (size, entries))
            return drawn, bits

        return _InOrder(np.random.PCG64(self.seed), size, draw)

    def block(self, first: int, count: int) -> np.ndarray:
        return _shaped(self._stream.rounds(first, count), self.shape, self.is_transposed)


@dataclass(frozen=True)
class Chain:
    """A Markov chain that is in its first state in round 1. After round t, it moves to the first
    state whose cumulative probability exceeds the t-th uniform draw."""

    transition: tuple[tuple[float, ...], ...]
    seed: int

    @cached_property
    def _stream(self) -> _InOrder[int]:
        size, sums = 2**14, np.cumsum(self.transition, axis=1)

        def draw(number: int, state: int) -> tuple[np.ndarray, int]:
            draws = Noise(0, 1, (1, 1), self.seed).block(number * size + 1, size).ravel()
            moves = np.column_stack(
                [np.searchsorted(row / row[-1], draws, "right") for row in sums]
            )
            # After the doubling, moves[n, s] is where the first n + 1 draws lead from the state s.
            for span in 2 ** np.arange(14):
                moves[span:] = np.take_along_axis(moves[span:], moves[:-span], axis=1)
            return np.append(state, moves[:-1, state]), int(moves[-1, state])

        return _InOrder(0, size, draw)

    def states(self, first: int, count: int) -> np.ndarray:
        return self._stream.rounds(first, count)

    @cached_property
    def _reaches(self) -> np.ndarray:
        steps = (np.array(self.transition) > 0) | np.eye(len(self.transition), dtype=bool)
        return np.linalg.matrix_power(steps, len(steps))

    @property
    def lasting(self) -> list[int] | None:
        """The states that almost surely recur; None if chance decides which do."""
        reaches = self._reaches
        closed = [k for k in np.flatnonzero(reaches[0]) if reaches[reaches[k], k].all()]
        return list(map(int, closed)) if reaches[np.ix_(closed, closed)].all() else None

    @property
    def has_no_transient(self) -> bool:
        return bool(self._reaches[self._reaches[0], 0].all())

    @property
    def mixes(self) -> bool:
        """Whether those states have no period, by Wielandt's bound on the steps that this takes."""
        steps = (np.array(self.transition) > 0)[np.ix_(self.lasting or [], self.lasting or [])]
        return bool(np.linalg.matrix_power(steps, len(steps) ** 2).all())


@dataclass(frozen=True)
class Switch:
    """One matrix for each state of a chain."""

    chain: Chain
    matrices: tuple[Matrix, ...] = field(repr=False)
    length = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrices[0].shape

    @property
    def transposed(self) -> Switch:
        return Switch(self.chain, tuple(matrix.transposed for matrix in self.matrices))

    @cached_property
    def _floats(self) -> np.ndarray:
        return np.array([matrix.floats for matrix in self.matrices])

    @property
    def low(self) -> np.ndarray:
        return self._floats.min()

    @property
    def high(self) -> np.ndarray:
        return self._floats.max()

    def block(self, first: int, count: int) -> np.ndarray:
        return self._floats[self.chain.states(first, count)]
