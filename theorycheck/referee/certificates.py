"""Hand a record's own certificates to the checker. What they must show is read from the record."""

from collections.abc import Callable, Iterator
from functools import partial

import sympy as sp
from flint import fmpq

from theorycheck.certify.families import CLAUSES, speaks_for_c
from theorycheck.certify.nash import check_set
from theorycheck.certify.sequences import sequence
from theorycheck.checker import clauses
from theorycheck.checker.families import Sequence
from theorycheck.checker.reading import formula
from theorycheck.checker.rejection import Rejected, require
from theorycheck.checker.schedules import Series, check_monotone, check_series
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict, evidence, proof
from theorycheck.families.terms import Family, Sum
from theorycheck.formula.reading import parse
from theorycheck.games.matrix import Matrix
from theorycheck.schedules.exponent import Exponent
from theorycheck.schedules.schedule import SERIES

Finding = tuple[str, Verdict]


def nash_findings(record: Record) -> Iterator[Finding]:
    def vector(texts: list[str]) -> list[fmpq]:
        return [fmpq(number.p, number.q) for number in map(formula, texts)]

    inputs, pair = record["inputs"], record["certificates"]
    try:
        unique = check_set(
            Matrix.of(inputs["matrix"]),
            inputs["maximize"],
            vector([record["value"]])[0],
            [vector(pair["strategy"]), vector(pair["opponent"])],
            list(map(vector, record["vertices"] or [])),
        )
    except Rejected as error:
        yield "value and vertices", proof(False, str(error))
    else:
        scope = "the checker confirms the value and each vertex" + ", and uniqueness" * unique
        yield "value and vertices", proof(True, scope)


def _finding(label: str, saved: Record, check: Callable[[Record], object]) -> Iterator[Finding]:
    if saved["basis"] != "proof":
        return
    if saved.get("certificate") is None:
        yield label, evidence(True, "it has no certificate, so it rests on the prover")
        return
    try:
        check(saved["certificate"])
    except (Rejected, InputError, Undecided) as error:
        yield label, proof(False, f"its certificate is rejected: {error}")
    else:
        yield label, proof(True, "the checker confirms its certificate for all t")


def _verdict(saved: Record) -> Verdict:
    return Verdict(saved["status"], saved["basis"], "", certificate=saved.get("certificate"))


def _conjunction(saved: Record, parts: list[Record], certificate: Record) -> None:
    """The parts have findings of their own."""
    certified = [part for part in parts if part["basis"] == "proof" and part.get("certificate")]
    if saved["status"] == "holds":
        hold = [part["status"] for part in certified] == ["holds"] * len(parts)
        require(hold and certificate.get("kind") == "all of", "all its parts hold")
    else:
        failed = [part["certificate"] for part in certified if part["status"] == "fails"]
        require(certificate in failed, "one of its parts fails")


def _exponent(text: str | float | None) -> sp.Expr:
    return sp.oo if text == "oo" else parse(text, free=True)


def schedule_findings(record: Record, family: Record | None = None) -> Iterator[Finding]:
    """In a result of `verify`, the `family` says whether the exponents are attained."""
    schedule, inputs = parse(record["inputs"]["formula"], free=True), record["inputs"]

    def exponent(name: str) -> Exponent:
        value, attained = _exponent(inputs[name]), (family or {}).get(f"{name}_attained", True)
        return Exponent(value, bool(attained) or value == 0)

    def check(name: str, certificate: Record) -> None:
        series = Series(2 if name == "squares_converge" else 1)
        if name == "drift_converges":
            eps, q = exponent("eps"), exponent("q")
            require(
                not (eps.value.free_symbols or q.value.free_symbols), "the exponents are numbers"
            )
            m = eps.smaller(q)
            series = Series(1, m.value, m.attained)
        converges = (record[name]["status"] == "holds") == (name != "steps_diverge")
        check_series(certificate, schedule, series, converges)

    for name in SERIES:
        yield from _finding(name, record[name], partial(check, name))
    overall, monotone = record["assumption1"], record["monotone"]
    parts = [record[name] for name in SERIES]
    yield from _finding("assumption1", overall, partial(_conjunction, overall, parts))
    rises = monotone["status"] == "holds"
    yield from _finding(
        "monotone", monotone, partial(check_monotone, schedule=schedule, rises=rises)
    )


def family_findings(record: Record, family: Family, c: Sum) -> Iterator[Finding]:
    saved, overall = record["clauses"], record["decomposable"]
    holds = {name: saved[name]["status"] == "holds" for name in CLAUSES}

    def matrices(part: Sum) -> Sequence:
        require(part.has_bounded_terms, "the game is given by formulas")
        return sequence(part)

    def bounded(certificate: Record) -> None:
        clauses.check_bounded(certificate, matrices(family.a), holds["bounded"])

    def vanishing(certificate: Record) -> None:
        eps = _exponent(record["eps"]) if holds["vanishing"] else None
        clauses.check_vanishing(certificate, matrices(family.e), eps)

    def converging(certificate: Record) -> None:
        if not holds["converging"]:
            clauses.check_not_converging(certificate, matrices(family.a))
            return
        point = [formula(str(weight)) for weight in record["limit_point"] or ()]
        clauses.check_converging(certificate, matrices(family.a), point, _exponent(record["q"]))

    def decomposable(certificate: Record) -> None:
        _conjunction(overall, [saved[name] for name in CLAUSES], certificate)
        parts = {name: _verdict(saved[name]) for name in CLAUSES}
        require(speaks_for_c(family, c, _verdict(overall), parts), "this settles C_t itself")

    for check in (bounded, vanishing, converging):
        yield from _finding(check.__name__, saved[check.__name__], check)
    yield from _finding("decomposable", overall, decomposable)


def hypotheses_findings(record: Record) -> Iterator[Finding]:
    saved = record["hypotheses"]
    parts = [record["family"]["decomposable"], record["schedule"]["assumption1"]]
    yield from _finding("hypotheses", saved, partial(_conjunction, saved, parts))
