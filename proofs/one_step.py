"""Lemma 1: one step of mirror descent.

Statement. Let ψ be σ-strongly convex, η = 1/λ_t, and g = C_t·y for a best response y to x. If x′ is
the mirror step from x, then for every strategy u with D(u, x) < ∞,

    η·(V_t(x) − V_t(u))  ≤  η·⟨g, x − u⟩  ≤  D(u, x) − D(u, x′) + K·η²,

with K = ‖g − mean g‖²/(2σ), or K = osc(g)²/8 for Hedge.

Proof. y is best against x and merely available against u, which is the first inequality. The step
minimises η⟨g, ·⟩ + D(·, x), so ⟨ηg + ∇ψ(x′) − ∇ψ(x), u − x′⟩ ≥ 0. The three-point identity turns
this into η⟨g, x′ − u⟩ ≤ D(u, x) − D(u, x′) − D(x′, x). What is left, η⟨g, x − x′⟩, is at most Kη²
+ σ‖x − x′‖²/2 by Young's inequality, and D(x′, x) pays for the second part. A constant added to g
changes nothing on the simplex. For Hedge, D(u, x′) − D(u, x) = η⟨g, u⟩ + log Σ x_i·exp(−η·g_i),
and Hoeffding's lemma bounds the logarithm by −η⟨g, x⟩ + η²·osc(g)²/8.

Coq: `lemma_1` in coq/OneStep.v, with K_t = ‖g_t‖₂²/(2σ). Hoeffding's smaller constant for Hedge is
prose only, but for `hoeffding_variance` in coq/Algebra.v.
Machine: the three-point identity and Hedge's identity (SymPy).
"""

import sympy as sp
from machine import identity, main


def three_points(wrong=False):
    """The three-point identity holds for every ψ, coordinate by coordinate."""
    psi, (u, x, after) = sp.Function("psi"), sp.symbols("u x after")

    def divergence(a, b):
        return psi(a) - psi(b) - psi(b).diff(b) * (a - b)

    last = divergence(x, after) if wrong else divergence(after, x)
    left = (psi(after).diff(after) - psi(x).diff(x)) * (u - after)
    return identity(left, divergence(u, x) - divergence(u, after) - last)


def hedge_identity(wrong=False):
    """In Hedge each log(x_i/x′_i) is η·g_i + log Z, where Z normalises the weights."""
    x, total, eta = sp.symbols("x total eta", positive=True)
    g = sp.Symbol("g", real=True)
    after = x * sp.exp(eta * g if wrong else -eta * g) / total
    return identity(sp.expand_log(sp.log(x / after)), eta * g + sp.log(total))


STEPS = three_points, hedge_identity

if __name__ == "__main__":
    main(*STEPS)
