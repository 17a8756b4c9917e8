"""The parts of a certificate, as JSON holds them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import sympy as sp
from gmpy2 import mpq

from theorycheck.checker.enclosures import Late
from theorycheck.checker.evaluation import Evaluation
from theorycheck.checker.rejection import Rejected, require
from theorycheck.checker.rounds import LONGEST_PERIOD, Arc, Rounds, SparseSet
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.forms import FRACTION, Record, faults
from theorycheck.formula.balls import Undefined
from theorycheck.formula.reading import parse

ROUNDS = {
    "period": int,
    "residue": int,
    "sparse?": {"order": int, "shift": int, "powers": bool, "on": bool},
    "arc?": {"angle": str, "low": FRACTION, "high": FRACTION},
}
_LATE = {"from": re.compile(r"\d{1,18}|10\^\d{1,3}", re.ASCII), "terms": int}
_MOST_TERMS = 16


@contextmanager
def checking(certificate: Record, kind: str, form: Record) -> Iterator[None]:
    """Whatever cannot be read or evaluated is not shown."""
    if fault := next(faults(certificate, {"kind": re.compile(kind), **_LATE, **form}), None):
        raise Rejected(fault.replace("record", "certificate"))
    try:
        yield
    except (InputError, Undecided, Undefined) as error:
        raise Rejected(str(error) or "a formula is undefined") from None


@lru_cache(maxsize=256)
def formula(text: str) -> sp.Expr:
    if FRACTION.fullmatch(text):  # it may have more digits than a formula
        return sp.Rational(*map(int, mpq(text).as_integer_ratio()))
    return parse(text)


def late(certificate: Record) -> Late:
    first, terms = int(formula(certificate["from"])), certificate["terms"]
    require(first >= 1 and 1 <= terms <= _MOST_TERMS, "the round and the terms are in range")
    return Late(first, terms)


def rounds(saved: Record) -> Rounds:
    require(0 <= saved["residue"] < saved["period"] <= LONGEST_PERIOD, "a residue is one")
    sparse, arc = saved.get("sparse"), saved.get("arc")
    require(not sparse or 1 < sparse["order"] < 1000, "the sparse set is one")
    return Rounds(
        saved["period"],
        saved["residue"],
        SparseSet(sparse["order"], sparse["shift"], sparse["powers"]) if sparse else None,
        bool(sparse and sparse["on"]),
        Arc(*(formula(arc[key]) for key in ("angle", "low", "high"))) if arc else None,
    )


def on_class(certificate: Record, part: Record) -> Evaluation:
    evaluation = Evaluation(late(certificate), rounds(part["rounds"]))
    if evaluation.rounds.arc:
        evaluation.require_recurring()
    return evaluation
