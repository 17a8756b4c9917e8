"""Hedge about any fixed set: the Nash-set theorem.

Statement. Suppose that μ·dist(x, Z) − r_t ≤ γ_t(x) for every x, and γ_t ≤ r_t on the convex set Z.
Let Σ η_t² and Σ η_t·r_t converge. Take the steps and r_t as in tracking.py, where a sparse set must
be one of powers. Then Hedge from an interior start has gap = O(s_t + r_t) and gap = o(λ_t/t).

Proof. Let U be the union of the supports in Z. Inequality (A) at a point of Z with the support U
keeps its divergence bounded, so x_t[i] ≥ b > 0 on U. Put D_t = min_Z KL(u, x_t). It is at least the
mass o_t outside U, and is O(dist(x_t, Z)). Lemma 1 at the minimiser gives D_(t+1) ≤ (1 −
μ′·η_t)·D_t + O(η_t·(η_t + r_t)). From T/2 to T the steps add up to a power of T, so D_T = O(s_T +
r_T).

Conditioned on U, the iterate follows Hedge with the same losses, and its divergence from Z lies
between two multiples of its squared distance. So Lemma 3 applies to the root of that divergence,
with errors O(η_t + r_t + o_t). Go on as in tracking.py. Two powers lie a fixed share of T apart, so
both recursions forget the long step at the earlier one.

Machine: the bound of the divergence by the squared distance, term by term (z3).
Prose: the two recursions.
"""

import z3
from machine import main, valid


def squared_distance(wrong=False):
    """u·log(u/x) − u + x ≤ (u − x)²/b if x ≥ b, given that log y ≤ y − 1."""
    u, x, b, logarithm = z3.Reals("u x b logarithm")
    premises = [u >= 0, b > 0, x >= b, logarithm <= u / x - 1]
    return valid(premises, u * logarithm - u + x <= (u - x) ** 2 / (2 * b if wrong else b))


STEPS = (squared_distance,)

if __name__ == "__main__":
    main(*STEPS)
