"""Nash sets that move faster than the learner can. Each function below is one case of the proof."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

import numpy as np
import sympy as sp

from theorycheck.asymptotics.scale import LOG, ONE, Scale, T
from theorycheck.asymptotics.size import Size, limit_superior, reached
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.families.prove.clusters import Cluster, cluster, separate
from theorycheck.families.prove.prover import intersection
from theorycheck.families.prove.regimes import Regime, rounded
from theorycheck.families.prove.visits import Visit, visits
from theorycheck.formula.balls import enclosure, sign_of, value_at
from theorycheck.formula.nodes import t
from theorycheck.games.matrix import Vector, support
from theorycheck.games.nash import NashSet
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import shown, strongly_convex
from theorycheck.theorems.facts import require
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.lemma_4 import MOVEMENT
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import BEYOND, Conclusion, Theorem, hypothesis

_MOST_GAMES = 60
# The order to which the gap keeps returning, and why.
Found = tuple[Scale, str]


def _switches(study: Premises) -> Found:
    """There are finitely many limit games, and they fall into groups with disjoint Nash sets."""
    size, regimes = facts.magnitude(study), facts.games(study).regimes
    sets = list(dict.fromkeys(regime.limit for regime in regimes if regime.limit))
    require(all(regime.limit for regime in regimes) and len(sets) <= _MOST_GAMES, "too many games")
    recurring = [regime.limit for regime in regimes if regime.limit and regime.tail.recurs()]
    group = recurring[:1]
    for member in group:
        group += [one for one in sets if one not in group and intersection([member, one])]
    require(set(recurring) - set(group), "no two games are apart")
    if size * facts.longest_step(study) >= ONE:
        require(not any(_landings(study, regimes)), "a step may land on the next equilibrium")
    return size, "the game keeps switching between Nash sets that are apart"


def _landings(study: Premises, regimes: list[Regime]) -> Iterator[bool]:
    """With steps that do not tend to 0, whether one may lead from an equilibrium to another."""
    ends = set()
    for regime in regimes:
        require(regime.limit and regime.limit.dimension == 0, "an optimal strategy is not unique")
        large, step, _ = regime.tail.parts(regime.multiple / study.schedule.formula)
        require(not (large or step.free_symbols), "the steps have no limit")
        ends.add((regime.limit, step))
    mirror = study.match.learner.mirror
    for (one, step), (other, _) in permutations(ends, 2):
        assert one is not None and other is not None
        if one.solution.x != other.solution.x:
            yield from _lands(mirror, one, step, other.solution.x)


def _lands(mirror: MirrorMap, game: NashSet, step: sp.Expr, end: Vector) -> Iterator[bool]:
    """For each best column, whether `end` meets the conditions for the minimum in the mirror
    step."""
    start = game.solution.x
    if mirror.steep and support(start) != support(end):
        return
    require(mirror.slopes[1].is_finite, "ψ′ has no limit at 1")
    rows = support(end) if mirror.steep else range(len(end))
    for j in np.flatnonzero(game.solution.best_columns).tolist():
        costs = {
            i: mirror.slope_at(end[i]) - mirror.slope_at(start[i]) + step * game.matrix[i, j]
            for i in rows
        }
        level = costs[support(end)[0]]
        yield all(sign_of(cost - level) in (0, int(end[i] == 0)) for i, cost in costs.items())


def _orbits(study: Premises) -> Found:
    """Games with no common optimal strategy all come back before the learner has moved far."""
    games = facts.games(study)
    count = 8 if games.matrices and games.matrices[0].floats.size <= 400 else 4
    found = (visit for regime in games.regimes for visit in visits(regime, count))
    distinct = list({(visit.size, *visit.weights): visit for visit in found}.values())
    size = facts.envelope(games.coefficients) or ONE
    require(size.exponent.is_finite and facts.is_below(facts.noise(study), size), "no steady size")
    largest = [visit for visit in distinct if visit.size == size][:_MOST_GAMES]
    near = {cluster(visit.regime, visit.weights): visit for visit in largest}
    separation = separate(list(near)) if len(near) > 1 else None
    require(separation, "no games are shown to be apart")
    assert separation is not None
    used = {one: near[one] for one in separation.clusters}
    wait = max(visit.wait for visit in used.values())
    if wait >= T or size * facts.longest_step(study) * wait >= ONE:
        require(size == ONE and wait == T, "the learner may keep up")
        require(_stays_behind(study, separation.gap, used), "the learner may keep up")
    return size, f"games with no common optimal strategy return within O({shown(wait)}) rounds"


def _stays_behind(study: Premises, gap: Fraction, used: dict[Cluster, Visit]) -> bool:
    """An angle of the order log t comes round while steps of the order 1/t add up to a constant."""
    lengths = []
    for visit in used.values():
        is_plain = len(visit.wobbles) == 1 and visit.wobbles[0].scale == LOG
        require(is_plain and not visit.regime.factor.has(t), "there is more than one angle")
        lengths.append(enclosure(value_at(visit.wobbles[0].cycle, 1))[1])
    # Of the two ways from one point of a circle to another, take the shorter.
    is_pair = len(used) == 2 and len({one.regime for one in used}) == 1
    steps = max(lengths) / (1 + is_pair) * limit_superior(t / study.schedule.formula)
    pull = sum(
        limit_superior(term.coefficient)
        * Fraction(facts.pulls(study.match.learner.mirror, term.matrix).max())
        for term in facts.games(study).terms
    )
    # A cluster's game is scaled so that its largest weight is 1.
    scale = min(max(abs(rounded(weight)) for weight in visit.weights) for visit in used.values())
    return gap * scale > pull**2 * steps


def _trembles(study: Premises) -> Found:
    """The equilibrium has a limit, but from one round to the next it moves by more than a step."""
    games, size = facts.games(study), facts.magnitude(study)
    limit = games.common_limit
    require(limit and limit.solution.nondegenerate, "there is no non-degenerate limit")
    assert limit is not None
    changes = facts.changes(sp.together(f / games.multiple) for f in games.coefficients)
    differences = games.differences(changes, limit.solution.x, support(limit.opponent))
    jumps = [scale for difference in differences for scale in reached(difference)]
    require(jumps, "the equilibrium is not shown to jump")
    remainder = Size.largest(regime.remainder for regime in games.regimes).upper
    change, noise = facts.envelope(changes), facts.noise(study)
    rivals = (
        size * facts.longest_step(study),
        change and remainder and change * remainder,
        noise and noise * size**-1,
    )
    require(all(facts.is_below(rival, max(jumps)) for rival in rivals), "the learner may keep up")
    return size * max(jumps), f"the equilibrium keeps jumping by the order {shown(max(jumps))}"


@hypothesis(
    "Nash sets that outrun the learner",
    "Infinitely often there are rounds in which every strategy has a gap of c·λ_t/t or more at "
    "least once, and between which the learner cannot move far enough to avoid it.",
)
def outrun(study: Premises) -> Verdict:
    for case in (_switches, _trembles, _orbits):
        with suppress(Undecided):
            gap, reason = case(study)
            if gap >= facts.loosest_rate(study):
                return proof(True, f"{reason}, so the gap returns to the order {shown(gap)}")
    return unknown("the Nash sets are not shown to outrun the learner")


THEOREM = Theorem(
    name="the jumping theorem",
    statement="the rate fails if the Nash sets keep moving further than the learner can",
    source="this project",
    proof="jumping.md",
    hypotheses=(best_response, strongly_convex, outrun),
    conclusion=Conclusion.FAILURE,
    inequalities=(MOVEMENT,),
    search=BEYOND,
)
