"""Certificates for where the Nash sets go. Single late rounds suggest the supports and weights."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise

import numpy as np
import sympy as sp

from theorycheck.certify import search
from theorycheck.checker import limits as checker
from theorycheck.checker.evaluation import Evaluation
from theorycheck.checker.families import Sequence
from theorycheck.checker.monomials import ONE, Monomial
from theorycheck.checker.rejection import Rejected
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.forms import Record
from theorycheck.core.records import exact_text
from theorycheck.families.limit import Limit
from theorycheck.families.terms import Sum
from theorycheck.formula.balls import Undefined
from theorycheck.formula.outward import Interval
from theorycheck.formula.writing import source_text
from theorycheck.games.matrix import Matrix, support
from theorycheck.games.solve import Solution, solve_game

_NOT_SHOWN = Rejected, InputError, Undecided, Undefined
_SHORT_SUPPORT = 4
_FAR: Record = {"from": "10^300", "terms": 6}


class _Late:
    """The game far out on one class of rounds."""

    def __init__(self, a: Sum, rounds: Record) -> None:
        self.rounds, self.enclose = rounds, search.on(_FAR, rounds)
        shifted = ((f.coefficient, f.matrix.from_corner) for f in a.formulas)
        terms = [(self.enclose(f), matrix) for f, matrix in shifted if matrix.largest]
        self.terms = [(f, matrix) for f, matrix in terms if f.terms]
        self.shape, self.unit = a.shape, max((f.order for f, _ in self.terms), default=ONE)

    def game(self, tilted: bool = False) -> Matrix:
        """The limit of A_t/unit. If it is `tilted`, each smaller order has a smaller weight."""
        orders = {m for f, _ in self.terms for m, _ in f.terms}
        ranked = sorted(orders, reverse=True) if tilted else [self.unit]
        sizes = {m: Fraction(1, 10 ** (9 * k)) for k, m in enumerate(ranked)}
        weights = [sum(_middle(c) * sizes.get(m, 0) for m, c in f.terms) for f, _ in self.terms]
        if not any(weights):
            return Matrix(np.zeros(self.shape, object))
        return Matrix.combine(map(Fraction, weights), (matrix for _, matrix in self.terms))

    def basis(self, solution: Solution) -> Record:
        rows, columns = ([k + 1 for k in support(side)] for side in (solution.x, solution.y))
        unit = search.text(self.unit)
        return {"rounds": self.rounds, "unit": unit, "rows": rows, "columns": columns}


def _middle(c: sp.Expr | Interval) -> Fraction:
    if isinstance(c, Interval):
        low, high = c.floats()
        # An interval about 0 may belong to a factor that changes its sign; any other point will do.
        return Fraction((low + high) / 2 or high) if np.isfinite([low, high]).all() else Fraction(1)
    return Fraction(c.p, c.q) if c.is_Rational else Fraction(float(c))


def _texts(weights: Iterable[Fraction]) -> list[str]:
    return list(map(exact_text, weights))


def convergence(total: Sum, a: Sequence, limit: Limit) -> Record | None:
    point, scale = list(limit.point or ()), limit.distance.upper
    if a.terms is None or any(weight.is_Float for weight in point):
        return None
    order = scale.expr if scale else sp.S.One

    def measured(part: Record, head: Record) -> Interval:
        enclose = search.on(head, part["rounds"])
        found = checker.distance(enclose, part, a, point, enclose.monomial(order))
        if not found.bounded or (scale is None and found.high):
            raise Rejected
        return found

    def attempt(parts: list[Record], head: Record) -> Record:
        largest = max((measured(part, head) for part in parts), key=lambda size: size.high)
        size = {"order": source_text(order), "constant": search.above(largest)}
        return {"kind": "limit", **size, "classes": parts}

    def working(rounds: Record) -> Record | None:
        with suppress(*_NOT_SHOWN):
            for part in _proposals(_Late(total, rounds), a, limit):
                with suppress(*_NOT_SHOWN):
                    measured(part, _FAR)
                    return part
        return None

    for cover in search.covers(f for f, _ in a.exact):
        parts = []
        for rounds in cover:
            if (part := working(rounds)) is None:
                break
            parts.append(part)
        if len(parts) == len(cover) and (found := search.written(partial(attempt, parts))):
            return found
    return None


def _proposals(late: _Late, a: Sequence, limit: Limit) -> Iterator[Record]:
    if limit.whole is not None and limit.whole.matrix.shape == a.shape:
        yield {"rounds": late.rounds, "y": _texts(limit.whole.opponent)}
    for tilted in (False, True):
        solution = solve_game(late.game(tilted))
        yield {"rounds": late.rounds, "y": _texts(solution.y)}
        if len(support(solution.x)) == len(support(solution.y)) <= _SHORT_SUPPORT:
            x, y = _closed_forms(late.enclose, a, solution, list(limit.point or ()))
            yield {"rounds": late.rounds, "y": y}
            yield {"rounds": late.rounds, "x": x, "y": y}
        if solution.nondegenerate:
            yield late.basis(solution)


def _closed_forms(
    enclose: Evaluation, a: Sequence, solution: Solution, point: list[sp.Expr]
) -> tuple[list[str], list[str]]:
    """Both players' equalising weights on these supports. Other rows keep the point's weights."""
    rows, columns = support(solution.x), support(solution.y)
    against_columns = sp.Matrix([[a.entry(i, j) for i in range(a.shape[0])] for j in columns])
    against_rows = sp.Matrix([[a.entry(i, j) for j in range(a.shape[1])] for i in rows])
    return (
        _equalising(enclose, against_columns, rows, point),
        _equalising(enclose, against_rows, columns, [sp.S.Zero] * a.shape[1]),
    )


def _equalising(
    enclose: Evaluation, payoffs: sp.Matrix, free: Iterable[int], weights: list[sp.Expr]
) -> list[str]:
    """A multiple of the strategy whose `free` weights make the payoffs equal, by Cramer's rule."""
    free = list(free)
    kept = sp.Matrix([0 if k in free else weight for k, weight in enumerate(weights)])
    equations = sp.Matrix([sp.ones(1, len(weights)), *(payoffs[1:, :].tolist())])
    for k in range(1, payoffs.rows):
        equations[k, :] -= payoffs[0, :]
    system, right = equations[:, free], sp.eye(len(free))[:, 0] - equations * kept
    determinant = sp.expand(system.det(method="berkowitz"))
    solved = dict(zip(free, system.adjugate(method="berkowitz") * right))
    sign = -1 if enclose(determinant).signs == {-1} else 1
    found = (solved.get(k, weight * determinant) for k, weight in enumerate(kept))
    return [source_text(sp.expand(sign * weight)) for weight in found]


