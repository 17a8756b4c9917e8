"""Theorem 1 fails for a fixed game with a non-monotone schedule. Study: counterexample-schedule.

Statement. Let C_t = P, matching pennies, and λ_t = 10·t^(3/4), except λ_t = k + 2 at t = 2^k.
Assumption 1 holds. With pure best responses, from any interior start, max(f_t, f_(t+1)) at t = 2^k
is at least 1/(k + 2) under PGD and tanh(1/(2k + 4)) under Hedge, while λ_s/s ≤ 10·2^(−k/4) in both
rounds.

Proof. The exceptional rounds add Σ 1/(k + 2)² and Σ 2^(−km)/(k + 2), both finite, to the series
that must converge. With z = 2x[1] − 1 the gap is |z|. At t = 2^k the step moves z, or artanh z,
towards and maybe past 0 by 2/(k + 2), or 1/(k + 2). One end of that move is at least half its
length from 0.

Coq: the argument is prose only, but for `schedule_move` in coq/Algebra.v.
Machine: the sums and the limit (SymPy).
"""

import sympy as sp
from machine import main

k = sp.Symbol("k", positive=True, integer=True)


def squares(wrong=False):
    """The long steps have summable squares."""
    return bool(sp.summation((k + 2) ** (-1 if wrong else -2), (k, 1, sp.oo)).is_finite)


def ratio(wrong=False):
    """The smaller of the two gaps outgrows 10·2^(−k/4)."""
    bound = 10 / k if wrong else 10 * 2 ** (-k / 4)
    return sp.limit(sp.tanh(1 / (2 * k + 4)) / bound, k, sp.oo) == sp.oo


STEPS = squares, ratio

if __name__ == "__main__":
    main(*STEPS)
