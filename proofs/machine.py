"""What the proofs share. A step is a function; given wrong=True, it checks a false variant."""

import sys

import sympy as sp


def identity(left: sp.Expr, right: sp.Expr) -> bool:
    return sp.simplify(left - right) == 0


def main(*steps) -> None:
    results = [step() for step in steps]
    for step, checked in zip(steps, results):
        print("checked" if checked else "FAILED ", step.__doc__)
    sys.exit(not all(results))
