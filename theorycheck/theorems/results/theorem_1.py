"""The paper's claim. It is false as stated, so it is here only to be attacked."""

from theorycheck.theorems.hypotheses import PAPER
from theorycheck.theorems.theorem import Conclusion, Theorem

THEOREM = Theorem(
    name="Theorem 1",
    statement="a decomposable game and Assumption 1 give gap = o(λ_t/t)",
    source="Zhang, Guo, Feng, Wang and Mu, AAMAS 2026, doi:10.65109/VFNO5777",
    proof=None,
    hypotheses=PAPER,
    conclusion=Conclusion.LAST_ITERATE,
)
