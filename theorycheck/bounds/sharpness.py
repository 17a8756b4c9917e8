"""What the optimum u of a game says about D(u, x): Lemmas 5 and 6 of proofs/every_round.py."""

import numpy as np
from flint import arb_mat

from theorycheck.bounds.recursion import NO_SHARPNESS, UP, Deviations, Sharpness
from theorycheck.dynamics.mirrors.maps import Entropy, MirrorMap
from theorycheck.formula.balls import precision
from theorycheck.formula.outward import ROUNDING
from theorycheck.games.matrix import support
from theorycheck.games.solve import Solution

_LEVELS = 2.0 ** np.arange(-30, 4, 0.5)
_CEILINGS = 1.02 * 3.0 ** np.arange(7)


def sharpness_of(game: np.ndarray, solution: Solution, mirror: MirrorMap) -> Sharpness:
    if not (mirror.closed_form and solution.nondegenerate):
        return NO_SHARPNESS
    rows = np.array(support(solution.x))
    if (edges := _edges(game, rows, np.array(support(solution.y)))) is None:
        return NO_SHARPNESS
    falls, sizes, outside = edges
    if not isinstance(mirror, Entropy):
        return Sharpness(UP * float(((sizes**2).sum(axis=0) + outside**2).max()))
    # −log(1 + z) ≤ −z + z²/(2·min(1, 1 + z)), for z = ℓ·w_i/u_i.
    u = np.array(solution.x, float)[rows, None]
    square, pole = (sizes**2 / u).sum(axis=0).max(), (falls / u).max()
    return Sharpness(*(UP * float(x) for x in (square, pole, outside.max())))


def _edges(
    game: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Along each edge w_k from the optimum, for a unit of gap: bounds on how far each weight in use
    falls and moves, and on the weight that an unused row gains."""
    size, unused = len(rows), np.setdiff1d(np.arange(len(game)), rows)
    basis = np.block([[-game[np.ix_(rows, columns)].T, np.ones((size, 1))], [np.ones(size), 0]])
    entering = np.vstack([game[np.ix_(unused, columns)].T, -np.ones(len(unused))])
    targets = np.hstack([np.eye(size + 1, size), entering])
    try:
        with precision(100):
            balls = arb_mat(basis.tolist()).solve(arb_mat(targets.tolist())).entries()
    except ZeroDivisionError:
        return None
    middle = np.reshape([float(ball) for ball in balls], targets.shape)
    radius = np.reshape([float(ball.rad()) for ball in balls], targets.shape) + 1e-15 * abs(middle)
    if not (rise := middle[-1] - radius[-1]).min() > 1e-100:
        return None
    falls, sizes = np.maximum(radius - middle, 0)[:-1], (abs(middle) + radius)[:-1]
    return falls / rise, sizes / rise, (np.arange(len(game)) >= size) / rise


def deviations_of(columns: np.ndarray, u: np.ndarray) -> Deviations:
    squares = (columns - u @ columns) ** 2
    ceilings = _CEILINGS[:, None] * squares.max(axis=0) + 1e-300
    logs = np.array([u[u > 0] @ np.log(ceiling - squares[u > 0]) for ceiling in ceilings])
    means = ceilings * ROUNDING - np.exp(logs - _LEVELS[:, None, None])
    return Deviations(_LEVELS, np.sqrt(means.min(axis=1).max(axis=1)))
