"""The log barrier at an optimum on the boundary: the barrier theorem.

Statement. Let ψ′(x) = c·x^p + d with p ≤ −1, and let λ_t = t^(α + o(1)) be regular with α < 1. Up
to o(λ_t/t), let the games be of order 1, finitely many up to a factor, and have one Nash set, which
leaves out row k. From an interior start the gap is at least of the order λ_t/t in all late rounds.
Assumption 1 may well hold.

Proof. One round changes ψ′(x[k]) − ψ′(x[i]) by η_t·(g_t[i] − g_t[k]). Some weight is at least one
over the number of rows. So −ψ′(x_t[k]) = O(Σ η_s) = O(t/λ_t), which tends to infinity, and x_t[k]
is at least of the order (t/λ_t)^(1/p) ≥ λ_t/t. By strict complementarity, row k is worse than the
value by some δ > 0 against an optimal strategy of the opponent. So the gap is at least δ·x_t[k] −
o(λ_t/t).

Machine: the weight under the log barrier (z3).
Prose: the sum of the steps, and complementarity.
"""

import z3
from machine import main, valid


def least_weight(wrong=False):
    """If 1/x[k] − 1/x[i] ≤ N and x[i] ≥ 1/2, then x[k] ≥ 1/(N + 2)."""
    weight, largest, n = z3.Reals("weight largest N")
    premises = [weight > 0, 2 * largest >= 1, n >= 0, 1 / weight - 1 / largest <= n]
    return valid(premises, weight * (n + (1 if wrong else 2)) >= 1)


STEPS = (least_weight,)

if __name__ == "__main__":
    main(*STEPS)
