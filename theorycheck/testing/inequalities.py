"""The finite-round inequalities of docs/theorems.md, as assertions.

Each checks the simulator, or your own `step(x, matrix, eta)`, which returns the next strategy of
the study's method against a best response in the game `matrix`. Where columns tie, the response may
be any mixture of them. A learner of your own is measured by its `psi`, by default x²/2.
"""

from theorycheck.core.errors import InputError
from theorycheck.studies.study import StudyLike, as_study
from theorycheck.theorems.lemma_1 import ONE_STEP
from theorycheck.theorems.path import Broken, UserStep, path_of
from theorycheck.theorems.results import theorem_a, theorem_b, theorem_c, theorem_d
from theorycheck.theorems.theorem import Inequality


def _require(inequality: Inequality, study: StudyLike, step: UserStep | None, rounds: int) -> None:
    __tracebackhide__ = True
    study = as_study(study)
    try:
        path = path_of(study.family, study.match, rounds, step)
        is_inexact = any(map(path.shortfall, range(len(path.played))))
        if is_inexact and inequality not in theorem_a.THEOREM.inequalities:
            raise InputError(f"inequality {inequality.name} needs a best response in every round")
        inequality.check(path)
    except Broken as error:
        raise AssertionError(f"{error}\n{study!r}") from None


def assert_one_step(study: StudyLike, step: UserStep | None = None, *, rounds: int = 30) -> None:
    """Lemma 1 holds in each round, for some best response."""
    __tracebackhide__ = True
    _require(ONE_STEP, study, step, rounds)


def assert_cumulative_bound(
    study: StudyLike, step: UserStep | None = None, *, rounds: int = 100
) -> None:
    """Inequality (A) holds."""
    __tracebackhide__ = True
    _require(theorem_a.CUMULATIVE, study, step, rounds)


def assert_last_iterate_bound(
    study: StudyLike, step: UserStep | None = None, *, rounds: int = 60
) -> None:
    """Inequality (B) holds on the last stretch of the second half in which λ_t does not fall.

    It checks only that the last f_t/λ_t is not far above their mean over that stretch. That is no
    test of convergence: a gap that stays large passes, as under gradient ascent once it is stuck.
    Use `assert_rate` for the rate of a study, and `assert_one_step` for your own step.
    """
    __tracebackhide__ = True
    _require(theorem_b.LAST_ITERATE, study, step, rounds)


def assert_sharp_bound(
    study: StudyLike, step: UserStep | None = None, *, rounds: int = 100
) -> None:
    """Inequality (C) holds for PGD, where Z is the Nash set of the last A_t."""
    __tracebackhide__ = True
    _require(theorem_c.RADIUS, study, step, rounds)


def assert_contraction(
    study: StudyLike, step: UserStep | None = None, *, rounds: int = 100
) -> None:
    """Inequality (D) holds for Hedge, where x* is optimal in the last A_t."""
    __tracebackhide__ = True
    _require(theorem_d.CONTRACTION, study, step, rounds)
