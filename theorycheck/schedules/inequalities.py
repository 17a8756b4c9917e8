"""Conditions on free parameters, as unions of systems of inequalities.

Linear systems are decided exactly, by Fourier–Motzkin elimination. A non-linear term counts as one
more variable, so a system that is called empty is truly empty.
"""

from functools import lru_cache
from itertools import product

import sympy as sp

from theorycheck.formula.balls import sign_of

Atom = tuple[sp.Expr, bool]  # expr > 0 if strict, else expr ≥ 0
Cases = frozenset[frozenset[Atom]]


def holds(expr: sp.Expr, relation: str) -> Cases:
    """Where `expr relation 0`."""
    if relation == "==":
        return both(holds(expr, ">="), holds(-expr, ">="))
    if relation == "!=":
        return either(holds(expr, ">"), holds(-expr, ">"))
    if expr.free_symbols and (expr.is_positive or expr.is_negative):
        return both() if expr.is_positive else either()
    factor, varying = expr.as_independent(*expr.free_symbols, as_Add=False)
    if expr.free_symbols and varying.is_Mul:
        a, b = varying.as_two_terms()
        same = (both(holds(s * factor * a, relation), holds(s * b, relation)) for s in (1, -1))
        return either(*same)
    if expr.free_symbols and varying.is_Pow:
        # Fractional powers are only taken of positive bases.
        if varying.exp.is_odd or not varying.exp.is_Integer:
            return holds(factor * varying.base, relation)
        nonzero = both(holds(varying.base, "!="), holds(factor, ">"))
        return nonzero if relation == ">" else either(nonzero, holds(varying.base, "=="))
    return _tidy({frozenset({(sp.expand(expr).as_content_primitive()[1], relation == ">")})})


def both(*parts: Cases) -> Cases:
    result: Cases = frozenset({frozenset()})
    for part in parts:
        result = _tidy({a | b for a, b in product(result, part)})
    return result


def either(*parts: Cases) -> Cases:
    return _tidy(set().union(*parts))


def complement(cases: Cases) -> Cases:
    return both(*(_tidy({frozenset({_negation(atom)}) for atom in case}) for case in cases))


def covers(outer: Cases, inner: Cases) -> bool:
    """Whether `inner` is proved to lie within `outer`."""
    for case in outer:
        inner = both(inner, complement(frozenset({case})))
    return not inner


def _negation(atom: Atom) -> Atom:
    return -atom[0], not atom[1]


def _tidy(cases: set[frozenset[Atom]]) -> Cases:
    kept = {frozenset(a for a in case if a[0].free_symbols) for case in cases if _feasible(case)}
    return frozenset(case for case in kept if not any(other < case for other in kept))


@lru_cache(maxsize=1 << 16)
def _feasible(case: frozenset[Atom]) -> bool:
    if any(sign_of(expr) < strict for expr, strict in case if not expr.free_symbols):
        return False
    rows = [(_linear(expr), expr, strict) for expr, strict in case if expr.free_symbols]
    if not rows:
        return True
    variable = min((v for weights, _, _ in rows for v in weights), key=sp.default_sort_key)
    sides: dict[int, list[Atom]] = {-1: [], 0: [], 1: []}
    for weights, expr, strict in rows:
        weight = weights.get(variable, sp.S.Zero)
        side = sign_of(weight)
        sides[side].append((sp.expand(expr / (side * weight)) if side else expr, strict))
    sums = [(a + b, s or r) for (a, s), (b, r) in product(sides[-1], sides[1])]
    return _feasible(frozenset(sides[0] + sums))


@lru_cache(maxsize=1 << 14)
def _linear(expr: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    weights: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(expr):
        weight, variable = term.as_independent(*expr.free_symbols, as_Add=False)
        if variable != 1:
            weights[variable] = weights.get(variable, 0) + weight
    return weights


def condition(cases: Cases, given: Cases) -> sp.Basic:
    """`cases` as a short SymPy condition that is right wherever `given` holds."""
    widened = set()
    for case in cases:
        for atom in sorted(case, key=sp.default_sort_key, reverse=True):
            for wider in (case - {atom}, case - {atom} | {(atom[0], False)}):
                if wider != case and covers(cases, both(frozenset({wider}), given)):
                    case = wider
                    break
        widened.add(case)
    for case in sorted(widened, key=lambda case: (-len(case), sorted(map(str, case)))):
        if covers(frozenset(widened - {case}), both(frozenset({case}), given)):
            widened.remove(case)
    return sp.Or(*(sp.And(*(_relation(atom, case) for atom in case)) for case in widened))


def _relation(atom: Atom, case: frozenset[Atom]) -> sp.Basic:
    expr, strict = atom
    if expr.as_independent(*expr.free_symbols, as_Add=True)[1].could_extract_minus_sign():
        expr, relation = -expr, sp.Lt if strict else sp.Le
    else:
        relation = sp.Gt if strict else sp.Ge
    if not strict and (-atom[0], False) in case:
        relation = sp.Eq
    constant, variable = expr.as_independent(*expr.free_symbols, as_Add=True)
    content, variable = variable.as_content_primitive()
    return relation(variable, -constant / content)
