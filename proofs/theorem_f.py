"""Theorem F: chatter.

Statement. Let the best responses be pure, and C_t = Θ(a_t) for a regular a_t. Suppose that in all
late rounds the gap of x is at least a_t·(μ·‖x − z_t‖ − r_t), that ‖z_(t+1) − z_t‖ ≤ r_t → 0, and
that near z_t no best column is nearly constant on the rows whose weights stay away from 0. Put s_t
= min(1, a_t·η_t). For any ψ and any start, in the rounds with r_t = o(s_t), max(f_t, f_(t+1)) ≥
c·a_t·s_t. So the rate fails if that is c′·max(λ_t, λ_(t+1))/t or more infinitely often. For a_t = 1
this covers constant steps, and λ_t = t^α with α ≤ 1/2. If also gap = O(1/λ_t), the larger of two
gaps in a row is Θ(1/λ_t).

Proof. If f_t is not small beside a_t, there is nothing to show. Otherwise x_t is near z_t. So two
rows have weights of at least b > 0, and losses that differ by at least Δ·a_t in the column played.
Moving a mass s ≤ b/2 between them costs at most C·s² in D, since ψ″ is bounded away from the ends.
As x_(t+1) is optimal, η_t·⟨g_t, x_t − x_(t+1)⟩ ≥ η_t·a_t·Δ·s − C·s². With s a small multiple of s_t
this gives ‖x_(t+1) − x_t‖ ≥ c·s_t. By the triangle inequality f_t + f_(t+1) is at least of the
order a_t·(μ·c·s_t − O(r_t)).

The hypothesis holds with z_t the optimal strategy of C_t, if all limit games are non-degenerate
with mixed equilibria. It holds with a fixed z if the finitely many limit games have z as their only
optimal strategy, and no best column is constant on its rows; r_t then bounds the distance from
those games.

Inequality (F) is the same in one line. If column j is played, d = ⟨g_t, x_t − x_(t+1)⟩ and y is
optimal, then 0 ≤ y[j]·(f_t − d) + (1 − y[j])·γ_t(x_(t+1)), and γ_t ≤ γ_(t+1) + osc(C_(t+1) − C_t).

Mixed responses would not do: on matching pennies the uniform pair never moves. Nor would r_t =
O(s_t), since the equilibrium could then be moved onto the iterate.

Machine: the least progress, and inequality (F) from its two premises (z3).
Prose: sharpness, and the cost of moving a mass.
"""

import z3
from machine import main, valid


def least_progress(wrong=False):
    """The best mass to move gives η·d ≥ (η·Δ)²/(4C)."""
    push, cost, progress, mass = z3.Reals("push cost progress mass")
    premises = [
        push > 0,
        cost > 0,
        2 * cost * mass == push,
        progress >= push * mass - cost * mass**2,
    ]
    return valid(premises, (3 if wrong else 4) * cost * progress >= push**2)


def two_rounds(wrong=False):
    """Inequality (F)."""
    y, d, now, then, larger, change = z3.Reals("y d now then larger change")
    premises = [y >= 0, y <= 1, change >= 0, larger >= now, larger >= then]
    premises.append(y * (now - d) + (1 - y) * (then + change) >= 0)
    return valid(premises, larger >= (d if wrong else y * d) - change)


STEPS = least_progress, two_rounds

if __name__ == "__main__":
    main(*STEPS)
