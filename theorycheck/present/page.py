"""HTML: a fragment for notebooks, and a self-contained report."""

import base64
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader
from latex2mathml.converter import convert
from markupsafe import Markup

from theorycheck.core.errors import brief
from theorycheck.core.records import Json
from theorycheck.core.version import VERSION
from theorycheck.present.sections import Section

if TYPE_CHECKING:
    from theorycheck.present.figures import Drawing


def _math(latex: str) -> Markup:
    """Only LaTeX that the package wrote gets here; names in it are letters and digits."""
    return Markup(convert(latex))


def _prose(latex: str) -> Markup:
    parts = latex.split("$")
    return Markup("").join(_math(part) if k % 2 else part for k, part in enumerate(parts))


_TEMPLATES = Environment(loader=PackageLoader("theorycheck.present", "."), autoescape=True)
_TEMPLATES.filters |= {"math": _math, "prose": _prose}


def fragment(sections: list[Section]) -> str:
    return _TEMPLATES.get_template("sections.html").render(sections=sections)


def report(
    *,
    name: str,
    sections: list[Section],
    pictures: Mapping[str, "Drawing"],
    study: str,
    command: str | None,
    record: Json,
) -> str:
    """A page that loads nothing, and runs no script. `pictures` are named by their captions."""
    from theorycheck.present.figures import render

    return _TEMPLATES.get_template("report.html").render(
        name=brief(name),
        sections=sections,
        pictures=[(_encoded(render(draw, "svg")), caption) for caption, draw in pictures.items()],
        study=study,
        command=command,
        result=_encoded(json.dumps(record).encode()),
        version=VERSION,
    )


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()
