"""Axes to draw on, and files to save them in."""

import io
from collections.abc import Callable
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from theorycheck.core.errors import InputError
from theorycheck.io import outputs
from theorycheck.io.text import PathLike

Drawing = Callable[[Axes], object]
SIZE = 6.4, 4.2
FORMATS = ("png", "svg", "pdf")


def prepared(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=SIZE, layout="constrained").subplots()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def render(draw: Drawing, format_: str) -> bytes:
    figure, buffer = Figure(figsize=SIZE, layout="constrained"), io.BytesIO()
    draw(figure.subplots())
    # Publishers refuse the Type 3 fonts that are the default.
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(buffer, format=format_, dpi=200)
    return buffer.getvalue()


def save(draw: Drawing, path: PathLike) -> None:
    outputs.write(path, render(draw, picture_format(path)), outputs.PICTURE)


def picture_format(path: PathLike) -> str:
    if (ending := Path(path).suffix.lower()[1:]) not in FORMATS:
        raise InputError(f"{path}: a picture's name ends in .png, .svg or .pdf")
    return ending
