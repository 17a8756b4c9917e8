"""A time budget that works in any thread, where a signal would reach only the main one."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

from theorycheck.core.errors import Undecided

T = TypeVar("T")


def within(seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or Undecided once `seconds` have passed."""

    # A class per call keeps nested budgets apart; `except Exception` must not swallow it.
    class Expired(BaseException):
        pass

    thread = ctypes.c_ulong(threading.get_ident())
    done, firing = threading.Event(), threading.Lock()

    def watch() -> None:
        wait = seconds
        while not done.wait(wait):
            with firing:
                if not done.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Expired))
            wait = 0.25  # again, in case a finaliser swallowed it

    try:
        try:
            threading.Thread(target=watch, daemon=True).start()
            return work()
        finally:
            with firing:
                done.set()
    except Expired:
        done.set()
        raise Undecided(f"the time budget of {seconds:g} s ran out") from None
