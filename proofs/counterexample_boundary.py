"""Theorem 1 fails without a condition on the start. Study: counterexample-boundary.

Statement. Hedge on matching pennies from (1, 0) has f_t = 1 in every round, for every schedule.

Proof. Hedge multiplies each weight, so a weight of 0 stays 0 and the iterate never moves. The best
response to (1, 0) earns 1, and the value is 0. Here D(x*, x_1) = ∞, which hypothesis (S) excludes.

Coq: none; the argument is prose only.
Machine: the fixed point (SymPy), and the value and the gap (exact arithmetic).
"""

import sympy as sp
from machine import identity, main

PENNIES = sp.Matrix([[1, -1], [-1, 1]])


def fixed_point(wrong=False):
    """Hedge's step returns (1, 0) to itself."""
    eta = sp.Symbol("eta", positive=True)
    start = [sp.Rational(9, 10), sp.Rational(1, 10)] if wrong else [1, 0]
    weights = [x * sp.exp(-eta * loss) for x, loss in zip(start, PENNIES[:, 0])]
    return identity(weights[0] / sum(weights), start[0])


def gap(wrong=False):
    """The uniform pair shows that the value is 0, and (1, 0) concedes 1."""
    half = sp.Matrix([1, 2 if wrong else 1]) / (3 if wrong else 2)
    return max(half.T * PENNIES) == min(PENNIES * half) == 0 and max(PENNIES[0, :]) == 1


STEPS = fixed_point, gap

if __name__ == "__main__":
    main(*STEPS)
