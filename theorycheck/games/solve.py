"""One optimal pair: CVXPY proposes the supports, and exact arithmetic certifies or repairs."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from flint import fmpz_mat

from theorycheck.games.matrix import Matrix, Vector, from_flint, support, to_flint
from theorycheck.games.simplex import Tableau

if TYPE_CHECKING:
    from cvxpy import Problem

# Up to this many entries, exact pivots finish before CVXPY has stated the program.
_TINY = 25


@dataclass(frozen=True)
class Solution:
    """The row player minimises. The masks mark each player's best responses to the other."""

    value: Fraction
    x: Vector
    y: Vector
    best_rows: np.ndarray
    best_columns: np.ndarray

    @cached_property
    def nondegenerate(self) -> bool:
        """Whether both players' optimal strategies are unique, with a square block of support."""
        sizes = len(support(self.x)), len(support(self.y))
        return len({*sizes, self.best_rows.sum(), self.best_columns.sum()}) == 1


def solved(problem: Problem, solver: str, **options: str | float) -> bool:
    """Run a CVXPY problem; its answer may be used only if this returns True."""
    import cvxpy as cp

    # The steps of Problem.solve, less its warnings: no filter could hide those from one thread.
    try:
        data, chain, inverse = problem.get_problem_data(solver, solver_opts=options)
        solution = chain.invert(chain.solve_via_data(problem, data, solver_opts=options), inverse)
    except cp.SolverError, ValueError:
        return False
    if solution.status == cp.OPTIMAL:
        problem.unpack(solution)
    return bool(solution.status == cp.OPTIMAL)


def approximate(unit: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Nearly optimal strategies of a game with entries in [0, 1]."""
    import cvxpy as cp

    u = cp.Variable(unit.shape[0], nonneg=True)
    responses = (unit.T + 1) @ u <= 1
    if not solved(cp.Problem(cp.Maximize(cp.sum(u)), [responses]), "HIGHS", presolve="off"):
        return None
    return u.value / u.value.sum(), responses.dual_value / responses.dual_value.sum()


def solve_game(matrix: Matrix, guess: tuple[np.ndarray, np.ndarray] | None = None) -> Solution:
    """A `guess` at the strategies takes the place of CVXPY's."""
    (m, n), basis = matrix.shape, None
    if m * n > _TINY and (guess := guess or approximate(matrix.unit)):
        rows, columns = _square_block(matrix.unit, *guess)
        replies, responded = _square_block(1 - matrix.unit.T, *guess[::-1])
        x = _equalise(matrix.block(rows, columns)[0].T, rows, m)
        y = _equalise(matrix.block(responded, replies)[0], replies, n)
        if solution := _certify(matrix, x, y):
            return solution
        basis = columns.tolist(), rows.tolist()
    entries = matrix.exact[0]
    tableau = Tableau((entries.T - entries.min() + 1).tolist(), [1] * n, [1] * m)
    if basis:
        tableau.jump(*basis)
    tableau.maximise()
    x, y = (
        np.array([int(w) for w in weights], object) for weights in (tableau.primal, tableau.dual)
    )
    solution = _certify(matrix, x, y)
    assert solution is not None
    return solution


def _square_block(unit: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The support of x, and as many independent best responses to it."""
    rows, columns = np.flatnonzero(x > 1e-11), np.flatnonzero(y > 1e-11)
    if len(rows) != len(columns):
        from scipy.linalg import qr

        payoffs = x @ unit
        weighted = (unit[rows] + 1) / (1e-12 + payoffs.max() - payoffs)
        columns = qr(weighted, mode="r", pivoting=True)[1][: len(rows)]
    return rows[: len(columns)], columns


def _equalise(block: np.ndarray, used: np.ndarray, size: int) -> np.ndarray:
    """Integer weights on `used` that give all rows of `block` one payoff; zeros if none do."""
    weights, count = np.zeros(size, object), len(used)
    system = to_flint(np.vstack([block[1:] - block[0], np.ones(count, object)]))
    with suppress(ZeroDivisionError):
        shares = system.solve(fmpz_mat(count, 1, [0] * (count - 1) + [1]))
        weights[used] = from_flint(shares.numer_denom()[0]).ravel()
    return weights


def _certify(matrix: Matrix, x: np.ndarray, y: np.ndarray) -> Solution | None:
    """The weights x and y are optimal exactly when their worst cases agree (Lemma "Saddle")."""
    x_total, y_total = x.sum(), y.sum()
    if min(x.min(), y.min()) < 0 or not x_total or not y_total:
        return None
    # Floats are off by far less than 10^−10 here, so only responses that near need exact payoffs.
    against_x, against_y = (
        (x / x_total).astype(float) @ matrix.unit,
        matrix.unit @ (y / y_total).astype(float),
    )
    columns = (against_x > against_x.max() - 1e-10) | (y != 0)
    rows = (against_y < against_y.min() + 1e-10) | (x != 0)
    entries, denominator = matrix.block(rows, columns)
    gains, losses = x[rows] @ entries, entries @ y[columns]
    if gains.max() * y_total != losses.min() * x_total:
        return None
    rows[rows.copy()], columns[columns.copy()] = losses == losses.min(), gains == gains.max()
    value = Fraction(gains.max(), x_total * denominator)
    shares = tuple(Fraction(w, x_total) for w in x), tuple(Fraction(w, y_total) for w in y)
    return Solution(value, *shares, rows, columns)
