"""Other ways of writing C_t as A_t + E_t."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from theorycheck.asymptotics.branches import branches
from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size, size_of
from theorycheck.core.errors import Undecided
from theorycheck.families.chance import Gaussian, Noise, Switch
from theorycheck.families.terms import Family, Sum, Term
from theorycheck.formula.balls import BY_SIZE, compare
from theorycheck.formula.nodes import Mod, t

Piece = tuple[Term, sp.Expr]  # a term, and the exponent with which it decays


def splits(c: Sum) -> Iterator[Family]:
    """First all that decays like a power goes into E_t, then only what decays faster."""
    pieces = [list(_pieces(term)) for term in c.formulas]
    noise = [term for term in c.sampled if isinstance(term.matrix, Noise | Gaussian | Switch)]
    rates = sorted({rate for parts in pieces for _, rate in parts if rate != 0}, key=BY_SIZE)
    fading = [term for term in noise if decay_of(term.coefficient) != 0]
    fading += [term for term in c.tables if table_size(term).decay != 0]
    others = [term for term in c.sampled if term not in fading]
    for least in [*rates[:5], None]:
        a, e = [], []
        for term, parts in zip(c.formulas, pieces):
            gone = [part for part, rate in parts if least is not None and compare(rate, least) >= 0]
            kept = [part for part, _ in parts if part not in gone]
            # A term that stays in one piece keeps the form in which it was typed.
            a += kept if gone else [term]
            e += [term] if gone and not kept else gone
        yield Family(c.with_terms(a + others), c.with_terms(e + fading))


def table_size(term: Term) -> Size:
    own, factor = term.matrix.size, size_of(term.coefficient)
    upper = own.upper and factor.upper and own.upper * factor.upper
    return Size(upper, None if term.coefficient.has(t) else own.lower)


def limit_of(expr: sp.Expr) -> sp.Expr:
    """The constant that `expr` approaches like a power of t; 0 if none is found."""
    if not expr.has(t):
        return expr
    parts = sp.Add.make_args(sp.expand_mul(expr))
    lasting = _lasting(sp.Add(*(part for part in parts if decay_of(part) == 0)))
    return sp.S.Zero if lasting.has(t) else lasting


def decay_of(expr: sp.Expr) -> sp.Expr:
    try:
        return size_of(expr).decay
    except Undecided:
        return sp.S.Zero


def _pieces(term: Term) -> Iterator[Piece]:
    parts = sp.Add.make_args(sp.expand_mul(term.coefficient))
    slow, fast = sp.sift(parts, lambda part: decay_of(part) == 0, binary=True)
    lasting = _lasting(sp.Add(*slow))
    for part in (lasting, sp.Add(*slow) - lasting, *fast):
        if part != 0:
            yield replace(term, coefficient=part), decay_of(part)


def _lasts(scale: Scale) -> bool:
    return compare(scale.exponent, 0) >= 0


def _lasting(expr: sp.Expr) -> sp.Expr:
    """The terms of `expr` that fall more slowly than every power, if they are finitely many."""
    cases = []
    try:
        for tail, (resolved,) in branches((expr,), 60):
            series = tail.long_series(resolved, 8)
            if tail.sparse or tail.guards or (series.error and _lasts(series.error)):
                return expr
            terms = [c * scale.expr for scale, c in series.terms if _lasts(scale)]
            is_whole = series.error is None and len(terms) == len(series.terms)
            lasting = resolved if is_whole else tail.wobbles.defined(sp.Add(*terms))
            cases.append((tail, lasting, resolved))
    except Undecided:
        return expr
    if len({part for _, part, _ in cases}) == 1:
        return cases[0][1]
    if all(part == resolved for _, part, resolved in cases):
        return expr
    pairs = [(part, sp.Eq(Mod(t, tail.period), tail.residue)) for tail, part, _ in cases]
    return sp.Piecewise(*pairs[:-1], (pairs[-1][0], True))
