"""A budget of processor time. It works in any thread, and a busy machine does not shorten it."""

import _thread
import ctypes
import threading
import time
from collections.abc import Callable
from traceback import walk_tb
from typing import NamedTuple, TypeVar

import flint
import mpmath

from theorycheck.core.errors import Undecided

T = TypeVar("T")
# FLINT's and mpmath's precisions are shared between threads, and SymPy changes the second. Only
# the holder of this lock may do so.
PRECISION_LOCK = threading.RLock()
# In seconds: how often the budgets are read, and when one that has run out fires again.
_POLL, _AGAIN = 0.01, 0.25


def _clock_of_this_thread() -> Callable[[], float]:
    """Another thread can read it. Where the system has none, the process's clock stands in."""
    if not hasattr(time, "pthread_getcpuclockid"):
        return time.process_time
    clock = time.pthread_getcpuclockid(threading.get_ident())
    return lambda: time.clock_gettime(clock)


def within(seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or Undecided once it has used `seconds` of processor time."""
    with PRECISION_LOCK:
        precisions = mpmath.mp.prec, flint.ctx.prec
        try:
            return _until_expired(seconds, work)
        except (AssertionError, RecursionError, TypeError, ValueError) as error:
            if not _is_from_sympys_assumptions(error):
                raise
            raise Undecided("SymPy fails on a question about a part of the formula") from None
        finally:
            # The work may be cut off between raising a precision and restoring it.
            mpmath.mp.prec, flint.ctx.prec = precisions


def _is_from_sympys_assumptions(error: Exception) -> bool:
    """They judge constants in floating point, and trip over such as erf(12) = 1 − 10^−64."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    asked = "sympy.core.assumptions" in modules or "comparison of non-real" in str(error)
    return asked and not modules[-1].startswith("theorycheck")


class _Budget(NamedTuple):
    deadline: float
    expired: type[BaseException]


class _Watch:
    """One thread watches all nested budgets. If each began its own, an exception meant for the
    work could hit a thread that is starting, since CPython gives that its parent's number."""

    # That of the thread which holds the PRECISION_LOCK.
    current: "_Watch | None" = None

    def __init__(self) -> None:
        self.thread, self.clock = ctypes.c_ulong(threading.get_ident()), _clock_of_this_thread()
        self.budgets: list[_Budget] = []
        self.done, self.firing = threading.Event(), threading.RLock()

    def run(self) -> None:
        pause = _POLL
        while not self.done.wait(pause):
            with self.firing:
                overdue = [one.expired for one in self.budgets if one.deadline <= self.clock()]
                if overdue:
                    outermost = ctypes.py_object(overdue[0])
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(self.thread, outermost)
            # It fires again and again, in case a finaliser swallows it.
            pause = _AGAIN if overdue else _POLL

    def leave(self, depth: int) -> None:
        with self.firing:
            del self.budgets[depth:]
        if not depth:
            _Watch.current = None
            self.done.set()


def _until_expired(seconds: float, work: Callable[[], T]) -> T:
    # A class per call keeps nested budgets apart; `except Exception` must not swallow it.
    class Expired(BaseException):
        pass

    watch = _Watch.current or _Watch()
    depth = len(watch.budgets)
    try:
        try:
            watch.budgets.append(_Budget(watch.clock() + seconds, Expired))
            if not depth:
                _Watch.current = watch
                # A Thread would wait for its own start, which takes longer than many a proof.
                _thread.start_new_thread(watch.run, ())
            return work()
        finally:
            watch.leave(depth)
    except Expired:
        watch.leave(depth)
        raise Undecided(f"the time budget of {seconds:g} s ran out") from None
