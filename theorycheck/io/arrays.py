"""Binary files, each read by its own library. Pickles and macros are never run."""

import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO

import numpy as np

from theorycheck.core import limits
from theorycheck.core.errors import InputError, brief
from theorycheck.games.matrix import check_shape
from theorycheck.io.cells import Row
from theorycheck.io.grids import trimmed
from theorycheck.io.text import PathLike, check_size, read_bytes


@contextmanager
def _damage_named(remedy: str) -> Iterator[None]:
    """A library meets a damaged file with exceptions of every type."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read ({brief(cause, 80)}); {remedy}") from None


def read_npy(path: PathLike) -> np.ndarray:
    """Mapped, so that a false header claims no memory."""
    with _damage_named("save numbers with numpy.save"):
        return real(np.lib.format.open_memmap(path, mode="r"))


def real(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind not in "fiub":
        raise InputError(f"holds {brief(array.dtype)}; save an array of real numbers")
    return np.asarray(array)


def read_npz(path: PathLike) -> dict[str, np.ndarray]:
    with _damage_named("save numbers with numpy.savez"):
        return dict(np.load(_archive(path), allow_pickle=False))


def read_mat(path: PathLike) -> dict[str, np.ndarray]:
    from scipy.io import loadmat, whosmat
    from scipy.sparse import issparse

    with _damage_named("save it in MATLAB with the option -v7"):
        data = read_bytes(path)
        shapes = {name: shape for name, shape, _ in whosmat(BytesIO(data))}
        for shape in shapes.values():
            check_shape((1, max(1, np.prod(shape, dtype=object))))
        loaded = loadmat(BytesIO(data), spmatrix=False)
        return {k: loaded[k].toarray() if issparse(loaded[k]) else loaded[k] for k in shapes}


def read_xlsx(path: PathLike) -> list[Row]:
    """The one sheet that has content. A formula without a saved value stays as its text."""
    with _damage_named("save it again as .xlsx or .csv"):
        archive = _archive(path)
        rows = _sheet(archive, values=False)
        if any(cell.startswith("=") for _, cells in rows for cell in cells):
            for row, computed in zip(rows, _sheet(archive, values=True)):
                row.cells[:] = [value or text for value, text in zip(computed.cells, row.cells)]
    return trimmed(rows)


def _sheet(archive: BytesIO, values: bool) -> list[Row]:
    from openpyxl import load_workbook

    sheets, size = {}, 0
    with closing(load_workbook(archive, read_only=True, data_only=values)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = []
            for line, cells in enumerate(sheet.values, 1):
                if (size := size + len(cells) + 1) > 2 * limits.MATRIX_ENTRIES:
                    raise InputError("has too many cells; save the table alone, as .csv")
                rows.append(Row(line, ["" if x is None else str(x).strip() for x in cells]))
            if any(any(cells) for _, cells in rows):
                sheets[sheet.title] = rows
    if len(sheets) != 1:
        names = brief(", ".join(sheets)) or "none"
        raise InputError(f"must have one sheet with content, but has {names}; save that one alone")
    return sheets.popitem()[1]


def _archive(path: PathLike) -> BytesIO:
    data = BytesIO(read_bytes(path))
    check_size(sum(member.file_size for member in zipfile.ZipFile(data).infolist()))
    data.seek(0)
    return data
