"""Check the error bounds of float64 formulas, and the enclosures over ranges, on random formulas.

    python -m benchmarks.enclosures [FORMULAS]

The oracle is Python's own evaluation of the text in mpmath, at two high precisions that must agree.
"""

import random
import re
import sys
from collections.abc import Iterator
from math import inf

import mpmath
import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.formula.floats import NEGLIGIBLE, UndefinedAt, evaluate
from theorycheck.formula.intervals import value_range
from theorycheck.formula.reading import parse

LEAVES = [
    "t",
    "t",
    "t",
    "1/t",
    "t + 1",
    "t - 20",
    "t/7",
    "sqrt(t)",
    "log(t)",
    "3",
    "1/3",
    "-2",
    "t**2",
    "exp(-t/9)",
    "(-1)**t",
    "sin(pi*t/997)",
    "cos(pi*t/1001)",
    "sin(3*t/10)",
    "cos(pi*t**2/(t + 7))",
    "10**9 + t",
    "t**(-40)",
    "t % 5",
]
SHAPES = [
    "{} + {}",
    "{} - {}",
    "{} * {}",
    "{} / {}",
    "{} / {}",
    "{} * {}",
    "{}**2",
    "{}**3",
    "{}**(-2)",
    "abs({})**(7/10)",
    "sqrt({})",
    "log({})",
    "log(1 + abs({}))",
    "exp(-abs({}))",
    "sin({})",
    "cos({})",
    "atan({})",
    "tanh({})",
    "erf({})",
    "floor({})",
    "ceil({})",
    "sign({})",
    "abs({})",
    "max({}, {})",
    "min({}, {})",
    "{} % 3",
    "{} % (pi*{})",
    "(1 + 1/t)**atan({})",
    "{}**(t % 4)",
    "2**floor(log(1 + abs({})))",
    "harmonic(1 + abs({}))",
    "gamma(2 + sin({}))",
    "{} if {} < {} else 2",
    "{} if ({} > 1 and t % 2 == 0) or t == 40 else {}",
    "{} / (1 + exp(t/50))",
]
FUNCTIONS = "sqrt log exp sin cos atan tanh erf floor ceil sign harmonic gamma pi mpf"


def formula(generator: random.Random, depth: int) -> str:
    if depth == 0:
        return generator.choice(LEAVES)
    parts = (f"({formula(generator, generator.randrange(depth))})" for _ in range(3))
    return generator.choice(SHAPES).format(*parts)


def true_value(text: str, round_: int) -> mpmath.mpf | None:
    """None where a part is not real, or where the rounding of the oracle might matter."""

    def real(value: mpmath.mpf) -> mpmath.mpf:
        if isinstance(value, mpmath.mpc) or not mpmath.isfinite(value):
            raise ValueError
        return value

    names = {name: getattr(mpmath, name) for name in FUNCTIONS.split()}
    names |= {n: lambda x, f=names[n]: real(f(x)) for n in ("sqrt", "log")}
    # Far arguments would take mpmath too long.
    for name, most in {"exp": 1e6, "erf": 1e6, "tanh": 1e6, "sin": 1e60, "cos": 1e60}.items():
        names[name] = lambda x, f=names[name], most=most: f(
            x if abs(x) < most else real(mpmath.nan)
        )
    code, values = re.sub(r"\d+", r"mpf(\g<0>)", text), []
    for bits in (1500, 1601, 1702, 1803):
        with mpmath.workprec(bits):
            try:
                values.append(real(eval(code, names | {"t": mpmath.mpf(round_)})))
            except ValueError, TypeError, ArithmeticError:
                return None
    return values[0] if all(abs(v - values[0]) <= 1e-60 * abs(v) for v in values) else None


def formulas(seed: int, count: int) -> Iterator[tuple[str, sp.Expr, random.Random]]:
    generator = random.Random(seed)
    for _ in range(count):
        text = formula(generator, generator.randint(1, 3))
        try:
            yield text, parse(text), generator
        except InputError:
            continue


def float_checks(seed: int, count: int) -> Iterator[tuple[bool, str]]:
    for text, expr, generator in formulas(seed, count):
        first = generator.choice([1, 18, 495, 994, 6400, 10**6, 10**12])
        rounds = np.arange(first, first + 7)
        try:
            values, error = evaluate(expr, rounds)
        except UndefinedAt:
            continue
        for round_, value in zip(rounds.tolist(), values):
            if (true := true_value(text, round_)) is not None and abs(true) < 1e300:
                right = abs(value - true) <= error * abs(true) + 2 * NEGLIGIBLE
                yield right, f"{text} at {round_}: {value}, not {float(true)}"


def range_checks(seed: int, count: int) -> Iterator[tuple[bool, str]]:
    for text, expr, generator in formulas(seed, count):
        first = generator.choice([1, 3, 17, 38, 1000, 10**6])
        last = generator.choice([first, first + 3, 2 * first, inf, inf])
        low, high = value_range(expr, first, last)
        for step in (0, 1, 2, 3, first, 10 * first + 1, 10**9):
            if first + step <= last and (true := true_value(text, first + step)) is not None:
                slack = 1e-50 * abs(true) + mpmath.mpf(10) ** -400
                right = low - true <= slack and true - high <= slack
                yield right, f"{text} at {first + step}: {float(true)} not in {low, high}"


if __name__ == "__main__":
    faults = 0
    for checks in (float_checks, range_checks):
        outcomes = list(checks(1, int(sys.argv[1]) if sys.argv[1:] else 3000))
        wrong = [message for right, message in outcomes if not right]
        print(f"{checks.__name__}: {len(outcomes):,} values, {len(wrong)} wrong", *wrong, sep="\n")
        faults += len(wrong)
    sys.exit(bool(faults))
