"""From a mirror map to its step, its constants and a player's first state."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.dynamics.methods import arithmetic, geometries, separable
from theorycheck.dynamics.methods.geometries import Step
from theorycheck.dynamics.methods.mirror import MirrorMap, x
from theorycheck.dynamics.methods.separable import MISS, OWN
from theorycheck.formula.multiprecision import context, mp_value
from theorycheck.games.matrix import Vector

HUGE = 1e300
# In float64 a dual point starts below this, so that 10^12 steps of 10^280 cannot take it to HUGE.
_LARGEST = 1e280
# Numbers meant for float64 are worked out to this many bits, in case they cancel.
_BITS = 256
_BUILT_IN = {
    "entropy": geometries.entropy_step,
    "euclidean": geometries.euclidean_step,
    "power": separable.power_step,
}


@lru_cache(maxsize=64)
def step_of(mirror: MirrorMap) -> tuple[Step, list[sp.Expr]]:
    """The step, and the numbers in ψ that it reads from its constants."""
    if mirror.kind in _BUILT_IN:
        return _BUILT_IN[mirror.kind], list(mirror.power_form or ())
    numbers: list[sp.Expr] = []
    table = sp.IndexedBase("constants", real=True)

    def lift(expr: sp.Expr) -> sp.Expr:
        """Numbers leave the generated code, where they would be float64 at every precision."""
        if expr == x or (expr.is_Integer and abs(expr) < 100):
            return expr
        if expr.has(x):
            return expr.func(*map(lift, expr.args))
        numbers.append(expr)
        return table[OWN + len(numbers) - 1]

    def function(expr: sp.Expr) -> Callable[..., Any]:
        names = {"exp": arithmetic.full_exp, "log": arithmetic.log}
        return arithmetic.careful(sp.lambdify([x, table], lift(expr), [names]))

    slope, curvature = function(mirror.slope), function(mirror.curvature)
    inverse = separable.newton_inverse(slope, curvature)
    return separable.separable_step(inverse, curvature), numbers


def constants(mirror: MirrorMap, mp: Any = None) -> np.ndarray:
    """In the context `mp`, or in float64."""
    if mirror.kind in ("entropy", "euclidean"):
        return np.zeros(0)
    exact = mp or context(_BITS)
    bits = mp.prec if mp else 53
    eps, tiny = exact.ldexp(1, 1 - bits), exact.ldexp(1, -100 * bits if mp else -400)
    with _within_range():
        ends = [mirror.value(mirror.slope, end, exact) for end in (0, 1)]
        own = [mp_value(number, {}, exact) for number in step_of(mirror)[1]]
        if not mp and not all(1 / _LARGEST < abs(number) < _LARGEST for number in own if number):
            raise OverflowError
    sigma = exact.mpf(mirror.sigma or 0)
    return _array([eps, exact.sqrt(eps), tiny, *ends, sigma, exact.zero, *own], mp)


def precise_step(mirror: MirrorMap) -> Step:
    """mpmath raises an error where float64 gives an infinity; the step has failed either way."""
    step = step_of(mirror)[0]

    def guarded(x: Any, dual: Any, g: Any, eta: Any, constants: Any) -> None:
        before = x.copy()
        try:
            step(x, dual, g, eta, constants)
        except (ZeroDivisionError, OverflowError):
            x[:], constants[MISS] = before, 1

    return step if mirror.kind in ("entropy", "euclidean") else guarded


def miss(constants: np.ndarray) -> Any:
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


def first_state(mirror: MirrorMap, start: Vector, mp: Any = None) -> tuple[np.ndarray, np.ndarray]:
    """The strategy and its dual point."""
    exact = mp or context(_BITS)
    weights = {w: exact.mpf(w.numerator) / w.denominator for w in set(start)}
    if mirror.kind == "entropy":
        duals = {w: exact.log(value) for w, value in weights.items()}
    elif mirror.kind == "euclidean":
        duals = weights
    else:
        with _within_range():
            duals = {w: mirror.value(mirror.slope, value, exact) for w, value in weights.items()}
            if not mp and max(map(abs, duals.values())) > _LARGEST and len(start) > 1:
                raise OverflowError
    return _array([weights[w] for w in start], mp), _array([duals[w] for w in start], mp)


def first_player(mirror: MirrorMap, start: Vector, mp: Any = None) -> tuple[np.ndarray, ...]:
    """A player as the self-play rules take it."""
    strategy, dual = first_state(mirror, start, mp)
    return strategy, dual, strategy * 0, strategy * 0, strategy.copy(), dual.copy()


def _array(values: list, mp: Any) -> np.ndarray:
    # Compiled code assumes that it meets no infinity.
    return np.array(values, object) if mp else np.clip(np.array(values, float), -HUGE, HUGE)
