"""The claims that can be attacked: whom each covers, and what breaks it."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from theorycheck.core.errors import InputError, at, suggest
from theorycheck.formula.reading import as_text, parse
from theorycheck.jobs.verify import Premises
from theorycheck.testing.properties import (
    assert_last_iterate_bound,
    assert_one_step,
    assert_sharp_bound,
)
from theorycheck.testing.strategies import FAMILY_KINDS, SCHEDULE_KINDS


@dataclass(frozen=True)
class Claim:
    """The kinds and methods say where to look; only `covers` decides whether the claim applies.

    It is broken by a failure of its `inequality`, or of its `rate`: the empty text for o(λ_t/t).
    """

    statement: str
    covers: Callable[[Premises], bool]
    rate: str | None = ""
    inequality: Callable[..., None] | None = None
    games: tuple[str, ...] = FAMILY_KINDS
    schedules: tuple[str, ...] = SCHEDULE_KINDS
    methods: tuple[str, ...] = ("pgd", "hedge")


def _paper(known: Premises) -> bool:
    return known.hypotheses.proved


def _rests_on(name: str) -> Callable[[Premises], bool]:
    return lambda known: name in known.details.results


_SHARP = ("fixed", "perturbed", "periodic", "drifting")
CLAIMS = {
    "theorem-1": Claim("a decomposable game and Assumption 1 give gap = o(λ_t/t)", _paper),
    "theorem-a": Claim(
        "with (S) too, inequality (A) holds, and so the rate on rounds of density 1",
        lambda known: known.details.level != "none", None, assert_one_step,
    ),
    "theorem-b": Claim(
        "fixed, periodic or scaled games with a regular, monotone λ_t give gap = o(λ_t/t)",
        _rests_on("Theorem B"), "", assert_last_iterate_bound,
        (*_SHARP, "scaled"), SCHEDULE_KINDS[:4],
    ),
    "theorem-c": Claim(
        "PGD in games that are sharp about a fixed set gives gap = o(λ_t/t)",
        _rests_on("Theorem C"), "", assert_sharp_bound, _SHARP, SCHEDULE_KINDS[:5], ("pgd",),
    ),
    "theorem-d": Claim(
        "Hedge in games that are sharp about one strategy gives gap = o(λ_t/t)",
        _rests_on("Theorem D"), "", assert_one_step, _SHARP, SCHEDULE_KINDS[:5], ("hedge",),
    ),
}  # fmt: skip


def read_claim(source: object) -> tuple[str, Claim]:
    """A claim by its name, or a rate in t and lambda_t."""
    text = as_text(source).strip()
    name = text.lower().replace(" ", "-").replace("_", "-")
    name = {"density-one": "theorem-a"}.get(name, name)
    if name in CLAIMS:
        return name, CLAIMS[name]
    if name.startswith("th"):
        raise InputError(f"'{text}' is not a claim; {suggest(name, CLAIMS)}")
    with at(f"the claim is none of {', '.join(CLAIMS)}, and as a rate"):
        parse(text, dict.fromkeys(("lambda", "lambda_t"), sp.Symbol("lambda", positive=True)))
    return text, Claim(f"the paper's hypotheses give gap = O({text})", _paper, text)
