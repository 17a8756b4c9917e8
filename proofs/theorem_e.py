"""Theorem E: a bound on the last iterate, and modulated games.

Statement. Let F be convex and p_t > 0. Suppose that p_t·(F(x_t) − F(u)) ≤ D(u, x_t) − D(u, x_(t+1))
+ e_t for n ≤ t ≤ T and all u with D(u, x_t) < ∞. With S_t = p_t + … + p_T, F(x_T) ≤ F(u) + D(u,
x_n)/S_n + Σ_(t<T) e_t/S_(t+1) + e_T/p_T. (E) Hence gap = o(λ_t/t) in C_t = a_t·A + E_t, for a
strongly convex ψ and an optimal u of A with D(u, x_1) < ∞, if a_t and λ_t are regular, and
‖E_t‖/λ_t and ‖C_t‖²/λ_t² are at most regular functions with finite sums. Regular means of the order
of a scale that lies between two powers of t.

Proof. Put θ = S_(t+1)/S_t and z = θu + (1 − θ)·x_t. By convexity D(z, x_t) ≤ θ·D(u, x_t) and
S_t·F(z) ≤ S_(t+1)·F(u) + p_t·F(x_t). The hypothesis at z then gives F(z) + D(z, x_(t+1))/S_(t+1) ≤
F(u) + D(u, x_t)/S_t + e_t/S_(t+1). Iterate with z in place of u, and end with the hypothesis at T.

For the modulated game let F be the gap in A. Lemma 1 gives the hypothesis with p_t = a_t·η_t and
e_t = K_t·η_t² + η_t·osc E_t. Summed at the optimal u, it gives Σ p_t·F(x_t) < ∞. From T/2 to T the
p_t are all of one order, so the best round n there has a_T·F(x_n) = o(λ_T/T). Apply (E) with u =
x_n. Its sum is O(log T) times the largest e_t/p_t, and so f_T ≤ o(λ_T/T) + O(λ_T·log T·max e_t). A
scale with a finite sum is o(1/(t·log t)).

Machine: the step of the comparator (z3).
Prose: convexity, the iteration, and the modulated game.
"""

import z3
from machine import main, valid


def moving_comparator(wrong=False):
    """One round carries F(u) + D(u, x_t)/S_t on to the next comparator z."""
    p, rest, e, at_x, at_u, at_z, from_u, from_z, after = z3.Reals("p rest e fx fu fz du dz after")
    whole = p + rest
    premises = [
        p > 0,
        rest > 0,
        whole * from_z <= rest * from_u,
        whole * at_z <= rest * at_u + p * at_x,
        p * (at_x - at_z) <= from_z - after + e,
    ]
    paid = e / (whole if wrong else rest)
    return valid(premises, at_z + after / rest <= at_u + from_u / whole + paid)


STEPS = (moving_comparator,)

if __name__ == "__main__":
    main(*STEPS)
