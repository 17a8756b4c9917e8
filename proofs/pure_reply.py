"""Constant steps that come to rest: the pure-reply theorem.

Statement. Let ψ be strongly convex with ψ(0) and ψ′(1) finite, let the start reach every row, and
let λ_t be regular with Σ η_t = ∞. Let the games be of order 1. Then gap = o(λ_t/t) in either of
these cases, where K is the coefficient of Lemma 1 for the column in question. (i) Up to a factor,
C_t tends to a game in which a pure strategy u is optimal, and each column has its only least entry
in u, or pays less than the value against u by more than limsup K·η_t. (ii) C_t is a multiple of one
game, whose value is that of a constant column, and against some strategy u each column that is not
constant pays less than the value by more than limsup K·η_t.

Proof. If a column with such a margin m is played, then ⟨g_t, x_t − u⟩ ≥ m − o(1), and by Lemma 1
the divergence D(u, x_t) falls by a fixed multiple of η_t. In case (ii) that cannot go on for ever.
So a constant column is played, the iterate stops, and its gap is 0 from then on.

In case (i), if a column with its least entry in u is played, the three-point identity lowers D by
η_t·⟨g_t, x_(t+1) − u⟩, which is a fixed multiple of η_t times the mass o_(t+1) outside u. So D
never rises, o_t tends to 0 along a subsequence, and then D does. From some round on only columns of
the second kind are played, and the gap is O(o_t). Each round lowers ψ′(x[k]) − ψ′(x[u]) by a
multiple of η_t for every other row k, until x[k] = 0. So either the gap becomes 0, or −ψ′(o_t) is
at least of the order Σ η_s ≥ c·t/λ_t. As ψ(0) is finite, x·ψ′(x) → 0 at 0. Hence t·o_t/λ_t → 0.

Machine: the fall of the divergence (z3).
Prose: the rest.
"""

import z3
from machine import main, valid


def falls(wrong=False):
    """With K·η below the margin, D falls by a multiple of η."""
    eta, k, margin, regret, before, after = z3.Reals("eta K margin regret before after")
    premises = [eta > 0, regret >= margin, eta * regret <= before - after + k * eta**2]
    return valid([*premises, k * eta < margin * (2 if wrong else 1), margin > 0], after < before)


STEPS = (falls,)

if __name__ == "__main__":
    main(*STEPS)
