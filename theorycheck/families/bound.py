"""A number M with ‖A_t‖₁ ≤ M, in the entrywise norm, which also bounds the induced one."""

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.verdict import Basis
from theorycheck.families.regimes import rounded
from theorycheck.families.sampling import sample
from theorycheck.families.terms import Sum
from theorycheck.formula.floats import UndefinedAt, evaluate
from theorycheck.formula.intervals import value_range


def bound(a: Sum) -> tuple[float, Basis]:
    """By interval arithmetic over all t where that is finite, else the largest sampled norm."""
    if a.sampled:
        return max(
            (abs(m).sum(axis=(1, 2)).max() for _, m in sample(a, 2**22)), default=0
        ), "evidence"
    basis: Basis = "proof"
    centre, radius = np.zeros(a.shape), np.zeros(a.shape)
    for term in a.formulas:
        low, high, rest = _provable_range(term.coefficient, a.first_round)
        if rest != 0:
            least, most = _sampled_range(rest, a.first_round)
            low, high, basis = low + least, high + most, "evidence"
        centre += (low + high) / 2 * term.matrix.floats
        radius += (high - low) / 2 * abs(term.matrix.floats)
    total = float((abs(centre) + radius).sum())
    return (total if total.is_integer() else total * (1 + 1e-12)), basis


def _provable_range(coefficient: sp.Expr, first: int) -> tuple[float, float, sp.Expr]:
    """The range of the summands that intervals can bound, and the sum of the others."""
    low, high, rest = 0.0, 0.0, sp.S.Zero
    for part in sp.Add.make_args(coefficient):
        least, most = value_range(part, first)
        if np.isfinite(most - least):
            low, high = low + least, high + most
        else:
            rest += part
    return low, high, rest


def _sampled_range(coefficient: sp.Expr, first: int) -> tuple[float, float]:
    early = np.arange(first, first + 2000)
    late = first + np.floor(2 ** np.arange(11, 50, 0.125))
    try:
        values = [*evaluate(coefficient, np.concatenate([early, late]).astype(np.int64))[0]]
    except UndefinedAt as error:
        raise InputError(f"game.A has no real value at t = {error.round:,}; mend it") from None
    for digits in (20, 40, 80, 160, 320):
        try:
            values.append(float(rounded(coefficient, 10**digits)))
        except (Undecided, OverflowError):
            break
    return min(values), max(values)
