"""Check last-iterate guarantees for mirror descent in time-varying zero-sum games.

The row player minimises xᵀC_t y, the step is 1/λ_t, and the gap is V_t(x_t) − v_t*.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from theorycheck.core.version import VERSION

__version__ = VERSION

# Each name loads its module on first use, since the libraries below take seconds to import.
_HOMES = {
    "InputError": "core.errors",
    "NotCovered": "core.errors",
    "Json": "core.records",
    "Verdict": "core.verdict",
    "Window": "dynamics.windows",
    "t": "formula.nodes",
    "Formula": "formula.reading",
    "MatrixLike": "games.matrix",
    "PointLike": "games.nash",
    "PathLike": "io.text",
    "falsify": "jobs.falsify",
    "check_family": "jobs.family",
    "fit_rate": "jobs.fit",
    "nash_set": "jobs.nash",
    "check_schedule": "jobs.schedule",
    "Progress": "jobs.simulate",
    "simulate": "jobs.simulate",
    "sweep": "jobs.sweep",
    "verify": "jobs.verify",
    "recheck": "referee.recheck",
    "Result": "results.base",
    "Case": "results.cases",
    "FalsifyResult": "results.falsify",
    "FamilyResult": "results.family",
    "FitResult": "results.fit",
    "NashResult": "results.nash",
    "Check": "results.recheck",
    "RecheckResult": "results.recheck",
    "RunResult": "results.run",
    "ScheduleResult": "results.schedule",
    "Cell": "results.sweep",
    "SweepResult": "results.sweep",
    "RoundsNeeded": "results.numbers",
    "VerifyResult": "results.verify",
    "GameLike": "studies.study",
    "Study": "studies.study",
    "StudyLike": "studies.study",
    "load_study": "studies.study",
    "Bound": "bounds.study",
    "Reached": "dynamics.reaching",
    "tune": "jobs.tune",
    "SomeRound": "results.numbers",
    "TuneResult": "results.tune",
    "Trial": "results.tune",
    "StepsLike": "studies.study",
    "Learner": "dynamics.loop",
    "Opponent": "dynamics.loop",
    "Known": "results.known",
    "Guarantee": "theorems.guarantee",
}

if TYPE_CHECKING:
    from theorycheck import testing as testing
    from theorycheck.bounds.study import Bound as Bound
    from theorycheck.core.errors import InputError as InputError
    from theorycheck.core.errors import NotCovered as NotCovered
    from theorycheck.core.records import Json as Json
    from theorycheck.core.verdict import Verdict as Verdict
    from theorycheck.dynamics.loop import Learner as Learner
    from theorycheck.dynamics.loop import Opponent as Opponent
    from theorycheck.dynamics.reaching import Reached as Reached
    from theorycheck.dynamics.windows import Window as Window
    from theorycheck.formula.nodes import t as t
    from theorycheck.formula.reading import Formula as Formula
    from theorycheck.games.matrix import MatrixLike as MatrixLike
    from theorycheck.games.nash import PointLike as PointLike
    from theorycheck.io.text import PathLike as PathLike
    from theorycheck.jobs.falsify import falsify as falsify
    from theorycheck.jobs.family import check_family as check_family
    from theorycheck.jobs.fit import fit_rate as fit_rate
    from theorycheck.jobs.nash import nash_set as nash_set
    from theorycheck.jobs.schedule import check_schedule as check_schedule
    from theorycheck.jobs.simulate import Progress as Progress
    from theorycheck.jobs.simulate import simulate as simulate
    from theorycheck.jobs.sweep import sweep as sweep
    from theorycheck.jobs.tune import tune as tune
    from theorycheck.jobs.verify import verify as verify
    from theorycheck.referee.recheck import recheck as recheck
    from theorycheck.results.base import Result as Result
    from theorycheck.results.cases import Case as Case
    from theorycheck.results.falsify import FalsifyResult as FalsifyResult
    from theorycheck.results.family import FamilyResult as FamilyResult
    from theorycheck.results.fit import FitResult as FitResult
    from theorycheck.results.known import Known as Known
    from theorycheck.results.nash import NashResult as NashResult
    from theorycheck.results.numbers import RoundsNeeded as RoundsNeeded
    from theorycheck.results.numbers import SomeRound as SomeRound
    from theorycheck.results.recheck import Check as Check
    from theorycheck.results.recheck import RecheckResult as RecheckResult
    from theorycheck.results.run import RunResult as RunResult
    from theorycheck.results.schedule import ScheduleResult as ScheduleResult
    from theorycheck.results.sweep import Cell as Cell
    from theorycheck.results.sweep import SweepResult as SweepResult
    from theorycheck.results.tune import Trial as Trial
    from theorycheck.results.tune import TuneResult as TuneResult
    from theorycheck.results.verify import VerifyResult as VerifyResult
    from theorycheck.studies.study import GameLike as GameLike
    from theorycheck.studies.study import StepsLike as StepsLike
    from theorycheck.studies.study import Study as Study
    from theorycheck.studies.study import StudyLike as StudyLike
    from theorycheck.studies.study import load_study as load_study
    from theorycheck.theorems.guarantee import Guarantee as Guarantee
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name == "testing":
            return import_module("theorycheck.testing")
        if name not in _HOMES:
            raise AttributeError(f"module 'theorycheck' has no attribute '{name}'")
        return getattr(import_module(f"theorycheck.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
