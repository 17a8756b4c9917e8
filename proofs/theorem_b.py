"""Theorem B: the last iterate, for any ψ, in games that change slowly or periodically.

Statement. Assume (S). On n ≤ t ≤ T, a stretch of N rounds, let λ_t be non-decreasing, and let the
gap functions obey γ_t ≤ (1 + L·(t − s)/N)·γ_s + w whenever s ≤ t. With K = sup K_t,

    f_T/λ_T  ≤  ((1 + L)/N)·Σ f_t/λ_t + (w/λ_n + 2K/λ_n²)·log N.        (B)

So under Assumption 1, with a regular and monotone schedule, f_T = o(λ_T/T) if A_t is fixed,
periodic, or a_t·A with a_t ≥ 0 non-increasing.

Proof. Let b_t = f_t/λ_t, and let M_k be the mean of the last k of them. Sum Lemma 1 from s = T − k
to T, with u = x_s. Its first divergence is 0, so M_k ≤ (1 + Lk/N)·b_s + c with c = w/λ_n +
2K/λ_n². As (k + 1)·M_(k+1) = k·M_k + b_s, we get M_k − M_(k+1) ≤ L·b_s/N + c/(k + 1). These sum to
(B).

Take n = T/2. By Theorem A the first term is o(1/T). In the games named, L = 0 and w is of the
order of E_t. A summable sequence of order t^a·log^b t is o(1/(t·log t)), which covers the second
term. In a periodic game x moves by O(1/λ_t) within a period, so the argument applies to whole
periods, with the gaps of one period weighted by their steps. Lemma "Nearly periodic" of lemmas.md
extends this to games that settle quickly.

Coq: `theorem_B` in coq/TheoremB.v proves the rate for fixed, scaled and periodic games, by way of
(E). It covers a ψ that is finite on the simplex, and Hedge from an interior start. Inequality (B)
itself is prose only.
Machine: the harmonic sum (SymPy).
"""

import sympy as sp
from machine import identity, main


def harmonic(wrong=False):
    """log(k + 1) − log k − 1/(k + 1) falls to 0, so it is positive and Σ 1/(k + 1) ≤ log N."""
    k = sp.Symbol("k", positive=True)
    excess = sp.log(k + 1) - sp.log(k) - 1 / (k if wrong else k + 1)
    return identity(excess.diff(k), -1 / (k * (k + 1) ** 2)) and sp.limit(excess, k, sp.oo) == 0


STEPS = (harmonic,)

if __name__ == "__main__":
    main(*STEPS)
