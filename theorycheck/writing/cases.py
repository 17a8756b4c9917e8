"""The proposition about a study with free parameters."""

from collections.abc import Sequence

import sympy as sp

from theorycheck.formula.writing import latex
from theorycheck.parameters.regions import Region
from theorycheck.parameters.wording import in_latex
from theorycheck.present.document import Document, Paragraph, say
from theorycheck.present.typeset import typeset
from theorycheck.studies.study import Study
from theorycheck.theorems.cases import Finding
from theorycheck.writing import family, phrases
from theorycheck.writing.study import about_the_learner


def about_cases(
    study: Study,
    descriptions: dict[str, str],
    claim: str,
    region: Region,
    cases: Sequence[tuple[sp.Basic, Finding]],
) -> Document:
    ranges = ", ".join(
        rf"${latex(s)} \in {'(' if low.is_infinite else '['}{latex(low)}, "
        rf"{latex(high)}{')' if high.is_infinite else ']'}$"
        for s, (low, high) in study.free.items()
    )
    where = f"{'exactly' if region.doubt is None else 'at least'} when {in_latex(region.condition)}"
    if region.condition in (sp.true, sp.false):
        where = f"for {'all' if region.condition else 'none'} of these values"
    is_open = region.condition is sp.false and region.doubt is not None
    document = family.statement(study.family, descriptions)
    document += about_the_learner(study.match) if cases[0][1].hypotheses is not None else []
    return [
        *document,
        say(
            f"Let {ranges}.",
            "" if is_open else f" Then {claim} {where}.",
            " In detail:",
            label="Proposition.",
        ),
        *(_one(number, *case) for number, case in enumerate(cases, 1)),
        say(
            "Each case was proved for all its values at once: the argument for fixed values asks "
            "only for signs that the case determines. These proofs have no certificate yet. For "
            "any one value, theorycheck writes the proof out in full.",
            label="Remark.",
        ),
    ]


def _one(number: int, condition: sp.Basic, case: Finding) -> Paragraph:
    parts: list = ["Always" if condition is sp.true else f"If {in_latex(condition)}"]
    if case.decomposable.proved:
        point = phrases.vector(case.limit_point or ())
        exponents = rf"$\varepsilon = {latex(case.eps)}$ and $q = {latex(case.q)}$"
        parts.append(
            f", the split is decomposable with {exponents}" + f", at $x^* = {point}$" * bool(point)
        )
    elif case.decomposable.basis:
        parts += [", the split is not decomposable: ", typeset(case.decomposable.reason)]
    else:
        parts.append(", decomposability is open")
    if (verdict := case.hypotheses) is not None and verdict.basis and case.decomposable.proved:
        parts += ["; Assumption 1 holds"] if verdict.proved else ["; ", typeset(verdict.reason)]
    if (verdict := case.theorem) is not None and verdict.basis:
        parts.append(rf"; $f_t = o(\lambda_t/t)$ {verdict.status} {verdict.reason}")
    return say(*parts, ".", label=f"({number})")
