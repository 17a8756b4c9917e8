"""Lemma 4, and the stalling theorem.

Statement. Let G_t²/2 be the largest K_t over the columns of C_t. Lemma 4: for a column a of C_s,
|⟨a, x_(t+1) − x_t⟩| ≤ G_s·G_t·η_t. So with Λ = Σ G_t·η_t, the gap in round t is at least the gap of
x_1 in C_t, minus G_t·Λ. The rate fails if that difference is c·λ_t/t or more infinitely often.

Proof. Strong convexity gives ‖x_(t+1) − x_t‖ ≤ η_t·‖g_t‖/σ. A constant may be taken off g_t and off
a, since the weights of both strategies have the sum 1. For Hedge, the derivative of ⟨a, x_(t+1)⟩ in
η is a covariance of a and g_t, which is at most osc(a)·osc(g_t)/4. Now sum over the rounds before
t, for the column that is best against x_1.

The number Λ is bounded by adding up 2^17 rounds, and comparing the rest with a power of t. Lemma
"Peaks" does that for a game which is on only near a sparse set.

Machine: the length of a step, and the covariance on two rows (z3).
Prose: the sum.
"""

import z3
from machine import main, valid


def step_length(wrong=False):
    """σ·d² ≤ η·‖g‖·d gives d ≤ η·‖g‖/σ."""
    sigma, d, push = z3.Reals("sigma d push")
    premises = [sigma > 0, d >= 0, push >= 0, sigma * d**2 <= push * d]
    return valid(premises, (2 if wrong else 1) * sigma * d <= push)


def covariance(wrong=False):
    """On two rows it is x·(1 − x)·osc(a)·osc(g)."""
    x = z3.Real("x")
    return valid([x >= 0, x <= 1], (5 if wrong else 4) * x * (1 - x) <= 1)


STEPS = step_length, covariance

if __name__ == "__main__":
    main(*STEPS)
