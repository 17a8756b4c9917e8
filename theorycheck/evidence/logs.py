"""Users' own gaps, reduced to windows."""

from dataclasses import replace

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.dynamics.windows import Window, Windows, window_end
from theorycheck.evidence.rounding import log_floors
from theorycheck.formula.domain import first_round
from theorycheck.formula.floats import UndefinedAt, evaluate


def _array(values: object, name: str) -> np.ndarray:
    try:
        array = np.asarray(values, float)
    except TypeError, ValueError, OverflowError:
        array = np.empty(0)
    if array.ndim != 1 or not array.size:
        raise InputError(f"the {name} must be a sequence of numbers")
    if (infinite := np.isinf(array)).any():
        raise InputError(f"entry {infinite.argmax() + 1} of the {name} is infinite; leave it out")
    return array


def windows_of(logged_rounds: object, logged_gaps: object, schedule: sp.Expr) -> Windows:
    gaps = _array(logged_gaps, "gaps")
    rounds = (
        np.arange(1.0, len(gaps) + 1) if logged_rounds is None else _array(logged_rounds, "rounds")
    )
    if len(rounds) != len(gaps):
        raise InputError(f"there are {len(rounds)} rounds and {len(gaps)} gaps; give one each")
    rounds, gaps = rounds[~np.isnan(gaps)], gaps[~np.isnan(gaps)]
    if not len(gaps):
        raise InputError("every gap is NaN, so no round was logged")
    if not 0 <= rounds.min() <= rounds.max() <= 2**62:
        raise InputError("rounds must lie between 0 and 2^62; is the first column the round?")
    if len(rounds) > 2 and np.median(rounds) < 1:
        raise InputError("most rounds are below 1; give the rounds first, and then the gaps")
    if gaps.min() < -1e-6 * abs(gaps).max():
        place = f"the gap of round {rounds[gaps.argmin()]:g} is {gaps.min():g}"
        raise InputError(
            f"{place}, but gaps are not negative; log V_t(x_t) − v_t*, not its logarithm"
        )
    order = np.argsort(rounds, kind="stable")
    rounds, gaps = np.rint(rounds[order]).astype(np.int64), gaps[order]
    start = int(np.searchsorted(rounds, first_round(schedule, positive=True)))
    rounds, gaps = rounds[start:], gaps[start:]
    if not len(rounds):
        raise InputError("λ_t is undefined or not positive in every logged round")
    windows, start = [], 0
    while start < len(rounds):
        stop = int(np.searchsorted(rounds, window_end(int(rounds[start])), "right"))
        try:
            bounds = evaluate(schedule, rounds[start:stop])[0] / rounds[start:stop]
        except UndefinedAt as error:
            raise InputError(
                f"λ_t is undefined at t = {error.round}; leave that round out"
            ) from None
        peak = start + gaps[start:stop].argmax()
        first, last, peak_round = (int(rounds[k]) for k in (start, stop - 1, peak))
        gap, least, most = max(float(gaps[peak]), 0.0), float(bounds.min()), float(bounds.max())
        windows.append(
            Window(
                first=first,
                last=last,
                max_gap=gap,
                at=peak_round,
                floor=0.0,
                least_bound=least,
                most_bound=most,
            )
        )
        start = stop
    floors = log_floors(rounds, gaps, np.array([window.max_gap for window in windows]))
    return tuple(replace(window, floor=floor) for window, floor in zip(windows, floors.tolist()))
