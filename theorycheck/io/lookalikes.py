"""Tables that are all numbers, and yet may not be one payoff matrix."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from theorycheck.core.errors import InputError
from theorycheck.io.cells import Row

_REMEDY = "if these are all payoffs, write a whole number there with a point, such as 1.0"
_ENTRY = re.compile(r"(?i)payoffs?\d?|values?|val|utility|loss|cost|entry|reward")


def counts(cells: Sequence[str]) -> bool:
    """Whether the cells read 0, 1, … or 1, 2, …."""
    return any(all(cell == str(k) for k, cell in enumerate(cells, first)) for first in (0, 1))


def _rises_evenly(cells: Sequence[str]) -> bool:
    if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(cells)}
    return len(steps) == 1 and steps.pop() > 0


def refuse_numbered_labels(body: Sequence[Row], top: bool, side: bool) -> None:
    """`top` and `side` say which edges are already known to hold labels."""
    rows = [tuple(cells) for _, cells in body]
    columns = list(zip(*rows))
    if not (top or side) and (len(rows) == len(columns) == 2 or rows == columns):
        return
    edges = (top, side, rows, f"line {body[0].line}"), (side, top, columns, "the first column")
    for labelled, other_labelled, lines, place in edges:
        if not labelled and _may_be_labels(lines[0], lines[1:], other_labelled):
            raise InputError(
                f"{place} reads {lines[0][0]}, {lines[0][1]}, …, which could be payoffs, or "
                f"labels such as pandas writes; delete it if it holds labels, or {_REMEDY}"
            )


def _may_be_labels(edge: Sequence[str], rest: Sequence[Sequence[str]], other_has: bool) -> bool:
    if len(edge) < 2 or len(rest) < 2:
        return False
    if other_has:
        return counts(edge) or _rises_evenly(edge)
    stands_out = len(edge) > 4 or all("." in cell for line in rest for cell in line)
    return counts(edge) and (edge[0] == "0" or stands_out or len(rest) == len(edge))


def refuse_long_form(body: Sequence[Row], header: Sequence[str]) -> None:
    """A list of entries: the row, the column, and one payoff or two."""
    if len(body[0].cells) not in (3, 4):
        return
    places = [cells[:2] for _, cells in body]
    named = bool(header) and bool(_ENTRY.fullmatch(header[-1]))
    if named or (len(body) > 3 and _are_places(places)):
        raise InputError(
            "this looks like a list of entries (row, column, payoff); give the matrix, with a "
            f"row for each strategy, or {_REMEDY}"
        )


def _are_places(pairs: list[list[str]]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 10 for pair in pairs for cell in pair):
        return False
    places = [(int(i), int(j)) for i, j in pairs]
    sides = [sorted(set(side)) for side in zip(*places)]
    if len(set(places)) < len(places) or not all(1 < len(side) < len(places) for side in sides):
        return False
    complete = len(places) == len(sides[0]) * len(sides[1])
    ordered = places in (sorted(places), sorted(places, key=lambda place: place[::-1]))
    return complete or (ordered and all(counts(list(map(str, side))) for side in sides))


def refuse_several_matrices(body: Sequence[Row]) -> None:
    rest, width = len(body) - 1, str(len(body[0].cells))
    sizes = [[str(height), width] for height in (rest, rest // 2) if height > 1]
    if body[0].cells in sizes and (rest % 2 == 0 or body[0].cells == sizes[0]):
        raise InputError(
            f"line {body[0].line} could give the size of the matrix; delete it if so, or {_REMEDY}"
        )
    blocks = groupby(enumerate(body), lambda pair: pair[1].line - pair[0])
    heights = [len(list(block)) for _, block in blocks]
    if len(heights) > 1 and len(set(heights)) == 1 and heights[0] > 1:
        raise InputError(
            f"line {body[heights[0] - 1].line + 1} could separate matrices of {heights[0]} rows; "
            "keep one of them, or delete the lines between the rows"
        )
