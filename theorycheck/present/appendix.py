"""A result as LaTeX."""

from theorycheck.core.verdict import Verdict
from theorycheck.present.document import Document
from theorycheck.present.sections import Fact, Section
from theorycheck.present.typeset import SYMBOLS, Math, Text

_IN_MATH = SYMBOLS | {"<": "<", ">": ">", "|": "|", "\\": r"\backslash", "~": r"\sim"}
_IN_MATH |= {"^": r"\hat{\ }", "*": "*", "∎": r"\square"}
_ESCAPES = {char: f"${tex}$" for char, tex in _IN_MATH.items()} | {c: "\\" + c for c in "#$%&_{}"}

# The test is true inside a document, so the file compiles alone and can also be \input.
_OPEN = r"""\expandafter\ifx\csname @nodocument\endcsname\relax\def\theorycheckend{}\else
\documentclass{article}\usepackage{amsmath,amssymb}\def\theorycheckend{\end{document}}
\begin{document}\fi
\begingroup\sloppy"""


def escape(text: str) -> str:
    return "".join(
        _ESCAPES.get(c, c if " " <= c <= "~" else " " if c.isspace() else "?") for c in text
    )


def _written(text: Text) -> str:
    return "".join(f"${part.tex}$" if isinstance(part, Math) else escape(part) for part in text)


def proof(title: str, document: Document) -> str:
    lines = [rf"\section*{{{escape(title)}}}"]
    for block in document:
        if isinstance(block, Math):
            lines.append(rf"\[ {block.tex} \]")
        else:
            lead = rf"\par\medskip\noindent\textbf{{{escape(block.label)}}} " if block.label else ""
            lines.append(lead + _written(block.text))
    return _file(lines)


def listing(sections: list[Section]) -> str:
    lines = []
    for section in sections:
        lines += [rf"\subsection*{{{_written(section.heading)}}}", r"\begin{description}"]
        for label, row in [*section.rows, *(("note", Fact(note)) for note in section.notes)]:
            status = rf"\emph{{{row.outcome}}}. " if isinstance(row, Verdict) else ""
            name = _written(section.typeset(Fact(label.strip())))
            lines.append(rf"\item[{{{name}:}}] {status}{_written(section.typeset(row))}")
        lines.append(r"\end{description}")
    return _file(lines)


def _file(lines: list[str]) -> str:
    return "\n".join([_OPEN, *lines, r"\par\endgroup\theorycheckend", ""])
