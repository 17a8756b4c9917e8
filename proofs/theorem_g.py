"""Theorem G: smooth drift.

Statement. Let C_t = A_t + E_t, where A_t is a bounded, convergent series in real powers of t. For
PGD it may be any bounded formula in powers, exp, log and atan. Let λ_t be regular, Σ η_t² < ∞, and
η_t·‖E_t‖ at most a scale with a finite sum. Then PGD, and Hedge from an interior start, have gap =
o(λ_t/t). The limit game may be degenerate, and there is no condition on q.

Proof. Let F_t be the gap in A_t. The vertices of its epigraph solve linear systems in the entries
of A_t. These lie in a Hardy field, so for large t the vertices form a fixed list, and each
coordinate, the height too, is 0 or is positive, bounded and monotone. From t to t + 1 it grows by a
factor of at most 1 + l_t, where l_t is a scale with a finite sum. For a series in powers, l_t =
O(t^(−1 − β)) with β > 0.

Write (u, F_t(u)) as a mixture of the vertices, and let u′ be the same mixture in round t + 1. Then
u′ ≤ (1 + l_t)·u, and F_(t+1)(u′) ≤ (1 + l_t)·F_t(u). So u = (u′ + l_t·r)/(1 + l_t) for a strategy
r. The Jensen gap J_t of ψ at this mixture is at most l_t for PGD, and a binary entropy,
O(l_t·log(1/l_t)), for Hedge. As D(r, x) ≥ 0, we get D(u′, x) ≤ (1 + l_t)·(D(u, x) + J_t) for every
x.

Both l_t and J_t have finite sums. Lemma 1 along a vertex of height 0 thus gives Σ η_t·F_t(x_t) < ∞.
Now repeat the proof of Theorem E, and pass from z to z′ after each round. That adds J_t to e_t, and
costs the bounded factor Π(1 + l_t).

Machine: the change of comparator (z3).
Prose: the vertices, the Jensen gap, and the two sums.
"""

import z3
from machine import main, valid


def next_comparator(wrong=False):
    """D(u′, x) ≤ (1 + l)·(D(u, x) + J)."""
    growth, jensen, old, new, other = z3.Reals("l J old new other")
    mixture = (new + growth * other) / (1 + growth)
    premises = [growth > 0, other >= 0, jensen >= 0, old >= mixture - jensen]
    return valid(premises, new <= (1 if wrong else 1 + growth) * (old + jensen))


STEPS = (next_comparator,)

if __name__ == "__main__":
    main(*STEPS)
