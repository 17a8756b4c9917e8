"""The admissible power laws.

Statement. For c > 0 and m = min(ε, q) > 0, λ_t = c·t^α meets Assumption 1 exactly when
max(1/2, 1 − m) < α ≤ 1.

Proof. Σ t^−p converges exactly when p > 1, by comparison with the integral. The three series are
multiples of this one with p = α, 2α and α + m. The first must diverge and the others converge.

Machine: the integrals (SymPy), and the logic of the three inequalities (z3).
Prose: the integral test.
"""

import sympy as sp
import z3
from machine import main, valid


def integrals(wrong=False):
    """The integral of t^−p over [1, ∞) is finite for p > 1, and infinite for p = 1."""
    t, excess = sp.symbols("t excess", positive=True)
    border = 2 if wrong else 1
    above = sp.integrate(t ** (-1 - excess), (t, 1, sp.oo))
    return above == 1 / excess and sp.integrate(t**-border, (t, 1, sp.oo)) == sp.oo


def region(wrong=False):
    """The three conditions hold exactly on max(1/2, 1 − m) < α ≤ 1."""
    alpha, m = z3.Reals("alpha m")
    least = z3.If(2 * m < 1, 1 - m, z3.Q(1, 2))
    claimed = z3.And(alpha >= least if wrong else alpha > least, alpha <= 1)
    return valid([m > 0], z3.And(alpha <= 1, 2 * alpha > 1, alpha + m > 1) == claimed)


STEPS = integrals, region

if __name__ == "__main__":
    main(*STEPS)
