"""A family as the checker takes it."""

from fractions import Fraction

import sympy as sp

from theorycheck.checker.families import Sequence
from theorycheck.families.chance import Noise
from theorycheck.families.terms import Sum


def sequence(total: Sum) -> Sequence:
    """It must have only bounded terms."""
    sizes = [(term.coefficient, sp.Rational(term.matrix.largest)) for term in total.formulas]
    for term in total.sampled:
        assert isinstance(noise := term.matrix, Noise)
        sizes.append((term.coefficient, sp.Rational(Fraction(max(-noise.low, noise.high)))))
    if total.sampled:
        return Sequence(total.shape, sizes, None)
    terms = [(term.coefficient, term.matrix.rational()) for term in total.formulas]
    return Sequence(total.shape, sizes, terms)
