"""Steps that are given round by round, where a formula would stand."""

from collections.abc import Callable
from math import inf
from typing import Any, TypeGuard

import numpy as np
import sympy as sp
from sympy.printing.printer import Printer

from theorycheck.core.errors import InputError

Numbers = np.ndarray | Callable[[int], object]


class GivenSteps(sp.AtomicExpr):
    """An array for the rounds 1, 2, …, or a function of the round. If `inverted`, it gives λ_t."""

    is_real, is_commutative, is_number = True, True, False
    source: Numbers
    inverted: bool

    def __new__(cls, source: Numbers, inverted: bool) -> GivenSteps:
        made = super().__new__(cls)
        made.source, made.inverted = source, inverted
        return made

    def _hashable_content(self) -> tuple[int, bool]:
        return id(self.source), self.inverted

    def _sympystr(self, printer: Printer) -> str:
        return "eta"

    def _latex(self, printer: Printer) -> str:
        return r"\eta_t"

    @property
    def length(self) -> int | None:
        return None if callable(self.source) else len(self.source)

    def at(self, rounds: np.ndarray) -> np.ndarray:
        if callable(self.source):
            values = np.array([_called(self.source, round_) for round_ in rounds.tolist()])
        else:
            values = self.source[rounds - 1]
        with np.errstate(all="ignore"):
            steps = 1 / values if self.inverted else values
        if not (good := (steps >= 0) & (steps < inf)).all():
            name, limit = ("λ_t", "positive") if self.inverted else ("the step", "at least 0")
            raise InputError(
                f"{name} is {values[good.argmin()]:g} at t = {rounds[good.argmin()]:,}; "
                f"it must be a number that is {limit}"
            )
        return steps


def is_code(value: object) -> TypeGuard[Callable[..., Any]]:
    """A user's function or class. SymPy's symbols can be called too, and are none."""
    return callable(value) and not isinstance(value, sp.Basic)


def _called(function: Callable, round_: int) -> float:
    try:
        return float(function(round_))
    except Exception as error:
        raise InputError(f"the function for the step raised {error!r} at t = {round_:,}") from error


def given_steps(schedule: sp.Expr) -> GivenSteps | None:
    return next(iter(schedule.atoms(GivenSteps)), None)
