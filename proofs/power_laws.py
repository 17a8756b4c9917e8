"""The admissible power laws.

Statement. For c > 0 and m = min(ε, q) > 0, λ_t = c·t^α meets Assumption 1 exactly when
max(1/2, 1 − m) < α ≤ 1.

Proof. Σ t^−p converges exactly when p > 1, by comparison with the integral. The three series are
multiples of this one with p = α, 2α and α + m. The first must diverge and the others converge.

Coq: `negligible_scale` and `summable_below` in coq/Scales.v say which powers have a finite sum, and
`power_laws_region` in coq/Algebra.v draws the conclusion.
Machine: the integrals (SymPy).
"""

import sympy as sp
from machine import main


def integrals(wrong=False):
    """The integral of t^−p over [1, ∞) is finite for p > 1, and infinite for p = 1."""
    t, excess = sp.symbols("t excess", positive=True)
    border = 2 if wrong else 1
    above = sp.integrate(t ** (-1 - excess), (t, 1, sp.oo))
    return above == 1 / excess and sp.integrate(t**-border, (t, 1, sp.oo)) == sp.oo


STEPS = (integrals,)

if __name__ == "__main__":
    main(*STEPS)
