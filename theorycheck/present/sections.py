"""What a result says, once for the terminal, the page and LaTeX."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context
from typing import SupportsFloat

from theorycheck.core.errors import brief
from theorycheck.core.records import Json, exact_text, plain
from theorycheck.core.verdict import Verdict
from theorycheck.present.typeset import Math, Text, typeset

_SHOWN = 12


@dataclass(frozen=True)
class Fact:
    text: str
    math: str | None = None


@dataclass
class Section:
    """`subject` is the user's own text, which ends the title. So are the rows, if `verbatim`."""

    title: str
    rows: list[tuple[str, Verdict | Fact]] = field(default_factory=list)
    notes: Sequence[str] = ()
    subject: str = ""
    verbatim: bool = False

    @property
    def heading(self) -> Text:
        return [*typeset(self.title), *[" ", self.subject] * bool(self.subject)]

    def typeset(self, content: Verdict | Fact) -> Text:
        if isinstance(content, Verdict):
            remedy = f" To mend it, {content.remedy}." if content.remedy else ""
            return typeset(f"{content.reason}.{remedy}")
        if content.math:
            return [Math(content.math)]
        return [content.text] if self.verbatim or "\n" in content.text else typeset(content.text)

    def add(self, label: str, content: object) -> None:
        """A row, unless the content is None."""
        if content is not None:
            shown = content if isinstance(content, Verdict | Fact) else Fact(str(content))
            self.rows.append((label, shown))


def labels(sections: list[Section], meanings: dict[str, str]) -> list[Section]:
    """A key to those of the labels that the sections use."""
    texts = " ".join(
        f"{label} {row.reason if isinstance(row, Verdict) else row.text}"
        for section in sections
        for label, row in section.rows
    )
    key = Section("Labels")
    for label, meaning in meanings.items():
        key.add(label, meaning if label in texts else None)
    return [key] * bool(key.rows)


def listing(title: str, study: Mapping[str, Json]) -> Section:
    """A study's keys, with its matrices as tables."""
    section = Section(title, verbatim=True)
    for name, table in study.items():
        for key, value in table.items() if isinstance(table, dict) else ():
            section.add(f"opponent's {key}" if name == "opponent" else key, _compact(value))
    return section


def _compact(value: Json) -> str:
    if isinstance(value, dict):
        parts = [(key, _compact(item)) for key, item in value.items()]
        if any("\n" in text for _, text in parts):
            return "\n".join(f"{key}:\n{text}" for key, text in parts)
        return ", ".join(f"{key} = {text}" for key, text in parts)
    if not isinstance(value, list):
        return str(value)
    rows = [row for row in value if isinstance(row, list)]
    if not rows or len(rows) < len(value):
        return brief(", ".join(map(_compact, value)), 200)
    if any(isinstance(entry, list) for entry in rows[0]):
        return "\n\n".join(map(_compact, rows[:_SHOWN])) + "\n…" * (len(rows) > _SHOWN)
    if max(len(rows), len(rows[0])) > _SHOWN:
        return f"a {len(rows)}×{len(rows[0])} matrix"
    widths = [max(len(str(entry)) for entry in column) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.rjust, map(str, row), widths)) for row in rows)


def number(value: SupportsFloat) -> str:
    text = f"{float(value):.6g}" if isinstance(plain(value), float) else exact_text(value)
    return text if len(text) <= 24 else f"≈{float(value):.6g}"


def rounded_up(bound: float) -> str:
    """Six digits that are still an upper bound."""
    return f"{float(Context(prec=6, rounding=ROUND_CEILING).create_decimal(bound)):.6g}"


def vector(values: Sequence[SupportsFloat], most: int = 8) -> str:
    more = f", … {len(values) - most} more" if len(values) > most else ""
    return f"({', '.join(map(number, values[:most]))}{more})"
