"""Every round of a run, as CSV."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from numpy.typing import ArrayLike

from theorycheck.core.numbers import decimal_text
from theorycheck.io import outputs
from theorycheck.io.text import PathLike

_NUMBERS_AT_ONCE = 100_000


class SeriesFile:
    """Takes the rounds block by block, so that none need stay in memory."""

    def __init__(self, file: IO[bytes], digits: int | None) -> None:
        self.file, self.digits = file, digits

    def begin(self, rows: int) -> None:
        """A run begins again after a round in which a formula is undefined."""
        self.file.seek(0)
        self.file.truncate()
        self.file.write(f"round,gap,{','.join(f'x{i + 1}' for i in range(rows))}\n".encode())

    def add(self, first: int, gaps: ArrayLike, strategies: ArrayLike) -> None:
        gaps, strategies = np.asarray(gaps), np.asarray(strategies)
        text = repr if self.digits is None else lambda number: decimal_text(number, self.digits)
        step = 1 + _NUMBERS_AT_ONCE // strategies.shape[1]
        for start in range(0, len(gaps), step):
            rows = np.column_stack([gaps[start : start + step], strategies[start : start + step]])
            numbered = enumerate(rows.tolist(), first + start)
            lines = (f"{t},{','.join(map(text, row))}\n" for t, row in numbered)
            self.file.write("".join(lines).encode())


@contextmanager
def series_file(path: PathLike, digits: int | None) -> Iterator[SeriesFile]:
    with outputs.writing(path, outputs.SERIES) as file:
        yield SeriesFile(file, digits)
