"""Theorem 1 fails although A_t converges in small steps. Study: counterexample-tents.

Statement. Let C_t = a_t·P, where a_t is the higher of the tents 2^(−kβ) − |t − 2^k|/2^k of the two
powers of two around t, or 0. Take α = 0.55, β = 0.3, λ_t = 100·t^α and x_1 = (9/10, 1/10). Then
A_t → 0, but under PGD, t·f_t/λ_t at t = 2^k grows like 2^(k(1 − α − β)).

Proof. Tent k has height 2^(−kβ), covers at most 3·2^(k(1 − β)) rounds, and counts only for t ≥
2^(k−1). It adds at most 3·2^α·2^(k(1 − α − 2β))/100 to S = Σ a_t/λ_t. Summing tents 0 to 15 term
by term, and the rest by this bound, gives S < 0.3. So z stays above 4/5 − 2S > 0.2, and the gap at
t = 2^k is at least 0.2·2^(−kβ).

Coq: the argument is prose only, but for `tents_exponents` in coq/Algebra.v.
Machine: the bound on S (ball arithmetic).
"""

from flint import arb
from machine import main


def constants(wrong=False):
    """S < 0.3."""
    alpha, beta, two, head = arb(55) / 100, arb(3) / 10, arb(2), arb(0)
    for k in range(16):
        height, peak = two ** (-k * beta), 2**k
        for t in range(max(1, peak // 2), 2 * peak):
            head += (height - arb(abs(t - peak)) / peak).max(0) / arb(t) ** alpha
    ratio = two ** (1 - alpha - 2 * beta)
    tail = 3 * two**alpha * ratio**16 / (1 - ratio)
    return (head + tail) / (10 if wrong else 100) < 0.3


STEPS = (constants,)

if __name__ == "__main__":
    main(*STEPS)
