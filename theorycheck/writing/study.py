"""The proof about a whole study: its split, its schedule, and the theorem that they feed."""

import sympy as sp

from theorycheck.core.verdict import Verdict
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.mirrors.maps import x
from theorycheck.formula.writing import latex
from theorycheck.present.document import Document, Paragraph, say
from theorycheck.present.typeset import Math, typeset
from theorycheck.theorems import hypotheses
from theorycheck.theorems.guarantee import Guarantee
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import Theorem
from theorycheck.writing import family, phrases, schedule
from theorycheck.writing.proposition import proposition, unproved

_GAP = r"Its gap $f_t$ is its payment in round $t$ minus the value of $C_t$."


def about_a_study(
    study: Premises, promised: Guarantee, conclusion: Verdict, descriptions: dict[str, str]
) -> Document:
    split, steps = study.family, study.schedule
    # The schedule is judged for the split's exponents, which only a decomposable split has.
    about_steps = steps.assumption1.basis == "proof" and (
        split.decomposable.proved or steps.assumption1.status == "fails"
    )
    argument = family.argument(split) if split.decomposable.basis == "proof" else []
    argument += schedule.argument(steps) if about_steps else []
    argument += _by_theorem(promised, study) if promised.theorems else []
    claims = [family.claim(split), schedule.claim(steps) if about_steps else None, _claim(promised)]
    if promised.refutation:
        argument += _applied(promised.refutation, study, "The failure.")
        claims.append(r"there is $c > 0$ with $f_t \ge c \lambda_t/t$ infinitely often")
    return [
        *family.statement(split.family, descriptions),
        *about_the_learner(study.match),
        *proposition(claims, argument),
        *unproved("Decomposability", split.decomposable),
        *unproved("Assumption 1", steps.assumption1),
        *unproved(r"That $f_t = o(\lambda_t/t)$ in every round", conclusion),
    ]


def about_the_learner(match: Match) -> Document:
    learner = match.learner
    is_uniform = len(set(learner.start)) == 1
    start = phrases.vector(list(map(sp.Rational, learner.start)))
    first = (
        "the uniform $x_1$" if is_uniform else f"$x_1 = {start}$" if start else "the study's $x_1$"
    )
    psi = latex(learner.mirror.psi.xreplace({x: sp.Symbol("x_i")}))
    parts = rf"$\psi(x) = \sum_i \left({psi}\right)$, and $\lambda_t = {latex(learner.schedule)}$"
    if not match.against_best_response:
        return [
            say(f"The method is {match.title}, from {first}, with {parts}. {_GAP}"),
            say(schedule.ASSUMPTION),
        ]
    return [
        say(
            f"The row player runs {match.title}: from {first}, with $g_t$ a column of $C_t$ that "
            "attains that maximum,"
        ),
        Math(r"x_{t+1} = \mathrm{argmin}_x \; \langle g_t, x \rangle / \lambda_t + D(x, x_t),"),
        say(f"where $D$ is the Bregman divergence of {parts}. {_GAP} {schedule.ASSUMPTION}"),
    ]


def _claim(promised: Guarantee) -> str | None:
    if promised.level == "none":
        return None
    if promised.level == "density-one":
        return r"on a set of rounds of density 1, $f_t = o(\lambda_t/t)$"
    if (rate := promised.rate) is None:
        return r"the gap is $f_t = o(\lambda_t/t)$"
    every = r" for every $\delta > 0$" * rate.has(hypotheses.DELTA)
    return rf"the gap is $f_t = o(\lambda_t/t)$, and indeed $O\left({latex(rate)}\right)${every}"


def _by_theorem(promised: Guarantee, study: Premises) -> Document:
    """One theorem is enough: that which gives the rate, if there is one."""
    theorem = next(
        (one for one in promised.theorems if one.rate(study) is not None), promised.theorems[0]
    )
    return _applied(theorem, study, "The gap.")


def _applied(theorem: Theorem, study: Premises, label: str) -> Document:
    own = [one for one in theorem.hypotheses if one not in hypotheses.PAPER]
    document: Document = [_statement(theorem, label)]
    for k, one in enumerate(own, 1):
        verdict = study.verdict(one.check)
        words = verdict.latex or typeset(verdict.reason)
        if "monotone" in verdict.reason:
            words = schedule.monotonicity(study.schedule.monotone) or words
        document.append(say(typeset(one.statement), " This holds: ", words, ".", label=f"({k})"))
    return document


def _statement(theorem: Theorem, label: str) -> Paragraph:
    papers = "a decomposable split, Assumption 1, and " * (
        hypotheses.decomposable in theorem.hypotheses
    )
    return say(
        f"We apply {theorem.name}, which is proved in ",
        [f"proofs/{theorem.proof}"],
        " of theorycheck. It says that ",
        typeset(f"{theorem.conclusion.text}{theorem.addendum},"),
        f" given {papers}the following.",
        label=label,
    )
