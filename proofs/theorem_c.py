"""Theorem C: projected gradient descent in sharp games.

Statement. Suppose (H): for a fixed closed convex set Z and some μ > 0, γ_t ≥ μ·dist(·, Z) − ρ_t
everywhere and γ_t ≤ δ_t on Z, with ρ_t and δ_t of order t^−m. Let η_t = 1/λ_t and
θ_t = 2(ρ_t + δ_t + K_t·η_t)/μ. Then h_t = dist(x_t, Z) is at most r_t, where

    r_1 = h_1,    r_(t+1) = max(r_t − μη_t/2, θ_t + μη_t/2).        (C)

Under Assumption 1, f_t = O(1/λ_t + t^−m) for a regular schedule with α < 1 or λ_t = Θ(t), and
f_t = o(λ_t/t) for every monotone schedule.

Proof. Lemma 1, with u the projection of x_t on Z, gives h_(t+1)² ≤ h_t² − 2μη_t·h_t + μη_t·θ_t.
Above θ_t the distance therefore falls by μη_t/2, and from below θ_t it cannot pass θ_t + μη_t/2.
That is (C). Unrolled from n = T/2, h_T is at most the larger of h_n − (μ/2)·Σ η_t and max(θ_t +
μη_t/2). Since h_n → 0, the first is eventually negative for the regular schedules, and at most
h_n²·λ_T/(μT) for monotone ones. The second is O(η_T + T^−m), and o(λ_T/T) because a summable
non-increasing sequence is o(1/t). Finally f_t ≤ δ_t + O(h_t).

Machine: the recursion from Lemma 1, the induction step of (C), and the quadratic bound (z3).
Prose: the unrolling and the limits.
"""

import z3
from machine import main, valid


def recursion(wrong=False):
    """Lemma 1 and (H) give h′² ≤ h² − 2μηh + μηθ."""
    h, after, mu, eta, gap, rho, delta, k, theta = z3.Reals("h h2 mu eta f rho delta K theta")
    premises = [
        mu > 0,
        eta > 0,
        h >= 0,
        gap >= mu * h - rho,
        mu * theta == 2 * (rho + delta + k * eta),
    ]
    premises.append(2 * eta * (gap - delta) <= h * h - after * after + 2 * k * eta * eta)
    return valid(
        premises, after * after <= h * h - (3 if wrong else 2) * mu * eta * h + mu * eta * theta
    )


def induction(wrong=False):
    """The recursion carries h ≤ r from one round to the next."""
    h, after, r, pull, theta = z3.Reals("h h2 r mu_eta theta")
    premises = [pull > 0, theta >= 0, h >= 0, after >= 0, h <= r]
    premises.append(after * after <= h * h - 2 * pull * h + pull * theta)
    return valid(
        premises, z3.Or(after <= r - pull / 2, after <= theta + (-pull if wrong else pull / 2))
    )


def quadratic(wrong=False):
    """h − s ≤ h²/(4s) for s > 0."""
    h, s = z3.Reals("h s")
    return valid([s > 0], (5 if wrong else 4) * s * (h - s) <= h * h)


STEPS = recursion, induction, quadratic

if __name__ == "__main__":
    main(*STEPS)
