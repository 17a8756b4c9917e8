"""A warm-started simplex method in float64, for the many nearby games of one run.

On dense games it is far quicker than a call to a solver. Its answers are only proposals: whoever
uses one checks it against the bounds min_i (Cy)_i ≤ v ≤ max_j (xᵀC)_j.
"""

import numpy as np

from theorycheck.dynamics.kernels.fast.compiling import compiled

Basis = tuple[np.ndarray, np.ndarray]  # as many rows as columns
_TOLERANCE = 1e-15


def optimal_basis(matrix: np.ndarray, basis: Basis | None) -> Basis:
    m, n = matrix.shape
    # Maximise Σu under Aᵀu ≤ 1. The last row and column are the homotopy's perturbations.
    table = np.zeros((n + 2, m + 2))
    table[:n, :m] = (matrix.T - matrix.min()) / (np.ptp(matrix) or 1) + 1
    table[:n, m], table[n, :m] = 1, -1
    nonbasic, basic = np.arange(m), np.arange(m, m + n)
    if basis is not None:
        rows, columns = basis
        corner = table[np.ix_(columns, rows)]
        try:
            inverse = np.linalg.inv(corner)
        except np.linalg.LinAlgError:
            return optimal_basis(matrix, None)
        if not abs(inverse).max() < 1e9:
            return optimal_basis(matrix, None)
        top, side, diagonal = table[columns], table[:, rows], np.arange(len(rows))
        top[diagonal, rows] += 1
        side[columns, diagonal] -= 1
        table -= side @ (inverse @ top)
        nonbasic[rows], basic[columns] = m + columns, rows
    table[:n, m + 1], table[n + 1, :m] = 1 + np.sin(np.arange(n)) / 4, 1 + np.cos(np.arange(m)) / 4
    _self_dual(table, basic, nonbasic, np.empty(m + 2))
    return np.sort(basic[basic < m]), np.sort(nonbasic[nonbasic >= m]) - m


@compiled
def _self_dual(
    table: np.ndarray, basic: np.ndarray, nonbasic: np.ndarray, spare: np.ndarray
) -> None:
    """Dantzig's parametric method: shrink a perturbation that makes the basis optimal to zero."""
    n, m = len(basic), len(nonbasic)
    for _ in range(50 * (m + n)):
        level, row, column = 0.0, -1, -1
        for i in range(n):
            if table[i, m + 1] > 0 and -table[i, m] > max(_TOLERANCE, level * table[i, m + 1]):
                level, row = -table[i, m] / table[i, m + 1], i
        for j in range(m):
            if table[n + 1, j] > 0 and -table[n, j] > max(_TOLERANCE, level * table[n + 1, j]):
                level, row, column = -table[n, j] / table[n + 1, j], -1, j
        least = 1e300
        if column >= 0:
            for i in range(n):
                room = table[i, m] + level * table[i, m + 1]
                if table[i, column] > 1e-13 and room < least * table[i, column]:
                    least, row = room / table[i, column], i
        elif row >= 0:
            for j in range(m):
                room = table[n, j] + level * table[n + 1, j]
                if table[row, j] < -1e-13 and room < -least * table[row, j]:
                    least, column = -room / table[row, j], j
        if row < 0 or column < 0:
            return
        pivot = table[row, column]
        for j in range(m + 2):
            spare[j] = table[row, j] / pivot
        for i in range(n + 2):
            factor = table[i, column]
            for j in range(m + 2):
                table[i, j] -= factor * spare[j]
            table[i, column] = -factor / pivot
        for j in range(m + 2):
            table[row, j] = spare[j]
        table[row, column] = 1 / pivot
        basic[row], nonbasic[column] = nonbasic[column], basic[row]


def equalisers(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each block, the strategies that make the other player indifferent, clipped at 0."""
    count, size, _ = corners.shape
    system = np.ones((2, count, size + 1, size + 1))
    system[1, :, :size, :size] = corners / (abs(corners).max(axis=(1, 2), keepdims=True) + 1e-300)
    system[1, :, size, size] = 0
    system[0] = system[1].transpose(0, 2, 1)
    weights = np.maximum(np.linalg.solve(system, np.eye(size + 1)[size])[..., :size], 0)
    x, y = weights / weights.sum(axis=2, keepdims=True)
    return x, y
