"""The named methods, and everything that fixes how one of them plays."""

from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp

from theorycheck.dynamics.methods.mirror import ENTROPY, EUCLIDEAN, MirrorMap, x
from theorycheck.games.matrix import Vector

INDEX = sp.Symbol("index")


class Method(NamedTuple):
    """`rule` names a function of rules.py; None is mirror descent against a best response."""

    rule: str | None
    psi: sp.Expr | None
    title: str


METHODS = {
    "hedge": Method(None, ENTROPY, "Hedge"),
    "pgd": Method(None, EUCLIDEAN, "projected gradient descent"),
    "tsallis": Method(None, x**INDEX / (INDEX - 1), "Tsallis mirror descent"),
    "log-barrier": Method(None, -sp.log(x), "log-barrier mirror descent"),
    "md": Method(None, None, "mirror descent"),
    "gda": Method("plain", EUCLIDEAN, "gradient descent-ascent"),
    "mwu": Method("plain", ENTROPY, "multiplicative weights"),
    "ftrl": Method("leader", ENTROPY, "follow the regularised leader"),
    "ogda": Method("optimistic", EUCLIDEAN, "optimistic gradient descent-ascent"),
    "omwu": Method("optimistic", ENTROPY, "optimistic multiplicative weights"),
    "extragradient": Method("extragradient", EUCLIDEAN, "extragradient"),
    "extragradient-entropy": Method("extragradient", ENTROPY, "extragradient with entropy"),
}
ALIASES = {"eg": "extragradient", "mirror-prox": "extragradient-entropy", "mirror-descent": "md"}


@dataclass(frozen=True)
class Learner:
    """`schedule` is λ_t, so the step is its reciprocal."""

    method: str
    mirror: MirrorMap
    schedule: sp.Expr
    start: Vector
    opponent_start: Vector

    @property
    def rule(self) -> str | None:
        return METHODS[self.method].rule

    @property
    def title(self) -> str:
        opponent = "in self-play" if self.rule else "against a best response"
        return f"{METHODS[self.method].title} {opponent}"
