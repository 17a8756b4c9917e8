"""Certificates for the three clauses of decomposability."""

from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import sympy as sp

from theorycheck.asymptotics.scale import ONE, Scale
from theorycheck.asymptotics.size import Size
from theorycheck.certify import limits, search
from theorycheck.certify.search import certified, conjunction, uncertified
from theorycheck.certify.sequences import sequence
from theorycheck.checker import clauses
from theorycheck.checker.families import Sequence, largest_entry, require_same
from theorycheck.checker.rejection import Rejected
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.terms import Family, Sum
from theorycheck.formula.writing import source_text

CLAUSES = ("bounded", "vanishing", "converging")


def certify_family(found: FamilyAnalysis, c: Sum) -> FamilyAnalysis:
    """`c` is C_t as the user gave it, to which a split of our own must add up."""
    a, e = (
        sequence(part) if part.has_bounded_terms else None
        for part in (found.family.a, found.family.e)
    )
    parts = {
        "bounded": uncertified(found.bounded) if a is None else _bounded(found.bounded, a),
        "vanishing": uncertified(found.vanishing) if e is None else _vanishing(found, e),
        "converging": uncertified(found.converging) if a is None else _converging(found, a),
    }
    overall = found.decomposable
    if overall.basis == "proof":
        overall = conjunction(parts, overall.reason)
        if overall.certificate and not speaks_for_c(found.family, c, overall, parts):
            overall = uncertified(overall)
    other = found.alternative
    return replace(
        found,
        decomposable=overall,
        bounded=parts["bounded"],
        vanishing=parts["vanishing"],
        converging=parts["converging"],
        alternative=None if other is None else certify_family(other, c),
    )


def speaks_for_c(family: Family, c: Sum, overall: Verdict, parts: dict[str, Verdict]) -> bool:
    """Whether confirmed clauses about a split of our own also settle the verdict on C_t."""
    if family.split:
        return True
    if _noise(family.c) != _noise(c) or not c.has_bounded_terms:
        return False
    a, e, whole = (sequence(part.with_terms(part.formulas)) for part in (family.a, family.e, c))
    try:
        require_same(whole, a, e)
        if overall.proved or not (parts["vanishing"].proved and parts["vanishing"].certificate):
            return overall.proved
        if parts["bounded"].status == "fails" and parts["bounded"].certificate:
            return True
        apart = parts["converging"].certificate
        return apart is not None and clauses.check_not_converging(apart, a)
    except Rejected:
        return False


def _noise(total: Sum) -> list[str]:
    return sorted(map(str, total.sampled))


def _bounded(verdict: Verdict, a: Sequence) -> Verdict:
    find = partial(_at_most, a, ONE) if verdict.proved else partial(_at_least, a, growing=True)
    return certified(verdict, find, partial(clauses.check_bounded, a=a, holds=verdict.proved))


def _vanishing(found: FamilyAnalysis, e: Sequence) -> Verdict:
    if not isinstance(size := found.eps_rate, Size):
        return found.vanishing
    if found.vanishing.proved:
        find, eps = partial(_at_most, e, size.upper), size.decay
    else:
        find, eps = partial(_at_least, e, growing=False), None
    return certified(found.vanishing, find, partial(clauses.check_vanishing, e=e, eps=eps))


def _converging(found: FamilyAnalysis, a: Sequence) -> Verdict:
    verdict, limit = found.converging, found.limit
    if not verdict.proved:
        find = partial(limits.refutation, found.family.a, a, limit)
        return certified(verdict, find, partial(clauses.check_not_converging, a=a))
    point = list(limit.point or ())
    check = partial(clauses.check_converging, a=a, point=point, q=limit.distance.decay)
    return certified(verdict, partial(limits.convergence, found.family.a, a, limit), check)


def _at_most(matrices: Sequence, scale: Scale | None) -> Record | None:
    order = scale.expr if scale else sp.S.One

    def attempt(cover: list[Record], head: Record) -> Record:
        classes = [search.on(head, rounds) for rounds in cover]
        sizes = [largest_entry(one, matrices, one.monomial(order)) for one in classes]
        constant = search.above(max(sizes, key=lambda size: size.high))
        if scale is None and constant != "0":
            raise Rejected
        parts = [{"rounds": rounds} for rounds in cover]
        size = {"order": source_text(order), "constant": constant}
        return {"kind": "at most", **size, "classes": parts}

    covers = search.covers(f for f, _ in matrices.sizes)
    return search.first_written(partial(attempt, cover) for cover in covers)


def _at_least(matrices: Sequence, growing: bool) -> Record | None:
    """An entry that grows, or else one that falls like no power."""

    def attempt(rounds: Record, i: int, j: int, head: Record) -> Record:
        enclose = search.on(head, rounds)
        enclose.require_recurring()
        entry = enclose(matrices.entry(i, j))
        if entry.order.trend <= 0 if growing else entry.order.exponent.is_negative:
            raise Rejected
        size = {
            "order": search.text(entry.order),
            "constant": search.below(abs(entry.over(entry.order))),
        }
        return {"kind": "at least", **size, "rounds": rounds, "row": i + 1, "column": j + 1}

    if matrices.terms is None:
        return None
    entries = {matrices.entry(i, j): (i, j) for i, j in islice(np.ndindex(matrices.shape), 400)}
    attempts = (
        partial(attempt, rounds, *place)
        for entry, place in islice(entries.items(), 30)
        for rounds in search.witnesses([entry])
    )
    return search.first_written(attempts, (3,))
