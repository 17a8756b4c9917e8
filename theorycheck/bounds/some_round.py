"""How many rounds guarantee a given gap.

Inequality (A) holds for every strategy u, so some round t ≤ T has a gap of at most

    (D(u, x_1) + Σ δ_t·η_t + Σ K_t·η_t²) / Σ η_t,

where η_t = 1/λ_t, and δ_t is the gap of u in round t. The sums run far past any simulation. They
are bounded window by window, from enclosures of η_t and of the coefficients in C_t = Σ f_k(t)·M_k.
"""

from collections import deque
from functools import lru_cache
from math import inf

import numpy as np
import sympy as sp

from theorycheck.bounds.boxes import BoxBounds
from theorycheck.bounds.envelope import envelope
from theorycheck.bounds.residues import by_residue
from theorycheck.dynamics.match import Player
from theorycheck.dynamics.windows import window_end
from theorycheck.families.terms import Sum
from theorycheck.formula.intervals import value_range
from theorycheck.formula.nodes import is_smooth
from theorycheck.formula.outward import ROUNDING
from theorycheck.games.matrix import Vector, as_strategy

LONGEST = 2**50
# The steps of a window are enclosed in this many pieces, over all its classes. A piece in which
# they may differ by the factor _UNEVEN is cut further, which isolates a rare large step.
_PIECES, _UNEVEN, _CUTS = 4, 16, 64
_CLOSE = 1.12


def guaranteed_gaps(
    c: Sum, learner: Player, point: np.ndarray, first: int
) -> list[tuple[int, float]]:
    """Pairs of a horizon T and a gap that some round up to T is sure to reach.

    The list ends where a term of (A) has no finite bound.
    """
    mirror = learner.mirror
    if mirror.sigma is None or not c.has_bounded_terms:
        return []
    u = as_strategy(point)
    games = _boxes(c, u, mirror.hoeffding)
    classes = by_residue((1 / learner.schedule, *games.coefficients))
    windows = _windows(first)
    right, steps = np.zeros((2, len(windows)))
    for residue, (eta, *coefficients) in enumerate(classes):
        own = [w[(residue - w.start) % len(classes) :: len(classes)] for w in windows]
        used = [k for k, rounds in enumerate(own) if rounds]
        rounds = tuple(own[k] for k in used)
        excess, spread = games.along(tuple(coefficients), rounds, residue).T
        least, most, squares = _step_sums(eta, rounds, len(classes)).T
        with np.errstate(all="ignore"):
            right[used] += excess * most + spread / mirror.sigma * squares
        steps[used] += least
    initial = mirror.divergence_bound(u, learner.start)
    sums = zip(windows, (initial + right.cumsum()).tolist(), steps.cumsum().tolist())
    return [(w[-1], ROUNDING * total / eta) for w, total, eta in sums if total < inf and eta > 0]


# The cells of a sweep mostly share their game.
@lru_cache(maxsize=1)
def _boxes(c: Sum, u: Vector, hoeffding: bool) -> BoxBounds:
    return BoxBounds(c, np.array(u, float), hoeffding)


def _windows(first: int) -> list[range]:
    found = []
    while first <= LONGEST:
        found.append(range(first, first := window_end(first) + 1))
    return found


def _step_sums(eta: sp.Expr, windows: tuple[range, ...], classes: int) -> np.ndarray:
    """For each window: a lower and an upper bound on Σ η_t, and an upper bound on Σ η_t²."""
    count, cuts = max(1, _PIECES // classes), _CUTS // classes
    sums = []
    pieces = [_cut(rounds, count) for rounds in windows]
    ends = np.array([(piece[0], piece[-1]) for parts in pieces for piece in parts], float)
    # One enclosure of all pieces at once is enough wherever the steps are close to a power.
    with np.errstate(all="ignore"):
        lows, highs = envelope(eta).over(*ends.T) if is_smooth(eta) else np.zeros(ends.T.shape)
    known = zip(lows.tolist(), highs.tolist())
    for parts in pieces:
        ranges = {part: next(known) for part in parts}
        close = {part: (a, b) for part, (a, b) in ranges.items() if b < _CLOSE * a}
        sums.append(_sums(eta, parts, close, cuts))
    return np.array(sums)


def _cut(rounds: range, count: int) -> list[range]:
    length = -(-len(rounds) // count)
    return [rounds[start : start + length] for start in range(0, len(rounds), length)]


def _sums(
    eta: sp.Expr, pieces: list[range], known: dict[range, tuple[float, float]], cuts: int
) -> tuple[float, float, float]:
    least = most = squares = 0.0
    waiting = deque(pieces)
    while waiting:
        piece = waiting.popleft()
        low, high = known.get(piece) or value_range(eta, piece[0], piece[-1])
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
