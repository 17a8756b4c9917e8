"""What stands before a formula, such as "η_i =" or "lambda epoch:", and which name is the round."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import sympy as sp

from theorycheck.core.errors import InputError
from theorycheck.formula.functions import FUNCTIONS
from theorycheck.formula.tokens import Token, tokenize

_LAMBDA = re.compile(r"\s*lambda\s+(\w+)\s*:(?!=)")
_LEFT_SIDE = re.compile(r"\s*[^=<>!&,]{1,30}?:?=(?!=)")
_NAME = r"[A-Za-z][A-Za-z0-9]*"
_LABEL = re.compile(
    rf"(?P<inverse>1/)?(?P<name>{_NAME}(_[A-Za-z0-9]+)*?)"
    rf"(_\{{?(?P<subscript>[A-Za-z0-9]+)\}}?|(\^\{{)?[(\[](?P<argument>\w+)[)\]]\}}?)?"
)
_COUNTERS = re.compile(
    r"(?i)((global|current|cur|last)_?)?(epoch|step|iter|iteration|round|episode|time|timestep)"
    r"(_?(idx|index|num|count))?|it|itr"
)
# Beside one of these, n or k may count rows or players while the other name counts rounds.
_HORIZONS = re.compile(r"(?i:.*(epochs|steps|iters|iterations|rounds|episodes|horizon))|[TNKij]")


@dataclass(frozen=True)
class Heading:
    """`label` is what the formula is called, and `round` the name that it declares the round.

    `body` is the text with blanks for the heading, so that positions in messages stay right.
    """

    body: str
    label: str = ""
    inverse: bool = False
    round: str | None = None


def read_heading(text: str) -> Heading:
    label, inverse, declared = "", False, None
    if (left := _LEFT_SIDE.match(text)) and not (_LAMBDA.match(text) or " if " in left[0]):
        written = "".join(token.text for token in tokenize(left[0])[:-2])
        match = _LABEL.fullmatch(written)
        if not match and sum(map(written.count, "([{")) == sum(map(written.count, ")]}")):
            raise InputError(
                "an equation or a recurrence is not solved; write λ_t alone on the left, "
                "and a closed form in t on the right, or == for a condition"
            )
        if match:
            text = " " * left.end() + text[left.end() :]
            label, inverse = written.removeprefix("1/"), bool(match["inverse"])
            declared = _declared(match, _words(tokenize(text)))
    if function := _LAMBDA.match(text):
        text = " " * function.end() + text[function.end() :]
        declared = tokenize(function[1].strip("_") or "t")[0].text
    return Heading(text, label, inverse, declared)


def _declared(label: re.Match[str], words: set[str]) -> str | None:
    """η_i and lr(s) declare the round; η_0 and step_size do not."""
    index = label["argument"] or label["subscript"]
    if label[0] in words:
        raise InputError(f"'{label[0]}' is on both sides, as in a recurrence; write a closed form")
    if not index or index[0].isdigit():
        return None
    return index if label["argument"] or len(index) == 1 or index in words else None


def _words(tokens: list[Token]) -> set[str]:
    """The names that stand for numbers. H_n is a harmonic number."""
    return {
        token.text.removeprefix("H_")
        for token, after in zip(tokens, tokens[1:])
        if token.kind == "name" and after.text != "_" and not _is_call(token, after)
    }


def _is_call(token: Token, after: Token) -> bool:
    return token.text.lower() in FUNCTIONS and after.text in ("(", "[", "{")


def round_name(heading: Heading, defined: Mapping[str, sp.Expr]) -> str:
    """The declared round; else t; else n or k, where no other name could be meant."""
    words = _words(tokenize(heading.body))
    free = words - defined.keys()
    if heading.round in words & defined.keys() and defined[heading.round].is_number:
        raise InputError(f"'{heading.round}' is both the round and a parameter; call the round t")
    if heading.round and heading.round not in defined:
        name, rivals = heading.round, free & {"t"}
    elif "t" in words or not free & {"n", "k"}:
        name, rivals = "t", set()
    else:
        name = "n" if "n" in free else "k"
        rivals = free & {"k"} | set(filter(_HORIZONS.fullmatch, free))
        if "T" in words and defined.get("T", sp.S.One).is_number:
            rivals.add("T")
    if name in words:
        rivals |= set(filter(_COUNTERS.fullmatch, free))
    if rivals := rivals - {name}:
        raise InputError(f"both {name} and {min(rivals)} could be the round; call the round t")
    return name
