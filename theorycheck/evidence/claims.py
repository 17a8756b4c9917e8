"""What can be attacked: a theorem of the catalog, a rate, or a predicate on a verified study."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from theorycheck.asymptotics.size import Size
from theorycheck.core.errors import InputError, Undecided, at, suggest
from theorycheck.core.verdict import Verdict, proof
from theorycheck.evidence.target import Target, proved_orders
from theorycheck.families.analysis import exponent
from theorycheck.formula.given import is_code
from theorycheck.formula.rates import EPS, M, Q, Rate, read_rate
from theorycheck.formula.reading import as_text
from theorycheck.formula.writing import pretty
from theorycheck.theorems.catalog import theorems
from theorycheck.theorems.guarantee import floors
from theorycheck.theorems.hypotheses import PAPER, assumption_1, decomposable
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.results import theorem_1
from theorycheck.theorems.theorem import Theorem

Predicate = Callable[[Any], object]


@dataclass(frozen=True)
class Claim:
    """A `rate` or a `predicate` stands in for the theorem's conclusion."""

    theorem: Theorem
    rate: str | None = None
    predicate: Predicate | None = None

    @property
    def name(self) -> str | dict[str, str]:
        if self.predicate:
            return {"function": getattr(self.predicate, "__name__", "?")}
        return self.rate or self.theorem.key


def read_claim(source: object, is_own: bool = False, any_players: bool = False) -> Claim:
    """A conjecture that `is_own` brings its own hypotheses. Any other has the paper's; for
    `any_players`, those on the game and the schedule."""
    hypotheses = () if is_own else (decomposable, assumption_1) if any_players else PAPER
    base = replace(theorem_1.THEOREM, hypotheses=hypotheses)
    given = "your hypotheses" if is_own else "the paper's hypotheses"
    if is_code(source):
        return Claim(replace(base, statement=f"{given} give your claim"), predicate=source)
    with at("claim"):
        text, known = as_text(source).strip(), {theorem.key: theorem for theorem in theorems()}
    name = text.lower().replace(" ", "-").replace("_", "-")
    name = name.removeprefix("the-").removesuffix("-theorem")
    name = {"density-one": "theorem-a"}.get(name, name)
    if name in known:
        return Claim(known[name])
    if name.startswith("th"):
        raise InputError(f"'{text}' is not a claim; {suggest(name, known)}")
    with at(f"the claim is none of {', '.join(known)}, and as a rate"):
        read_rate(text, sp.Symbol("lambda", positive=True), {})
    shown = text.removeprefix("gap = ") if text.endswith(")") and text[0] in "oOg" else f"O({text})"
    return Claim(replace(base, statement=f"{given} give gap = {shown}"), text)


def target_of(rate: Rate, study: Premises) -> Target | None:
    """None if the rate uses an exponent that the family is not known to have."""
    family = study.family
    found = {EPS: exponent(family.eps_rate), Q: exponent(family.q_rate)}
    values = {
        name: sp.nsimplify(x) if x.is_Float else x for name, x in found.items() if x is not None
    }
    if len(values) == 2:
        values[M] = sp.Min(*values.values())
    formula = rate.with_exponents(values)
    if formula.has(EPS, Q, M) or formula.has(sp.zoo, sp.nan):
        return None
    is_attained = all(
        isinstance(x, Size) and x.attained and x.exact for x in (family.eps_rate, family.q_rate)
    )
    is_sharp = is_attained or not rate.formula.has(EPS, Q, M)
    return Target(study.match.learner.schedule, formula, rate.strict, is_sharp)


def refuted(target: Target, study: Premises) -> Verdict | None:
    """By a floor under the gap, which Theorem F gives at a mixed equilibrium."""
    if study.finite or study.match.measure != "gap" or not target.is_sharp:
        return None
    try:
        claimed = proved_orders(target.rate)
        for theorem, floor in floors(study) if claimed else ():
            if claimed and (floor >= claimed.most if target.is_strict else floor > claimed.most):
                gap = f"the gap keeps returning to the order {pretty(floor.expr)}"
                return proof(False, f"by {theorem.name}, {gap}")
    except InputError, Undecided:
        pass
    return None
