"""Inexact opponents: the inexact-response theorem and the inexact-density theorem.

Statement. Let the response y_t fall ξ_t = V_t(x_t) − x_tᵀC_t y_t = O(t^−r) short of the best, with
r > 0. Then Theorems A to D hold with min(ε, r) in place of ε, in hypotheses and conclusions. A
softmax over N columns at the temperature τ_t has ξ_t ≤ τ_t·log N. Playing the response of round
t − d adds at most osc(C_t − C_(t−d)) + 4K·(η_(t−d) + … + η_(t−1)) to the shortfall of that round.

Proof. Lemma 1 holds for any loss vector g_t = C_t y_t, and ⟨g_t, x_t − u⟩ ≥ V_t(x_t) − V_t(u) −
ξ_t. That is the one place where those proofs use a best response, and ξ_t stands there beside osc
E_t.

The softmax maximises the payoff plus τ times the entropy, which lies between 0 and log N. For the
delay, pass from C_t to C_(t−d), and then from x_t to x_(t−d), both in V and in the payoff against
the old response. By Lemma 4 each round moves either by at most 2K·η.

Coq: none; the argument is prose only.
Machine: the identity behind the softmax (SymPy).
"""

import sympy as sp
from machine import identity, main


def softmax(wrong=False):
    """Every column's payoff less τ·log of its weight is the same number, τ·log Z."""
    p, tau, total = sp.symbols("p tau Z", positive=True)
    weight = sp.exp(p / tau) / total
    sign = 1 if wrong else -1
    return identity(p + sign * tau * sp.expand_log(sp.log(weight)), tau * sp.log(total))


STEPS = (softmax,)

if __name__ == "__main__":
    main(*STEPS)
