"""Standard output and error, whatever their encoding, and whether or not anyone reads on."""

import codecs
import io
import os
import sys
import unicodedata
from typing import TextIO

from theorycheck.core.errors import printable

_SYMBOLS = {
    "Σ": "sum",
    "∞": "inf",
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    "≡": "=",
    "≈": "~",
    "→": "->",
    "‖": "||",
    "·": "*",
    "×": "x",
    "−": "-",
    "²": "^2",
    "″": "''",
    "√": "sqrt",
}


def _spelled(char: str) -> str:
    if char in _SYMBOLS:
        return _SYMBOLS[char]
    if (words := unicodedata.name(char, "?").split())[0] == "GREEK":
        name = words[-1].lower().replace("lamda", "lambda")
        return name.title() if char.isupper() else name
    plain = unicodedata.normalize("NFKD", char).encode("ascii", "ignore")
    return (plain or char.encode("ascii", "backslashreplace")).decode()


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


def spell_out_symbols() -> None:
    """Where the encoding lacks λ, print lambda."""
    codecs.register_error("theorycheck", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="theorycheck")


def output(text: str) -> None:
    _send(text, sys.stdout)


def message(text: str) -> None:
    _send(printable(text).rstrip() + "\n", sys.stderr)


def _send(text: str, stream: TextIO) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except BrokenPipeError:
        # The reader has seen enough. The files are still to be written, and the status stands.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
