"""Who plays: the named methods, and the description of both players that a study gives."""

from dataclasses import dataclass

import sympy as sp

from theorycheck.dynamics.mirrors.maps import ENTROPY, EUCLIDEAN, MirrorMap, x
from theorycheck.dynamics.rules import DESCENT, EXTRAGRADIENT, LEADER, OPTIMISTIC, Rule
from theorycheck.games.matrix import Vector

INDEX = sp.Symbol("index")


@dataclass(frozen=True)
class Method:
    """Without a `psi`, the user gives one. In `self_play` the opponent learns in the same way."""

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


@dataclass(frozen=True)
class Player:
    """A player who learns. `schedule` is λ_t, so the step is its reciprocal."""

    rule: Rule
    mirror: MirrorMap
    schedule: sp.Expr
    start: Vector


@dataclass(frozen=True)
class Responder:
    """The opponent who plays the lowest-numbered best column."""


@dataclass(frozen=True)
class Match:
    method: str
    learner: Player
    opponent: Player | Responder

    @property
    def against_best_response(self) -> bool:
        return isinstance(self.opponent, Responder)

    @property
    def title(self) -> str:
        opponent = "against a best response" if self.against_best_response else "in self-play"
        return f"{METHODS[self.method].title} {opponent}"
