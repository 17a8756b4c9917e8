"""The series of Assumption 1 for steps that have no order of growth, such as (1 + cos t)/t².

An upper bound on every class shows convergence, and a lower bound on one shows divergence.
"""

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from theorycheck.asymptotics.bounds import at_most
from theorycheck.asymptotics.branches import SHORT_PERIOD, fine_branches
from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.size import reached_on
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.witnesses import witnesses
from theorycheck.asymptotics.wobbles import NEGATIVE, POSITIVE, ZERO
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.verdict import Verdict, unknown
from theorycheck.formula.writing import pretty
from theorycheck.schedules.conditions import Condition


class Steps:
    def __init__(self, schedule: sp.Expr) -> None:
        self.step = 1 / schedule
        self.classes = [(tail, f) for tail, (f,) in fine_branches((self.step,), SHORT_PERIOD)]
        for tail, step in self.classes:
            if tail.takes(step, NEGATIVE):
                raise InputError(
                    f"the step {pretty(self.step)} is negative infinitely often for {tail}; "
                    "a schedule must be positive and real for all large t"
                )
        if not all(_is_not_negative(*pair) for pair in self.classes):
            raise Undecided("the steps could not be shown to be positive for all large t")

    def decide(self, condition: Condition) -> Verdict:
        with suppress(Undecided):
            bounds = [(tail, scale) for tail, f in self.classes if (scale := at_most(tail, f))]
            if bounds and all(condition.converges_for(*pair) for pair in bounds):
                orders = {f"O({pretty(scale.expr)})": tail for tail, scale in bounds}
                where = [f"{order} for {tail}" for order, tail in orders.items()]
                bound = ", ".join(where if len(where) > 1 else orders)
                return condition.verdict(True, f"1/λ_t = {bound}, so {condition.text} converges")
        for tail, scale in self._too_large(condition):
            bound = f"1/λ_t is of order {pretty(scale.expr)} or more in enough rounds with {tail}"
            return condition.verdict(False, f"{bound}, so {condition.text} diverges")
        return unknown("no bound on the steps settles it")

    def _too_large(self, condition: Condition) -> Iterator[tuple[Tail, Scale]]:
        for tail, step in self.classes:
            for scale in reached_on(tail, step, thick=True):
                if not condition.converges_for(tail, scale):
                    yield tail, scale
        # However thin a class is, terms that do not tend to 0 on it have no finite sum.
        m = condition.extra.value
        for tail, (step,) in witnesses((self.step,)) if m != sp.oo else ():
            scales = reached_on(tail, step)
            yield from ((tail, scale) for scale in scales if scale**condition.power * T**-m >= ONE)


def _is_not_negative(tail: Tail, step: sp.Expr) -> bool:
    """A step that may vanish now and then changes no argument; one that may be infinite does."""
    with suppress(Undecided):
        if tail.signs(step) in (POSITIVE, POSITIVE | ZERO):
            return True
    return tail.signs(1 / step) == POSITIVE
