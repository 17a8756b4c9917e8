"""A user's own learner or opponent. Whatever goes wrong in it is reported with its round."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck.core.errors import InputError, brief

_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Own:
    """`make` is the class, or anything else that gives a new instance."""

    make: Callable[[], Any]

    @property
    def name(self) -> str:
        return getattr(getattr(self.make, "func", self.make), "__name__", "a class")

    def method(self, name: str) -> Callable[..., object]:
        try:
            return getattr(self.make(), name)
        except Exception as error:
            raise InputError(f"{self.name}() gives no object with `{name}`: {error!r}") from error


def _strategy(
    own: Own, call: Callable[..., object], t: int, size: int, *args: object
) -> np.ndarray:
    try:
        result = call(*args)
    except Exception as error:
        raise InputError(f"{own.name} raised {error!r} in round {t:,}") from error
    try:
        weights = np.array(result, float)
    except TypeError, ValueError:
        weights = np.empty(0)
    if weights.shape != (size,):
        fault = f"not {size} weights"
    elif abs(sum(listed := weights.tolist()) - 1) < _TOLERANCE and min(listed) > -_TOLERANCE / 1000:
        return weights
    elif not np.isfinite(weights).all():
        fault = "which holds a NaN or an infinity"
    else:
        fault = "which is off the simplex; the weights must be at least 0 and sum to 1"
    raise InputError(f"in round {t:,} {own.name} returned {brief(result, 120)}, {fault}")


class OwnLearner:
    """Its arguments are its own to change."""

    def __init__(self, own: Own) -> None:
        self.own, self.call, self.t = own, own.method("step"), 1

    def step(self, x: np.ndarray, loss: np.ndarray, eta: float) -> np.ndarray:
        self.t += 1
        return _strategy(self.own, self.call, self.t - 1, len(x), x.copy(), loss, eta)


class OwnOpponent:
    """The matrix is read-only."""

    def __init__(self, own: Own) -> None:
        self.own, self.call = own, own.method("respond")

    def respond(self, t: int, x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        return _strategy(self.own, self.call, t, matrix.shape[1], t, x.copy(), matrix)
