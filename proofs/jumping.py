"""Nash sets that outrun the learner: the jumping theorem.

Statement. Let ψ be strongly convex, and let the games be of the order a_t at most. If every
strategy has a gap of at least δ in one of some rounds, then the learner's gap in one of them is at
least δ − G²·Σ η_s, where the sum runs from the first of them to the last, and G bounds the G_t of
stalling.py. So the rate fails in each of these cases, if the stated order is c·λ_t/t or more. (i)
There are finitely many limit games, and two that recur are not joined by a chain of games with
common optimal strategies. Either a_t·η_t → 0, or the optimal strategies are unique and the limit of
the step leads from none of them to another. The gap returns to the order a_t. (ii) Some limit games
have no common optimal strategy, and each comes back within L_t = o(t) rounds, where a_t·η_t·L_t →
0. Or L_t is of the order t, and the bound above is positive. The gap returns to the order a_t.
(iii) C_t/a_t tends to a non-degenerate game, and infinitely often its optimal strategy moves by ν_t
in one round, where a_t·η_t = o(ν_t). The gap returns to the order a_t·ν_t.

Proof. The bound is Lemma 4, for the strategy of the first of the rounds. In case (i), infinitely
often two rounds in a row belong to games with disjoint Nash sets. Were both gaps o(a_t), a step
would cover the distance between these sets. That is impossible if the steps tend to 0; otherwise
the conditions for the minimum in the mirror step would hold in the limit. Case (ii) is the bound,
with Lemmas "Separation" and "Returns".

In case (iii) let G_t be the scaled game, z_t its optimal strategy, and z their limit. Subtracting
the equations of two rounds shows that z_(t+1) − z_t has the order of the differences between the
payoffs of G_(t+1) − G_t against z_t. Up to ‖G_(t+1) − G_t‖·‖z_t − z‖ these are the differences
against z. The games are uniformly sharp, so the two gaps add up to at least a_t·μ·(ν_t −
O(a_t·η_t)).

It is the nearest points of the Nash sets that count. The sets of ±[[1, 0], [−1, 0]] are far apart
in Hausdorff distance, but they touch, and there the rate holds.

Machine: the triangle inequality for two rounds (z3).
Prose: the three cases.
"""

import z3
from machine import main, valid


def two_rounds(wrong=False):
    """On a line, the two distances add up to the jump minus the step."""
    x, after, jump, step, one, other = z3.Reals("x after jump step one other")
    premises = [one >= x, other >= jump - after, after - x <= step, step >= 0]
    return valid(premises, one + other >= jump - (0 if wrong else step))


STEPS = (two_rounds,)

if __name__ == "__main__":
    main(*STEPS)
