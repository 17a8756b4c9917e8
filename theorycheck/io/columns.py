"""A log of any format, as named columns."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import dropwhile
from pathlib import Path
from typing import Any

import numpy as np

from theorycheck.core.errors import InputError, at
from theorycheck.core.numbers import rational
from theorycheck.io.arrays import read_npy, read_npz, read_xlsx, real
from theorycheck.io.cells import Row, is_number, is_word
from theorycheck.io.grids import Grid, read_grid
from theorycheck.io.text import PathLike, read_text

_NOT_LOGGED = {"", "nan", "na", "n/a", "#n/a", "none", "null"}
_PAIR = re.compile(r"([A-Za-z_][\w/]*)(?:\s*[:=]\s*|\s+)([-+]?[\d.]+(?:[eE][-+]?\d+)?|(?i:nan))")
_HEAD = 1000
_LARGEST = Fraction(10**308)


@dataclass(frozen=True)
class Column:
    """`name` is None in a file without a header. `lines` says where each cell stands."""

    name: str | None
    cells: Sequence[str] | np.ndarray
    lines: Sequence[int]

    def numbers(self) -> np.ndarray:
        """NaN where nothing was logged."""
        try:
            return np.asarray(self.cells, float)
        except ValueError:
            return np.array(list(map(_number, self.cells, self.lines)))


def _number(cell: str, line: int) -> float:
    try:
        return np.nan if cell.lower() in _NOT_LOGGED else float(cell)
    except ValueError:
        with at(f"line {line}"):
            return float(max(-_LARGEST, min(rational(cell), _LARGEST)))


def read_columns(path: PathLike) -> list[Column]:
    ending = Path(path).suffix.lower()
    if ending == ".npy":
        array = read_npy(path)
        if array.ndim != 1 and array.shape[1:] != (2,):
            raise InputError("save the gaps alone, or two columns: round and gap")
        return [Column(None, cells, range(1, len(array) + 1)) for cells in np.atleast_2d(array.T)]
    if ending == ".npz":
        vectors = {name: real(a) for name, a in read_npz(path).items() if np.ndim(a) == 1}
        if len(set(map(len, vectors.values()))) != 1:
            raise InputError("save arrays of one length, named round and gap")
        return [Column(name, cells, range(1, len(cells) + 1)) for name, cells in vectors.items()]
    if ending == ".xlsx":
        return _from_grid(Grid(read_xlsx(path)))
    text = read_text(path)
    if ending in (".json", ".jsonl") or text.lstrip().startswith(("{", "[{", "[[", "[\n")):
        return _from_json(text)
    return _from_pairs(text) or _from_plain_numbers(text) or _from_grid(read_grid(text))


def _from_records(records: Mapping[int, Mapping[str, object]]) -> list[Column]:
    names = dict.fromkeys(name for record in records.values() for name in record)
    lines = list(records)
    return [Column(k, _cells([row.get(k) for row in records.values()]), lines) for k in names]


def _cells(values: list[object]) -> Sequence[str] | np.ndarray:
    with suppress(OverflowError):
        if set(map(type, values)) <= {int, float}:
            return np.array(values, float)
    return ["" if value is None else str(value) for value in values]


def _parsed(parts: dict[int, str]) -> dict[int, Any]:
    """All lines in one call, which is several times as fast; one by one only to name a fault."""
    with suppress(ValueError, RecursionError):
        return dict(zip(parts, json.loads("[" + ",\n".join(parts.values()) + "]"), strict=True))
    found = {}
    for line, part in parts.items():
        try:
            found[line] = json.loads(part)
        except (ValueError, RecursionError) as error:
            raise InputError(f"line {line} is not JSON ({error}); mend or delete it") from None
    return found


def _from_json(text: str) -> list[Column]:
    """JSON Lines, a list of records, or TensorBoard's list of [wall time, step, value]."""
    is_list = text.lstrip().startswith("[")
    lines = enumerate([text] if is_list else text.split("\n"), 1)
    records = _parsed({line: part for line, part in lines if part.strip()})
    records = dict(enumerate(records[1], 1)) if is_list else records
    for line, record in records.items():
        if isinstance(record, list) and len(record) in (2, 3):
            records[line] = dict(zip(("wall time", "step", "value")[-len(record) :], record))
        elif not isinstance(record, dict):
            raise InputError(f'entry {line} is no record; write {{"step": 1, "gap": 0.5}}')
    return _from_records(records)


