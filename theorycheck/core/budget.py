"""A budget of processor time. It works in any thread, and a busy machine does not shorten it."""

import _thread
import ctypes
import threading
import time
from collections.abc import Callable
from traceback import walk_tb
from typing import TypeVar

import flint
import mpmath

from theorycheck.core.errors import Undecided

T = TypeVar("T")
# FLINT's and mpmath's precisions are shared between threads, and SymPy changes the second. Only
# the holder of this lock may do so.
PRECISION_LOCK = threading.RLock()
_AGAIN = 0.25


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


def _until_expired(seconds: float, work: Callable[[], T]) -> T:
    # A class per call keeps nested budgets apart; `except Exception` must not swallow it.
    class Expired(BaseException):
        pass

    thread, clock = ctypes.c_ulong(threading.get_ident()), _clock_of_this_thread()
    deadline = clock() + seconds
    done, firing = threading.Event(), threading.Lock()

    def watch() -> None:
        left = seconds
        while not done.wait(max(left, 0.01) if left > 0 else _AGAIN):
            with firing:
                # It fires again and again, in case a finaliser swallows it.
                if not done.is_set() and (left := deadline - clock()) <= 0:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Expired))

    try:
        try:
            # A Thread would wait for its own start, which takes longer than many a proof.
            _thread.start_new_thread(watch, ())
            return work()
        finally:
            with firing:
                done.set()
    except Expired:
        done.set()
        raise Undecided(f"the time budget of {seconds:g} s ran out") from None
