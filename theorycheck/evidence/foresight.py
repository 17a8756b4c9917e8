"""What a study's formulas foretell that its run may not show yet.

A gap is kept up by chatter, by a game that moves faster than the learner, or by a row that the
learner cannot reach or leave. Any of these may hide under a transient, and with none of them a
level gap is a slow start. Nothing here gives a verdict: it only withholds one.
"""

from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.size import Size, size_of
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.dynamics.match import Responder
from theorycheck.dynamics.mirrors.maps import Euclidean
from theorycheck.evidence.target import Target, orders
from theorycheck.families.analysis import FamilyAnalysis, Rate
from theorycheck.formula.nodes import Mod, t
from theorycheck.theorems.premises import Premises

_DIFFERENTIABLE = {sp.exp, sp.log, sp.sin, sp.cos, sp.atan, sp.tanh}


@dataclass(frozen=True)
class Foresight:
    premises: Premises
    target: Target

    def hidden_floor(self, vanished: bool) -> str | None:
        """Why the target may fail although the gap falls, or has `vanished` into rounding."""
        if self.target.allows(ONE) and self.premises.family.bounded.status == "holds":
            return None
        if self._chatters(vanished):
            return (
                f"the equilibrium is mixed, and steps of 1/λ_t are too long for {self.target.name}"
            )
        if self._is_warm():
            return f"the softmax's temperature falls more slowly than {self.target.name}"
        if self._is_confined():
            return "the start or ψ may keep the learner from the optimal strategies"
        if self._settles():
            return None
        if self._split.limit.point is None:
            # Only PGD is known to follow an equilibrium that never comes to rest.
            follows = isinstance(self.premises.match.learner.mirror, Euclidean) and not vanished
            if not (follows and self._is_tracked()):
                return "the equilibrium is not known to settle, and its moves may yet show"
        elif not self._is_tracked():
            return f"the game settles more slowly than {self.target.name}, which may yet show"
        return None

    def expects_the_rate(self) -> bool:
        """Whether nothing in the formulas can keep the gap above the target."""
        free = self.premises.match.against_best_response and not self._is_confined()
        return free and self.target.allows_chatter and self._is_tracked()

    def changes_after(self, last: int) -> bool:
        """Whether the game names a threshold or a period that the run has hardly met."""
        conditions = (
            node
            for term in self.premises.family.family.c.terms
            for node in term.coefficient.atoms(sp.core.relational.Relational, Mod)
        )
        return any(abs(n) > last / 8 for node in conditions for n in node.atoms(sp.Integer))

    @property
    def _split(self) -> FamilyAnalysis:
        return self.premises.family.alternative or self.premises.family

    def _chatters(self, vanished: bool) -> bool:
        """Unless the optimal strategy is unique, the learner may come to rest among them."""
        point, structure = self._split.limit.point, self._split.structure
        opponent = self.premises.match.responder
        is_smooth = opponent is None or opponent.temperature is not None
        if is_smooth or self.target.allows_chatter or structure.scaled or point is None:
            return False
        return max(point) < 1 and (structure.single or not vanished)

    def _is_warm(self) -> bool:
        opponent = self.premises.match.opponent
        if not isinstance(opponent, Responder) or opponent.temperature is None:
            return False
        return (size := _size(opponent.temperature)) is None or not self.target.allows(size.upper)

    def _is_confined(self) -> bool:
        """A missing row is harmless only if neither the limit nor the way there needs it."""
        mirror, point = self.premises.match.learner.mirror, self._split.limit.point
        if mirror.steep and 0 in self.premises.match.learner.start:
            return not (self.premises.standing.verdict.proved and self._settles())
        return mirror.at_zero == sp.oo and (point is None or min(point) < 1e-9)

    def _settles(self) -> bool:
        """Whether the gap of the limit point, O(t^-ε + t^-q) by Lemma 2, meets the target."""
        rates = self._split.eps_rate, self._split.q_rate
        decomposable = self._split.decomposable.status == "holds"
        return decomposable and all(self.target.allows(_order(rate)) for rate in rates)

    def _is_tracked(self) -> bool:
        """Whether each part of C_t is too small to matter, or changes by less than a step."""
        c, schedule = self.premises.family.family.c, orders(self.target.schedule)
        if schedule is None or not c.has_bounded_terms:
            return False

        def small(part: sp.Expr) -> bool:
            return (size := _size(part)) is not None and self.target.allows(size.upper)

        def slow(part: sp.Expr) -> bool:
            speed = _size(part.diff(t)) if _is_differentiable(part) else None
            return speed is not None and (speed.upper is None or speed.upper * schedule.most < ONE)

        parts = (
            p for term in c.formulas for p in sp.Add.make_args(sp.expand_mul(term.coefficient))
        )
        try:
            quiet_noise = all(small(term.coefficient) for term in c.sampled)
            return quiet_noise and all(not p.has(t) or small(p) or slow(p) for p in parts)
        except Undecided:
            return False


def _order(rate: Rate) -> Scale | None:
    if rate is None:
        return ONE
    if isinstance(rate, Size):
        return rate.upper
    return None if rate.low == float("inf") else T ** -sp.Rational(f"{rate.low:.3f}")


@lru_cache(maxsize=1024)
def _size(formula: sp.Expr) -> Size | None:
    try:
        return within(limits.SCHEDULE_SECONDS, lambda: size_of(formula))
    except Undecided:
        return None


def _is_differentiable(formula: sp.Expr) -> bool:
    functions = {type(node) for node in formula.atoms(sp.Function, sp.Max, sp.Min) if node.has(t)}
    alternates = any(p.base.is_negative and p.exp.has(t) for p in formula.atoms(sp.Pow))
    return functions <= _DIFFERENTIABLE and not alternates
