"""Theorem 1 fails for a game that is rarely switched on.

Studies: counterexample-sparse and counterexample-squares.

Statement. Let C_t = a_t·P, where P is matching pennies and a_t is 1 on a sparse set and 0
elsewhere. From x_1 = (9/10, 1/10), the gap on that set decreases to

    set               λ_t            PGD        Hedge
    powers of two     10·t^(3/4)     0.306656   0.692082
    powers of two     10·t           0.4        0.715621
    squares           10·t^(3/4)     0.277525   0.684416

although the game is decomposable, Assumption 1 holds, and λ_t/t stays bounded.

Proof. (1/2, 1/2) is optimal in every round, so ε = q = ∞. With z = 2x[1] − 1 the gap is a_t·|z|.
While z > 0, a round lowers z by 2a_t/λ_t under PGD, and artanh z by a_t/λ_t under Hedge. The sum S
of a_t/λ_t is a geometric or a zeta series, and too small to bring z from 4/5 to 0. The limits are
4/5 − 2S and tanh(log 3 − S).

Coq: `theorem_1_fails_for_pgd` and `theorem_1_fails_for_hedge` in coq/Refutation.v, for the powers
of two with λ_t = 100·t. The six limits here are prose only.
Machine: both updates (SymPy); the sums (SymPy) and the six constants (ball arithmetic).
"""

import sympy as sp
from flint import arb
from machine import identity, main


def updates(wrong=False):
    """One round lowers z by 2s under PGD, and the log odds 2·artanh z by 2s under Hedge."""
    x, y, s = sp.symbols("x y s", positive=True)
    loss = sp.Matrix([[1, -1], [-1, 1]])[:, 1 if wrong else 0]
    moved = sp.Matrix([x, y]) - s * loss
    odds = x * sp.exp(-s * loss[0]) / (y * sp.exp(-s * loss[1]))
    on_simplex = identity(sum(moved), x + y)
    return (
        on_simplex
        and identity(moved[0] - moved[1], x - y - 2 * s)
        and identity(odds, x / y * sp.exp(-2 * s))
    )


def constants(wrong=False):
    """The sums are finite, and give the limits in the table."""
    k, quarter = sp.Symbol("k", integer=True, nonnegative=True), sp.Rational(1, 4)
    rows = [
        (
            (2 ** (-3 * quarter)) ** k,
            1 / (1 - 2 ** (-3 * quarter)),
            1 / (1 - arb(2) ** -0.75),
            0.306656,
            0.692082,
        ),
        (sp.S.Half**k, 2, arb(2), 0.4, 0.715621),
        ((k + 1) ** (-6 * quarter), sp.zeta(6 * quarter), arb(1.5).zeta(), 0.277525, 0.684416),
    ]
    for term, closed, ball, pgd, hedge in rows:
        total = ball / (9 if wrong else 10)
        limits = arb(4) / 5 - 2 * total, (arb(3).log() - total).tanh()
        close = all(abs(limit - stated) < 1e-6 for limit, stated in zip(limits, (pgd, hedge)))
        if not (close and identity(sp.summation(term, (k, 0, sp.oo)), closed)):
            return False
    return True


STEPS = updates, constants

if __name__ == "__main__":
    main(*STEPS)
