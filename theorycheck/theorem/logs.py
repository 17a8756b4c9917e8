"""Users' own gap logs, from files or arrays, reduced to windows."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError, at, brief, suggest
from theorycheck.core.files import PathLike, read_text
from theorycheck.core.numbers import rational
from theorycheck.core.tables import Table, read_table
from theorycheck.dynamics.windows import Window, Windows, window_end
from theorycheck.formula.domain import first_round
from theorycheck.formula.floats import UndefinedAt, evaluate
from theorycheck.games.reading import read_array
from theorycheck.theorem.rounding import log_floors

_ROUND = re.compile(r"[tnk]|(round|iter|iteration|step|time|timestep|epoch|episode)s?(\W.*|_t)?")
_HEAD = 1000
_LARGEST = Fraction(10**308)
_GAP = re.compile(r".*(gap|exploitability|nash.?conv).*|error|f|f_t")


def read_log(path: PathLike, column: str | None = None) -> tuple[np.ndarray | None, np.ndarray]:
    """Rounds, or None if the file has gaps alone, and gaps. `column` names the gaps' column."""
    with at(path):
        if Path(path).suffix.lower() == ".npy":
            array = read_array(path)
            if array.ndim != 1 and array.shape[1:] != (2,):
                raise InputError("save the gaps alone, or two columns: round and gap")
            return (None, array) if array.ndim == 1 else (array[:, 0], array[:, 1])
        text = read_text(path)
        if plain := _read_plain(text, column):
            return plain
        table = read_table(text, _GAP)
        _join_decimal_commas(table)
        rounds, gaps = _columns(table, column)
        logged = [k for k, row in enumerate(table.rows) if row[gaps]]
        if not logged:
            raise InputError("the column of gaps is empty; export it again")
        values = _numbers(table, logged, gaps)
        return np.array(logged) + 1 if rounds is None else _numbers(table, logged, rounds), values


def _read_plain(text: str, column: str | None) -> tuple[np.ndarray, np.ndarray] | None:
    """A long log of nothing but numbers goes to NumPy, once its first lines show the layout."""
    if len(lines := text.splitlines()) <= _HEAD:
        return None
    try:
        table = read_table("\n".join(lines[:_HEAD]), _GAP)
        _join_decimal_commas(table)
        rounds, gaps = _columns(table, column)
        body = np.loadtxt(lines[table.lines[0] - 1 :], delimiter=table.delimiter, ndmin=2)
        same = np.array_equal(body[: len(table.rows)], np.array(table.rows, float))
    except ValueError:
        return None
    if not (same and np.isfinite(body).all()):
        return None
    return np.arange(len(body)) + 1 if rounds is None else body[:, rounds], body[:, gaps]


def _join_decimal_commas(table: Table) -> None:
    """0,5 over 0,25 is one column of gaps, since rounds would rise."""
    if table.header or len(table.rows[0]) != 2 or not all(a.isdecimal() for a, _ in table.rows):
        return
    wholes = [row[0] for row in table.rows]
    fractions = all(re.fullmatch(r"\d*([eE][+-]?\d+)?", b) for _, b in table.rows)
    if fractions and 2 * len(set(wholes)) <= len(wholes):
        table.rows = [[f"{a}.{b}"] for a, b in table.rows]


def _columns(table: Table, wanted: str | None) -> tuple[int | None, int]:
    width = len(table.rows[0])
    names = [name.lower() for name in table.header or [""] * width]
    rounds = [k for k, name in enumerate(names) if _ROUND.fullmatch(name)]
    gaps = [k for k, name in enumerate(names) if _GAP.fullmatch(name)]
    if wanted is not None and wanted.lower() not in names:
        raise InputError(f"has no column '{wanted}'; {suggest(wanted, table.header or ())}")
    if (exact := (wanted or "gap").lower()) in names:
        gaps = [names.index(exact)]
    # An unnamed first column under a header is pandas' index, which numbers lines and not rounds.
    others = [k for k in range(width) if k not in rounds + gaps and (names[k] or not table.header)]
    if not gaps and len(others) == (1 if rounds or len(others) == 1 else 2):
        gaps = [others.pop()]
    if not rounds and len(others) == 1:
        rounds = others
    if len(gaps) != 1 or len(rounds) > 1 or (others and not rounds):
        found = ", ".join(table.header) if table.header else f"{width} without a header"
        raise InputError(
            f"it is unclear which columns to use ({brief(found)}); "
            "name them round and gap, or choose the gaps with --column"
        )
    if not rounds and width == 2 and table.header and not names[0]:
        rounds = [0]
    if table.header is None and table.rows[0] == ["0", "1"][:width]:
        del table.rows[0], table.lines[0]  # pandas' default labels, or else round 0
    return rounds[0] if rounds else None, gaps[0]


def _numbers(table: Table, rows: list[int], column: int) -> np.ndarray:
    try:
        values = np.array([table.rows[k][column] for k in rows], float)
        if np.isfinite(values).all():
            return values
    except ValueError:
        pass
    values = np.empty(len(rows))
    for place, k in enumerate(rows):
        with at(f"line {table.lines[k]}"):
            values[place] = max(min(rational(table.rows[k][column]), _LARGEST), -_LARGEST)
    return values


def _array(values: Any, name: str) -> np.ndarray:
    try:
        array = np.asarray(values, float)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0)
    if array.ndim != 1 or not array.size:
        raise InputError(f"the {name} must be a sequence of numbers")
    if not (finite := np.isfinite(array)).all():
        raise InputError(f"entry {finite.argmin() + 1} of the {name} is not finite; leave it out")
    return array


def windows_of(rounds: Any, gaps: Any, schedule: sp.Expr) -> Windows:
    gaps = _array(gaps, "gaps")
    rounds = np.arange(1.0, len(gaps) + 1) if rounds is None else _array(rounds, "rounds")
    if len(rounds) != len(gaps):
        raise InputError(f"there are {len(rounds)} rounds and {len(gaps)} gaps; give one each")
    if rounds.min() < 0 or rounds.max() > 2**62:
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
        windows.append(Window(first, last, gap, peak_round, 0.0, least, most))
        start = stop
    floors = log_floors(rounds, gaps, np.array([window.max_gap for window in windows]))
    return tuple(replace(window, floor=floor) for window, floor in zip(windows, floors.tolist()))
