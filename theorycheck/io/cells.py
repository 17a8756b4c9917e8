"""What a cell of a table is: a number, a word, or something that could be a payoff."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from theorycheck.core.errors import InputError, brief

_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,'/ ]*([eE][+-]?\d+)?\s?%?")
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+\s?%?") for mark in ",."}
# Letters that belong to a value, or to the want of one.
_VALUES = re.compile(
    r"(?i)\b(sqrt|cbrt|exp|log|ln|sin|cos|[dt]?frac|fraction|rational|np|math|float\d*|pi|π"
    r"|nan|inf|infty|infinity|n/?a|none|null|true|false|usd|eur|gbp)(?![a-z])"
    r"|#[a-z/0]+[!?]|^=.*|\be(?=\s*[\^*/+])"
)
_STARTS_LIKE_A_NUMBER = re.compile(r"[^\w#]*\d")


class Row(NamedTuple):
    line: int
    cells: list[str]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    """Only a word is ever taken for a label unasked. (1), $1, 2k, sqrt(2) and nan are none."""
    if _STARTS_LIKE_A_NUMBER.match(cell):
        return False
    return any(map(str.isalpha, _VALUES.sub("", cell))) or bool(re.fullmatch(r"#\d+", cell))


def with_decimal_points(rows: Sequence[Row], comma_by_default: bool) -> list[Row]:
    """The numbers without marks that group digits, and with a point for the decimal mark."""
    if not any("," in text or "'" in text or text.count(".") > 1 for _, r in rows for text in r):
        return list(rows)
    comma = _has_decimal_commas(rows, comma_by_default)
    swap = str.maketrans(",", ".", ".'") if comma else str.maketrans("", "", ",'")
    misplaced = re.compile(rf"[{'.' if comma else ','}'](?!\d{{3}}(?!\d))")

    def plain(cell: str) -> str:
        return cell.translate(swap) if is_number(cell) and not misplaced.search(cell) else cell

    return [Row(line, list(map(plain, cells))) for line, cells in rows]


def _has_decimal_commas(rows: Sequence[Row], by_default: bool) -> bool:
    """One of . and , is the decimal mark of the whole file."""
    witnesses: dict[str, str] = {}
    doubtful = None
    for line, cells in rows:
        for cell in cells:
            if (marks := [mark for mark in ",." if mark in cell]) and is_number(cell):
                last, place = max(marks, key=cell.rfind), f"'{brief(cell)}' on line {line}"
                if len(marks) == 2 or not _GROUPED[last].fullmatch(cell):
                    witnesses.setdefault(last, place)
                elif cell.count(last) > 1:
                    witnesses.setdefault("." if last == "," else ",", place)
                elif last == ",":
                    doubtful = doubtful or place
    if len(witnesses) == 2:
        raise InputError(
            f"{witnesses[',']} has a decimal comma and {witnesses['.']} a decimal point; use one"
        )
    if doubtful and not witnesses and not by_default:
        raise InputError(
            f"in {doubtful} the comma could mark decimals or thousands; write a point, or no mark"
        )
    return "," in witnesses or bool(doubtful and not witnesses)
