"""A budget of processor time. It works in any thread, and a busy machine does not shorten it."""

import _thread
import ctypes
import os
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from traceback import walk_tb

import flint
import mpmath

from theorycheck.core.errors import Undecided

_PRECISION_LOCK = threading.RLock()
# In seconds: how often the budgets are read, and when one that has run out fires again.
_POLL, _AGAIN = 0.01, 0.25


def _clock_of_this_thread() -> Callable[[], float]:
    """Another thread can read it. Where the system has none, the process's clock stands in."""
    if not hasattr(time, "pthread_getcpuclockid"):
        return time.process_time
    clock = time.pthread_getcpuclockid(threading.get_ident())
    return lambda: time.clock_gettime(clock)


def precision_lock() -> AbstractContextManager[object]:
    """FLINT's and mpmath's precisions are shared between threads, and SymPy changes the second.
    Only the holder of this lock may do so.

    Work under a budget holds it already, and must not take it again: the budget could run out
    after `with` has taken the lock and before its block begins, and nothing would release it.
    """
    outermost = _watch_of(os.getpid()).budgets[:1]
    is_held = outermost and outermost[0].thread == threading.get_ident()
    return nullcontext() if is_held else _PRECISION_LOCK


def within[T](seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or Undecided once it has used `seconds` of processor time."""
    with precision_lock():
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


@dataclass
class _Budget:
    thread: int
    clock: Callable[[], float]
    deadline: float
    expired: type[BaseException]
    has_fired: bool = False


class _Watch:
    """One thread watches the nested budgets of the holder of the precision lock. If each began its
    own, an exception meant for the work could hit a thread that is starting, since CPython gives
    that its parent's number. It stays while budgets follow each other, since its start takes
    longer than many a proof."""

    def __init__(self) -> None:
        self.budgets: list[_Budget] = []
        self.firing = threading.RLock()
        self.is_running = self.is_wanted = False

    def enter(self, budget: _Budget) -> None:
        with self.firing:
            self.budgets.append(budget)
            self.is_wanted = True
            if not self.is_running:
                _thread.start_new_thread(self._run, ())
                self.is_running = True

    def leave(self, depth: int) -> None:
        """It also releases the holds on `firing` that an expiry cut off from their blocks."""
        self.firing.acquire()
        del self.budgets[depth:]
        with suppress(RuntimeError):
            while True:
                self.firing.release()

    def _run(self) -> None:
        while True:
            time.sleep(_POLL)
            with self.firing:
                if not (self.budgets or self.is_wanted):
                    self.is_running = False
                    return
                self.is_wanted = False
                self._fire()

    def _fire(self) -> None:
        overdue = [one for one in self.budgets if one.deadline <= one.clock()]
        for one in overdue:
            # It fires again and again, in case a finaliser swallows it.
            one.deadline, one.has_fired = one.clock() + _AGAIN, True
        if overdue:
            thread, outermost = overdue[0].thread, ctypes.py_object(overdue[0].expired)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), outermost)


@cache
def _watch_of(process: int) -> _Watch:
    """A forked process has none of its parent's threads."""
    return _Watch()


@cache
def _expiry(depth: int) -> type[BaseException]:
    """A class for each depth keeps nested budgets apart; `except Exception` must not swallow it."""
    return type("Expired", (BaseException,), {})


def _until_expired[T](seconds: float, work: Callable[[], T]) -> T:
    watch, clock = _watch_of(os.getpid()), _clock_of_this_thread()
    expired = _expiry(depth := len(watch.budgets))
    budget = _Budget(threading.get_ident(), clock, clock() + seconds, expired)
    try:
        try:
            watch.enter(budget)
            return work()
        finally:
            watch.leave(depth)
    except expired, SystemError:
        watch.leave(depth)
        # gmpy2 turns an expiry that meets it in Python code into a SystemError.
        if not budget.has_fired:
            raise
        raise Undecided(f"the time budget of {seconds:g} s ran out") from None
