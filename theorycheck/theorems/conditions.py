"""Hypotheses on the learner and its steps, for the results that need no split."""

import sympy as sp

from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.core.verdict import Verdict, proof
from theorycheck.dynamics.mirrors.maps import Entropy, Euclidean
from theorycheck.formula.balls import compare
from theorycheck.formula.writing import pretty
from theorycheck.theorems import facts
from theorycheck.theorems.facts import require
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import hypothesis


def shown(scale: Scale) -> str:
    return pretty(scale.expr)


def up_to(error: Scale | None) -> str:
    return "" if error is None else f", up to O({shown(error)})"


def missing_rows(study: Premises) -> list[int]:
    """Those that the learner can never use."""
    learner = study.match.learner
    return [i for i, weight in enumerate(learner.start) if weight == 0 and learner.mirror.steep]


@hypothesis("a strongly convex ψ", "ψ is strongly convex.")
def strongly_convex(study: Premises) -> Verdict:
    sigma = study.match.learner.mirror.sigma
    require(sigma, "ψ is not shown to be strongly convex")
    return proof(True, f"ψ is {sigma:.3g}-strongly convex")


@hypothesis("a start that reaches every row", "x_1 uses every row, unless ψ′(0) is finite.")
def reaches_every_row(study: Premises) -> Verdict:
    holds = not missing_rows(study)
    return proof(holds, f"the learner can{'' if holds else 'not'} reach every row")


@hypothesis("PGD or Hedge", "ψ(x) = x²/2 or ψ(x) = x·log x.")
def pgd_or_hedge(study: Premises) -> Verdict:
    mirror = study.match.learner.mirror
    name = (
        "PGD" if isinstance(mirror, Euclidean) else "Hedge" if isinstance(mirror, Entropy) else ""
    )
    return proof(bool(name), f"the learner is {name or 'neither PGD nor Hedge'}")


@hypothesis(
    "a regular schedule", "λ_t is of the order of a smooth function, between two powers of t."
)
def regular(study: Premises) -> Verdict:
    return proof(True, f"λ_t = Θ({shown(facts.step(study) ** -1)})")


@hypothesis("steps with an infinite sum", "Σ 1/λ_t = ∞.")
def steps_diverge(study: Premises) -> Verdict:
    verdict = study.schedule.steps_diverge
    return proof(True, "Σ 1/λ_t diverges") if verdict.proved else verdict


@hypothesis("square-summable steps", "Σ 1/λ_t² < ∞.")
def squares_converge(study: Premises) -> Verdict:
    verdict = study.schedule.squares_converge
    return proof(True, "Σ 1/λ_t² converges") if verdict.proved else verdict


@hypothesis(
    "steps whose effect dies out",
    "Off a sparse set, λ_t = O(t^α) with α < 1. Either λ_t²/t → ∞, or this fails only on that set, "
    "where λ_t·λ_(t+1)/t → ∞ and the rounds between its members make up for each long step.",
)
def steps_die_out(study: Premises) -> Verdict:
    growths, longest = study.schedule.growths, facts.longest_step(study)
    ordinary = [growth.scale for growth in growths if not growth.tail.on_sparse]
    require(ordinary and None not in ordinary, "λ_t has no order of growth")
    least, most = (pick(filter(None, ordinary)) for pick in (min, max))
    require(compare(most.exponent, 1) < 0, "the steps are too short to make up for earlier ones")
    if longest**2 * T < ONE:
        return proof(True, f"the steps are O({shown(longest)})")
    spikes = next((growth.tail for growth in growths if growth.tail.on_sparse), None)
    require(spikes and longest * T < least, "the steps are too long")
    assert spikes and spikes.sparse
    # Hedge forgets geometrically, and so needs a share of all rounds between two long steps.
    forgets = spikes.sparse.powers or isinstance(study.match.learner.mirror, Euclidean)
    require(forgets and longest * most * spikes.density < ONE, "the long steps come too often")
    return proof(True, f"the learner recovers from each long step, at t = {spikes.sparse}")


def rate_with(study: Premises, error: Scale | None) -> sp.Expr:
    return facts.longest_step(study).expr + (error.expr if error else 0)
