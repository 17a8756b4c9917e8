"""A learner that has only a short way to travel, in all rounds together, stays near its start."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import inf

import numpy as np

from theorycheck.asymptotics.size import reached_on
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.run import starting_round
from theorycheck.families.chance import Noise
from theorycheck.families.prove.regimes import Games, Regime
from theorycheck.games.matrix import Matrix
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import shown, strongly_convex
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.lemma_4 import MOVEMENT
from theorycheck.theorems.premises import Premises, fact
from theorycheck.theorems.sums import sum_bound
from theorycheck.theorems.theorem import BEYOND, Conclusion, Theorem, hypothesis


@fact
def _travel(study: Premises) -> float:
    """A bound on Λ = Σ G_t/λ_t."""
    c, learner = facts.whole(study), study.match.learner
    parts = [(term.coefficient, term.matrix) for term in facts.games(study).terms]
    for source, coefficient in c.noise.items():
        if not isinstance(source, Noise):
            raise Undecided("the noise has no bound")
        # No column of the noise pulls harder than one that alternates between the ends.
        parts.append(
            (coefficient, Matrix(np.resize([source.low, source.high], (c.shape[0], 1)) * 1.0))
        )
    total, first = 0.0, starting_round(c, learner)
    for coefficient, matrix in parts:
        if total < inf and (pull := facts.pulls(learner.mirror, matrix).max()):
            total += pull * sum_bound(coefficient / learner.schedule, first)
    facts.require(total < inf, "the learner's way is not shown to be finite")
    return total


@hypothesis("a finite way", "Λ = Σ G_t/λ_t is finite, where G_t = √(2K_t) for the worst column.")
def finite_way(study: Premises) -> Verdict:
    return proof(True, f"Σ G_t/λ_t < {_travel(study) * 1.006:.3g}")


def _regimes(games: Games) -> Iterator[Regime]:
    yield from games.witnesses
    yield from games.regimes


@hypothesis(
    "a start that is too far",
    "Infinitely often C_t is a_t·(A + o(1)) with a_t ≥ c·λ_t/t, where the gap of x_1 in A exceeds "
    "Λ times the G of A.",
)
def too_far(study: Premises) -> Verdict:
    learner = study.match.learner
    for regime in _regimes(facts.games(study)):
        with suppress(Undecided):
            if (limit := regime.limit) is None:
                continue
            gap = max(limit.matrix.against(learner.start)) - limit.value
            gain = Fraction(facts.pulls(learner.mirror, limit.matrix).max() * _travel(study))
            for size in reached_on(regime.tail, regime.factor * regime.unit) if gap > gain else ():
                if size >= facts.loosest_rate(study) and facts.is_below(facts.noise(study), size):
                    share = f"{int(100 * (1 - gain / gap))}%"
                    return proof(
                        True,
                        f"for {regime.tail} the game is of order {shown(size)}, and more than "
                        f"{share} of the start's gap remains",
                    )
    return unknown("the learner may get far enough")


THEOREM = Theorem(
    name="the stalling theorem",
    statement="the rate fails if all steps together cannot take the learner to the Nash set",
    source="this project",
    proof="stalling.md",
    hypotheses=(best_response, strongly_convex, finite_way, too_far),
    conclusion=Conclusion.FAILURE,
    inequalities=(MOVEMENT,),
    search=BEYOND,
)
