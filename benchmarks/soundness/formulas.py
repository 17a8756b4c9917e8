"""Random formulas over the whole grammar: how they are read, and what is proved of them."""

import sympy as sp

import theorycheck as tc
from benchmarks.soundness import trees
from benchmarks.soundness.trees import mp
from theorycheck.formula.balls import Undefined, Unsure, binary, value_at
from theorycheck.formula.reading import parse

EARLY = [*range(1, 9), 100, 1001]
# Every residue modulo 6, and a multiple of 700, at two magnitudes.
LATE = [[7 * 10**digits + k for k in (6, 1, 2, 3, 4, 5, 0)] for digits in (60, 240)]


def values(rng):
    """What the package takes a formula for has the oracle's value, wherever that exists."""
    tree = trees.defined(rng, rng.randint(1, 3), [7, 8])
    text = tree.text(rng)
    try:
        expr = parse(text)
    except tc.InputError:
        return "unknown", text
    for t, expected in trees.values_of(tree, EARLY).items():
        try:
            found = mp.ldexp(*binary(value_at(expr, t), 64))
        except Unsure:
            return "unknown", text
        except Undefined:
            return "wrong", f"{text} is called undefined at t = {t}"
        if abs(found - expected) > 1e-15 * abs(expected):
            return "wrong", f"{text} at t = {t} is {mp.nstr(expected)}, not {mp.nstr(found)}"
    return "right", text


def growth(rng):
    """λ_t = 1/t + F² stays within a constant factor of a class that is reported, and rises if
    that is claimed."""
    tree = trees.defined(rng, rng.randint(1, 3), [*LATE[0], *LATE[1]])
    text = f"1/t + {tree.text(rng)}^2"
    try:
        result = tc.check_schedule(text, eps=1, q=1)
    except tc.InputError as error:
        rounds = range(LATE[0][0], LATE[0][0] + 2100)
        # A slow wave leaves a function's domain only at some magnitudes.
        rounds = [*rounds, *(2**k for k in range(200, 800, 3))]
        is_defined = len(trees.values_of(tree, rounds)) == len(rounds)
        wrong = "must be positive" in str(error) and is_defined
        return "wrong" if wrong else "unknown", f"{text}: {error}"
    classes = {item["growth"] for item in result.to_dict()["certificates"]["classes"]}
    schedules = [
        {t: 1 / mp.mpf(t) + value**2 for t, value in trees.values_of(tree, rounds).items()}
        for rounds in LATE
    ]
    late = schedules[1]
    falls = any(late[t + 1] < late[t] * (1 - mp.mpf(10) ** -300) for t in late if t + 1 in late)
    # A logarithm of a logarithm may pass a constant only far beyond these rounds.
    if falls and result.monotone.proved and text.count("log") + text.count("ln") < 2:
        return "wrong", f"{text} is called monotone"
    if not classes or any("theta" in found for found in classes):
        return "unknown", text
    near, far = (
        max(min(abs(mp.log(value / _class_at(found, t))) for found in classes) for t, value in at)
        for at in (schedule.items() for schedule in schedules)
    )
    # From 10^60 to 10^240 a missing factor log t grows by e^1.39. Oscillations move less than 12.
    if "erf(7)" in text:
        near += 106  # (1 − erf 7)² is e^−104, and may be a constant factor
    steady = max(late.values()) < 1.01 * min(late.values()) and not _may_oscillate(text)
    return "wrong" if far > near + (0.6 if steady else 12) else "right", f"{text}: {classes}"


def _class_at(text, t):
    # The text is the package's own, so sympify may read it.
    names = {name: getattr(mp, name) for name in ("exp", "log", "sin", "cos", "floor", "sqrt")}
    names |= {name: getattr(mp, name) for name in ("gamma", "factorial", "atan", "tanh", "erf")}
    names |= {"mpf": mp.mpf, "pi": mp.pi, "e": mp.e, "euler": mp.euler, "ceil": mp.ceil}
    return sp.lambdify(sp.Symbol("t"), sp.sympify(text), [names, "mpmath"])(mp.mpf(t))


def _may_oscillate(text):
    return any(word in text for word in ("sin", "cos", "tan", "cot", "frac", "%", "fl", "⌊", "//"))


def identities(rng):
    """Two spellings of one formula never differ, so what hangs on a difference never happens."""
    tree = trees.defined(rng, rng.randint(1, 2), [*LATE[0], *range(2000, 2012)])
    one, other = tree.text(rng), tree.text(rng)
    level = rng.choice(["0", "1/2", "3/4", "1"])
    never = rng.choice(
        [f"{one} != {other}", f"{one} > {level} and {other} <= {level}", f"{one} - {other} > 1/t"]
    )
    try:
        if rng.random() < 0.5:
            text = f"1 if {never} else t^0.75"
            result = tc.check_schedule(text, eps=1, q=1)
            verdicts = [result.assumption1, result.monotone]
        else:
            text = rng.choice([f"3 if {never} else 1", f"1 + tanh{one} - tanh{other}"])
            result = tc.check_family(tc.Study(**{rng.choice("AC"): [[text, 0], [0, 1]]}))
            verdicts = [result.decomposable]
    except tc.InputError:
        return "unknown", text
    result.to_dict()
    statuses = {verdict.status for verdict in verdicts}
    return "wrong" if "fails" in statuses else "right" if statuses == {"holds"} else "unknown", text
