"""A start without some rows: the missing-rows theorem and the idle-rows theorem.

Statement. Let ψ′(0) = −∞, and let d_t be the value of C_t on the rows that x_1 uses, minus the
value of C_t. Then f_t = d_t + f′_t, where f′_t ≥ 0 is the gap of the same learner in the game on
those rows. So gap = o(λ_t/t) exactly if both parts are.

Proof. A weight of 0 stays 0, and the other weights and the best responses depend only on the other
rows. The value is continuous in the game, so noise changes d_t by at most twice its size.

Coq: none; the argument is prose only.
Machine: that Hedge keeps a weight of 0 (SymPy).
"""

import sympy as sp
from machine import identity, main


def stays_zero(wrong=False):
    """The weight after a step of Hedge."""
    x, eta, g, h = sp.symbols("x eta g h")
    after = x * sp.exp(-eta * g) / (x * sp.exp(-eta * g) + (1 - x) * sp.exp(-eta * h))
    return identity(after.subs(x, sp.S.Half if wrong else 0), 0)


STEPS = (stays_zero,)

if __name__ == "__main__":
    main(*STEPS)
