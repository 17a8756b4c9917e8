"""HTML: a fragment for notebooks, and a self-contained report."""

import base64
import json
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader
from latex2mathml.converter import convert
from markupsafe import Markup

from theorycheck.core.errors import brief
from theorycheck.core.records import Json
from theorycheck.core.version import VERSION
from theorycheck.present.document import Document
from theorycheck.present.sections import Fact, Section
from theorycheck.present.typeset import Math, Text, typeset

if TYPE_CHECKING:
    from theorycheck.present.figures import Drawing


def _math(latex: str, display: str = "inline") -> Markup:
    """Only LaTeX that the package wrote gets here; names in it are letters and digits."""
    return Markup(convert(latex, display=display))


def _written(text: Text) -> Markup:
    return Markup("").join(_math(part.tex) if isinstance(part, Math) else part for part in text)


_TEMPLATES = Environment(loader=PackageLoader("theorycheck.present", "."), autoescape=True)
_TEMPLATES.filters |= {"math": _math, "display": partial(_math, display="block")}
_TEMPLATES.filters |= {"written": _written, "typeset": lambda text: _written(typeset(text))}
_TEMPLATES.globals["Fact"] = Fact


def fragment(sections: list[Section], proof: Document) -> str:
    return _TEMPLATES.get_template("sections.html").render(sections=sections, proof=proof)


def report(
    *,
    name: str,
    sections: list[Section],
    proof: Document,
    pictures: Mapping[str, Drawing],
    study: str,
    command: str | None,
    record: Json,
) -> str:
    """A page that loads nothing, and runs no script. `pictures` are named by their captions."""
    from theorycheck.present.figures import render

    return _TEMPLATES.get_template("report.html").render(
        name=brief(name),
        sections=sections,
        proof=proof,
        pictures=[(_encoded(render(draw, "svg")), caption) for caption, draw in pictures.items()],
        study=study,
        command=command,
        result=_encoded(json.dumps(record).encode()),
        version=VERSION,
    )


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()
