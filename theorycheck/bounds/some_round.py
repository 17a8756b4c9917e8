"""How many rounds guarantee a given gap.

Inequality (A) holds for every strategy u, so some round t ≤ T has a gap of at most

    (D(u, x_1) + Σ δ_t·η_t + Σ K_t·η_t²) / Σ η_t,

where η_t = 1/λ_t, and δ_t is the gap of u in round t. The sums run far past any simulation. They
are bounded window by window, from enclosures of η_t and of the coefficients in C_t = Σ f_k(t)·M_k.
"""

from collections import deque
from fractions import Fraction
from math import inf

import numpy as np
import sympy as sp

from theorycheck.bounds.boxes import BoxBounds
from theorycheck.bounds.residues import by_residue
from theorycheck.dynamics.match import Player
from theorycheck.dynamics.windows import window_end
from theorycheck.families.terms import Sum
from theorycheck.formula.intervals import Enclosures, value_range
from theorycheck.formula.outward import Interval

LONGEST = 2**50
# The steps of a window are enclosed in this many pieces, over all its classes. A piece in which
# they may differ by the factor _UNEVEN is cut further, which isolates a rare large step.
_PIECES, _UNEVEN, _CUTS = 4, 16, 64
# Covers the rounding of fewer than 10^6 operations on numbers that are not negative.
_ROUNDING = 1 + 1e-9


def guaranteed_gaps(
    c: Sum, learner: Player, point: np.ndarray, first: int
) -> list[tuple[int, float]]:
    """Pairs of a horizon T and a gap that some round up to T is sure to reach.

    The list ends where a term of (A) has no finite bound.
    """
    mirror = learner.mirror
    if mirror.sigma is None or not c.has_bounded_terms:
        return []
    weights = [Fraction(weight) for weight in np.maximum(point, 0)]
    total = sum(weights)
    u = tuple(weight / total for weight in weights)
    games = BoxBounds(c, np.array(u, float), mirror.hoeffding)
    classes = by_residue((1 / learner.schedule, *games.coefficients))
    right, steps, found = mirror.divergence_bound(u, learner.start), 0.0, []
    while first <= LONGEST:
        last = window_end(first)
        for residue, (eta, *coefficients) in enumerate(classes):
            rounds = range(first + (residue - first) % len(classes), last + 1, len(classes))
            if rounds:
                enclosures = Enclosures(Interval.between(rounds[0], rounds[-1]))
                box = [enclosures.range(f).floats() for f in coefficients]
                excess, spread = games.over(box, residue)
                least, most, squares = _step_sums(eta, rounds, len(classes))
                right += excess * most + spread / mirror.sigma * squares
                steps += least
        if not right < inf:
            break
        if steps > 0:
            found.append((last, _ROUNDING * right / steps))
        first = last + 1
    return found


def _step_sums(eta: sp.Expr, rounds: range, classes: int) -> tuple[float, float, float]:
    """A lower and an upper bound on Σ η_t over the rounds, and an upper bound on Σ η_t²."""
    least = most = squares = 0.0
    length, cuts = -(-len(rounds) // max(1, _PIECES // classes)), _CUTS // classes
    waiting = deque(rounds[start : start + length] for start in range(0, len(rounds), length))
    while waiting:
        piece = waiting.popleft()
        low, high = value_range(eta, piece[0], piece[-1])
        if cuts and len(piece) > 1 and high > _UNEVEN * low:
            waiting += piece[: len(piece) // 2], piece[len(piece) // 2 :]
            cuts -= 1
            continue
        # A larger bound is still a bound, and this one has a square that does not underflow.
        high = max(high, 1e-150)
        least += len(piece) * max(low, 0.0)
        most += len(piece) * high
        squares += len(piece) * high * high
    return least, most, squares
