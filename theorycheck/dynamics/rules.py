"""Update rules. They run as they are in the plain loop and in mpmath, and compiled in float64."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from theorycheck.dynamics.mirrors.arithmetic import shared
from theorycheck.dynamics.mirrors.geometries import Step


class State(NamedTuple):
    """One player's arrays, which a rule changes in place. At first the saved point is the start."""

    x: np.ndarray
    dual: np.ndarray
    loss: np.ndarray
    memory: np.ndarray
    saved_x: np.ndarray
    saved_dual: np.ndarray

    @staticmethod
    def first(x: np.ndarray, dual: np.ndarray) -> State:
        return State(x, dual, x * 0, x * 0, x.copy(), dual.copy())


Update = Callable[[Step, State, float, np.ndarray], None]


@dataclass(frozen=True)
class Rule:
    """If it `looks_ahead`, `update` gets the loss that follows a trial step of both players."""

    update: Update
    looks_ahead: bool = False


@shared
def descend(step: Step, state: State, eta: float, constants: np.ndarray) -> None:
    step(state.x, state.dual, state.loss, eta, constants)


@shared
def look_ahead(step: Step, state: State, eta: float, constants: np.ndarray) -> None:
    for i in range(len(state.x)):
        state.saved_x[i], state.saved_dual[i] = state.x[i], state.dual[i]
    descend(step, state, eta, constants)


@shared
def descend_from_saved(step: Step, state: State, eta: float, constants: np.ndarray) -> None:
    for i in range(len(state.x)):
        state.x[i], state.dual[i] = state.saved_x[i], state.saved_dual[i]
    descend(step, state, eta, constants)


@shared
def optimistic(step: Step, state: State, eta: float, constants: np.ndarray) -> None:
    """Step against 2g_t − g_(t−1), with g_0 = 0."""
    loss, previous = state.loss, state.memory
    for i in range(len(loss)):
        loss[i], previous[i] = 2 * loss[i] - previous[i], loss[i]
    descend(step, state, eta, constants)


@shared
def leader(step: Step, state: State, eta: float, constants: np.ndarray) -> None:
    """Follow the regularised leader: one step from the start against all losses so far."""
    for i in range(len(state.x)):
        state.memory[i] += state.loss[i]
        state.loss[i] = state.memory[i]
    descend_from_saved(step, state, eta, constants)


DESCENT, OPTIMISTIC, LEADER = Rule(descend), Rule(optimistic), Rule(leader)
EXTRAGRADIENT = Rule(descend_from_saved, looks_ahead=True)
