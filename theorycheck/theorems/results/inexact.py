"""Theorems B, C and D against a softmax or a delayed response."""

import sympy as sp

from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.results import theorem_a, theorem_b, theorem_c, theorem_d
from theorycheck.theorems.shortfall import INEXACT, against_the_best, nearly_best
from theorycheck.theorems.theorem import Conclusion, Theorem, hypothesis


def _applying(study: Premises) -> list[Theorem]:
    candidates = (module.THEOREM for module in (theorem_b, theorem_c, theorem_d))
    return [theorem for theorem in candidates if theorem.applies(against_the_best(study))]


@hypothesis(
    "a theorem for the capped exponent",
    "With min(ε, r) in place of ε, the other hypotheses of Theorem B, C or D hold.",
)
def capped(study: Premises) -> Verdict:
    if found := _applying(study):
        return proof(True, f"{found[0].name} applies with ε capped at that")
    return unknown("none of Theorems B, C and D applies with ε capped")


def _rate(study: Premises) -> sp.Expr | None:
    rates = (theorem.rate(against_the_best(study)) for theorem in _applying(study))
    return next((rate for rate in rates if rate is not None), None)


THEOREM = Theorem(
    name="the inexact-response theorem",
    statement="against responses that are O(t^−r) short of the best, Theorems B, C and D hold "
    "with ε capped at r",
    source="this project",
    proof="inexact.py",
    hypotheses=(nearly_best, capped),
    conclusion=Conclusion.LAST_ITERATE,
    addendum=", with the rate of Theorem C or D for the capped exponent",
    rate=_rate,
    inequalities=theorem_a.THEOREM.inequalities,
    search=INEXACT,
)
