"""Games that are played in turn, as a sum of terms. Round 1 plays the first."""

from collections import defaultdict
from dataclasses import replace

import sympy as sp

from theorycheck.families.terms import Sum, Term, relations
from theorycheck.formula.nodes import Lookup, Mod, Table, t
from theorycheck.games.matrix import Matrix

# A longer cycle is written with tables, since a condition for each game costs its square.
_SHORT = 24
Weights = dict[int, sp.Expr]  # by the residue of the round


def cycle(parts: list[Sum]) -> Sum:
    period, terms = len(parts), []
    if period == 1:
        return parts[0]
    groups: dict[sp.Expr, dict[Matrix, Weights]] = defaultdict(lambda: defaultdict(dict))
    for k, part in enumerate(parts, 1):
        for term in part.terms:
            number, formula = term.coefficient.as_coeff_Mul()
            if period > _SHORT and isinstance(term.matrix, Matrix):
                weights = groups[formula][term.matrix]
                weights[k % period] = weights.get(k % period, 0) + number
            else:
                terms.append(replace(term, coefficient=_in_turn(term.coefficient, k, period)))
    for formula, group in groups.items():
        for matrix, weights in _spanning(group).items():
            terms.append(Term(formula * _by_residue(weights, period), matrix))
    return parts[0].with_terms(terms)


def _in_turn(value: sp.Expr, residue: int, period: int) -> sp.Expr:
    return sp.Piecewise((value, sp.Eq(Mod(t, period), residue % period)), (0, True))


def _by_residue(weights: Weights, period: int) -> sp.Expr:
    if len(weights) == 1:
        return next(_in_turn(value, residue, period) for residue, value in weights.items())
    return Lookup(Mod(t, period), Table(tuple(weights.get(r, sp.S.Zero) for r in range(period))))


def _spanning(group: dict[Matrix, Weights]) -> dict[Matrix, Weights]:
    """The same sums over no more matrices than a game has entries."""
    matrices = tuple(group)
    if len(matrices) <= matrices[0].shape[0] * matrices[0].shape[1]:
        return group
    found: dict[Matrix, Weights] = {}
    for first, shares in relations(matrices):
        weights = found[matrices[first]] = defaultdict(lambda: sp.S.Zero)
        for matrix, share in zip(matrices, shares):
            for residue, weight in group[matrix].items() if share != 0 else ():
                weights[residue] += share * weight
    return found