def refutation(total: Sum, a: Sequence, limit: Limit) -> Record | None:
    if a.terms is None:
        return None
    classes = []
    for rounds in search.witnesses(f for f, _ in a.exact):
        with suppress(*_NOT_SHOWN):
            (late := _Late(total, rounds)).enclose.require_recurring()
            classes.append(late)
    if limit.point is None:
        return _apart([late for late in classes if _is_narrow(late)], a)
    return search.first_written(
        (partial(_slow, late, a, list(limit.point)) for late in classes), (3,)
    )


def _is_narrow(late: _Late) -> bool:
    """Whether the class has about one limit game."""
    ranges = (f.over(late.unit).floats() for f, _ in late.terms)
    return all(high - low < 0.1 for low, high in ranges)


def _apart(classes: list[_Late], a: Sequence) -> Record | None:
    games = [late.game() for late in classes]
    solutions = list(map(solve_game, games))
    excesses = [game.floats - float(one.value) for game, one in zip(games, solutions)]
    if not games:
        return None
    shares = np.array(solve_game(Matrix(np.hstack(excesses))).y, object).reshape(len(games), -1)

    def attempt(digits: int, head: Record) -> Record:
        parts = [
            {"rounds": late.rounds, "unit": search.text(late.unit)}
            | {"x": _rounded(one.x, digits), "y": _rounded(y, digits)}
            for late, one, y in zip(classes, solutions, shares)
            if any(y)
        ]
        checker.check_apart(head | (rest := {"kind": "apart", "classes": parts}), a)
        return rest

    return search.first_written(partial(attempt, digits) for digits in (2, 15))


def _rounded(weights: Iterable[Fraction], digits: int) -> list[str]:
    """Weights that a reader can follow, with nearly the same sum: the same, if that is 1."""
    sums = [round(total, digits) for total in accumulate(weights, initial=Fraction(0))]
    return _texts(after - before for before, after in pairwise(sums))


def _slow(late: _Late, a: Sequence, point: list[sp.Expr], head: Record) -> Record:
    part, enclose = late.basis(solve_game(late.game())), search.on(head, late.rounds)
    found = dict(zip(part["columns"], map(enclose, checker.differences(part, a, point))))
    orders: dict[Monomial, int] = {one.order: j for j, one in found.items() if one.terms}
    if not orders:
        raise Rejected
    order = max(orders)
    size = {
        "order": search.text(order),
        "constant": search.below(abs(found[orders[order]].over(order))),
    }
    rest = {"kind": "slow", **size, **part, "column": orders[order]}
    checker.check_slow(head | (rest := rest | {"point": list(map(source_text, point))}), a)
    return rest
