"""PGD follows a slowly moving equilibrium: the tracking theorem.

Statement. Suppose that μ·dist(x, Z_t) − r_t ≤ γ_t(x) for every x, and γ_t ≤ r_t on Z_t, where γ_t
is the gap in the bounded game C_t, the Z_t are convex, and Z_t moves by ν_t = o(η_t) in one round.
Off a sparse set, let λ_t = O(t^α) with α < 1. Let the steps be O(s_t), where s_t is a scale.
Suppose that t·s_t² → 0. Or else suppose that the longer steps lie on the sparse set, that
λ_t/(t·s_t) → ∞ off it, and that the steps between two of its members add up to much more than s_t.
If t·r_t·s_t → 0 for a scale r_t, then PGD has gap = O(s_t + r_t) and gap = o(λ_t/t). No series need
converge, and the Z_t need have no limit.

Proof. Let h_t be the distance from x_t to Z_t. Lemma 1 at the projection gives Lemma 3 of
theorem_c.py, and the move of the set adds ν_t ≤ μ·η_t/4. So h_(t+1) ≤ max(h_t − μ·η_t/4, O(η_t +
r_t)). The steps from T/2 to T have a sum that tends to infinity, while h_t is bounded. Hence h_T =
O(s_T + r_T), and the gap is O(h_T + r_T).

That is o(λ_T/T) in the first case, and in the second off the sparse set. For T on it, unroll from
the member before T. The steps since then use up its O(s_T), so that h_T is of the order of the
other steps, plus r_T.

If the limit games of A_t are all non-degenerate, then by compactness they are uniformly sharp, and
the optimal strategy moves by O(‖A_(t+1) − A_t‖).

Machine: the recursion (z3).
Prose: the unrolling, and compactness.
"""

import z3
from machine import main, valid


def recursion(wrong=False):
    """A set that moves by a quarter of the pull leaves a quarter of it."""
    h, stepped, moved, pull, theta = z3.Reals("h stepped moved pull theta")
    premises = [
        *(value >= 0 for value in (h, stepped, pull, theta)),
        stepped**2 <= h**2 - 2 * pull * h + pull * theta,
        moved <= stepped + pull * (2 if wrong else 1) / (1 if wrong else 4),
    ]
    return valid(premises, z3.Or(moved <= h - pull / 4, moved <= theta + pull))


STEPS = (recursion,)

if __name__ == "__main__":
    main(*STEPS)
