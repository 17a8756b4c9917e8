"""HTML: a fragment for notebooks, and a self-contained report."""

import base64
import json
from typing import Any

from jinja2 import Environment, PackageLoader
from latex2mathml.converter import convert
from markupsafe import Markup

from theorycheck import __version__
from theorycheck.core.errors import brief
from theorycheck.present.summary import sections


def _math(latex: str) -> Markup:
    """Only LaTeX that the package wrote gets here; names in it are letters and digits."""
    return Markup(convert(latex))


def _prose(latex: str) -> Markup:
    parts = latex.split("$")
    return Markup("").join(_math(part) if k % 2 else part for k, part in enumerate(parts))


_TEMPLATES = Environment(loader=PackageLoader("theorycheck.present", "."), autoescape=True)
_TEMPLATES.filters |= {"math": _math, "prose": _prose}


def fragment(result: Any) -> str:
    return _TEMPLATES.get_template("sections.html").render(sections=sections(result))


def report(result: Any) -> str:
    """The page of a `verify` result. It loads nothing, and runs no script."""
    from theorycheck.present.plots import render

    captions = {
        "gap": "The largest gap of each window, beside the slope of λ_t/t and the fit.",
        "family": "The two quantities that must vanish in a decomposable game, from CVXPY.",
    } | ({"path": "The opening of the path."} if len(result.run.x) == 3 else {})
    pictures = [
        (base64.b64encode(render(result, "svg", kind=kind)).decode(), caption)
        for kind, caption in captions.items()
    ]
    study = result.study.to_toml()
    digits = f" --digits {result.run.digits}" if result.run.digits else ""
    return _TEMPLATES.get_template("report.html").render(
        name=brief(result.study.name),
        sections=sections(result),
        pictures=pictures,
        study=study,
        replayable=not result.study.has_function,
        command=f"theorycheck verify study.toml --rounds {result.run.rounds}{digits}",
        result=base64.b64encode(json.dumps(result.to_dict()).encode()).decode(),
        version=__version__,
    )
