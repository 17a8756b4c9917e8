"""One stream of tokens from Python, NumPy, LaTeX and Unicode spellings."""

import re
import unicodedata
from typing import NamedTuple

from theorycheck.core.errors import InputError
from theorycheck.core.numbers import MINUS_SIGNS
from theorycheck.formula.functions import FUNCTIONS


class Token(NamedTuple):
    kind: str  # "number", "name", "sign" or "end"
    text: str
    position: int


_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᐟ˙⋅·ᵗⁿᵏᵃᵅ", "0123456789+-/...tnkaα")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₜₙₖ", "0123456789tnk")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵗⁿᵏᵃᵅ"
_PATTERN = re.compile(
    rf"""
      (?P<skip>\s+|\$|`|\\[,;:!\ ()\[\]]|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![a-z])
        |(?:np|numpy|math(?!\.remainder)|sp|sympy|torch|tf|jnp|mp|mpmath|scipy|special)\.(?=[A-Za-z]))
    | (?P<raised>[⁺⁻]?[{_RAISED}]+(?:[ᐟ˙⋅·][{_RAISED}]+)?)
    | (?P<lowered>[₀-₉ₜₙₖ]+)
    | (?P<vulgar>[¼½¾⅐-⅞])
    | (?P<number>(?:[0-9]+(?:_[0-9]{{3}})*\.?[0-9]*|\.[0-9]+)(?:[eE][-−+]?[0-9]+)?)
    | \\(?P<environment>begin|end)\{{d?cases\}}
    | \\(?:operatorname|mathrm|mathit|text|textrm)\s*\{{\s*(?P<word>[A-Za-z]+)\s*\}}
    | (?P<command>\\[A-Za-z]+)
    | (?P<name>[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*|[Α-ωϵ])
    | (?P<sign>\*\*|//|<=|>=|==|!=|:=|&&|\\\\|\\[{{}}]|[-+*/^%!()\[\]{{}},<>=&|~_:√∛⌊⌋⌈⌉·⋅×∗÷≤≥≠∞⁄])
    """,
    re.VERBOSE,
)
_SAME = {
    spelling: sign
    for sign, spellings in {
        "*": r"· ⋅ × ∗ \cdot \times \ast",
        "/": r"÷ ⁄ \div",
        "^": "**",
        "%": r"\bmod \mod",
        "<=": r"≤ \le \leq \leqslant",
        ">=": r"≥ \ge \geq \geqslant",
        "!=": r"≠ \ne \neq",
        "<": r"\lt",
        ">": r"\gt",
        "=": r":= \coloneqq",
        "&": r"&& and \land \wedge",
        "or": r"or \lor \vee",
        "~": "not",
        "if": "if",
        "else": "else",
        "(": r"\{",
        ")": r"\}",
        "|": r"\lvert \rvert \vert",
        "⌊": r"\lfloor",
        "⌋": r"\rfloor",
        "⌈": r"\lceil",
        "⌉": r"\rceil",
        "√": r"\sqrt",
        "frac": r"\frac \dfrac \tfrac",
        "binom": r"\binom",
    }.items()
    for spelling in spellings.split()
}


def greek(name: str) -> str:
    """α and \\alpha both become alpha, and Δ and \\Delta both become Delta."""
    if len(name) == 1 and "GREEK" in unicodedata.name(name, ""):
        word = unicodedata.name(unicodedata.normalize("NFKC", name)).split()[-1]
        word = word.replace("LAMDA", "LAMBDA")
        return word.title() if name.isupper() else word.lower()
    return name.lstrip("\\").replace("varepsilon", "epsilon")


def _is_command(text: str) -> bool:
    """An unknown command must not pass for a parameter."""
    name = greek(text).lower()
    return text in _SAME or name in FUNCTIONS or name in GREEK


GREEK = {greek(chr(letter)) for letter in range(ord("α"), ord("ω") + 1)}


def fault(text: str, position: int, problem: str) -> InputError:
    start = max(0, position - 40)
    shown = re.sub(r"[\x00-\x1f\x7f]", " ", text[start : position + 40])
    pointer = " " * (position - start) + "^"
    return InputError(f"at position {position + 1}: {problem}\n  {shown}\n  {pointer}")


def tokenize(text: str) -> list[Token]:
    text = text.translate(MINUS_SIGNS)
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        if not (match := _PATTERN.match(text, position)):
            raise fault(text, position, f"{text[position]!r} has no meaning here; remove it")
        kind = str(match.lastgroup)
        if match[kind] in (r"\sum", r"\prod", "Sum", "Product"):
            raise fault(text, position, "sums and products are not read; write a closed form")
        if kind == "command" and not _is_command(match[kind]):
            raise fault(text, position, f"{match[kind]} is not understood; write the formula alone")
        tokens += [Token(*pair, position) for pair in _expand(kind, match[kind])]
        position = match.end()
    return [*tokens, Token("end", "", len(text))]


def _expand(kind: str, text: str) -> list[tuple[str, str]]:
    def group(inner: str) -> list[tuple[str, str]]:
        return [("sign", "{"), *(token[:2] for token in tokenize(inner)[:-1]), ("sign", "}")]

    if kind == "skip":
        return []
    if kind == "raised":
        return [("sign", "^"), *group(text.translate(_SUPERSCRIPTS))]
    if kind == "lowered":
        return [("sign", "_"), *group(text.translate(_SUBSCRIPTS))]
    if kind == "vulgar":
        return group(unicodedata.normalize("NFKC", text))
    if kind == "number":
        return [(kind, text.replace("_", ""))]
    if text == "∞":
        return [("name", "oo")]
    if text in _SAME or kind in ("sign", "environment"):
        return [("sign", _SAME.get(text, text))]
    if text.startswith("log_"):
        return [("name", "log"), ("sign", "_"), *group(text[4:])]
    return [("name", greek(text))]
