"""Certificates about where the Nash sets of A_t go. Rows and columns count from 1 in them."""

from collections.abc import Iterator
from functools import lru_cache

import sympy as sp
from flint import arb, arb_mat, fmpq, fmpq_mat

from theorycheck.checker import reading
from theorycheck.checker.enclosures import ball, from_ball
from theorycheck.checker.evaluation import Evaluation
from theorycheck.checker.families import SIZE, Sequence, require_reached
from theorycheck.checker.monomials import ONE, Monomial, interval
from theorycheck.checker.reading import ROUNDS, checking, formula
from theorycheck.checker.rejection import Rejected, require
from theorycheck.checker.rounds import require_cover
from theorycheck.core.forms import FRACTION, Either, Record
from theorycheck.formula import outward
from theorycheck.formula.balls import precision, sign_of
from theorycheck.formula.outward import Interval

_PAIR = {"rounds": ROUNDS, "x?": [str], "y": [str]}
_BASIS = {"rounds": ROUNDS, "unit": str, "rows": [int], "columns": [int]}
_APART = {"rounds": ROUNDS, "unit": str, "x": [FRACTION], "y": [FRACTION]}


def check_limit(certificate: Record, a: Sequence, point: list[sp.Expr]) -> Monomial | None:
    """In every round some optimal strategy is within constant·order of the point, in each weight.
    Returns the order, or None if the constant is 0."""
    with checking(certificate, "limit", SIZE | {"classes": [Either(_PAIR, _BASIS)]}):
        _require_strategy(point, a.shape[0])
        classes = [reading.on_class(certificate, part) for part in certificate["classes"]]
        require_cover([one.rounds for one in classes])
        order, constant = (
            classes[0].monomial(formula(certificate["order"])),
            certificate["constant"],
        )
        for enclose, part in zip(classes, certificate["classes"]):
            found = distance(enclose, part, a, point, order)
            require(found.high <= interval(formula(constant)).low, "the point is that near")
        return order if formula(constant) else None


def _require_strategy(point: list[sp.Expr], size: int) -> None:
    constant = len(point) == size and not any(weight.free_symbols for weight in point)
    is_strategy = constant and min(map(sign_of, point)) >= 0 and not sign_of(sp.Add(*point) - 1)
    require(is_strategy, "the weights are those of a strategy")


def distance(
    enclose: Evaluation, part: Record, a: Sequence, point: list[sp.Expr], order: Monomial
) -> Interval:
    """From the point to an optimal strategy, in units of `order`."""
    if "y" in part:
        x = list(map(formula, part["x"])) if "x" in part else point
        _require_saddle(enclose, a, x, list(map(formula, part["y"])))
        total = sp.Add(*x)
        offsets = {sp.expand(weight - p * total) / total for weight, p in zip(x, point)}
        sizes = [enclose(offset).over(order) for offset in offsets]
    else:
        sizes = list(_basis_offsets(enclose, part, a, point, order))
    return Interval(outward.ZERO.low, max(abs(size).high for size in sizes))


def _require_saddle(enclose: Evaluation, a: Sequence, x: list[sp.Expr], y: list[sp.Expr]) -> None:
    """x and y, each divided by its sum, are optimal (Lemma "Saddle")."""
    require(enclose(sp.Add(*x)).signs == enclose(sp.Add(*y)).signs == {1}, "the weights have a sum")
    for slack in _slacks(a, tuple(x), tuple(y)):
        require(-1 not in enclose(slack).signs, "the two strategies are optimal")


@lru_cache(maxsize=1)
def _slacks(a: Sequence, x: tuple[sp.Expr, ...], y: tuple[sp.Expr, ...]) -> set[sp.Expr]:
    gains, losses = a.against(list(x), rows=True), a.against(list(y), rows=False)
    x_total, y_total = sp.Add(*x), sp.Add(*y)
    value = sp.Add(*(gain * weight for gain, weight in zip(gains, y)))
    slacks = [*(value - gain * y_total for gain in gains), *(c * x_total - value for c in losses)]
    return {sp.expand(slack) for slack in {*x, *y, *slacks}}


def scaled_game(enclose: Evaluation, a: Sequence, unit: sp.Expr) -> arb_mat:
    """Balls around (A_t − its first entry)/unit, which has the Nash sets of A_t."""
    require(enclose(unit).signs == {1}, "the unit is positive")
    game, ones = arb_mat(*a.shape), fmpq_mat(*a.shape, [1] * (a.shape[0] * a.shape[1]))
    for f, matrix in a.exact:
        if (shifted := matrix - ones * matrix[0, 0]) != ones * 0:
            game += arb_mat(shifted) * ball(enclose(f / unit).over(ONE))
    return game


def _indices(part: Record, a: Sequence) -> tuple[list[int], list[int]]:
    rows, columns = ([k - 1 for k in part[key]] for key in ("rows", "columns"))
    inside = set(rows) <= set(range(a.shape[0])) and set(columns) <= set(range(a.shape[1]))
    require(inside and len(rows) == len(columns) > 0, "the supports are of one size")
    return rows, columns


