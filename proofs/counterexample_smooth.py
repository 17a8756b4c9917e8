"""Theorem 1 fails even with a unique, fixed, interior equilibrium. Study: counterexample-smooth.

Statement. Let C_t = a_t·P with a_t = exp(−t·sin²(π√t)) > 0, λ_t = 20·t^(3/4) and x_1 = (9/10,
1/10). On the squares, where a_t = 1, the gap stays above 0.14 under PGD and above 0.64 under
Hedge.

Proof. As in counterexample_sparse.py, it is enough that S = Σ a_t/λ_t < 0.33. Let k be the integer
nearest to √t. Jordan's inequality gives |sin π√t| ≥ 2|√t − k|, and so t·sin²(π√t) ≥ 0.64·(t − k²)².
The a_t that belong to one k thus sum to less than 2.22, and there t ≥ max(1, k − 1/2)². Hence
S ≤ (2.22/20)·(1 + ζ(3/2, 3/2)).

Coq: the argument is prose only, but for `smooth_quadratic` in coq/Algebra.v.
Machine: the sums and the constants (ball arithmetic).
"""

from flint import arb
from machine import main


def constants(wrong=False):
    """The Gaussian sum is below 2.22, S is below 0.33, and the gaps stay above 0.14 and 0.64."""
    rate = arb(64) / 100
    tail = (-100 * rate).exp() / (1 - (-10 * rate).exp())
    gaussian = 1 + 2 * (sum((-rate * j * j).exp() for j in range(1, 10)) + tail)
    total = arb(222) / 100 / (18 if wrong else 20) * (1 + arb(1.5).zeta(1.5))
    gaps = arb(4) / 5 - 2 * total > 0.14 and (arb(3).log() - total).tanh() > 0.64
    return gaussian < 2.22 and total < 0.33 and gaps


STEPS = (constants,)

if __name__ == "__main__":
    main(*STEPS)
