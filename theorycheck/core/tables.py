"""Tables of numbers as people save them, for matrices and for gap logs."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from theorycheck.core.errors import InputError, brief
from theorycheck.core.numbers import MINUS_SIGNS, NUMBER

_MISSING = re.compile(r"[+-]?(nan|inf|infinity|n/?a|none|null|#[a-z/0!?]+)", re.IGNORECASE)
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ",."}
_LOOKS_NUMERIC = re.compile(r"[+-]?[.,]?\d[\d.,' /]*([eE][+-]?\d+)?")
_SPACES = str.maketrans("\xa0\u202f\u2009", "   ", "\u200b\ufeff")


@dataclass
class Table:
    """`rows` have equal lengths and use the decimal point; `lines` are their line numbers."""

    header: list[str] | None
    rows: list[list[str]]
    lines: list[int]
    delimiter: str | None


def is_number(cell: str) -> bool:
    """Missing values count too, so that a row of them is refused and not taken for labels."""
    return bool(_LOOKS_NUMERIC.fullmatch(cell) or _MISSING.fullmatch(cell))


def read_table(text: str, column: re.Pattern[str] | None = None) -> Table:
    """If `column` says what a column's name looks like, cells at a row's end may be empty."""
    numbered = list(enumerate(text.translate(MINUS_SIGNS | _SPACES).splitlines(), 1))
    content = [(n, line) for n, line in numbered if line.strip() and not _is_comment(line)]
    if not content:
        raise InputError("holds no numbers")
    delimiter = _delimiter([line for _, line in content[:100] + content[-100:]])
    rows = _cells(content, delimiter)
    if not any(is_number(cell) for _, cells in rows for cell in cells):
        raise InputError("holds no numbers; separate them with commas, semicolons, tabs or spaces")
    used = [cells for _, cells in rows[-200:] if any(map(is_number, cells))] or [rows[0][1]]
    width = Counter(map(len, used)).most_common(1)[0][0]
    while width > 1 and len(rows[-1][1]) != width and _is_prose(rows[-1][1]):
        rows.pop()
    start = _first_data_row([cells for _, cells in rows[:200]], width)
    if start is None:
        raise InputError("holds no row of numbers")
    header = rows[start - 1][1] if start else None
    if header is None and (remarks := [line for n, line in numbered[: rows[0][0]] if "#" in line]):
        header = next((c for _, c in _cells([(0, remarks[-1].lstrip("# "))], delimiter)), None)
        header = header if header and len(header) == width else None
    lines, body = [n for n, _ in rows[start:]], [cells for _, cells in rows[start:]]
    if header and len(header) == width - 1 > 1 and _counts([cells[0] for cells in body]):
        if is_number(body[0][0]) and not is_number(header[0]):
            raise InputError(
                f"line {lines[0] - 1} could be a title, or a header over numbered rows; "
                "delete it if it is a title, and otherwise delete the row numbers"
            )
        header = ["", *header]
    if column and header and any(column.fullmatch(name.lower()) for name in header):
        width = max(width, len(header))
    for line, cells in zip(lines, body):
        if column:
            cells += [""] * (width - len(cells))
        if len(cells) != len(body[0]):
            raise InputError(
                f"line {line} has {len(cells)} entries, but line {lines[0]} has {len(body[0])}; "
                "give every row the same number"
            )
    table = Table(header if header and len(header) == width else None, body, lines, delimiter)
    if delimiter != "," or '"' in text:
        _unify_marks(table)
    return table


def _is_comment(line: str) -> bool:
    line = line.lstrip()
    remark = line.startswith(("#", "%")) and not re.match(r"#[A-Z/0]+[!?]|#N/A", line)
    return remark or line.lower().startswith("sep=")


def _delimiter(lines: list[str]) -> str | None:
    """None stands for runs of spaces."""
    bare = [re.sub(r'"[^"]*"', "x", line) for line in lines]
    data = [line for line in bare if len(re.findall(r"\d", line)) > len(re.findall("[a-z]", line))]
    sample = data or bare
    for mark in ";\t|,":
        if 2 * sum(mark in line for line in sample) > len(sample):
            spaced = mark == "," and all(
                len(cells := line.split()) > 1 and all(map(is_number, cells[1:]))
                and not any(cell.endswith(",") or cell.startswith(",") for cell in cells)
                and not re.search(r"[a-zA-Z].*,", cells[0])
                for line in sample[-3:]
            )  # fmt: skip
            return None if spaced else mark
    return None


def _cells(content: list[tuple[int, str]], delimiter: str | None) -> list[tuple[int, list[str]]]:
    texts = (line if delimiter else line.replace("\t", " ").strip() for _, line in content)
    try:
        split = list(csv.reader(texts, delimiter=delimiter or " ", skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"is not a table of numbers ({error})") from None
    if len(split) != len(content):
        raise InputError("has a quotation mark that its line does not close; close or remove it")
    rows = [(n, [cell.strip() for cell in cells]) for (n, _), cells in zip(content, split)]
    for _, cells in rows:
        while cells and not cells[-1]:
            cells.pop()
    rows = [row for row in rows if row[1]]
    while rows and all(not cells[0] or len(cells) == 1 for _, cells in rows):
        if all(cells[0] for _, cells in rows):
            break
        rows = [(n, cells if cells[0] else cells[1:]) for n, cells in rows]
    return rows


def _is_prose(cells: list[str]) -> bool:
    return not is_number(cells[0]) and not all(map(is_number, cells[1:] or cells))


def _counts(cells: list[str]) -> bool:
    """Whether the cells are names, or 0, 1, … or 1, 2, …."""
    runs = ([str(k + first) for k in range(len(cells))] for first in (0, 1))
    return cells in runs or not any(map(is_number, cells))


def _first_data_row(rows: list[list[str]], width: int) -> int | None:
    """Past the titles and the header. A row of data with a mistake in it is not skipped."""
    labelled = not is_number(rows[-1][0])
    worded = list(takewhile(lambda cells: not is_number(cells[0]), rows))
    start = max(
        (k + 1 for k, cells in enumerate(worded) if not any(map(is_number, cells))), default=0
    )
    start = 0 if labelled else start
    for k, cells in enumerate(rows[start:], start):
        if not any(map(is_number, cells)):
            continue
        if len(cells) == width:
            heading = not cells[0] and _counts(cells[1:])
        elif is_number(cells[0]):
            index = [row[0] for row in rows[k + 1 :]]
            heading = (
                len(cells) == width - 1 > 1 and _counts(cells) and _counts(index) and len(index) > 1
            )
        else:
            heading = _is_prose(cells) or not labelled or len(cells) < width - 1
        if not heading:
            return k
    return None


def _unify_marks(table: Table) -> None:
    """Decide for the whole file which of . and , is the decimal mark; the other groups digits."""
    witnesses: dict[str, str] = {}
    doubtful = None
    for line, cells in zip(table.lines, table.rows):
        for cell in cells:
            marks = [mark for mark in ",." if mark in cell]
            if marks and not (marks == ["."] and "." in witnesses) and is_number(cell):
                last, place = max(marks, key=cell.rfind), f"'{brief(cell)}' on line {line}"
                if len(marks) == 2 or not _GROUPED[last].fullmatch(cell):
                    witnesses.setdefault(last, place)
                elif cell.count(last) > 1:
                    witnesses.setdefault(",."[last == ","], place)
                elif last == ",":
                    doubtful = doubtful or place
    if len(witnesses) == 2:
        raise InputError(
            f"{witnesses[',']} has a decimal comma and {witnesses['.']} a decimal point; use one"
        )
    if doubtful and not witnesses and table.delimiter != ";":
        raise InputError(
            f"in {doubtful} the comma could mark decimals or thousands; write a point, or no mark"
        )
    comma = "," in witnesses or bool(doubtful and not witnesses)
    swap = str.maketrans(",", ".", ". '") if comma else str.maketrans("", "", ", '")
    group = r"[. ']" if comma else r"[, ']"
    misplaced = re.compile(rf"{group}(?!\d{{3}}(?!\d))")
    for cells in table.rows:
        for k, cell in enumerate(cells):
            if (comma or not NUMBER.fullmatch(cell)) and not misplaced.search(cell):
                cells[k] = cell.translate(swap) if is_number(cell) else cell
