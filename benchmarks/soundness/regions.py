"""Regions of parameters, against the growth that mpmath measures at single points."""

from fractions import Fraction as F
from itertools import product

import sympy as sp

import theorycheck as tc
from benchmarks.soundness import trees
from benchmarks.soundness.trees import NoValue, Tree, mp

GRID = [F(x) for x in ("-2", "-1", "0", "1/2", "3/4", "1", "2", "3")]
_ROUNDS = 10**40, 10**80


def _power(base, exponent):
    return F(0) if base == 0 and exponent > 0 else trees.power(base, exponent)


def _draw(rng, depth, point):
    """Sums, products and powers. The parameters take their values from `point`."""

    def leaf(text):
        return Tree([text], lambda t: point[text] if text in point else F(text))

    def small():
        return leaf(rng.choice(["a", "b", "a", "b", "1", "-1", "1/2", "2", "5/2", "4/5"]))

    if depth == 0:
        return small() if rng.random() < 0.4 else Tree(["t"], lambda t: t)
    a, b = _draw(rng, depth - 1, point), _draw(rng, rng.randrange(depth), point)
    return rng.choice(
        [
            Tree(["{0} + {1}"], trees.add, (a, b)),
            Tree(["{0} - {1}"], trees.minus, (a, b)),
            Tree(["{0}*{1}"], trees.times, (a, b)),
            Tree(["{0}^{1}"], _power, (a, small())),
            Tree(["t^{0}*{1}"], lambda p, x, t: trees.times(_power(t, p), x), (small(), a, _T)),
        ]
    )


_T = Tree(["t"], lambda t: t)


def _admissible(tree, m):
    """None where the oracle has no value, since SymPy may have cancelled the offending part."""
    try:
        near, far = (trees.real(tree.value(t)) for t in _ROUNDS)
    except NoValue:
        return None
    if far <= 0:
        return False
    exponent = F(float(mp.log(far / near) / mp.log(_ROUNDS[0]))).limit_denominator(400)
    return max(F(1, 2), 1 - m) < exponent <= 1


def region(rng):
    point, m = {}, F(rng.choice(["1/4", "1"]))
    while not {"t", "a"} <= set((tree := _draw(rng, rng.randint(1, 3), point)).text()):
        continue
    if rng.random() < 0.4:
        tree = Tree(["t^(4/5) + {0}"], lambda x, t: trees.add(x, _power(t, F(4, 5))), (tree, _T))
    text = tree.text()
    try:
        record = tc.check_schedule(text, eps=m, q="oo").to_dict()
    except tc.InputError:
        return "unknown", text
    status = record["assumption1"]["status"]
    if "region" not in record and status == "unknown":
        return "unknown", text
    claimed = sp.S(sp.sympify(record.get("region", status == "holds")))
    for point["a"], point["b"] in product(GRID, GRID if "b" in text else [F(1)]):
        if (truth := _admissible(tree, m)) is None:
            continue
        if _contains(claimed, point) != truth or status == ("fails" if truth else "holds"):
            return "wrong", f"{text}, eps = {m}: {claimed} at {point}"
    return "right", text


def _contains(condition, point):
    if isinstance(condition, sp.And | sp.Or):
        combine = all if isinstance(condition, sp.And) else any
        return combine(_contains(part, point) for part in condition.args)
    try:
        return bool(condition.subs({sp.Symbol(name): sp.Rational(x) for name, x in point.items()}))
    except TypeError:
        return False  # a side of the inequality is not real
