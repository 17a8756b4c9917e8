"""Check last-iterate guarantees for mirror descent in time-varying zero-sum games.

The row player minimises xᵀC_t y, the step is 1/λ_t, and the gap is V_t(x_t) − v_t*.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

# Each name loads its module on first use, since the libraries below take seconds to import.
_HOMES = {
    "InputError": "core.errors",
    "Study": "studies.study",
    "Verdict": "core.verdict",
    "check_family": "jobs.family",
    "check_schedule": "theorem.schedule",
    "falsify": "testing.falsify",
    "fit_rate": "theorem.fit",
    "load_study": "studies.study",
    "nash_set": "jobs.nash",
    "recheck": "referee.recheck",
    "simulate": "jobs.simulate",
    "sweep": "jobs.sweep",
    "verify": "jobs.verify",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from theorycheck.core.errors import InputError as InputError
    from theorycheck.core.verdict import Verdict as Verdict
    from theorycheck.jobs.family import check_family as check_family
    from theorycheck.jobs.nash import nash_set as nash_set
    from theorycheck.jobs.simulate import simulate as simulate
    from theorycheck.jobs.sweep import sweep as sweep
    from theorycheck.jobs.verify import verify as verify
    from theorycheck.referee.recheck import recheck as recheck
    from theorycheck.studies.study import Study as Study
    from theorycheck.studies.study import load_study as load_study
    from theorycheck.testing.falsify import falsify as falsify
    from theorycheck.theorem.fit import fit_rate as fit_rate
    from theorycheck.theorem.schedule import check_schedule as check_schedule


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("theorycheck.testing")
    if name not in _HOMES:
        raise AttributeError(f"module 'theorycheck' has no attribute '{name}'")
    return getattr(import_module(f"theorycheck.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