def _equalised(block: list[list[arb]], right: list[arb]) -> list[arb]:
    """The weights w, and then v, with block·w − v = right and Σ w = the last of `right`."""
    system = arb_mat([*([*row, -1] for row in block), [*[1] * len(block), 0]])
    try:
        return system.solve(arb_mat([[entry] for entry in right])).entries()
    except ZeroDivisionError:
        raise Rejected("it is not shown that the basis is invertible") from None


def require_basis(game: arb_mat, rows: list[int], columns: list[int]) -> None:
    """In each game within these balls the equilibrium is unique, with these supports."""
    sides = ((game.transpose(), rows, columns, -1), (game, columns, rows, 1))
    for matrix, own, replies, side in sides:
        block = [[matrix[reply, k] for k in own] for reply in replies]
        *weights, value = _equalised(block, [*[arb(0)] * len(own), arb(1)])
        require(all(weight > 0 for weight in weights), "the weights of the supports are positive")
        for other in set(range(matrix.nrows())) - set(replies):
            payoff = sum(matrix[other, k] * weight for k, weight in zip(own, weights))
            require(side * (payoff - value) > 0, "no other pure strategy is a best response")


def _require_basis(enclose: Evaluation, part: Record, a: Sequence) -> list[list[arb]]:
    """The same in each round of the class. Returns the block for x."""
    (rows, columns), game = _indices(part, a), scaled_game(enclose, a, formula(part["unit"]))
    require_basis(game, rows, columns)
    return [[game[i, j] for i in rows] for j in columns]


def differences(part: Record, a: Sequence, point: list[sp.Expr]) -> list[sp.Expr]:
    """Between the point's payoffs in the columns of the basis, where optimal play has none."""
    (rows, columns), gains = _indices(part, a), a.against(point, rows=True)
    require(all(p == 0 for i, p in enumerate(point) if i not in rows), "the point uses those rows")
    return [sp.expand(gains[j] - gains[columns[0]]) / formula(part["unit"]) for j in columns]


def _basis_offsets(
    enclose: Evaluation, part: Record, a: Sequence, point: list[sp.Expr], order: Monomial
) -> Iterator[Interval]:
    """x* − x_t solves the basis's system for those differences (Lemma "Non-degenerate limit")."""
    with precision(outward.BITS):
        block = _require_basis(enclose, part, a)
        sizes = [enclose(one).over(order) for one in differences(part, a, point)]
        if all(size == outward.ZERO for size in sizes):
            return iter(sizes)
        return iter(list(map(from_ball, _equalised(block, [*map(ball, sizes), arb(0)])[:-1])))


def check_slow(certificate: Record, a: Sequence) -> tuple[Monomial, list[Monomial]]:
    """On one class the only optimal strategy tends to the point, but no faster than `order`.
    Returns that order, and that of the unit."""
    form = SIZE | _BASIS | {"point": [str], "column": int}
    with checking(certificate, "slow", form), precision(outward.BITS):
        enclose = reading.on_class(certificate, certificate)
        _require_strategy(point := list(map(formula, certificate["point"])), a.shape[0])
        _require_basis(enclose, certificate, a)
        found = dict(zip(certificate["columns"], differences(certificate, a, point)))
        vanish = all(not enclose(d).terms or enclose(d).order.trend < 0 for d in found.values())
        require(vanish and certificate["column"] in found, "the strategies tend to the point")
        order = require_reached(certificate, enclose, found[certificate["column"]])
        return order, [enclose.monomial(formula(certificate["unit"]))]


def excess(enclose: Evaluation, part: Record, a: Sequence) -> list[arb]:
    """(G − v)·y for the scaled game G, with the bound max_j (xᵀG)_j in place of its value v."""
    x, y = (list(map(formula, part[key])) for key in ("x", "y"))
    _require_strategy(x, a.shape[0])
    require(len(y) == a.shape[1] and min(y) >= 0, "the weights of the columns are not negative")
    game = scaled_game(enclose, a, formula(part["unit"]))
    row, column = (arb_mat([[fmpq(w.p, w.q) for w in weights]]) for weights in (x, y))
    ceiling = max(gain.upper() for gain in (row * game).entries())
    return [
        loss - ceiling * sum(column.entries()) for loss in (game * column.transpose()).entries()
    ]


def check_apart(certificate: Record, a: Sequence) -> list[Monomial]:
    """No strategy is nearly optimal in late rounds of all the classes (Lemma "Separation").
    Returns the orders of the units."""
    with checking(certificate, "apart", {"classes": [_APART]}), precision(outward.BITS):
        totals, units = [arb(0)] * a.shape[0], []
        for part in certificate["classes"]:
            (enclose := reading.on_class(certificate, part)).require_recurring()
            totals = [total + one for total, one in zip(totals, excess(enclose, part, a))]
            units.append(enclose.monomial(formula(part["unit"])))
        require(all(total > 0 for total in totals), "the weights separate the Nash sets")
        return units
