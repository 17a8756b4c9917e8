"""Theorem F: at a mixed equilibrium, each step throws the learner off by its own length."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import numpy as np

from theorycheck.asymptotics.bounds import at_least
from theorycheck.asymptotics.branches import SHORT_PERIOD, branches
from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.size import Size, reached_on
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.witnesses import witnesses
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.match import Responder
from theorycheck.dynamics.measures import gap
from theorycheck.families.prove.bases import firm_solution
from theorycheck.formula.nodes import t
from theorycheck.games.matrix import Matrix, support
from theorycheck.games.nash import NashSet
from theorycheck.games.solve import solve_game
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import shown, up_to
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.path import Path
from theorycheck.theorems.premises import Premises, fact
from theorycheck.theorems.theorem import BEYOND, Conclusion, Inequality, Theorem, hypothesis


@fact
def _restlessness(study: Premises) -> Scale | None:
    """By how much the optimal strategy may move in one round, or the gap be off."""
    games, size = facts.games(study), facts.magnitude(study)
    sets, bounds = {regime.limit for regime in games.regimes}, []
    if (
        all(one and _is_restless(one) for one in sets)
        and len({s.solution.x for s in sets if s}) == 1
    ):
        bounds.append(Size.largest(regime.remainder for regime in games.regimes).upper)
    solutions = [firm_solution(regime) for regime in games.regimes]
    is_firm = all(solution and len(support(solution.x)) > 1 for solution in solutions)
    if is_firm and None not in bounds:
        with suppress(Undecided):
            bounds.append(facts.speed(games))
    facts.require(bounds, "the limit games are not shown to have one mixed equilibrium each")
    least = None if None in bounds else min(filter(None, bounds))
    noise = facts.noise(study)
    return max(filter(None, (least, noise and noise * size**-1)), default=None)


def _is_restless(limit: NashSet) -> bool:
    """Whether the optimal strategy is unique, and no best column is constant on its rows."""
    solution = limit.solution
    entries, _ = limit.matrix.block(support(solution.x), solution.best_columns)
    return (solution.nondegenerate or limit.dimension == 0) and (entries != entries[0]).any(
        axis=0
    ).all()


@hypothesis(
    "a mixed equilibrium",
    "Responses are pure, and C_t = Θ(a_t). Each limit game of C_t/a_t has one optimal strategy, "
    "and no best column is constant on the rows that it uses.",
)
def mixed(study: Premises) -> Verdict:
    facts.require(study.match.has_pure_responses, "a mixed response may leave the learner at rest")
    return proof(True, f"the equilibrium is mixed and keeps still{up_to(_restlessness(study))}")


def _long_steps(study: Premises) -> Iterator[tuple[Tail, Scale, Scale]]:
    """Infinitely often the step is of the first order or more, and the next one of the second."""
    step = 1 / study.schedule.formula
    for tail, (resolved,) in chain(branches((step,), SHORT_PERIOD), witnesses((step,))):
        for length in reached_on(tail, resolved):
            with suppress(Undecided):
                yield tail, length, (facts.loosest_rate(study) * T) ** -1
            with suppress(Undecided):
                following = branches((step.xreplace({t: t + 1}),), SHORT_PERIOD, tail)
                yield tail, length, min(at_least(part, f) for part, (f,) in following)


def _move(study: Premises, step: Scale) -> Scale:
    return min(ONE, facts.magnitude(study) * step)


@hypothesis(
    "steps that are too long",
    "With s_t = min(1, a_t/λ_t), infinitely often the optimal strategy moves by o(s_t), and "
    "a_t·s_t ≥ c·max(λ_t, λ_(t+1))/t.",
)
def too_long(study: Premises) -> Verdict:
    for tail, step, following in _long_steps(study):
        thrown = facts.magnitude(study) * (move := _move(study, step))
        if facts.is_below(_restlessness(study), move) and thrown * T * min(step, following) >= ONE:
            return proof(True, f"for {tail} the steps keep causing gaps of order {shown(thrown)}")
    return unknown("the steps are not shown to be too long")


def floor_under_the_gap(study: Premises) -> Scale:
    """Under a regular schedule, the larger of two gaps in a row is always of this order or more."""
    facts.require(study.match.responder == Responder(), "the responses are not pure and best")
    move = _move(study, facts.step(study))
    facts.require(facts.is_below(_restlessness(study), move), "the equilibrium moves too fast")
    return facts.magnitude(study) * move


def _check(path: Path) -> None:
    __tracebackhide__ = True
    gaps, games = path.measured(gap), path.games
    for k, one in enumerate(path.played[:-1]):
        y = np.array(solve_game(Matrix(one.matrix)).y, float)
        # A user's own step does not say which of the best columns it met.
        payoffs = one.x @ one.matrix
        is_best = payoffs >= payoffs.max() - 1e-9 * abs(one.matrix).max()
        thrown = (y * ((one.x - one.after) @ one.matrix))[is_best].min()
        change = np.ptp(games[k + 1] - games[k])
        path.require("inequality (F)", k, thrown - change, max(gaps[k], gaps[k + 1]))


THEOREM = Theorem(
    name="Theorem F",
    statement="at a mixed equilibrium the gap keeps returning to the order of the step, so the "
    "rate fails unless λ_t²/t → ∞",
    source="this project",
    proof="theorem_f.md",
    hypotheses=(best_response, mixed, too_long),
    conclusion=Conclusion.FAILURE,
    floor=floor_under_the_gap,
    inequalities=(
        Inequality(
            name="(F)",
            statement="max(f_t, f_(t+1)) ≥ y[j]·⟨g_t, x_t − x_(t+1)⟩ − osc(C_(t+1) − C_t), where "
            "j is the column played and y is optimal in C_t.",
            check=_check,
            rounds=40,
        ),
    ),
    search=BEYOND,
)