def _from_pairs(text: str) -> list[Column] | None:
    """Lines such as "Iteration 3 exploitability 0.4", as a training loop prints them."""

    def is_pairs(line: str) -> bool:
        return len(_PAIR.findall(line)) > 1 and not _PAIR.sub("", line).strip(" \t,;:|[]")

    last = text.rstrip()[-4000:].split("\n")[-5:]
    if 2 * sum(map(is_pairs, last)) <= len(last):
        return None
    records = {}
    for number, line in enumerate(text.split("\n"), 1):
        if is_pairs(line):
            records[number] = dict(_PAIR.findall(line))
        elif records and any(name in line for name in next(iter(records.values()))):
            raise InputError(f"line {number} is not like the others; mend or delete it")
    return _from_records(records)


def _from_plain_numbers(text: str) -> list[Column] | None:
    """A long log of nothing but numbers goes to NumPy, once its first lines show the layout."""
    if len(lines := text.rstrip().split("\n")) <= _HEAD:
        return None
    try:
        grid = read_grid("\n".join(lines[:_HEAD]))
        head = _from_grid(grid)
        first = head[0].lines[0]
        body = np.loadtxt(lines[first - 1 :], delimiter=grid.delimiter, quotechar='"', ndmin=2).T
        expected = np.array([column.numbers() for column in head])
    except ValueError:
        return None
    places = range(first, len(lines) + 1)
    if body.shape[1] != len(places) or not np.array_equal(
        body[:, : expected.shape[1]], expected, True
    ):
        return None
    return [Column(column.name, cells, places) for column, cells in zip(head, body)]


def _from_grid(grid: Grid) -> list[Column]:
    header, body = _header_and_body(grid)
    if len(header) < 2 and _is_one_column_with_commas(body):
        body = [Row(line, [".".join(cells)]) for line, cells in body]
    width = max(len(cells) for _, cells in body)
    if len(header) == width - 1 > 1 and all(row.cells[0] == str(k) for k, row in enumerate(body)):
        header = ["", *header]  # pandas prints no name over its index
    # Cells at the end of a row may be empty, but spaces cannot show that.
    is_header = len(header) == width or (len(header) > width and grid.delimiter is not None)
    for line, cells in body:
        if len(cells) != width and (grid.delimiter is None or (not is_header and width > 2)):
            widest = next(row.line for row in body if len(row.cells) == width)
            raise InputError(
                f"line {line} has {len(cells)} entries, but line {widest} has {width}; mend one"
            )
    names: Sequence[str | None] = header if is_header else [None] * width
    lines = [line for line, _ in body]
    padded = [cells + [""] * (len(names) - len(cells)) for _, cells in body]
    return [Column(name, cells, lines) for name, cells in zip(names, zip(*padded))]


def _header_and_body(grid: Grid) -> tuple[list[str], list[Row]]:
    """The header is the last line of text above the numbers, if it has the right width."""
    rows = grid.rows
    has_labels = bool(rows) and is_word(rows[len(rows) // 2].cells[0])

    def is_text(row: Row) -> bool:
        if row.cells == ["", "0", "1"]:  # pandas' default names
            return True
        is_labelled = has_labels and any(map(is_number, row.cells))
        return is_word(next(filter(None, row.cells))) and not is_labelled

    body = list(dropwhile(is_text, rows))
    header = rows[-len(body) - 1].cells if len(body) < len(rows) else list(grid.remark)
    while body and is_text(body[-1]):
        body.pop()
    if not body:
        raise InputError("holds no row of numbers; separate them with commas, tabs or spaces")
    return header, body


def _is_one_column_with_commas(body: list[Row]) -> bool:
    """0,5 over 0,25 is one column of gaps, since rounds would rise."""
    split = all(re.fullmatch(r"\d+(,\d+([eE][+-]?\d+)?)?", ",".join(cells)) for _, cells in body)
    return split and 2 * len({cells[0] for _, cells in body}) <= len(body)
