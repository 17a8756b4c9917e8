"""Games that take turns: the periodic theorem.

Statement. Let C_t = a_t·A_k(t) + E_t, with bounded a_t ≥ 0 and finitely many games A_k, whose Nash
sets meet in Z. Suppose that each game comes with a_t ≥ c > 0 in any L late rounds in a row. Let λ_t
be regular, monotone or not, Σ η_t = ∞ and Σ η_t² < ∞, and let ‖E_t‖ be at most a scale r_t with Σ
η_t·r_t < ∞. Then PGD, and Hedge from an interior start, have gap = o(λ_t/t). If λ_t = O(t^α) with α
< 1, the gap is O(η_t + r_t).

Proof. By Hoffman's bound the gaps of the A_k add up to at least μ·dist(x, Z). Over L rounds the
iterate moves by O(η_t), by Lemma 4 of stalling.py. So Lemma 1, summed over these rounds at a fixed
u in Z, lowers min_Z D(u, ·) by at least μ′·η_t·dist(x_t, Z) − O(η_t² + η_t·r_t). That is the
inequality for one round of a sharp game. The errors have a finite sum and the steps do not, so the
minimum tends to 0.

With N = T/λ_T, the recursions of theorem_c.py and hedge_sets.py, over blocks that end at T, bound
the gap by o(1)·exp(−μ″·N) + O(η_T + r_T). The first term is o(1/N), and so are the others, since a
scale with a finite sum is o(1/t).

Machine: that two gaps which vanish on half-lines add up to a sharp one (z3).
Prose: the sum over a block, and the recursions.
"""

import z3
from machine import main, valid


def sharp_together(wrong=False):
    """Neither max(z, 0) nor max(−z, 0) is sharp about 0, but their sum is."""
    z = z3.Real("z")
    one, other = z3.If(z > 0, z, 0), z3.If(z < 0, -z, 0)
    total = one if wrong else one + other
    return valid([], z3.And(total >= z, total >= -z))


STEPS = (sharp_together,)

if __name__ == "__main__":
    main(*STEPS)
