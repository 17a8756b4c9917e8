"""Matrix files: tables, NumPy's .npy and Gambit's .nfg."""

from pathlib import Path

import numpy as np

from theorycheck.core.errors import InputError, at
from theorycheck.core.files import PathLike, read_text
from theorycheck.core.numbers import rational
from theorycheck.core.tables import Table, is_number, read_table
from theorycheck.games.matrix import Matrix
from theorycheck.games.nfg import read_nfg


def read_matrix(path: PathLike) -> tuple[Matrix, bool]:
    """The matrix, and whether its format says that the row player maximises."""
    suffix = Path(path).suffix.lower()
    with at(path):
        if suffix == ".npy":
            return Matrix.of(read_array(path)), False
        if suffix in (".xlsx", ".xls", ".ods", ".npz", ".mat"):
            raise InputError("this format is not read; save it as .csv or .npy")
        if suffix == ".nfg":
            return read_nfg(read_text(path)), True
        return _from_table(read_table(read_text(path))), False


def read_array(path: PathLike) -> np.ndarray:
    """Mapped, so that a false header claims no memory. Pickles are never loaded."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except Exception as error:
        cause = getattr(error, "strerror", None) or "it is not a plain array"
        raise InputError(f"cannot be read ({cause}); save numbers with numpy.save") from None
    if array.dtype.kind not in "fiub":
        raise InputError(f"holds {array.dtype}; save an array of real numbers")
    return np.asarray(array)


def _from_table(table: Table) -> Matrix:
    rows, header = table.rows, table.header
    first_column = [row[0] for row in rows]
    labelled = len(rows[0]) > 1 and (
        not any(map(is_number, first_column)) or (header is not None and not header[0])
    )
    for label in [first_column[-1], *(header or [])[-1:]]:
        if label.lower().rstrip("s:") in ("total", "sum", "mean", "average"):
            raise InputError(f"'{label}' looks like a summary, not a strategy; delete or rename it")
    if labelled and all(first_column):
        rows = [row[1:] for row in rows]
    else:
        labelled = False
    try:
        matrix = Matrix.of(rows)
    except InputError:
        # Name the place as the file has it.
        for line, row in zip(table.lines, rows):
            with at(f"line {line}"):
                for j, cell in enumerate(row, 1 + labelled):
                    _entry(cell, j)
        raise
    _refuse_default_labels(rows, header is None, not labelled, table.lines[0])
    return matrix


def _entry(cell: str, column: int) -> object:
    try:
        return rational(cell)
    except InputError as error:
        raise InputError(f"column {column}: {error if cell else 'is empty; fill it'}") from None


def _refuse_default_labels(rows: list[list[str]], top: bool, side: bool, line: int) -> None:
    """pandas writes 0, 1, 2, … as labels, and nothing marks them if only one side has them."""
    columns = [list(column) for column in zip(*rows)]
    if len(rows) == len(columns) and (len(rows) == 2 or rows[0] == columns[0]):
        return
    places = ((top, rows, f"line {line}", 2), (side, columns, "the first column", 3))
    for unlabelled, lines, place, least in places:
        counting = lines[0] == [str(k) for k in range(len(lines[0]))]
        decimals = all("." in cell for cells in lines[1:] for cell in cells)
        if (
            unlabelled
            and counting
            and len(lines) > 1
            and len(lines[0]) >= (2 if decimals else least)
        ):
            raise InputError(
                f"{place} reads 0, 1, …, which could be payoffs or pandas' default labels; "
                "delete it if it holds labels, or write its 0 as 0.0 if it holds payoffs"
            )
