"""A payoff matrix from a file of any format."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from theorycheck.core.errors import InputError, at, brief
from theorycheck.games.matrix import Matrix
from theorycheck.io.arrays import read_mat, read_npy, read_npz, read_xlsx, real
from theorycheck.io.grids import read_grid
from theorycheck.io.literals import read_literal
from theorycheck.io.nfg import read_nfg
from theorycheck.io.tables import Payoffs, read_table
from theorycheck.io.text import PathLike, read_text


def _text(path: PathLike) -> Payoffs:
    text = read_text(path)
    if text.lstrip().startswith("%%MatrixMarket"):
        raise InputError("Matrix Market files are not read; save the matrix as .csv or .npy")
    return read_literal(text) or read_table(read_grid(text).rows)


def _named(arrays: dict[str, np.ndarray]) -> Payoffs:
    """Numbers and vectors beside the one matrix are passed over."""
    names = [name for name, array in arrays.items() if np.ndim(array) > 1]
    names = [name for name in names if min(arrays[name].shape) > 1] or names
    if len(names) != 1:
        found = brief(", ".join(names)) or "none"
        raise InputError(f"must hold one matrix, but holds {found}; save that one alone")
    remark = f"the matrix is '{names[0]}'" if len(arrays) > 1 else None
    return Payoffs(Matrix.of(real(arrays[names[0]])), remark=remark)


def _unread(path: PathLike) -> Payoffs:
    raise InputError("this format is not read; save the matrix as .csv, .xlsx or .npy")


# Each ending, with its reader. A file with any other is read as text.
READERS: dict[str, Callable[[PathLike], Payoffs]] = {
    **dict.fromkeys([".csv", ".tsv", ".txt", ".dat", ".json", ".tex", ".md"], _text),
    **dict.fromkeys([".xls", ".ods", ".mtx", ".gam"], _unread),
    ".nfg": lambda path: read_nfg(read_text(path)),
    ".npy": lambda path: Payoffs(Matrix.of(read_npy(path))),
    ".npz": lambda path: _named(read_npz(path)),
    ".mat": lambda path: _named(read_mat(path)),
    ".xlsx": lambda path: read_table(read_xlsx(path)),
}


def read_matrix(path: PathLike) -> Payoffs:
    with at(path):
        return READERS.get(Path(path).suffix.lower(), _text)(path)
