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

Machine: the three-point identity and Hedge's identity (SymPy); Young's inequality, the variance
bound behind Hoeffding's lemma, and the way the parts combine (z3).
Prose: first-order optimality, and Taylor's theorem in Hoeffding's lemma.
"""

import sympy as sp
import z3
from machine import identity, main, valid


def three_points(wrong=False):
    """The three-point identity holds for every ψ, coordinate by coordinate."""
    psi, (u, x, after) = sp.Function("psi"), sp.symbols("u x after")

    def divergence(a, b):
        return psi(a) - psi(b) - psi(b).diff(b) * (a - b)

    last = divergence(x, after) if wrong else divergence(after, x)
    left = (psi(after).diff(after) - psi(x).diff(x)) * (u - after)
    return identity(left, divergence(u, x) - divergence(u, after) - last)


def combination(wrong=False):
    """Optimality, strong convexity and Young's inequality give the lemma."""
    eta, sigma, norm, move, ahead, step, drop, cost = z3.Reals(
        "eta sigma norm move ahead step drop cost"
    )
    premises = [sigma > 0, ahead <= drop - cost, step <= eta * norm * move]
    premises.append(2 * cost >= sigma * move * move)
    return valid(premises, (4 if wrong else 2) * sigma * (ahead + step - drop) <= (eta * norm) ** 2)


def hedge_identity(wrong=False):
    """In Hedge each log(x_i/x′_i) is η·g_i + log Z, where Z normalises the weights."""
    x, total, eta = sp.symbols("x total eta", positive=True)
    g = sp.Symbol("g", real=True)
    after = x * sp.exp(eta * g if wrong else -eta * g) / total
    return identity(sp.expand_log(sp.log(x / after)), eta * g + sp.log(total))


def variance(wrong=False):
    """A variable within [0, r] has variance at most r²/4."""
    r, mean, square = z3.Reals("r mean square")
    return valid([square <= r * mean], (5 if wrong else 4) * (square - mean * mean) <= r * r)


STEPS = three_points, combination, hedge_identity, variance

if __name__ == "__main__":
    main(*STEPS)
