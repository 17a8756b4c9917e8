"""The door for formulas: text, numbers and SymPy expressions all come in here."""

import re
from collections.abc import Mapping

import sympy as sp

from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.numbers import rational
from theorycheck.formula.grammar import Parser
from theorycheck.formula.nodes import t
from theorycheck.formula.tokens import tokenize
from theorycheck.formula.writing import source_text

_LEFT_SIDE = re.compile(r"\s*(lambda\s+\w+\s*:|[^=<>!&,]{1,30}?:?=(?!=))")
_LABEL = re.compile(r"(1/)?[A-Za-z]\w*(_\{?\w\}?|\(\w\)|\[\w\])?")
_STEP_LABEL = re.compile(r"eta|lr|step|1/lam")


def as_text(source: object) -> str:
    """`source` as text of the grammar, which is how SymPy's objects are validated too."""
    if isinstance(source, sp.Basic):
        return source_text(source)
    if isinstance(source, str):
        return source
    if callable(source) or isinstance(source, bool | list | tuple | dict | None):
        raise InputError(f'expected a formula such as "t^0.7", not a {type(source).__name__}')
    return str(rational(source))


def split_label(text: str) -> tuple[str, str]:
    """Take "λ_t =" off the front; the rest keeps its positions."""
    if not (match := _LEFT_SIDE.match(text)):
        return "", text
    if match[1].endswith(":"):
        label = ""
    else:
        label = "".join(token.text for token in tokenize(match[1])[:-2])
        if not _LABEL.fullmatch(label) or " if " in match[1]:
            return "", text
    return label, " " * match.end() + text[match.end() :]


def parse(
    source: object, names: Mapping[str, sp.Expr] | None = None, *, free: bool = False
) -> sp.Expr:
    """A formula in the round t. With `free`, unknown names are real parameters."""
    text = as_text(source)
    if len(text) > limits.FORMULA_LENGTH:
        raise InputError(f"the formula is longer than {limits.FORMULA_LENGTH:,} characters")
    text = split_label(text)[1]
    known = {"t": t} | dict(names or {})
    words = {token.text.removeprefix("H_") for token in tokenize(text) if token.kind == "name"}
    if "t" not in words:
        indices = sorted(words & {"n", "k"} - known.keys())
        if len(indices) > 1:
            raise InputError("both n and k could be the round; call the round t")
        known |= dict.fromkeys(indices, t)
    try:
        expr = within(limits.SCHEDULE_SECONDS, Parser(text, known, free).parse)
    except (Undecided, RecursionError):
        raise InputError("the formula is too intricate to read; simplify it") from None
    if expr.has(sp.I):
        raise InputError("the formula is complex; it must be a real number")
    if expr is sp.nan or expr.has(sp.zoo, sp.oo, -sp.oo):
        raise InputError("the formula is undefined: it divides by zero, or takes log(0)")
    return expr


def constant(source: object, names: Mapping[str, sp.Expr] | None = None) -> sp.Expr:
    value = parse(source, names)
    if value.free_symbols or not value.is_real:
        raise InputError(f"'{source}' must be a real number that does not depend on t")
    return value


def parse_schedule(
    schedule: object,
    step: object,
    names: Mapping[str, sp.Expr] | None = None,
    *,
    free: bool = False,
) -> sp.Expr:
    """λ_t, from itself or from the step 1/λ_t."""
    if (schedule is None) == (step is None):
        raise InputError("give either the schedule λ_t or the step 1/λ_t")
    text = as_text(step if schedule is None else schedule)
    expr = parse(text, names, free=free)
    label = split_label(text)[0]
    if step is None and _STEP_LABEL.match(label):
        raise InputError(f"'{label}' names a step, but the schedule is λ_t; give it as the step")
    if step is not None and label.startswith("lam"):
        raise InputError(f"'{label}' names λ_t, but the step is 1/λ_t; give it as the schedule")
    if expr.is_zero:
        raise InputError("the formula is zero in every round; it must be positive")
    return expr if step is None else 1 / expr
