"""The parts of certificates, in LaTeX."""

from collections.abc import Sequence
from decimal import Decimal

import sympy as sp

from theorycheck.checker import reading
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict
from theorycheck.formula.writing import latex
from theorycheck.present.document import Paragraph, say
from theorycheck.present.typeset import typeset

_SHORT, _MOST_ENTRIES = 260, 8


def tex(text: str) -> str:
    return latex(reading.formula(text))


def number(text: str) -> str:
    """A certificate's constants have three digits."""
    exact = reading.formula(text)
    digits, _, exponent = f"{Decimal(exact.p) / exact.q:.2e}".partition("e")
    if exact and not -4 < int(exponent) < 6:
        return rf"{digits.rstrip('0').rstrip('.')}\cdot 10^{{{int(exponent)}}}"
    return f"{float(exact):g}"


def times(constant: str, order: str) -> str:
    if order == "1" or constant == "0":
        return number(constant)
    return tex(order) if constant == "1" else rf"{number(constant)}\cdot {tex(order)}"


def since(certificate: Record) -> str:
    first = certificate["from"].replace("^", "^{") + "}" * ("^" in certificate["from"])
    return rf"$t \ge {first}$"


def rounds(saved: Record) -> str:
    """The conditions of a class, after "with"; empty for all rounds."""
    one, parts = reading.rounds(saved), []
    if one.period > 1:
        parts.append(rf"$t \equiv {one.residue} \pmod{{{one.period}}}$")
    if sparse := one.sparse:
        member = f"{sparse.order}^k" if sparse.powers else f"k^{{{sparse.order}}}"
        shifted, word = (
            f"t{sparse.shift:+}" if sparse.shift else "t",
            "" if one.on_sparse else "not ",
        )
        parts.append(f"${shifted}$ {word}of the form ${member}$")
    if arc := one.arc:
        ends = rf"[{float(arc.low):g}, {float(arc.high):g}]"
        parts.append(rf"${latex(arc.angle)} \in {ends}$ modulo $2\pi$")
    return " and ".join(parts)


def where(certificate: Record, part: Record) -> str:
    condition = rounds(part["rounds"])
    return f"all {since(certificate)}" + (f" with {condition}" if condition else "")


def recurrence(saved: Record) -> str:
    return " (such rounds recur, by equidistribution)" if "arc" in saved else ""


def vector(entries: Sequence[sp.Expr]) -> str | None:
    """None if it is too long to show."""
    digits = (max(abs(n.p), n.q) for entry in entries for n in entry.atoms(sp.Rational))
    if len(entries) > _MOST_ENTRIES or max(digits, default=0) > 10**9:
        return None
    text = r"\left(" + r",\; ".join(map(latex, entries)) + r"\right)"
    return text if len(text) < _SHORT else None


def indices(numbers: Sequence[int]) -> str:
    return r"$\{" + ",$ $".join(map(str, numbers)) + r"\}$"


def argued(verdict: Verdict, label: str = "") -> Paragraph:
    """A verdict that has no certificate, in the prover's own words."""
    reason = (
        verdict.reason[0].upper() + verdict.reason[1:]
        if verdict.reason[1:2].isalpha()
        else verdict.reason
    )
    return say(typeset(f"{reason}."), label=label)
