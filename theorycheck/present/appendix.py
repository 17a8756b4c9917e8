"""The assumption checks as LaTeX."""

from theorycheck.core.verdict import Verdict
from theorycheck.present.sections import Fact, Section

_SYMBOLS = {
    "λ": r"\lambda",
    "ε": r"\varepsilon",
    "ψ": r"\psi",
    "Σ": r"\sum",
    "Θ": r"\Theta",
    "∞": r"\infty",
    "^": r"\hat{\ }",
    "≥": r"\ge",
    "≤": r"\le",
    "≠": r"\ne",
    "≡": r"\equiv",
    "≈": r"\approx",
    "→": r"\to",
    "‖": r"\|",
    "·": r"\cdot",
    "×": r"\times",
    "−": "-",
    "²": "^2",
    "₁": "_1",
    "ℓ": r"\ell",
    "″": "''",
    "θ": r"\theta",
    "μ": r"\mu",
    "α": r"\alpha",
    "ν": r"\nu",
    "…": r"\ldots",
    "<": "<",
    ">": ">",
    "|": "|",
    "\\": r"\backslash",
    "~": r"\sim",
}
_WORDS = {"λ_t": r"$\lambda_t$", "A_t": "$A_t$", "E_t": "$E_t$", "C_t": "$C_t$", "X*": "$X^*$"}
_ESCAPES = {char: f"${math}$" for char, math in _SYMBOLS.items()} | {c: "\\" + c for c in "#$%&_{}"}

# The test is true inside a document, so the file compiles alone and can also be \input.
_OPEN = r"""\expandafter\ifx\csname @nodocument\endcsname\relax\def\theorycheckend{}\else
\documentclass{article}\usepackage{amsmath,amssymb}\def\theorycheckend{\end{document}}
\begin{document}\fi
\section*{Checks of the assumptions}
A proof covers all rounds; evidence rests on sampled rounds or on a run.
"""


def escape(text: str) -> str:
    for word, math in _WORDS.items():
        if word in text:
            return math.join(map(escape, text.split(word)))
    return "".join(
        _ESCAPES.get(c, c if " " <= c <= "~" else " " if c.isspace() else "?") for c in text
    )


def _item(content: Verdict | Fact) -> str:
    if isinstance(content, Fact):
        return f"${content.math}$" if content.math else escape(content.text)
    status = f"{content.status} ({content.basis})" if content.basis else content.status
    argument = f". {content.latex}" if content.latex else f": {escape(content.reason)}."
    return rf"\emph{{{status}}}{argument}"


def appendix(parts: list[Section]) -> str:
    lines = [_OPEN]
    for section in parts:
        lines += [rf"\subsection*{{{escape(section.title)}}}", r"\begin{description}"]
        lines += [
            rf"\item[{{{escape(label.strip())}:}}] {_item(row)}" for label, row in section.rows
        ]
        lines += [rf"\item[Note:] {escape(note)}." for note in section.notes]
        lines.append(r"\end{description}")
    return "\n".join([*lines, r"\theorycheckend", ""])
