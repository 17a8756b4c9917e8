"""The hypotheses that several results share. Each is a named check that gives a verdict."""

import sympy as sp

from theorycheck.asymptotics.size import Size
from theorycheck.certify.search import conjunction
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.families.switching import qualified
from theorycheck.formula.nodes import t
from theorycheck.formula.writing import latex
from theorycheck.schedules.conditions import conditions, decide, is_linear, regular_exponent
from theorycheck.theorems.assumption import proved_exponent
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.standing import equals
from theorycheck.theorems.theorem import hypothesis

# In a rate, it stands for any positive number.
DELTA = sp.Symbol("delta", positive=True)


@hypothesis("a best response", "The learner plays mirror descent against a best response.")
def best_response(study: Premises) -> Verdict:
    return proof(
        study.match.against_best_response,
        "the theorem is about mirror descent against a best response",
    )


@hypothesis(
    "a decomposable split",
    "C_t = A_t + E_t, where A_t is bounded, ‖E_t‖ = O(t^−ε), and some strategy x* is within "
    "O(t^−q) of the Nash set of A_t, with ε, q > 0.",
)
def decomposable(study: Premises) -> Verdict:
    return study.family.decomposable


@hypothesis("Assumption 1", "With m = min(ε, q): Σ 1/λ_t = ∞, Σ 1/λ_t² < ∞ and Σ t^−m/λ_t < ∞.")
def assumption_1(study: Premises) -> Verdict:
    return study.schedule.assumption1


@hypothesis(
    "hypothesis (S)", "ψ is strongly convex and differentiable at every iterate; D(x*, x_1) < ∞."
)
def standing(study: Premises) -> Verdict:
    return study.standing.verdict


PAPER = (best_response, decomposable, assumption_1)
STANDING = (*PAPER, standing)


def papers_hypotheses(study: Premises) -> Verdict:
    if not study.match.against_best_response:
        return study.verdict(best_response.check)
    parts = {
        "family.decomposable": study.family.decomposable,
        "schedule.assumption1": study.schedule.assumption1,
    }
    holds = qualified(
        proof(True, "the game is decomposable, and Assumption 1 holds"), study.family.family.c
    )
    return conjunction(parts, holds.reason)


def moved(part: Size | None) -> str:
    """The order of such a part, in LaTeX."""
    if part is None or part.upper is None:
        return "$0$"
    order = latex(part.upper.expr)
    return rf"$O\left({order}\right)$, which is summable against $1/\lambda_t$,"


def can_move_into_e(part: Size | None, study: Premises) -> bool:
    """Whether Assumption 1 survives moving a part of this size from A_t into E_t."""
    if part is None or not study.schedule.growths:
        return False
    drift = conditions(proved_exponent(part))["drift_converges"]
    return decide(drift, study.schedule.growths).proved


@hypothesis(
    "games that are sharp about a fixed set",
    "There are a convex set Z and μ > 0 such that, up to errors of order t^−m, the gap is 0 on Z "
    "and is at least μ·dist(x, Z) at every x.",
)
def sharp(study: Premises) -> Verdict:
    structure = study.family.structure
    if can_move_into_e(structure.sharp, study):
        z = r"$Z = \{x^*\}$" if structure.single else "$Z$"
        argument = (
            f"up to positive factors that stay away from 0 and infinity, $A_t$ is within "
            f"{moved(structure.sharp)} of finitely many games that have the same Nash set {z}, and "
            "by Hoffman's bound their gaps grow linearly away from it"
        )
        if structure.by_basis:
            argument = (
                "the limit games of $A_t$ have an invertible optimal basis, so the gap grows "
                r"linearly away from the optimal strategy, and we may take $Z = \{x^*\}$"
            )
        return proof(True, "the games are sharp about a fixed set", argument)
    return unknown("the games are not shown to be sharp about a fixed set")


def is_sublinear(study: Premises) -> bool:
    """Whether λ_t is regular with α < 1. Under Assumption 1 the steps diverge, so α ≤ 1."""
    alpha = regular_exponent(study.schedule.growths)
    return alpha is not None and equals(1, alpha) is False


def steps_add_up(study: Premises) -> bool:
    """Whether the steps from T/2 to T have a sum that stays away from 0."""
    return is_sublinear(study) or is_linear(study.schedule.growths)


@hypothesis(
    "a monotone or regular schedule",
    "λ_t is eventually non-decreasing, or is Θ(t^α·log^ν t) with α < 1, or is Θ(t).",
)
def monotone_or_regular(study: Premises) -> Verdict:
    if study.schedule.monotone.proved:
        return proof(True, "λ_t is monotone")
    if steps_add_up(study):
        return proof(True, "λ_t is regular")
    return unknown("λ_t is proved neither monotone nor regular")


def sharp_rate(study: Premises) -> sp.Expr | None:
    """1/λ_t + t^−m, where m also counts the error of the sharpness."""
    schedule, error = study.schedule, study.family.structure.sharp
    assert error is not None
    try:
        m = schedule.eps.smaller(schedule.q).smaller(proved_exponent(error))
    except Undecided:
        return None
    drift = 0 if m.value == sp.oo else t ** (-m.value if m.attained else DELTA - m.value)
    return 1 / schedule.growths[0].expr + drift
