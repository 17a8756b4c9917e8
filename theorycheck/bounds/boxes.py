"""Bounds on the terms of (A) for all games Σ f_k·M_k whose coefficients f lie in a box."""

from collections import defaultdict
from itertools import product
from math import inf, sqrt

import numpy as np
import sympy as sp

from theorycheck.dynamics.blocks import Game
from theorycheck.dynamics.kernels.fast.values import Solver
from theorycheck.families.chance import Noise
from theorycheck.families.terms import Sum
from theorycheck.formula.intervals import Enclosures
from theorycheck.formula.outward import Interval

Box = list[tuple[float, float]]

_EPS = float(np.finfo(float).eps)
# The opponent's best strategy changes with a coefficient's sign; so many may be cut at 0.
_SIGN_CUTS = 3


class BoxBounds:
    """A box holds the range of each of `coefficients`: the fixed matrices', then the noise's."""

    def __init__(self, c: Sum, u: np.ndarray, hoeffding: bool) -> None:
        self.game = game = Game(c.with_terms(c.formulas), sp.S.One, distinct_columns=False)
        self.coefficients = [term.coefficient for term in (*game.terms, *c.sampled)]
        self.noise = [term.matrix for term in c.sampled]
        self.solvers: dict[tuple[int, int], Solver] = defaultdict(lambda: Solver(game))
        self.against, self.hoeffding = u @ game.matrices, hoeffding
        self.seminorms = seminorms(game.matrices, hoeffding)
        self.known: dict[tuple, tuple[float, float]] = {}
        self.paths: dict[tuple, np.ndarray] = {}
        # Each number below is a few sums of products, of at most this many terms of at most the
        # game's size. Four times that also covers the rounding of the entries, of u and of y.
        self.rounding = 4 * (sum(c.shape) + len(self.coefficients) + 4) * _EPS

    def along(
        self, coefficients: tuple[sp.Expr, ...], windows: tuple[range, ...], series: int
    ) -> np.ndarray:
        """Those of `over` in each window, where the coefficients have these formulas."""
        if (key := (coefficients, windows)) not in self.paths:
            found = np.full((len(windows), 2), inf)
            for row, rounds in zip(found, windows):
                enclosures = Enclosures(Interval.between(rounds[0], rounds[-1]))
                row[:] = self.over([enclosures.range(f).floats() for f in coefficients], series)
                if row[0] == inf:
                    break
            self.paths[key] = found
        return self.paths[key]

    def over(self, box: Box, series: int) -> tuple[float, float]:
        """Bounds on δ, the gap of u, and on σ·K. Boxes of one `series` share a warm start."""
        if (key := tuple(box)) not in self.known:
            self.known[key] = self._over(box, series)
        return self.known[key]

    def _over(self, box: Box, series: int) -> tuple[float, float]:
        terms, rows = len(self.game.terms), self.game.shape[0]
        box, noise = box[:terms], box[terms:]
        box = [(low * size, high * size) for (low, high), size in zip(box, self.game.sizes)]
        # Noise whose entries differ by at most `osc` adds at most that to a gap (Lemma 2).
        osc = sum(
            max(-low, high) * noise_width(draws) for (low, high), draws in zip(noise, self.noise)
        )
        size = sum(max(-low, high) for low, high in box)
        if not size + osc < 1e140:
            return inf, inf
        error = self.rounding * size + 1e-150
        parts = enumerate(_cut_at_zero(box))
        excess = max(self._excess(part, self.solvers[series, k]) for k, part in parts) + osc + error
        # A column whose entries differ by at most `osc` is within osc·√rows/2 of its mean.
        seminorm = self._seminorm(box) + (osc + error) * sqrt((1 if self.hoeffding else rows) / 8)
        return float(excess), float(seminorm**2)

    def _excess(self, box: Box, solver: Solver) -> float:
        """For any strategy y of the opponent, δ ≤ max_j (uᵀC)_j − min_i (Cy)_i.

        Both sides are linear in f, so each f_k does its worst at an end of its range. y is optimal
        at the centre of the box, and uᵀM_k·y is taken off M_k, which changes no gap.
        """
        low, high = np.reshape(box, (-1, 2)).T[:, :, None]
        y = solver.opponent((low + high)[:, 0] / 2)
        shift = (self.against @ y)[:, None]
        gains, losses = self.against - shift, self.game.matrices @ y - shift
        most = np.maximum(low * gains, high * gains).sum(axis=0).max()
        least = np.minimum(low * losses, high * losses).sum(axis=0).min()
        return max(most - least, 0.0)

    def _seminorm(self, box: Box) -> float:
        """The largest √(σ·K) of a column, by the triangle inequality about the box's centre."""
        low, high = np.reshape(box, (-1, 2)).T
        centre = np.tensordot((low + high) / 2, self.game.matrices, 1)
        return (seminorms(centre, self.hoeffding) + (high - low) / 2 @ self.seminorms).max()


def seminorms(matrices: np.ndarray, hoeffding: bool) -> np.ndarray:
    """√(σ·K) of each column g: osc(g)/√8 for Hedge, and otherwise ‖g − mean‖₂/√2."""
    if hoeffding:
        return np.ptp(matrices, axis=-2) / sqrt(8)
    return np.std(matrices, axis=-2) * sqrt(matrices.shape[-2] / 2)


def noise_width(draws: Noise) -> float:
    """A bound on how much two draws differ, rounding included."""
    return draws.high - draws.low + 8 * _EPS * max(abs(draws.low), abs(draws.high))


def _cut_at_zero(box: Box) -> list[Box]:
    """Boxes that cover this one."""
    changing = [k for k, (low, high) in enumerate(box) if low < 0 < high]
    cut = sorted(changing, key=lambda k: box[k][0] - box[k][1])[:_SIGN_CUTS]
    sides = [
        [(low, 0.0), (0.0, high)] if k in cut else [(low, high)]
        for k, (low, high) in enumerate(box)
    ]
    return [list(part) for part in product(*sides)]
