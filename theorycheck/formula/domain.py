"""The early rounds in which a formula is undefined, or a schedule is not positive."""

from collections.abc import Callable
from functools import lru_cache, partial

import sympy as sp

from theorycheck.formula.balls import Undefined, Unsure, value_at
from theorycheck.formula.nodes import Parameter, t

_LADDER = [*range(1, 65), *(int(2 ** (k / 2)) + 1 for k in range(13, 81))]


def _sign(expr: sp.Expr, round_: int) -> int | None:
    """None where undefined; 2 where the sign is beyond reach."""
    try:
        value = value_at(expr, round_, 8)
    except Undefined:
        return None
    except Unsure:
        return 2 if round_ > 64 else None
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 or round_ <= 64 else 2


def _changes(state: Callable[[int], object]) -> list[int]:
    """The rounds on both sides of each change of `state` that the ladder brackets."""
    found, states = [], [state(n) for n in _LADDER]
    for low, high, before, after in zip(_LADDER, _LADDER[1:], states, states[1:]):
        if before != after and 2 not in (before, after):
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if state(middle) == before else (low, middle)
            found += [low, high]
    return found


@lru_cache(maxsize=4096)
def first_round(expr: sp.Expr, positive: bool = False) -> int:
    """The round after the last bad one that a search up to 10^12 finds.

    It looks at the first rounds and wherever a sum inside the formula changes sign. A run checks
    every round that it plays, so a miss here cannot spoil one.
    """
    has_parameters = expr.has(Parameter) or expr.free_symbols - {t}
    if has_parameters or (expr.is_positive if positive else expr.is_real):
        return 1
    parts = {part for part in expr.atoms(sp.Add) if part.has(t) and not part.is_positive}
    parts |= {test.lhs - test.rhs for test in expr.atoms(sp.Rel)} | {expr}
    suspects = set(_LADDER)
    for part in parts:
        suspects.update(_changes(partial(_sign, part)))
    bad = (None, 0, -1) if positive else (None,)
    return next((n + 1 for n in sorted(suspects, reverse=True) if _sign(expr, n) in bad), 1)
