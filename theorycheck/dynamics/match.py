"""Who plays: the named methods, and the description of both players that a study gives."""

from dataclasses import dataclass, replace
from typing import Literal

import sympy as sp

from theorycheck.dynamics.mirrors.maps import ENTROPY, EUCLIDEAN, MirrorMap, x
from theorycheck.dynamics.own import Own
from theorycheck.dynamics.rules import DESCENT, EXTRAGRADIENT, LEADER, OPTIMISTIC, Rule
from theorycheck.formula.writing import pretty
from theorycheck.games.matrix import Vector

INDEX = sp.Symbol("index")


@dataclass(frozen=True)
class Method:
    """Without a `psi`, the user gives one. In `self_play` the opponent learns in the same way,
    unless the study names another."""

    title: str
    psi: sp.Expr | None
    rule: Rule = DESCENT
    self_play: bool = False


def _self_play(title: str, psi: sp.Expr, rule: Rule) -> Method:
    return Method(title, psi, rule, self_play=True)


METHODS = {
    "hedge": Method("Hedge", ENTROPY),
    "pgd": Method("projected gradient descent", EUCLIDEAN),
    "tsallis": Method("Tsallis mirror descent", x**INDEX / (INDEX - 1)),
    "log-barrier": Method("log-barrier mirror descent", -sp.log(x)),
    "md": Method("mirror descent", None),
    "gda": _self_play("gradient descent-ascent", EUCLIDEAN, DESCENT),
    "mwu": _self_play("multiplicative weights", ENTROPY, DESCENT),
    "ftrl": _self_play("follow the regularised leader", ENTROPY, LEADER),
    "ogda": _self_play("optimistic gradient descent-ascent", EUCLIDEAN, OPTIMISTIC),
    "omwu": _self_play("optimistic multiplicative weights", ENTROPY, OPTIMISTIC),
    "extragradient": _self_play("extragradient", EUCLIDEAN, EXTRAGRADIENT),
    "extragradient-entropy": _self_play("extragradient with entropy", ENTROPY, EXTRAGRADIENT),
}
ALIASES = {"eg": "extragradient", "mirror-prox": "extragradient-entropy", "mirror-descent": "md"}


Measure = Literal["gap", "average-gap", "duality-gap"]
MEASURES: dict[Measure, str] = {
    "gap": "gap",
    "average-gap": "gap of the mean strategy",
    "duality-gap": "duality gap",
}


@dataclass(frozen=True)
class Player:
    """A player who learns. `schedule` is λ_t, so the step is its reciprocal.

    With a user's `own` class, the mirror map only measures distances in the inequalities.
    """

    rule: Rule
    mirror: MirrorMap
    schedule: sp.Expr
    start: Vector
    title: str = ""
    own: Own | None = None


@dataclass(frozen=True)
class Responder:
    """An opponent who plays its response of `delay` rounds before. That is a softmax at the
    `temperature`, or else the lowest-numbered best column, or the `uniform` mixture of them."""

    temperature: sp.Expr | None = None
    delay: int = 0
    uniform: bool = False

    @property
    def title(self) -> str:
        kind = "a best response" + ", uniform over ties" * self.uniform
        if self.temperature is not None:
            kind = f"a softmax at the temperature {pretty(self.temperature)}"
        return kind + f", delayed by {self.delay:,}" * bool(self.delay)


@dataclass(frozen=True)
class Match:
    """If they `share_steps`, a learning opponent has no schedule of its own."""

    method: str
    learner: Player
    opponent: Player | Responder | Own
    measure: Measure = "gap"
    share_steps: bool = False

    @property
    def responder(self) -> Responder | None:
        """The opponent, if it responds to mirror descent."""
        descends = self.learner.rule is DESCENT and self.learner.own is None
        return self.opponent if descends and isinstance(self.opponent, Responder) else None

    @property
    def against_best_response(self) -> bool:
        """The setting of the paper."""
        return self.responder in (Responder(), Responder(uniform=True))

    @property
    def has_pure_responses(self) -> bool:
        return self.responder is not None and replace(self.responder, delay=0) == Responder()

    @property
    def has_own_class(self) -> bool:
        return self.learner.own is not None or isinstance(self.opponent, Own)

    @property
    def opposing(self) -> sp.Expr | None:
        """The opponent's λ_t, or its temperature."""
        if isinstance(self.opponent, Responder):
            return self.opponent.temperature
        return self.opponent.schedule if isinstance(self.opponent, Player) else None

    @property
    def title(self) -> str:
        row, column = self.learner, self.opponent
        if isinstance(column, Player) and replace(column, start=row.start) == row:
            return f"{row.title} in self-play"
        return f"{row.title} against {column.name if isinstance(column, Own) else column.title}"
