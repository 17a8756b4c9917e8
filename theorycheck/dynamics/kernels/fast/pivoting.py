"""A warm-started simplex method in float64, for the many nearby games of one run.

On dense games it is far quicker than a call to a solver. Its answers are only proposals: whoever
uses one checks it against the bounds min_i (Cy)_i ≤ v ≤ max_j (xᵀC)_j.
"""

from contextlib import suppress

import numpy as np

from theorycheck.dynamics.kernels.fast.compiling import compiled
from theorycheck.dynamics.mirrors.arithmetic import shared

Basis = tuple[np.ndarray, np.ndarray]  # as many rows as columns
_TOLERANCE, _PENDING = 1e-15, 64


def optimal_basis(matrix: np.ndarray, basis: Basis | None) -> Basis:
    m, n = matrix.shape
    # Maximise Σu under Aᵀu ≤ 1.
    table = np.zeros((n + 1, m + 1))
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
    # Each has a second row, which is the homotopy's perturbation.
    values = np.array([table[:n, m], 1 + np.sin(np.arange(n)) / 4])
    costs = np.array([table[n, :m], 1 + np.cos(np.arange(m)) / 4])
    body, left, right = table[:n, :m].copy(), np.empty((_PENDING, n)), np.empty((_PENDING, m))
    for _ in range(50 * (m + n) // _PENDING + 1):
        if not _self_dual((body, left, right), values, costs, basic, nonbasic):
            break
        body -= np.matmul(left.T, right, out=table[:n, :m])
    return np.sort(basic[basic < m]), np.sort(nonbasic[nonbasic >= m]) - m


@shared
def _subtract(target: np.ndarray, factor: float, vector: np.ndarray) -> None:
    for i in range(len(target)):
        target[i] -= factor * vector[i]


@shared
def _line(stored: np.ndarray, along: np.ndarray, across: np.ndarray, k: int) -> None:
    """along[k] becomes a line of the tableau, which is the `stored` one less k pending products."""
    for i in range(len(stored)):
        along[k, i] = stored[i]
    for earlier in range(k):
        _subtract(along[k], across[earlier], along[earlier])


@shared
def _first_to_turn(pair: np.ndarray, level: float) -> tuple[float, int]:
    """The highest level above this at which some pair[0] + level·pair[1] is 0, and its place."""
    found = -1
    for i in range(pair.shape[1]):
        if pair[1, i] > 0 and -pair[0, i] > max(_TOLERANCE, level * pair[1, i]):
            level, found = -pair[0, i] / pair[1, i], i
    return level, found


@shared
def _least_ratio(pair: np.ndarray, level: float, line: np.ndarray, sign: float) -> int:
    least, found = 1e300, -1
    for i in range(len(line)):
        room, entry = pair[0, i] + level * pair[1, i], sign * line[i]
        if entry > 1e-13 and room < least * entry:
            least, found = room / entry, i
    return found


@compiled
def _self_dual(
    tableau: tuple[np.ndarray, np.ndarray, np.ndarray],
    values: np.ndarray,
    costs: np.ndarray,
    basic: np.ndarray,
    nonbasic: np.ndarray,
) -> bool:
    """Dantzig's parametric method: shrink a perturbation that makes the basis optimal to zero.

    The tableau is body − leftᵀ·right. Each pivot fills one row of both factors, so that the body is
    rewritten once for many. Returns whether they are full.
    """
    body, left, right = tableau
    for k in range(len(left)):
        level, row = _first_to_turn(values, 0.0)
        level, column = _first_to_turn(costs, level)
        if column >= 0:
            _line(body[:, column], left, right[:, column], k)
            row = _least_ratio(values, level, left[k], 1.0)
        if row < 0:
            return False
        _line(body[row], right, left[:, row], k)
        if column < 0:
            column = _least_ratio(costs, level, right[k], -1.0)
            if column < 0:
                return False
            _line(body[:, column], left, right[:, column], k)
        # The pivot's row and column are cleared, and come back whole from the new product.
        pivot = left[k, row]
        for j in range(len(nonbasic)):
            body[row, j] = 0.0
        for i in range(len(basic)):
            body[i, column] = 0.0
        for earlier in range(k):
            left[earlier, row] = right[earlier, column] = 0.0
        left[k, row], right[k, column] = -1.0, 1.0
        for j in range(len(nonbasic)):
            right[k, j] /= pivot
        for side in range(2):
            value, cost = values[side, row], costs[side, column]
            values[side, row] = costs[side, column] = 0.0
            _subtract(values[side], value / pivot, left[k])
            _subtract(costs[side], cost, right[k])
        basic[row], nonbasic[column] = nonbasic[column], basic[row]
    return True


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


def nearly_optimal(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Both players' strategies, if pivoting finds any."""
    (rows, columns), (x, y) = optimal_basis(matrix, None), map(np.zeros, matrix.shape)
    with suppress(ValueError), np.errstate(all="ignore"):
        (x[rows],), (y[columns],) = equalisers(matrix[np.ix_(rows, columns)][None])
    return (x, y) if x.sum() > 0 and y.sum() > 0 else None
