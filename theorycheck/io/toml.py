"""TOML as it is written. Strings and comments are never touched."""

import re
import tomllib
from decimal import Decimal

from theorycheck.core.errors import InputError, brief
from theorycheck.core.numbers import MINUS_SIGNS
from theorycheck.io.text import PathLike, read_text

_BASIC = r'"""(?:[^\\]|\\.)*?"{3,5}|"(?:[^"\\\n]|\\.)*+"'
_TOKEN = re.compile(
    rf"(?P<basic>{_BASIC})|'''.*?'{{3,5}}|'[^'\n]*'|#[^\n]*"
    r"|(?P<curly>“[^\n“”\"]*”|‘[^\n‘’']*’)|(?P<other>[^\x00-\x7f])",
    re.DOTALL,
)
# A word processor's marks are no TOML outside strings, so mending them there changes no meaning.
_PLAIN = MINUS_SIGNS | str.maketrans("\xa0“”‘’", " \"\"''")
# TOML reads the start of these commands as a backspace, a form feed, a newline, a return or a tab.
_SWALLOWED = re.compile(
    r"(?<!\\)(?:\\\\)*(\\(?:[bf][a-z]+|n(?:u|eq?|ot|abla)|r(?:ho|ight|floor|ceil|vert|m)"
    r"|t(?:heta|au|imes|ext[a-z]*|anh?|frac|o|ilde)))(?![a-z])"
)
_SINGLE_QUOTES = r"LaTeX and Windows paths go in single quotes, as in '\frac{t}{2}'"


def read_toml(path: PathLike) -> dict[str, object]:
    text = _TOKEN.sub(_checked, read_text(path))
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError) as error:
        hint = f"formulas and fractions go in quotes, and {_SINGLE_QUOTES}"
        raise InputError(f"is not valid TOML: {error}; {hint}") from None


def _checked(token: re.Match[str]) -> str:
    text = token[0]
    if token["basic"] and (command := _SWALLOWED.search(text)):
        line = token.string.count("\n", 0, token.start()) + 1
        raise InputError(
            f"line {line}: in double quotes {brief(command[1])} loses its start; {_SINGLE_QUOTES}"
        )
    if token["curly"]:
        return text[0].translate(_PLAIN) + text[1:-1] + text[-1].translate(_PLAIN)
    return text.translate(_PLAIN) if token["other"] else text
