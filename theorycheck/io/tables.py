"""Which cells of a table are payoffs. docs/files.md states these rules for users."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, takewhile

from theorycheck.core.errors import InputError, at, brief
from theorycheck.core.numbers import NUMBER, rational
from theorycheck.games.matrix import Matrix, check_shape
from theorycheck.io import lookalikes
from theorycheck.io.cells import Row, is_number, is_word
from theorycheck.io.grids import is_prose

# A corner cell that names the axes, and so is no strategy.
_AXIS = re.compile(
    r"(?i)(rows?|col(umn)?s?|player.*|strateg(y|ies)|actions?|payoffs?|names?|labels?|index|id"
    r"|no\.?|vs\.?|unnamed: 0|.*\\.*|.*\b(row|player)\b.*/.*)"
)
_SUMMARY = re.compile(
    r"(?i)(\b|_|row|col)(totals?|sums?|means?|averages?|avg|m(in|ax)(im[aui]\w*)?|worst|security"
    r"|guarantee|probabilit\w+|weights?|equilibrium)(\b|_)"
)


@dataclass(frozen=True)
class Payoffs:
    """A matrix from a file. `maximised` is set by a format in which the row player maximises."""

    matrix: Matrix
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()
    maximised: bool = False
    remark: str | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        sides = (("rows", self.row_labels), ("columns", self.column_labels))
        notes = [
            f"taken as labels of the {side}: {brief(', '.join(labels), 120)}"
            for side, labels in sides
            if labels
        ]
        return (*notes, *filter(None, [self.remark]))


def read_table(rows: list[Row]) -> Payoffs:
    rows = _with_corner(_without_prose(rows))
    width = len(rows[-1].cells)
    _check_widths(rows)
    top, side = _labelled_sides([cells for _, cells in rows])
    check_shape((len(rows) - top, width - side))
    column_labels = rows[0].cells[side:] if top else []
    row_labels = [cells[0] for _, cells in rows[top:]] if side else []
    for labels in (row_labels, column_labels):
        _check_labels(labels)
    body = [Row(line, cells[side:]) for line, cells in rows[top:]]
    if not side:
        lookalikes.refuse_long_form(body, column_labels)
    matrix = to_matrix(body, first_column=1 + side)
    lookalikes.refuse_numbered_labels(body, top, side)
    lookalikes.refuse_several_matrices(body)
    return Payoffs(matrix, row_labels, column_labels)


def _without_prose(rows: list[Row]) -> list[Row]:
    """Titles above and notes below. A row of payoffs with a mistake in it is neither."""
    numeric = [cells for _, cells in rows if any(map(is_number, cells))]
    if not numeric:
        raise InputError("holds no numbers; separate them with commas, semicolons, tabs or spaces")
    widths = Counter(len(cells) for cells in numeric if not is_prose(cells))
    width = max(widths or [len(numeric[-1])], key=lambda width: (widths[width], width))
    labelled = any(is_word(cells[0]) and len(cells) == width for cells in numeric[1:])

    def is_aside(row: Row) -> bool:
        if len(row.cells) == width and any(map(is_number, row.cells)):
            return False
        is_caption = is_word(row.cells[0]) and len(row.cells) < width - labelled  # Table 1
        return is_prose(row.cells) or is_caption

    above = len(list(takewhile(is_aside, rows)))
    below = len(list(takewhile(is_aside, reversed(rows[above:]))))
    table = rows[above : len(rows) - below]
    if not table:
        raise InputError("holds no row of numbers; separate them all with the same mark")
    # The last line above may be the header, unless a header with a corner follows.
    header = rows[above - 1].cells if above and table[0].cells[0] else []
    fits = len(header) == width or len(header) == width - 1 > 1
    return [rows[above - 1], *table] if fits and not any(map(is_number, header)) else table


def _with_corner(rows: list[Row]) -> list[Row]:
    """R and pandas print a header without a corner cell."""
    (line, header), body = rows[0], rows[1:]
    if not body or not len(header) == len(body[0].cells) - 1 > 1:
        return rows
    down, worded = [cells[0] for _, cells in body], all(map(is_word, header))
    named, numbered = all(map(is_word, down)), len(down) > 1 and lookalikes.counts(down)
    if (worded and named) or (lookalikes.counts(header) and (named or numbered)):
        return [Row(line, ["", *header]), *body]
    if worded and numbered:
        raise InputError(
            f"line {line} could be a title, or a header over numbered rows; "
            "delete it if it is a title, and otherwise start it with an empty cell"
        )
    return body if worded else rows


def _check_widths(rows: list[Row]) -> None:
    for first, row in pairwise(rows):
        if first.cells[-1] == "*":
            raise InputError(f"line {first.line} is a common factor; multiply the entries by it")
        if len(row.cells) != len(first.cells):
            raise InputError(
                f"line {row.line} has {len(row.cells)} entries, but line {first.line} has "
                f"{len(first.cells)}; give every row the same number, and keep only the matrix"
            )


def _labelled_sides(cells: list[list[str]]) -> tuple[bool, bool]:
    """Whether the first row holds labels, and whether the first column does."""
    corner, across, down = cells[0][0], cells[0][1:], [row[0] for row in cells[1:]]

    if across and down and (not corner or is_word(corner)):
        is_corner = not corner or bool(_AXIS.fullmatch(corner))
        if across == down and len(down) > 1:
            return True, True
        if is_corner and _can_label(across) and _can_label(down):
            return True, True
    return all(map(is_word, cells[0])), bool(across) and all(map(is_word, [corner, *down]))


def _can_label(edge: list[str]) -> bool:
    """Beside a corner, labels are anything but numbers, or numbers that count or rise."""
    if not all(map(NUMBER.fullmatch, edge)):
        return all(edge) and (any(map(is_word, edge)) or not any(map(is_number, edge)))
    rises = all(rational(a) < rational(b) for a, b in pairwise(edge))
    return lookalikes.counts(edge) or (rises and len(edge) > 2)


def _check_labels(labels: list[str]) -> None:
    if labels and _SUMMARY.search(labels[-1]):
        raise InputError(f"'{brief(labels[-1])}' looks like a summary; delete or rename it")
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise InputError(
            f"the label '{brief(repeated[0])}' is repeated, as in a list of entries or of games; "
            "give one matrix, with a row for each strategy"
        )


def to_matrix(rows: Sequence[Row], first_column: int = 1, unit: str = "line") -> Matrix:
    entries = []
    for line, cells in rows:
        try:
            entries.append(list(map(_payoff, cells)))
        except InputError:
            for column, cell in enumerate(cells, first_column):
                with at(f"{unit} {line}: column {column}"):
                    _payoff(cell)
    return Matrix.of(entries)


def _payoff(cell: str) -> Fraction:
    if not cell:
        raise InputError("is empty; fill it, or if it is a corner, use words for the labels")
    return rational(cell[:-1]) / 100 if cell.endswith("%") else rational(cell)
