"""Results and progress in a terminal."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from theorycheck.core.errors import printable
from theorycheck.core.verdict import Verdict
from theorycheck.present.sections import Section

_STYLES = {"holds": "green", "fails": "bold red", "unknown": "yellow"}


def _text(text: str, style: str = "") -> Text:
    """Never markup, and never a control sequence."""
    return Text(printable(text), style)


def for_terminal(parts: list[Section]) -> str:
    """In the colours and the width of standard output."""
    console = Console(width=None if sys.stdout.isatty() else 160)
    with console.capture() as captured:
        _show(parts, console)
    return captured.get()


def _show(parts: list[Section], console: Console) -> None:
    width = max((len(label) for part in parts for label, _ in part.rows), default=0)
    for k, section in enumerate(parts):
        table = Table.grid(padding=(0, 2, 0, 0))
        table.add_column(min_width=width + 2, no_wrap=True)
        table.add_column(overflow="fold")
        for label, content in section.rows:
            if isinstance(content, Verdict):
                remedy = f". To mend it, {content.remedy}" if content.remedy else ""
                cell = _text(f"{content.outcome:<18}", _STYLES[content.status])
                cell = Text.assemble(cell, _text(content.reason + remedy))
            else:
                cell = _text(content.text)
            table.add_row(_text(f"  {label}"), cell)
        for note in section.notes:
            table.add_row(_text("  note", "dim"), _text(note))
        console.print(_text("\n" * (k > 0) + f"{section.title} {section.subject}".rstrip(), "bold"))
        for line in console.render_lines(table, pad=False):
            text = Text.assemble(*((part.text, part.style or "") for part in line))
            text.rstrip()
            console.print(text, soft_wrap=True)


def as_text(parts: list[Section]) -> str:
    buffer = io.StringIO()
    _show(parts, Console(file=buffer, width=120, color_system=None, force_jupyter=False))
    return buffer.getvalue().rstrip()


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int | None], None] | None]:
    """On standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn(f"{{task.completed:,}} {unit}"), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
