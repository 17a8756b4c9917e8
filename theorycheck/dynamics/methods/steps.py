"""From a mirror map to its step, its constants and a player's first state."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from theorycheck.dynamics.methods import arithmetic, geometries
from theorycheck.dynamics.methods.geometries import OWN, Step
from theorycheck.dynamics.methods.mirror import MirrorMap, x
from theorycheck.formula.multiprecision import context, mp_value
from theorycheck.games.matrix import Vector

HUGE = 1e300
_BUILT_IN = {
    "entropy": geometries.entropy_step,
    "euclidean": geometries.euclidean_step,
    "power": geometries.power_step,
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
        names = {"exp": arithmetic.exp, "log": arithmetic.log}
        return arithmetic.shared(sp.lambdify([x, table], lift(expr), [names]))

    slope, curvature = function(mirror.slope), function(mirror.curvature)
    inverse = geometries.newton_inverse(slope, curvature)
    return geometries.separable_step(inverse, curvature), numbers


def constants(mirror: MirrorMap, mp: Any = None) -> np.ndarray:
    """In the context `mp`, or in float64."""
    if mirror.kind in ("entropy", "euclidean"):
        return np.zeros(0)
    exact = mp or context(53)
    tiny = exact.mpf(2) ** (-100 * exact.prec if mp else -400)
    ends = [mirror.value(mirror.slope, end, exact) for end in (0, 1)]
    own = [mp_value(number, {}, exact) for number in step_of(mirror)[1]]
    return _array([+exact.eps, tiny, *ends, *own], mp)


def first_state(mirror: MirrorMap, start: Vector, mp: Any = None) -> tuple[np.ndarray, np.ndarray]:
    """The strategy and its dual point."""
    exact = mp or context(53)
    weights = {w: exact.mpf(w.numerator) / w.denominator for w in set(start)}
    if mirror.kind == "entropy":
        duals = {w: exact.log(value) for w, value in weights.items()}
    elif mirror.kind == "euclidean":
        duals = weights
    else:
        duals = {w: mirror.value(mirror.slope, value, exact) for w, value in weights.items()}
    return _array([weights[w] for w in start], mp), _array([duals[w] for w in start], mp)


def first_player(mirror: MirrorMap, start: Vector, mp: Any = None) -> tuple[np.ndarray, ...]:
    """A player as the self-play rules take it."""
    strategy, dual = first_state(mirror, start, mp)
    return strategy, dual, strategy * 0, strategy * 0, strategy.copy(), dual.copy()


def _array(values: list, mp: Any) -> np.ndarray:
    # Compiled code assumes that it meets no infinity.
    return np.array(values, object) if mp else np.clip(np.array(values, float), -HUGE, HUGE)
