"""Every round of a run, as CSV."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import numpy as np

from theorycheck.core.numbers import decimal_text
from theorycheck.io import outputs
from theorycheck.io.text import PathLike

_NUMBERS_AT_ONCE = 100_000


@dataclass(frozen=True, kw_only=True)
class Series:
    """An entry for each round. A reply is a mixed strategy, or the number of a pure one."""

    gaps: np.ndarray
    strategies: np.ndarray
    payoffs: np.ndarray
    values: np.ndarray
    replies: np.ndarray

    @staticmethod
    def joined(parts: list[Series], count: int) -> Series:
        columns = {key: [vars(part)[key] for part in parts] for key in vars(parts[0])}
        return Series(**{key: np.concatenate(arrays)[:count] for key, arrays in columns.items()})

    def mixed_replies(self, columns: int, rounds: slice = slice(None)) -> np.ndarray:
        replies = self.replies[rounds]
        return replies if replies.ndim == 2 else (replies[:, None] == np.arange(columns)) * 1.0


class SeriesFile:
    """Takes the rounds block by block, so that none need stay in memory."""

    def __init__(self, file: IO[bytes], digits: int | None) -> None:
        self.file, self.digits, self.columns = file, digits, 0

    def begin(self, rows: int, columns: int) -> None:
        """A run begins again after a round in which a formula is undefined."""
        self.file.seek(0)
        self.file.truncate()
        self.columns = columns
        xs, ys = ([f"{name}{i + 1}" for i in range(n)] for name, n in (("x", rows), ("y", columns)))
        self.file.write(",".join(["round", "gap", *xs, "payoff", "value", *ys]).encode() + b"\n")

    def add(self, first: int, series: Series) -> None:
        step = 1 + _NUMBERS_AT_ONCE // (series.strategies.shape[1] + self.columns)
        for start in range(0, len(series.gaps), step):
            part = slice(start, start + step)
            own = series.gaps, series.strategies, series.payoffs, series.values
            rows = np.column_stack(
                [*(x[part] for x in own), series.mixed_replies(self.columns, part)]
            )
            numbered = enumerate(rows.tolist(), first + start)
            text = repr if self.digits is None else self._precisely
            lines = (f"{t},{','.join(map(text, row))}\n" for t, row in numbered)
            self.file.write("".join(lines).encode())

    def _precisely(self, number: float) -> str:
        assert self.digits
        return repr(number) if type(number) is float else decimal_text(number, self.digits)


@contextmanager
def series_file(path: PathLike, digits: int | None) -> Iterator[SeriesFile]:
    with outputs.writing(path, outputs.SERIES) as file:
        yield SeriesFile(file, digits)
