"""One optimal pair: CVXPY proposes the supports, and exact arithmetic certifies or repairs."""

import warnings
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpz_mat

from theorycheck.games.matrix import Matrix, Vector, to_flint, weighted_rows
from theorycheck.games.simplex import Tableau

# Up to this many entries, exact pivots finish before CVXPY has stated the program.
_TINY = 25


@dataclass(frozen=True)
class Solution:
    """The row player minimises. Each slack says by how much a pure strategy is not a best one."""

    value: Fraction
    x: Vector
    y: Vector
    column_slack: np.ndarray
    row_slack: np.ndarray

    @property
    def nondegenerate(self) -> bool:
        """Whether both players' optimal strategies are unique, with a square block of support."""
        rows, columns = np.count_nonzero(self.x), np.count_nonzero(self.y)
        tight = [int((slack == 0).sum()) for slack in (self.row_slack, self.column_slack)]
        return rows == columns and tight == [rows, columns]


def solved(problem: Any, solver: str, **options: Any) -> bool:
    """Run a CVXPY problem; its answer may be used only if this returns True."""
    import cvxpy as cp

    try:
        with warnings.catch_warnings(action="ignore"):
            problem.solve(solver=solver, **options)
    except (cp.SolverError, ValueError):
        return False
    return problem.status == cp.OPTIMAL


def approximate(unit: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Nearly optimal strategies of a game with entries in [0, 1]."""
    import cvxpy as cp

    u = cp.Variable(unit.shape[0], nonneg=True)
    responses = (unit.T + 1) @ u <= 1
    if not solved(cp.Problem(cp.Maximize(cp.sum(u)), [responses]), "HIGHS", presolve="off"):
        return None
    return u.value / u.value.sum(), responses.dual_value / responses.dual_value.sum()


def solve_game(matrix: Matrix, guess: tuple[np.ndarray, np.ndarray] | None = None) -> Solution:
    entries = matrix.exact[0]
    tableau_start = None
    if entries.size > _TINY and (guess := guess or approximate(matrix.unit)):
        x, rows, columns = _equalise(entries, matrix.unit, *guess)
        y, _, _ = _equalise(-entries.T, 1 - matrix.unit.T, *guess[::-1])
        if x is not None and y is not None and (solution := _certify(matrix, x, y)):
            return solution
        tableau_start = columns, rows
    m, n = matrix.shape
    tableau = Tableau((entries.T - entries.min() + 1).tolist(), [1] * n, [1] * m)
    if tableau_start:
        tableau.jump(*tableau_start)
    tableau.maximise()
    solution = _certify(matrix, tableau.primal, tableau.dual)
    assert solution is not None
    return solution


def _equalise(
    entries: np.ndarray, unit: np.ndarray, x: np.ndarray, y: np.ndarray
) -> tuple[list | None, list[int], list[int]]:
    """Weights on x's support that make as many best responses exactly equal, and that block."""
    rows, columns = np.flatnonzero(x > 1e-11), np.flatnonzero(y > 1e-11)
    if len(rows) != len(columns):
        from scipy.linalg import qr

        payoffs = x @ unit
        weighted = (unit[rows] + 1) / (1e-12 + payoffs.max() - payoffs)
        columns = qr(weighted, mode="r", pivoting=True)[1][: len(rows)]
        rows = rows[: len(columns)]
    block = entries[np.ix_(rows, columns)].T
    system = np.vstack([block[1:] - block[0], np.ones(len(rows), object)])
    try:
        shares = to_flint(system).solve(fmpz_mat(len(rows), 1, [0] * (len(rows) - 1) + [1]))
    except ZeroDivisionError:
        return None, rows.tolist(), columns.tolist()
    weights = dict(zip(rows.tolist(), shares.numer_denom()[0].entries()))
    return [weights.get(i, 0) for i in range(len(x))], rows.tolist(), columns.tolist()


def _certify(matrix: Matrix, x: list, y: list) -> Solution | None:
    """The weights x and y are optimal exactly when x's worst case is y's worst case."""
    if min(x) < 0 or min(y) < 0:
        return None
    entries, denominator = matrix.exact
    x, y = [int(w) for w in x], [int(w) for w in y]
    against_x, against_y = weighted_rows(x, entries), weighted_rows(y, entries.T)
    high, low, x_total, y_total = against_x.max(), against_y.min(), sum(x), sum(y)
    if high * y_total != low * x_total:
        return None
    return Solution(
        Fraction(high, x_total * denominator),
        tuple(Fraction(w, x_total) for w in x),
        tuple(Fraction(w, y_total) for w in y),
        high - against_x,
        against_y - low,
    )
