"""An opponent whose response falls ξ_t short of the best costs what an error E_t of that size
does."""

from dataclasses import replace

import sympy as sp

from theorycheck.asymptotics.size import Size, size_of
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.verdict import Verdict, proof
from theorycheck.dynamics.match import Responder
from theorycheck.formula.nodes import t
from theorycheck.schedules.schedule import growth_classes
from theorycheck.theorems.conditions import shown
from theorycheck.theorems.facts import require
from theorycheck.theorems.premises import Premises, fact, premises_for
from theorycheck.theorems.theorem import Search, hypothesis

INEXACT = Search(
    opponents=({"temperature": "1/t"}, {"temperature": "t^-0.6", "delay": 1}, {"delay": 3})
)


@fact
def shortfall(study: Premises) -> Size:
    opponent, c = study.match.responder, study.family.family.c
    require(opponent and not study.match.against_best_response, "no softmax or delay is played")
    assert opponent is not None
    parts: list[sp.Expr] = []
    if opponent.temperature is not None:
        try:
            growth_classes(opponent.temperature)
        except InputError:
            raise Undecided("the temperature is not positive for all large t") from None
        parts.append(opponent.temperature)
    if opponent.delay:
        require(not c.opaque, "no formula says how fast the game changes")
        weights = [term.coefficient for term in c.formulas]
        parts += [f.xreplace({t: t + opponent.delay}) - f for f in weights]
        parts += [1 / study.schedule.formula, *c.noise_sizes]
    return Size(Size.largest(map(size_of, parts)).upper)


@fact
def against_the_best(study: Premises) -> Premises:
    """The same study against a best response, with ε capped."""
    error, eps = shortfall(study), study.family.eps_rate
    require(study.family.decomposable.proved and isinstance(eps, Size), "no split is proved")
    require(error.decay != 0, "the responses are not shown to approach the best like a power of t")
    assert isinstance(eps, Size)
    capped = replace(study.family, eps_rate=Size.largest([eps, error]))
    return premises_for(capped, replace(study.match, opponent=Responder()))


@hypothesis(
    "a nearly best response",
    "The learner plays mirror descent, and each response is O(t^−r) short of the best, with r > 0. "
    "A softmax is short by the order of its temperature, and a response that is d rounds late by "
    "that of 1/λ_t and of ‖C_t − C_(t−d)‖.",
)
def nearly_best(study: Premises) -> Verdict:
    against_the_best(study)
    order = shortfall(study).upper
    return proof(True, f"the responses are O({shown(order) if order else 0}) short of the best")
