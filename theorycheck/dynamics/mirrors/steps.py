"""From a mirror map to the constants of its step, and a player's first state."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from mpmath import MPContext

from theorycheck.core.errors import InputError
from theorycheck.dynamics.mirrors.geometries import Step
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.dynamics.mirrors.separable import MISS
from theorycheck.formula.multiprecision import context, mp_value
from theorycheck.games.matrix import Vector

HUGE = 1e300
# In float64 a dual point starts below this, so that 10^12 steps of 10^280 cannot take it to HUGE.
_LARGEST = 1e280
# Numbers meant for float64 are worked out to this many bits, in case they cancel.
_BITS = 256


def constants(mirror: MirrorMap, mp: MPContext | None = None) -> np.ndarray:
    """In the context `mp`, or in float64."""
    if mirror.closed_form:
        return np.zeros(0)
    exact = mp or context(_BITS)
    bits = mp.prec if mp else 53
    eps, tiny = exact.ldexp(1, 1 - bits), exact.ldexp(1, -100 * bits if mp else -400)
    with _within_range():
        ends = [mirror.value(mirror.slope, end, exact) for end in (0, 1)]
        own = [mp_value(number, {}, exact) for number in mirror.numbers]
        if not mp and not all(1 / _LARGEST < abs(number) < _LARGEST for number in own if number):
            raise OverflowError
    sigma = exact.mpf(mirror.sigma or 0)
    return _array([eps, exact.sqrt(eps), tiny, *ends, sigma, exact.zero, *own], mp)


def precise_step(mirror: MirrorMap) -> Step:
    """mpmath raises an error where float64 gives an infinity; the step has failed either way."""
    step = mirror.step

    def guarded(
        x: np.ndarray, dual: np.ndarray, g: np.ndarray, eta: float, constants: np.ndarray
    ) -> None:
        before = x.copy()
        try:
            step(x, dual, g, eta, constants)
        except ZeroDivisionError, OverflowError:
            x[:], constants[MISS] = before, 1

    return step if mirror.closed_form else guarded


def miss(constants: np.ndarray) -> float:
    """The largest error of a step that was solved for with these constants."""
    return constants[MISS] if len(constants) else 0


def unsolved(round_: int, remedy: str = "rescale ψ, or take smaller steps") -> InputError:
    return InputError(
        f"learner.psi: by t = {round_:,} a mirror step cannot be solved accurately, since ψ is too "
        f"steep or too flat for the precision; {remedy}"
    )


@contextmanager
def _within_range() -> Iterator[None]:
    try:
        yield
    except OverflowError:
        raise InputError(
            f"learner.psi: a number in ψ, or its slope at the start, is out of range (in float64, "
            f"{_LARGEST:g}); rescale ψ, or start further from the boundary"
        ) from None


def first_state(
    mirror: MirrorMap, start: Vector, mp: MPContext | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The strategy and its dual point."""
    exact = mp or context(_BITS)
    weights = {w: exact.mpf(w.numerator) / w.denominator for w in set(start)}
    with _within_range():
        duals = {w: mirror.dual(value, exact) for w, value in weights.items()}
        is_solved_in_floats = not (mp or mirror.closed_form) and len(start) > 1
        if is_solved_in_floats and max(map(abs, duals.values())) > _LARGEST:
            raise OverflowError
    return _array([weights[w] for w in start], mp), _array([duals[w] for w in start], mp)


def _array(values: list, mp: MPContext | None) -> np.ndarray:
    # Compiled code assumes that it meets no infinity.
    return np.array(values, object) if mp else np.clip(np.array(values, float), -HUGE, HUGE)
