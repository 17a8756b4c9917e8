"""Studies with free parameters, against the provers for fixed values, at random and border
values."""

from itertools import product

import sympy as sp

import theorycheck as tc
from theorycheck.parameters.partition import Partition

RANGES = {"a": ["-1", "2"], "b": ["0", "2"]}
VALUES = {
    "a": ["-1", "-1/2", "0", "1/3", "1/2", "1", "3/2", "2"],
    "b": ["0", "1/4", "1/2", "2/3", "1", "3/2", "2"],
}
ENTRIES = [
    *["0", "1", "-1", "2"] * 4,
    *("a", "b", "1 - a", "a*b", "a/t", "1 + t^-b", "t^-a", "a*t^-b", "1/(t + b)", "1 + 1/sqrt(t)"),
    *("a*(-1)^t", "b*sin(t)", "sin(t)/t^b", "log(t + 1)^a", "max(a, b)", "abs(a - 1)/t"),
    *("(a if t % 2 else 1)", "(1 + a*(floor(sqrt(t))^2 == t))", "(b/2)^t", "(t + a + 2)^b/t"),
]
SCHEDULES = [
    *("t^b", "t^0.7", "t^b + a*t", "(1 + b*t)^a", "t^a*(2 + b*(-1)^t)", "t^b*log(t + 1)^a"),
    *("min(t^a, t^b)", "t^(a*b)", "t^a*(1 + b*cos(t)/2)", "b*t^a + sqrt(t)"),
]


def _at(formula, point):
    return formula.subs({symbol: point[symbol.name] for symbol in formula.free_symbols})


def _fixed(study, point):
    """None where the study is refused."""
    try:
        return tc.verify(study.replace({name: str(x) for name, x in point.items()}), rounds=1)
    except tc.InputError:
        return None


def _differs(case, fixed, point):
    pairs = (
        (case.decomposable, fixed.family.decomposable),
        (case.hypotheses, fixed.hypotheses),
        (case.theorem, fixed.theorem),
    )
    if any(a.basis == b.basis == "proof" and a.status != b.status for a, b in pairs):
        return True
    family = fixed.family
    if case.are_suprema and family.decomposable.proved and family.q_is_supremum:
        return (_at(case.eps, point), _at(case.q, point)) != (family.eps, family.q)
    return False


def compare(study, points):
    """Whether the one case of each point is right, and whether all of them are decided."""
    result, outcome = tc.verify(study), "right"
    for point in points:
        cases = [case for case in result.cases if _at(case.when, point)]
        if len(cases) != 1 or bool(_at(result.region, point)) != cases[0].hypotheses.proved:
            return "wrong", (study, point, "the cases")
        if (fixed := _fixed(study, point)) is not None and _differs(cases[0], fixed, point):
            return "wrong", (study, point)
        outcome = outcome if cases[0].decomposable.basis else "unknown"
    return outcome, study


def substituted(rng, count=10):
    rows, columns = rng.choice([(2, 2), (2, 2), (2, 3), (3, 2)])
    study = tc.Study(
        A=[[rng.choice(ENTRIES) for _ in range(columns)] for _ in range(rows)],
        parameters={name: {"free": ends} for name, ends in RANGES.items()},
        schedule=rng.choice(SCHEDULES),
        method=rng.choice(["pgd", "hedge"]),
    )
    points = rng.sample(list(product(*VALUES.values())), count)
    return compare(study, [dict(zip(VALUES, map(sp.Rational, point))) for point in points])


def worded(rng):
    """The conditions that name the cases, against the signs of their borders at single points."""
    a, b = sp.symbols("a b", real=True)
    pool = [a - 1, b - 1, a - b, a + b - 2, a + b - 1, a * b - 1, 2 * a * b - 1, a**2 - b, a * b]
    borders = rng.sample(pool, 4)
    ranges = {symbol: tuple(map(sp.Rational, RANGES[symbol.name])) for symbol in (a, b)}
    # Patterns of signs share answers at random, so that cases are joined, empty ones too.
    answers = {signs: rng.randrange(5) for signs in product((-1, 0, 1), repeat=len(borders))}
    found = Partition.of(
        ranges, lambda case: answers[tuple(case.sign(case.fill(one)) for one in borders)], str
    )
    joined = found.joined(lambda one, other, _: one == other)
    for values in product(*VALUES.values()):
        point = dict(zip(VALUES, map(sp.Rational, values)))
        true = answers[tuple(sp.sign(_at(border, point)) for border in borders)]
        said = [answer for condition, answer in joined if _at(condition, point)]
        if len(said) != 1 or (said[0] != true and not isinstance(said[0], str)):
            return "wrong", (borders, point, said, true)
    return "unknown" if any(isinstance(answer, str) for _, answer in joined) else "right", borders
