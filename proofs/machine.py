"""What the proofs share. A step is a function; given wrong=True, it checks a false variant."""

import sys

import sympy as sp
import z3


def valid(premises: list, conclusion: z3.BoolRef) -> bool:
    """Whether the premises are consistent, and imply the conclusion over the reals."""
    answers = []
    for extra in ([], [z3.Not(conclusion)]):
        solver = z3.SolverFor("QF_NRA")
        solver.set(timeout=60_000)
        solver.add(*premises, *extra)
        answers.append(solver.check())
    if z3.unknown in answers:
        raise TimeoutError("z3 gave no answer")
    return answers == [z3.sat, z3.unsat]


def identity(left: sp.Expr, right: sp.Expr) -> bool:
    return sp.simplify(left - right) == 0


def main(*steps) -> None:
    results = [step() for step in steps]
    for step, checked in zip(steps, results):
        print("checked" if checked else "FAILED ", step.__doc__)
    sys.exit(not all(results))
