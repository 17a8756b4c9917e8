"""A proposition and its proof, from the proved verdicts of a result. The rest becomes remarks."""

from collections.abc import Iterable

from theorycheck.core.verdict import Verdict
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.formula.writing import latex
from theorycheck.parameters.wording import in_latex
from theorycheck.present.document import Document, Paragraph, say
from theorycheck.present.typeset import typeset
from theorycheck.schedules.schedule import ScheduleAnalysis
from theorycheck.writing import family, schedule

_CHECKED = (
    "Each inequality above that comes with its constants was confirmed for all such $t$ at once, "
    "in exact or interval arithmetic, by a checker that is separate from the program that found it."
)


def proposition(claims: Iterable[str | None], steps: Document) -> Document:
    if not (proved := list(filter(None, claims))):
        return []
    sentences = " ".join(f"{claim[0].upper()}{claim[1:]}." for claim in proved)
    first, *others = steps
    assert isinstance(first, Paragraph)
    return [
        say(sentences, label="Proposition."),
        Paragraph(first.text, f"Proof. {first.label}"),
        *others,
        say("∎"),
        say(_CHECKED, label="Remark."),
    ]


def unproved(what: str, verdict: Verdict) -> list[Paragraph]:
    if verdict.basis == "proof":
        return []
    finding = f"{verdict.status} by evidence, not by proof" if verdict.basis else "is open"
    return [say(f"{what} {finding}: ", typeset(f"{verdict.reason}."), label="Not proved.")]


def about_a_schedule(found: ScheduleAnalysis) -> Document:
    given = (r"\lambda_t", found.formula), (r"\varepsilon", found.eps.value), ("q", found.q.value)
    equations = [f"${name} = {latex(value)}$" for name, value in given if latex(value) != name]
    setting = f"Let {', '.join(equations)}. {schedule.ASSUMPTION}"
    return [
        say(setting, label="Setting."),
        *proposition([schedule.claim(found)], schedule.argument(found)),
        *([] if found.region is not None else unproved("Assumption 1", found.assumption1)),
        *_region(found),
    ]


def _region(found: ScheduleAnalysis) -> Document:
    if found.region is None or found.assumption1.basis:
        return []
    text = (
        f"Assumption 1 holds exactly when {in_latex(found.region)}. In each case of the parameters "
        "this follows from the comparison test, as for fixed values. It has no certificate yet."
    )
    return [say(text, label="Proposition.")]


def about_a_family(found: FamilyAnalysis, descriptions: dict[str, str]) -> Document:
    return [
        *family.statement(found.family, descriptions),
        *proposition([family.claim(found)], family.argument(found)),
        *unproved("Decomposability", found.decomposable),
    ]
