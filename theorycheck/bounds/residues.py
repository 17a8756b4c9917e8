"""Formulas on each class of rounds of a short period."""

import sympy as sp

from theorycheck.asymptotics.periodic import likely_period, on_residue, periodic_atoms
from theorycheck.core.errors import Undecided
from theorycheck.formula.nodes import substituted

# Rounds are told apart by their residue up to this period.
_CLASSES = 128


def by_residue(formulas: tuple[sp.Expr, ...]) -> list[tuple[sp.Expr, ...]]:
    """What the formulas equal on each class of rounds, where they have a short period."""
    period, atoms = likely_period(formulas), periodic_atoms(formulas)
    if period > _CLASSES:
        return [formulas]
    classes = []
    for residue in range(period):
        fixed = {atom: on_residue(atom, part, residue) for atom, part in atoms.items()}
        try:
            classes.append(tuple(substituted(formula, fixed) for formula in formulas))
        except Undecided:
            # SymPy refuses a comparison with 1/0, even in a piece that this class never reaches.
            classes.append(formulas)
    return classes
