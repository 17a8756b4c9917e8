"""Slow, plain implementations that share no code with the package."""

from fractions import Fraction
from itertools import combinations

import mpmath
import numpy as np
from scipy.optimize import linprog


def solve(rows, right):
    """Gaussian elimination in any field; None if singular."""
    table = [[*row, b] for row, b in zip(rows, right)]
    for k in range(len(table)):
        pivot = max(range(k, len(table)), key=lambda i: abs(table[i][k]))
        if abs(table[pivot][k]) == 0:
            return None
        table[k], table[pivot] = table[pivot], table[k]
        table[k] = [a / table[k][k] for a in table[k]]
        for i, row in enumerate(table):
            if i != k:
                table[i] = [a - row[k] * b for a, b in zip(row, table[k])]
    return [row[-1] for row in table]


def epigraph(matrix):
    """Every vertex (x, V(x)) of V's epigraph, by trying all square blocks in fractions."""
    matrix = [[Fraction(a) for a in row] for row in matrix]
    m, n, found = len(matrix), len(matrix[0]), set()
    for size in range(1, min(m, n) + 1):
        for rows in combinations(range(m), size):
            for columns in combinations(range(n), size):
                system = [[*(matrix[i][j] for i in rows), Fraction(-1)] for j in columns]
                answer = solve([*system, [Fraction(1)] * size + [0]], [0] * size + [1])
                if answer and min(answer[:-1]) >= 0:
                    x = tuple(dict(zip(rows, answer)).get(i, Fraction(0)) for i in range(m))
                    payoffs = (sum(w * a for w, a in zip(x, column)) for column in zip(*matrix))
                    if max(payoffs) == answer[-1]:
                        found.add((x, answer[-1]))
    return found


def nash(matrix):
    points = epigraph(matrix)
    value = min(v for _, v in points)
    return value, {x for x, v in points if v == value}


def lp_value(matrix):
    m, n = matrix.shape
    return linprog(
        [0] * m + [1],
        np.hstack([matrix.T, -np.ones((n, 1))]),
        np.zeros(n),
        [[1] * m + [0]],
        [1],
        [(0, None)] * m + [(None, None)],
    ).fun


def project(z):
    ordered = sorted(z, reverse=True)
    level = max((sum(ordered[:k]) - 1) / k for k in range(1, len(z) + 1))
    return [max(w - level, 0 * w) for w in z]


def play(game, schedule, method, x, rounds, tie=0):
    """Algorithm 1 on lists of fractions or mpmath numbers: the last x, and each V_t(x_t)."""
    worst = []
    for t in range(1, rounds + 1):
        columns = list(zip(*game(t)))
        payoffs = [sum(w * a for w, a in zip(x, column)) for column in columns]
        worst.append(max(payoffs))
        g = next(c for c, payoff in zip(columns, payoffs) if payoff >= worst[-1] - tie)
        if method == "pgd":
            x = project([w - a / schedule(t) for w, a in zip(x, g)])
        else:
            x = [w * mpmath.exp(-a / schedule(t)) for w, a in zip(x, g)]
            x = [w / sum(x) for w in x]
    return x, worst
