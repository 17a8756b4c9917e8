"""The shape of a result: what it assumes, what it concludes, and how it can be attacked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import sympy as sp

from theorycheck.asymptotics.scale import Scale
from theorycheck.core.verdict import Verdict
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises


@dataclass(frozen=True)
class Hypothesis:
    """`check` gives a verdict on a study, before it is run."""

    name: str
    statement: str
    check: Callable[[Premises], Verdict]


def hypothesis(name: str, statement: str) -> Callable[[Callable[[Premises], Verdict]], Hypothesis]:
    return lambda check: Hypothesis(name, statement, check)


class Conclusion(IntEnum):
    """From the worst to the best."""

    FAILURE = 0
    DENSITY_ONE = 1
    LAST_ITERATE = 2

    @property
    def text(self) -> str:
        if self is Conclusion.FAILURE:
            return "gap ≥ c·λ_t/t infinitely often, for some c > 0"
        where = " on a set of rounds of density 1" if self is Conclusion.DENSITY_ONE else ""
        return f"gap = o(λ_t/t){where}"


@dataclass(frozen=True, kw_only=True)
class Inequality:
    """It speaks of finitely many rounds. `check` raises Broken, given a path of `rounds`."""

    name: str
    statement: str
    check: Callable[[Path], None]
    rounds: int


@dataclass(frozen=True, kw_only=True)
class Search:
    """Where `falsify` looks, as kinds of theorycheck.testing; by default everywhere.

    Only the hypotheses decide whether a study counts. `beyond` the paper's hypotheses, the games
    need not be decomposable, nor the schedules admissible.
    """

    games: tuple[str, ...] | None = None
    schedules: tuple[str, ...] | None = None
    methods: tuple[str, ...] = ("pgd", "hedge")
    opponents: tuple[dict[str, object], ...] = field(default=(), hash=False)
    beyond: bool = False


BEYOND = Search(methods=("pgd", "hedge", "tsallis", "log-barrier"), beyond=True)


@dataclass(frozen=True, kw_only=True)
class Theorem:
    """Only a result that has a `proof`, a file in proofs/, is used for guarantees. `coq` names
    the theorem in proofs/coq that checks it.

    `rate` gives a formula with gap = O(rate), where the result has one for this study; the
    `addendum` to the conclusion says so in words. `floor` gives an order below which two gaps in a
    row never both fall, or raises Undecided.
    """

    name: str
    statement: str
    source: str
    proof: str | None
    hypotheses: tuple[Hypothesis, ...]
    conclusion: Conclusion
    coq: str | None = None
    addendum: str = ""
    rate: Callable[[Premises], sp.Expr | None] = lambda premises: None
    floor: Callable[[Premises], Scale] | None = None
    inequalities: tuple[Inequality, ...] = ()
    search: Search = Search()

    @property
    def key(self) -> str:
        """Its name as a claim of `falsify`."""
        return self.name.lower().removeprefix("the ").removesuffix(" theorem").replace(" ", "-")

    def verdicts(self, premises: Premises) -> dict[str, Verdict]:
        return {one.name: premises.verdict(one.check) for one in self.hypotheses}

    def lacking(self, premises: Premises) -> list[str]:
        """The hypotheses that are not proved."""
        return [name for name, verdict in self.verdicts(premises).items() if not verdict.proved]

    def applies(self, premises: Premises) -> bool:
        return all(premises.verdict(one.check).proved for one in self.hypotheses)
