"""The trivial case, which is the small-steps theorem.

Statement. Let R_t be the largest difference between two entries of one column of C_t. Then every
strategy has a gap of at most R_t. So gap = o(λ_t/t) if t·R_t/λ_t → 0, for any learner and any
opponent.

Proof. In each column, the payoff of any strategy exceeds that of an optimal one by at most R_t.

Machine: the case of two rows (z3).
Prose: more rows.
"""

import z3
from machine import main, valid


def within_a_column(wrong=False):
    """Two mixtures of two numbers differ by at most their distance."""
    a, b, x, u = z3.Reals("a b x u")
    premises = [a <= b, x >= 0, x <= 1, u >= 0, u <= 1]
    return valid(premises, (x - u) * (b - a) <= (b - a) / (2 if wrong else 1))


STEPS = (within_a_column,)

if __name__ == "__main__":
    main(*STEPS)
