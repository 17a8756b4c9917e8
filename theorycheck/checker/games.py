"""The certificate of a Nash set, in plain rational arithmetic. The row player minimises."""

from flint import fmpq, fmpq_mat

from theorycheck.checker.rejection import require

Vector = list[fmpq]


def _payoffs(strategy: Vector, matrix: fmpq_mat) -> Vector:
    is_strategy = len(strategy) == matrix.nrows() and min(strategy) >= 0 and sum(strategy) == 1
    require(is_strategy, "the weights are those of a strategy")
    return (fmpq_mat([strategy]) * matrix).entries()


def _pins_down(matrix: fmpq_mat, rows: list[int], columns: list[int]) -> bool:
    """Whether the payoffs in these columns, and their sum, determine weights on these rows."""
    equations = [[1] * len(rows), *([matrix[i, j] for i in rows] for j in columns)]
    return fmpq_mat(equations).rank() == len(rows)


def check_nash(matrix: fmpq_mat, value: fmpq, x: Vector, y: Vector, vertices: list[Vector]) -> bool:
    """x and y enclose the value, and each of the `vertices` is one (Lemma "Saddle").

    Returns whether that also shows them to be all: whether y leaves only one optimal strategy.
    """
    losses = _payoffs(y, matrix.transpose())
    require(max(_payoffs(x, matrix)) == min(losses) == value, "the strategies enclose the value")
    for number, vertex in enumerate(vertices, 1):
        gains = _payoffs(vertex, matrix)
        require(max(gains) == value, f"vertex {number} is optimal")
        used = [i for i, weight in enumerate(vertex) if weight != 0]
        tight = [j for j, gain in enumerate(gains) if gain == value]
        require(_pins_down(matrix, used, tight), f"point {number} is a vertex")
    best = [i for i, loss in enumerate(losses) if loss == value]
    played = [j for j, weight in enumerate(y) if weight != 0]
    return len(vertices) == 1 and _pins_down(matrix, best, played)
