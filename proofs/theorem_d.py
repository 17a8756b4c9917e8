"""Theorem D: Hedge in games that are sharp about a single strategy.

Statement. Assume (H) with Z = {x*}, (S) and Assumption 1. Then f_t = O(1/λ_t + t^−m) for a regular
schedule with α < 1, and for λ_t = Θ(t) if x* is interior; on the boundary, λ_t = Θ(t) adds a term
t^−κ with κ > 0. For every monotone schedule, f_t = o(λ_t/t).

Proof. (A) bounds D_t = KL(x*, x_t), so the weights on the support of x* stay above some b > 0.
There log z ≤ z − 1 gives D_t ≤ ‖x_t − x*‖₁/b, and with (H) Lemma 1 becomes the contraction

    D_(t+1)  ≤  (1 − μ′η_t)·D_t + η_t·(ρ_t + δ_t + K_t·η_t),        (D)

with μ′ = μb/√d for d rows. The last term is C·η_t·e_t, where e_t = η_t + t^−m. So the excess of D_t
over C·max e/μ′ shrinks
by the factor exp(−μ′·Σ η_t). From T/2 to T that factor is below every power of T if α < 1, a
constant below 1 if λ_t = Θ(t), and O(λ_T/T) for a monotone schedule.

The weight outside the support is at most D_t. Conditioned on the support, the iterate is again
Hedge, and its divergence is at most the χ² distance, so at most ‖·‖₂²/b. The root of that
divergence thus obeys the recursion of Theorem C, with the outside weight added to θ_t. Pinsker's
inequality turns the bound on the root into one on the gap.

Coq: `theorem_D` in coq/TheoremD.v, from (H) and an interior start. The term t^−κ, and that a family
meets (H), are prose only.
Machine: log z ≤ z − 1 and the χ² identity (SymPy).
"""

import sympy as sp
from machine import identity, main


def tangent(wrong=False):
    """z − 1 − log z is convex with a double root at 1, so it is not negative."""
    z = sp.Symbol("z", positive=True)
    excess = (z - 1) * (2 if wrong else 1) - sp.log(z)
    return (
        bool(excess.diff(z, 2).is_positive) and excess.subs(z, 1) == excess.diff(z).subs(z, 1) == 0
    )


def chi_square(wrong=False):
    """u·(u/x − 1) = (u − x)²/x + (u − x), whose last part sums to 0."""
    u, x = sp.symbols("u x", positive=True)
    return identity(u * (u / x - 1), (u - x) ** 2 / (u if wrong else x) + (u - x))


STEPS = tangent, chi_square

if __name__ == "__main__":
    main(*STEPS)
