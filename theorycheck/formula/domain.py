"""The early rounds in which a formula is undefined, or a step is negative."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from math import inf

import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.formula.balls import Undefined, Unsure, value_at
from theorycheck.formula.nodes import Parameter, t

_LADDER = [*range(1, 65), *(int(2 ** (k / 2)) + 1 for k in range(13, 81))]
# A step that is bad among so many of the last rungs is taken never to recover.
_LATE = 6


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
def _signs(expr: sp.Expr, positive: bool) -> dict[int, int | None]:
    """In the first rounds, and wherever a sum inside the formula changes sign, up to 10^12.

    A run checks every round that it plays, so a miss here cannot spoil one.
    """
    is_open = expr.has(Parameter) or (expr.free_symbols != {t} and not expr.is_number)
    if is_open or (expr.is_positive if positive else expr.is_real):
        return {}
    parts = {part for part in expr.atoms(sp.Add) if part.has(t) and not part.is_positive}
    parts |= {test.lhs - test.rhs for test in expr.atoms(sp.Rel)} | {expr}
    suspects = set(_LADDER)
    for part in parts:
        suspects.update(_changes(partial(_sign, part)))
    return {n: _sign(expr, n) for n in sorted(suspects)}


def first_round(expr: sp.Expr, positive: bool = False) -> int:
    """The round after the last bad one that is found."""
    bad = (None, 0, -1) if positive else (None,)
    return max((n for n, sign in _signs(expr, positive).items() if sign in bad), default=0) + 1


@dataclass(frozen=True)
class StepRange:
    """A run starts in the round `first`. If the schedule `ends`, a later bad step is an error."""

    first: int
    ends: bool


def step_range(schedule: sp.Expr, last: float = inf) -> StepRange:
    """A step is bad if it is undefined or negative.

    If the bad steps are over before the `last` round, a run starts after them all. Otherwise it
    starts at the first good one. Either way it passes over opening steps of 0.
    """
    signs = _signs(1 / schedule, True)
    first = max((n for n, sign in signs.items() if sign in (None, -1)), default=0) + 1
    ends = first > min(last, _LADDER[-_LATE])
    good = (n for n, sign in signs.items() if sign in (1, 2) and (ends or n >= first))
    opening = next(good, first)
    idle = (n for n in signs if n < opening)
    return StepRange(max(idle, default=0) + 1 if signs else 1, ends)


def ended(schedule: sp.Expr, good: int, bad: int) -> InputError:
    """The error for a step that turns bad between these rounds."""
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (good, middle) if _sign(1 / schedule, middle) in (None, -1) else (middle, bad)
    return InputError(
        f"the step is undefined or negative at t = {bad:,}; play at most {good:,} rounds "
        "(--rounds), or mend the schedule"
    )
