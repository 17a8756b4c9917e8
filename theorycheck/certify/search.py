"""Find a round and a number of terms with which a certificate can be written, and attach it."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from functools import cache, reduce

import sympy as sp

from theorycheck.asymptotics.branches import SHORT_PERIOD, branches
from theorycheck.asymptotics.periodic import likely_period, telling_rounds
from theorycheck.asymptotics.sparse import Sparse
from theorycheck.asymptotics.tail import Tail
from theorycheck.checker import reading
from theorycheck.checker.evaluation import Evaluation
from theorycheck.checker.monomials import Monomial
from theorycheck.checker.rejection import Rejected, require
from theorycheck.checker.rounds import LONGEST_PERIOD
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict, all_of, unknown
from theorycheck.formula.balls import Undefined
from theorycheck.formula.nodes import t
from theorycheck.formula.outward import Interval
from theorycheck.formula.writing import source_text

# Given the head of a certificate, an attempt writes the rest or raises Rejected.
Attempt = Callable[[Record], Record]

_ROUNDS = ["1", "2", "10", "100", *(f"10^{k}" for k in (3, 4, 6, 9, 13, 20, 40, 100, 300, 999))]
_TERMS = (3, 6, 10)
_MOST_CLASSES = 400
_ARCS = [sp.Rational(k, 10) for k in range(3, 63, 5)]
NONE_YET = "; this proof has no certificate yet"
ALL_ROUNDS: Record = {"period": 1, "residue": 0}


def written(attempt: Attempt, terms: Iterable[int] = _TERMS) -> Record | None:
    """With the fewest terms that will do, and then from the earliest round."""

    @cache
    def tried(first: str, count: int) -> Record | None:
        head = {"from": first, "terms": count}
        try:
            rest = attempt(head)
        except Rejected, InputError, Undecided, Undefined:
            return None
        return {"kind": rest["kind"]} | head | rest

    for count in terms:
        # Most certificates hold from one of the first two rounds on.
        if found := tried(_ROUNDS[0], count) or tried(_ROUNDS[1], count):
            return found
        if latest := tried(_ROUNDS[-1], count):
            earliest = bisect_left(_ROUNDS, True, key=lambda first: bool(tried(first, count)))
            return tried(_ROUNDS[earliest], count) or latest
    return None


def first_written(attempts: Iterable[Attempt], terms: Iterable[int] = _TERMS) -> Record | None:
    return next(filter(None, (written(attempt, terms) for attempt in attempts)), None)


def uncertified(verdict: Verdict) -> Verdict:
    if verdict.basis != "proof":
        return verdict
    return replace(verdict, certificate=None, reason=verdict.reason + NONE_YET)


def certified(
    verdict: Verdict, find: Callable[[], Record | None], check: Callable[[Record], object]
) -> Verdict:
    """A proof with its certificate. One that the checker rejects is our bug, and proves nothing."""
    if verdict.basis != "proof":
        return verdict
    certificate = None
    with suppress(Undecided):
        certificate = within(limits.CERTIFICATE_SECONDS, find)
    if certificate is None:
        return uncertified(verdict)
    try:
        check(certificate)
    except Rejected as error:
        return unknown(f"the checker rejects the prover's certificate, which is a bug: {error}")
    return replace(verdict, certificate=certificate)


def conjunction(parts: dict[str, Verdict], reason: str) -> Verdict:
    """If it holds by proof, its certificate is those of its parts."""
    verdict = all_of(list(parts.values()), reason)
    if not verdict.proved:
        return verdict
    if all(part.certificate for part in parts.values()):
        return replace(verdict, certificate={"kind": "all of", "parts": list(parts)})
    return uncertified(verdict)


def on(head: Record, rounds: Record) -> Evaluation:
    return reading.on_class(head, {"rounds": rounds})


def below(range_: Interval) -> str:
    """A positive number of three digits, under the range."""
    require(range_.low > 0, "there is a positive lower bound")
    return _rounded(range_.low, ROUND_FLOOR)


def above(range_: Interval) -> str:
    return _rounded(range_.high, ROUND_CEILING)


def _rounded(end: float, direction: str) -> str:
    require(end == 0 or Fraction(1, 10**900) < abs(end) < 10**900, "the constant is moderate")
    top, bottom = map(int, end.as_integer_ratio())
    return str(Fraction(Context(prec=3, rounding=direction).divide(top, bottom)))


def text(monomial: Monomial) -> str:
    return source_text(_formula(monomial))


def _formula(monomial: Monomial) -> sp.Expr:
    def factor(key: int | Monomial, exponent: sp.Expr) -> sp.Expr:
        if isinstance(key, Monomial):
            return sp.exp(exponent * _formula(key))
        return reduce(lambda inner, _: sp.log(inner), range(key - 1), t) ** exponent

    return sp.Mul(*(factor(*pair) for pair in monomial.factors))


def saved(tail: Tail) -> Record:
    """The class without what the checker knows nothing of, such as its guards."""
    rounds: Record = {"period": tail.period, "residue": int(tail.residue)}
    if (sparse := tail.sparse) and sparse.is_plain:
        rounds["sparse"] = {
            "order": sparse.order,
            "shift": int(sparse.shift),
            "powers": sparse.powers,
            "on": tail.on_sparse,
        }
    return rounds


def distinct(classes: Iterable[Record]) -> list[Record]:
    found = list({str(rounds): rounds for rounds in classes}.values())
    if len(found) > _MOST_CLASSES:
        raise Undecided("there are too many classes for a certificate")
    return found


def covers(formulas: Iterable[sp.Expr]) -> Iterator[list[Record]]:
    """Ways to split the rounds for these formulas, from the coarsest on."""
    seen, formulas = [[ALL_ROUNDS]], tuple(formulas)
    yield seen[0]
    for longest in (SHORT_PERIOD, _MOST_CLASSES):
        with suppress(Undecided):
            if (cover := distinct(saved(tail) for tail, _ in branches(formulas, longest))) in seen:
                continue
            seen.append(cover)
            yield cover


def witnesses(formulas: Iterable[sp.Expr]) -> Iterator[Record]:
    """Single classes on which something may happen infinitely often."""
    formulas = tuple(formulas)
    for cover in covers(formulas):
        yield from cover[:24]
    if (sparse := Sparse.inside(*formulas)) and sparse.is_plain:
        yield saved(Tail(sparse=sparse, on_sparse=True))
    if SHORT_PERIOD < (period := likely_period(formulas)) <= LONGEST_PERIOD:
        yield from (saved(Tail(period, residue)) for residue in telling_rounds(formulas)[:24])
    waves = {wave for formula in formulas for wave in formula.atoms(sp.sin, sp.cos) if wave.has(t)}
    angles = set()
    for wave in waves:
        with suppress(Undecided):
            scale, c = Tail().series(wave.args[0]).lead
            angles |= set() if c.free_symbols else {source_text(abs(c) * scale.expr)}
    for angle in sorted(angles):
        for low in _ARCS:
            arc = {"angle": angle, "low": str(low), "high": str(low + sp.Rational(1, 100))}
            yield ALL_ROUNDS | {"arc": arc}
