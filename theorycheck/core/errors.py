"""The ways in which a question goes unanswered."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the place and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class NotCovered(InputError):
    """The study is valid, but lies outside what can be exported to Coq."""


class Undecided(Exception):
    """A prover cannot settle a step. Users see it as the verdict "unknown"."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error.__cause__


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a name that is not one of `choices`."""
    by_lower = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), by_lower, n=1):
        return f"did you mean '{by_lower[close[0]]}'?"
    return "choose from " + ", ".join(by_lower.values())


def printable(text: str) -> str:
    """Without the characters that a terminal would obey, or that reorder a line."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text)


def brief(value: object, width: int = 60) -> str:
    """`value` as text that fits in a message."""
    text = str(value)
    return text if len(text) <= width else text[: width - 1] + "…"
