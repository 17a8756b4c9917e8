"""From delimited text to rows of cells, for matrices and for gap logs."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.core.errors import InputError
from theorycheck.core.numbers import MINUS_SIGNS
from theorycheck.io.cells import Row, is_number, is_word, with_decimal_points

_SPACES = "\xa0\u202f\u2009"
_TYPOGRAPHY = MINUS_SIGNS | str.maketrans(_SPACES + "’", "   '", "\u200b\ufeff")
_GROUPING_SPACE = re.compile(rf"(?<=\d)[{_SPACES}](?=\d{{3}}(?!\d))")
# A comment, a fence, Excel's note on the separator, or a rule. "#1,3,-1" may be a labelled row.
_ASIDE = re.compile(
    r"\s*([#%](\s|$)|##|#[^\W\d][^,;\t]*$|```|(?i:sep=)|[-=+|:_ ]*[-=_]{3}[-=+|:_ ]*$)"
)
_SAMPLE = 100


@dataclass(frozen=True)
class Grid:
    """Rows that are not empty, with the decimal point. The `remark` is the comment above them,
    where numpy.savetxt puts a header. A `delimiter` of None stands for runs of spaces."""

    rows: list[Row]
    delimiter: str | None = None
    remark: Sequence[str] = ()


def read_grid(text: str) -> Grid:
    lines = list(enumerate(text.split("\n"), 1))
    content = [(n, line) for n, line in lines if line.strip() and not _ASIDE.match(line)]
    if not any(re.search(r"\d", line) for _, line in content):
        raise InputError("holds no numbers; is it the right file?")
    if all(line.rstrip().find(";") in (-1, len(line.rstrip()) - 1) for _, line in content):
        content = [(n, line.rstrip().removesuffix(";")) for n, line in content]
    delimiter = _delimiter([line for _, line in content[:_SAMPLE] + content[-_SAMPLE:]])
    rows = trimmed(_split(content, delimiter))
    if delimiter != "," or '"' in text:
        rows = with_decimal_points(rows, comma_by_default=delimiter == ";")
    above = [(n, line.lstrip("#% ")) for n, line in lines[: content[0][0] - 1] if "#" in line]
    return Grid(rows, delimiter, next((row.cells for row in _split(above[-1:], delimiter)), ()))


def _delimiter(lines: list[str]) -> str | None:
    """The first mark that most lines of numbers have."""
    bare = [re.sub(r'"[^"]*"', "0", line).translate(_TYPOGRAPHY) for line in lines]
    data = [line for line in bare if re.search(r"\d[\s%,;|]*$", line)] or bare
    for mark in ";\t|,":
        if 2 * sum(mark in line for line in data) >= len(data) and mark in "".join(data[-2:]):
            return None if mark == "," and all(map(_is_spaced, data[-3:])) else mark
    return None


def _is_spaced(line: str) -> bool:
    """Whether spaces separate the cells, and commas lie within numbers, as in 1,5 -2,25."""
    first, *others = cells = line.split()
    loose_comma = any(cell.endswith(",") or cell.startswith(",") for cell in cells)
    labelled = is_word(first) and "," not in first
    return bool(others) and all(map(is_number, cells[labelled:])) and not loose_comma


def _split(content: list[tuple[int, str]], delimiter: str | None) -> list[Row]:
    texts = [line for _, line in content]
    if not all(map(str.isascii, texts)):
        texts = [_GROUPING_SPACE.sub("'", line) if delimiter else line for line in texts]
        texts = [line.translate(_TYPOGRAPHY) for line in texts]
    if delimiter is None:
        texts = [line.replace("\t", " ").strip() for line in texts]
    try:
        split = list(csv.reader(texts, delimiter=delimiter or " ", skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"is not a table of numbers ({error})") from None
    if len(split) != len(content):
        raise InputError("has a quotation mark that its line does not close; close or remove it")
    return [Row(n, [cell.strip() for cell in cells]) for (n, _), cells in zip(content, split)]


def trimmed(rows: list[Row]) -> list[Row]:
    """Without the empty rows, and the empty cells to the right and the left of the table."""
    for _, cells in rows:
        while cells and not cells[-1]:
            cells.pop()
    rows = [row for row in rows if row.cells]
    table = [cells for _, cells in rows if not is_prose(cells)]
    margin = min((next(k for k, cell in enumerate(cells) if cell) for cells in table), default=0)
    if not margin:
        return rows
    return [Row(n, cells if any(cells[:margin]) else cells[margin:]) for n, cells in rows]


def is_prose(cells: list[str]) -> bool:
    """A title or a note: one word, or words among which a number may stand, as in Game 7 again."""
    first, *others = [cell for cell in cells if cell]
    return is_word(first) and (not others or (any(map(is_word, others)) and bool(cells[0])))
