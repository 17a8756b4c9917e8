"""Theorem A against a softmax or a delayed response."""

from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.results import theorem_a
from theorycheck.theorems.shortfall import INEXACT, against_the_best, nearly_best
from theorycheck.theorems.theorem import Conclusion, Theorem, hypothesis


@hypothesis(
    "Assumption 1 for the capped exponent",
    "With min(ε, r) in place of ε, the other hypotheses of Theorem A hold.",
)
def capped(study: Premises) -> Verdict:
    if lacking := theorem_a.THEOREM.lacking(against_the_best(study)):
        return unknown(f"with ε capped, {lacking[0]} is not proved")
    return proof(True, "Theorem A applies with ε capped at that")


THEOREM = Theorem(
    name="the inexact-density theorem",
    statement="against responses that are O(t^−r) short of the best, Theorem A holds with ε capped "
    "at r",
    source="this project",
    proof="inexact.py",
    hypotheses=(nearly_best, capped),
    conclusion=Conclusion.DENSITY_ONE,
    inequalities=theorem_a.THEOREM.inequalities,
    search=INEXACT,
)
