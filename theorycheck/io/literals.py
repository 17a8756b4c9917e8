"""Matrices as programs and papers write them: in brackets, or in LaTeX."""

import re

from theorycheck.core.errors import InputError, brief
from theorycheck.core.numbers import MINUS_SIGNS
from theorycheck.io.cells import Row
from theorycheck.io.grids import trimmed
from theorycheck.io.tables import Payoffs, read_table, to_matrix

# A name, a JSON key or a constructor may stand before the brackets: A = np.array([[…]]).
_OPENING = re.compile(
    r"""\s*(\{\s*"[^"]*"\s*:|[\w.]+\s*(:?=|<-))?\s*([\w.]+\s*\(\s*|[A-Z]\w+\[(?=\{))?"""
    r"(?=[\[{][\s\[{\"']*[-+.\d])"
)
_CLOSING = re.compile(r"(\s*,\s*dtype\s*=\s*[\w.'\"]+)?[\s)\]};]*")
_ROW = r"[\[{(]([^\[\]{}()]*)[\]})]"
_NESTED = re.compile(rf"[\[{{]((?:\s*{_ROW}\s*,?)++)\s*[\]}}]")
_FLAT = re.compile(r"\[([^\[\]{}]*)\]")

_ENVIRONMENT = re.compile(
    r"\\begin\{(?P<name>(?:[pbB]|small)?matrix|array|tabular)\*?\}(?P<body>.*?)\\end\{(?P=name)\*?\}",
    re.DOTALL,
)
_COLUMN_TYPES = re.compile(r"\s*(\[\w*\])?\s*\{([^{}]|\{[^{}]*\})*\}")
_DECORATION = re.compile(
    r"\\(hline|(top|mid|bottom)rule|cline\{[^{}]*\}|h?phantom\{[^{}]*\}|displaystyle|[,;:! ])|[$~]"
)
_FRACTION = re.compile(r"\\[dt]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))")
_STYLED = re.compile(r"\\(?:text|math)\w*\{([^{}]*)\}")
_AROUND = re.compile(r"\\(left|right|(begin|end)\{\w+\*?\}|label\{[^{}]*\}|[\[\]])|[\s$()\[\].,]")


def read_literal(text: str) -> Payoffs | None:
    """None if the text is neither in brackets nor in LaTeX."""
    text = text.translate(MINUS_SIGNS)
    if "\\begin{" in text:
        return _latex(re.sub(r"(?<!\\)%.*", "", text))
    code = re.sub(r"(?m)(^\s*%|#|//|```).*", "", text)
    opening = _OPENING.match(code)
    return _bracketed(code[opening.end() :]) if opening else None


def _bracketed(text: str) -> Payoffs:
    if match := _NESTED.match(text):
        rows = re.findall(_ROW, match[1])
    elif match := _FLAT.match(text):
        rows = [row for row in re.split(r"[;\n]", match[1].replace("...\n", " ")) if row.strip()]
    else:
        raise InputError("its brackets do not hold one matrix; write [[1, -1], [-1, 1]]")
    if not _CLOSING.fullmatch(rest := text[match.end() :]):
        raise InputError(f"'{brief(rest.strip())}' follows the matrix; give the matrix alone")
    if "..." in match[1].replace("...\n", ""):
        raise InputError("'...' stands for entries that were not printed; save the whole matrix")
    cells = [row.strip().rstrip(",").split("," if "," in row else None) for row in rows]
    numbered = [Row(k, [cell.strip(" \t\n\"'") for cell in row]) for k, row in enumerate(cells, 1)]
    return Payoffs(to_matrix(numbered, unit="row"))


def _latex(text: str) -> Payoffs:
    found = list(_ENVIRONMENT.finditer(text))
    if len(found) != 1:
        raise InputError(f"holds {len(found)} matrices; give one pmatrix, bmatrix or tabular")
    name, body = found[0]["name"], found[0]["body"]
    if name != "tabular":
        before, after = text[: found[0].start()].rpartition("=")[2], text[found[0].end() :]
        if beside := _AROUND.sub("", before + after):
            raise InputError(f"'{brief(beside)}' stands beside the matrix; give the matrix alone")
    if not name.endswith("matrix") and (types := _COLUMN_TYPES.match(body)):
        body = body[types.end() :]
    lines = re.split(r"\\\\(?:\[[^\]]*\])?", body)
    rows = [Row(k, list(map(_latex_cell, line.split("&")))) for k, line in enumerate(lines, 1)]
    if name.endswith("matrix"):
        return Payoffs(to_matrix([row for row in rows if row.cells != [""]], unit="row"))
    return read_table(trimmed(rows))


def _latex_cell(cell: str) -> str:
    cell = _STYLED.sub(r"\1", _DECORATION.sub("", cell)).replace(r"\%", "%").strip()
    # 1\frac12 is a mixed number, and is left to be refused.
    if (fraction := _FRACTION.search(cell)) and cell.replace(fraction[0], "") in ("", "-", "+"):
        return cell.replace(fraction[0], "/".join(filter(None, fraction.groups())))
    return re.sub(r"^\{([^{}]*)\}$", r"\1", re.sub(r"^- +", "-", cell))
