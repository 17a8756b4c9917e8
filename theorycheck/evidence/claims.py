"""What can be attacked: a theorem of the catalog, or a rate under the paper's hypotheses."""

from dataclasses import dataclass, replace

import sympy as sp

from theorycheck.core.errors import InputError, at, suggest
from theorycheck.formula.reading import Formula, as_text, parse
from theorycheck.theorems.catalog import theorems
from theorycheck.theorems.results import theorem_1
from theorycheck.theorems.theorem import Theorem


@dataclass(frozen=True)
class Claim:
    """With a `rate`, gap = O(rate) stands in for the theorem's conclusion."""

    theorem: Theorem
    rate: str | None = None

    @property
    def name(self) -> str:
        return self.rate or self.theorem.key


def read_claim(source: Formula) -> Claim:
    """A theorem by its name, or a rate in t and lambda_t."""
    text, known = as_text(source).strip(), {theorem.key: theorem for theorem in theorems()}
    name = text.lower().replace(" ", "-").replace("_", "-")
    name = name.removeprefix("the-").removesuffix("-theorem")
    name = {"density-one": "theorem-a"}.get(name, name)
    if name in known:
        return Claim(known[name])
    if name.startswith("th"):
        raise InputError(f"'{text}' is not a claim; {suggest(name, known)}")
    with at(f"the claim is none of {', '.join(known)}, and as a rate"):
        parse(text, dict.fromkeys(("lambda", "lambda_t"), sp.Symbol("lambda", positive=True)))
    statement = f"the paper's hypotheses give gap = O({text})"
    return Claim(replace(theorem_1.THEOREM, statement=statement), text)
