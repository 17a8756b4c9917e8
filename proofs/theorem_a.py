"""Theorem A: the rate holds on a set of rounds of density 1.

Statement. Write f_t for the gap, δ_t for the gap of the limit point x*, and D_t = D(x*, x_t). Then

    Σ_(t≤T) f_t/λ_t + D_(T+1)  ≤  D_1 + Σ_(t≤T) δ_t/λ_t + Σ_(t≤T) K_t/λ_t².        (A)

In a decomposable game, under Assumption 1 and (S), the right side stays bounded, and f_t = o(λ_t/t)
along a set of rounds of density 1.

Proof. Lemma 1 with u = x* telescopes to (A). Adding E_t moves V(x*) − v by at most osc(E_t), and
x* is within O(t^−q) of an optimal strategy of the bounded A_t, so δ_t = O(t^−min(ε, q)).
Assumption 1 then bounds both sums. Hence τ_T, the sum of f_t/λ_t over T/2 < t ≤ T, tends to 0.
Each of these rounds with f_t > θ·λ_t/t adds more than θ/T to τ_T, so their share of T is below
τ_T/θ, which tends to 0. A θ that falls slowly enough gives a single set.

Machine: the induction step of (A), the effect of E_t, and the counting (z3).
Prose: the induction itself, the limits, and the choice of θ.
"""

import z3
from machine import main, valid


def induction(wrong=False):
    """Lemma 1 carries (A) from T − 1 to T."""
    left, right, now, after, gap, delta, square = z3.Reals("left right now after gap delta square")
    premises = [left + now <= right, gap - delta <= now - after + square]
    return valid(premises, left + gap + after <= right + delta + (0 if wrong else square))


def perturbation(wrong=False):
    """Entries of E_t within [low, high] raise a gap by at most high − low."""
    low, high, worst, value, new_worst, new_value = z3.Reals("low high V v V2 v2")
    premises = [low <= high, new_worst <= worst + high, new_value >= value + low]
    return valid(premises, new_worst - new_value <= worst - value + high - (0 if wrong else low))


def counting(wrong=False):
    """A round t ≤ T with f_t > θ·λ_t/t adds more than θ/T."""
    gap, schedule, t, last, theta = z3.Reals("f lambda t T theta")
    premises = [theta > 0, schedule > 0, t > 0, t <= last, gap * t > theta * schedule]
    return valid(premises, gap * last > (2 if wrong else 1) * theta * schedule)


STEPS = induction, perturbation, counting

if __name__ == "__main__":
    main(*STEPS)
