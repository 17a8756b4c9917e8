"""The proof about a schedule."""

import sympy as sp

from theorycheck.checker import reading
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict
from theorycheck.formula.nodes import t
from theorycheck.formula.writing import latex
from theorycheck.present.document import Document, Paragraph, say
from theorycheck.schedules.conditions import Condition, conditions
from theorycheck.schedules.schedule import ScheduleAnalysis
from theorycheck.writing import phrases

_MOST_CLASSES = 6
ASSUMPTION = (
    r"Assumption 1 asks that $\sum_t 1/\lambda_t = \infty$, $\sum_t 1/\lambda_t^2 < \infty$ and "
    r"$\sum_t t^{-m}/\lambda_t < \infty$, where $m = \min(\varepsilon, q)$."
)


def claim(found: ScheduleAnalysis) -> str | None:
    if found.assumption1.basis != "proof":
        return None
    return f"Assumption 1 {found.assumption1.status}"


def argument(found: ScheduleAnalysis) -> Document:
    """A failure needs only the series that fails."""
    if sp.Tuple(found.formula, found.eps.value, found.q.value).free_symbols - {t}:
        verdict = found.assumption1
        return [phrases.argued(verdict, "The schedule.")] if verdict.basis == "proof" else []
    document: Document = []
    stated: list[Record] = []
    for name, condition in conditions(found.eps.smaller(found.q)).items():
        verdict = getattr(found, name)
        if (verdict.status, verdict.basis) != (found.assumption1.status, "proof"):
            continue
        label = "" if document else "The schedule."
        if (certificate := verdict.certificate) is None:
            document.append(phrases.argued(verdict, label))
            continue
        if certificate not in stated:
            document.append(
                say(_bounds(certificate, verdict.proved == condition.should_converge), label=label)
            )
            stated.append(certificate)
        document.append(_comparison(condition, verdict, certificate))
    return document


def _bounds(certificate: Record, converges: bool) -> str:
    sentences = []
    for part in certificate["classes"][:_MOST_CLASSES]:
        where = phrases.where(certificate, part) + phrases.recurrence(part["rounds"])
        sentences.append(f"For {where} we have ${_bound(part, converges)}$.")
    more = len(certificate["classes"]) - _MOST_CLASSES
    return " ".join(sentences) + f" The certificate has {more} more such classes." * (more > 0)


def _bound(part: Record, converges: bool) -> str:
    if "growth" not in part:
        relation = r"\le" if converges else r"\ge"
        return rf"1/\lambda_t {relation} {phrases.times(part['constant'], part['order'])}"
    lower, upper = (phrases.times(part[end], part["growth"]) for end in ("lower", "upper"))
    return rf"\lambda_t = {lower}" if lower == upper else rf"{lower} \le \lambda_t \le {upper}"


def _step(part: Record) -> sp.Expr:
    return (
        1 / reading.formula(part["growth"]) if "growth" in part else reading.formula(part["order"])
    )


def _comparison(condition: Condition, verdict: Verdict, certificate: Record) -> Paragraph:
    converges, m = verdict.proved == condition.should_converge, condition.extra
    extra = m.value if m.attained and m.value != sp.oo else sp.Symbol("m")
    series = [
        rf"$\sum_t {latex(t**-extra * _step(part) ** condition.power)}$"
        + (f" over the rounds with {rounds}" if (rounds := phrases.rounds(part["rounds"])) else "")
        for part in certificate["classes"][:_MOST_CLASSES]
    ]
    ending = ""
    if extra != m.value:
        limit = "" if m.value == sp.oo else f" below ${latex(m.value)}$"
        ending = f", for {'a large enough' if converges else 'every'} $m${limit}"
    verb = "converges" if converges else "diverges"
    return say(f"So ${condition.tex}$ {verb}, as does {' and '.join(series)}{ending}.")


def monotonicity(verdict: Verdict) -> str | None:
    if (certificate := verdict.certificate) is None or not verdict.proved:
        return None
    how = "the sign of its slope" if certificate["kind"] == "slope" else "the sign of each step"
    return rf"$\lambda_t$ does not fall for {phrases.since(certificate)}, as {how} shows"
