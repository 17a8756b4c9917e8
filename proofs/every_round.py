"""Bounds on the gap of every round, which `verify --at` computes.

Statement. C_t = A_t + E_t, where A_t has the period k. F is the sum of its k gap functions, and a
move is the k rounds from a round s on. Let η be the longest and p the shortest step of a move, let
K bound K_t for the columns of C_t and of A_t, and let R bound osc A_t. Then for every strategy z,

    p·(F(x_s) − F(z)) ≤ D(z, x_s) − D(z, x_(s+k)) + e,                                          (1)
    e = Σ K_t·η² + k·η·osc E + k·(k − 1)·K·η² + k·R·(η − p),

and f_s ≤ F(x_s) + osc E_s. So (E) of Theorem E bounds f_T, given a bound on D(u, x_n).

Proof. Sum Lemma 1 over the move. Lemma 2 trades each gap in C_t for that in A_t, at the cost of
osc E_t. By Lemma 4 the gap of x_t in A_t is at least that of x_s, less 2·(t − s)·K·η. Gaps lie
between 0 and R, so p may replace each step at the cost of R·(η − p).

For PGD, (E) holds with 2·S_t − p_T in place of S_t. There D(θu + (1 − θ)·x, x) = θ²·D(u, x). With
S for the new S_(t+1), take θ = S/(S + p_t), and use θ²/S ≤ 1/(S + 2·p_t).

Lemma 5 (sharpness). Let one of the games have a unique equilibrium (u, y). Its optimal basis maps
x − u and the gap to the slacks of the columns in y and the weights of the rows outside u. Scale the
columns of the inverse to (w_i, 1), and let Φ(ℓ) = max_i D(u, u + ℓ·w_i). Then for every ℓ ≥ 0,

    D(u, x_(s+k)) ≤ e + p·F(u) + max(Φ(ℓ), D(u, x_s) − p·ℓ).

Proof. The equilibrium is strictly complementary, so the gap is a combination of those slacks and
weights with positive coefficients, and x − u lies in the gap times the convex hull of the w_i. For
Hedge and PGD, D(u, ·) is convex. So F(x_s) ≤ ℓ gives D(u, x_s) ≤ Φ(ℓ); otherwise use (1).

Lemma 6 (Hedge). In Lemma 1, K_t may be replaced by exp(η·osc g)·⟨x_t, φ⟩/2, where g is the loss
and φ = (g − b)² entrywise, for any number b. For c > max φ and any strategy u,

    ⟨x, φ⟩ ≤ c − exp(⟨u, log(c − φ)⟩ − D(u, x)).

Proof. The second derivative in η of log ⟨x, exp(−ηg)⟩ is a variance, under weights that are at
most exp(η·osc g)·x. Jensen's inequality under u bounds log ⟨x, c − φ⟩ from below.

Lemma (creep). From the round N on, let e ≤ E·(s/N)^−β, and let every step be at least
P·(t/N)^−α, with γ = β − α > 0 and α ≥ 0. Then F never rises above its value at the start of a move
in those rounds by more than 4^β·(E/P)·(4 + log N + 3/γ).

Proof. Apply (E) from that move, with its strategy as u. The moves with s ≥ T/2 have steps of at
least P·(2T/N)^−α and errors of at most E·(T/2N)^−β, so they add at most 4^β·(E/P)·(T/N)^−γ·(2 +
log T), and (T/N)^−γ·log(T/N) ≤ 1/γ. An earlier move has at least s/2k moves between it and 2s, so
it adds at most 2·4^α·(E/P)·(s/N)^−γ·k/s. These sum to at most 2·4^α·(E/P)·(1 + 1/γ).

Nothing here uses a round before the start, so the bounds hold for exact mirror descent that is
restarted from any strategy, and whatever the ties.

Coq: none; the argument is prose only.
Machine: the comparator of PGD, and the bound on the logarithm behind Hedge's Φ (SymPy).
"""

import sympy as sp
from machine import identity, main


def comparator_of_pgd(wrong=False):
    """1/(S + 2p) − θ²/S is a square over a positive number."""
    s, p = sp.symbols("s p", positive=True)
    theta = s / (s + (2 if wrong else 1) * p)
    return identity(1 / (s + 2 * p) - theta**2 / s, p**2 / ((s + 2 * p) * (s + p) ** 2))


def logarithm(wrong=False):
    """z − log(1 + z) has the slope z/(1 + z), so it is at most z²/(2·min(1, 1 + z))."""
    z = sp.Symbol("z")
    return identity((z - sp.log(1 + z)).diff(z), z / (1 - z if wrong else 1 + z))


STEPS = comparator_of_pgd, logarithm

if __name__ == "__main__":
    main(*STEPS)
