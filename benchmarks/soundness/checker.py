"""The checker's enclosures of random formulas, against the oracle's values."""

import sympy as sp

import theorycheck as tc
from benchmarks.soundness import trees
from benchmarks.soundness.trees import mp
from theorycheck.checker.enclosures import Late
from theorycheck.checker.evaluation import Evaluation
from theorycheck.checker.rejection import Rejected
from theorycheck.checker.rounds import Rounds
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import Undefined
from theorycheck.formula.outward import Interval
from theorycheck.formula.reading import parse


def enclosed(rng):
    """Right from the stated round on, where an error in a remainder would show."""
    first, period = rng.choice([1, 2, 10, 100, 10**4, 10**20]), rng.choice([1, 2, 6])
    residue = rng.randrange(period)
    starts = [first, 3 * first + 50, 10**40]
    rounds = [t for start in starts for t in range(start, start + 12) if t % period == residue]
    tree = trees.defined(rng, rng.randint(1, 3), [rounds[-1], rounds[-2]])
    text = tree.text(rng)
    late = Late(first, rng.choice([1, 2, 3, 6]))
    try:
        terms = Evaluation(late, Rounds(period, residue))(parse(text)).terms
    except Rejected, Undecided, Undefined, tc.InputError:
        return "unknown", text
    for t, value in trees.values_of(tree, rounds).items():
        parts = [[end * _value(order, t) if end else 0 for end in _ends(c)] for order, c in terms]
        low, high = (sum(part[side] for part in parts) for side in (0, 1))
        rounding = mp.mpf(10) ** -300 * (1 + sum(abs(end) for part in parts for end in part))
        if not (low - rounding <= value <= high + rounding or mp.isinf(rounding)):
            return "wrong", f"{text} at t = {t}, on {late} and {residue} mod {period}"
    return "right", text


def _number(constant):
    return mp.mpf(str(sp.N(constant, 400)))


def _ends(c):
    if isinstance(c, Interval):
        return [mp.mpf(f"{end:.320e}") for end in (c.low, c.high)]
    return [_number(c)] * 2


def _value(monomial, t):
    def key_at(key):
        if not isinstance(key, int):
            return _value(key, t)
        return mp.log(t if key == 1 else key_at(key - 1))

    factors = (
        (t if key == 1 else key_at(key - 1)) ** _number(exponent)
        if isinstance(key, int)
        else mp.exp(_number(exponent) * key_at(key))
        for key, exponent in monomial.factors
    )
    return mp.fprod(factors)
