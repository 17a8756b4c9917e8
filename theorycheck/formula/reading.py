"""The door for formulas: text, numbers and SymPy expressions all come in here."""

import re
from collections.abc import Mapping
from fractions import Fraction

import sympy as sp

from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided
from theorycheck.core.numbers import rational
from theorycheck.formula.grammar import Parser
from theorycheck.formula.heading import Heading, read_heading, round_name
from theorycheck.formula.nodes import t
from theorycheck.formula.writing import source_text

type Formula = str | int | float | Fraction | sp.Expr

_STEP_LABEL = re.compile(r"eta|lr|step|learning")


def as_text(source: object) -> str:
    """`source` as text of the grammar, which is how SymPy's objects are validated too."""
    if isinstance(source, sp.Basic):
        return source_text(source)
    if isinstance(source, str):
        return source
    if callable(source) or isinstance(source, bool | list | tuple | dict | None):
        raise InputError(f'expected a formula such as "t^0.7", not a {type(source).__name__}')
    return str(rational(source))


def parse(
    source: object, names: Mapping[str, sp.Expr] | None = None, *, free: bool = False
) -> sp.Expr:
    """A formula in the round t. With `free`, unknown names are real parameters."""
    text = as_text(source)
    if len(text) > limits.FORMULA_LENGTH:
        raise InputError(f"the formula is longer than {limits.FORMULA_LENGTH:,} characters")
    heading = read_heading(text)
    parser = Parser(heading.body, round_name(heading, names or {}), names or {}, free)
    try:
        expr = within(limits.SCHEDULE_SECONDS, parser.parse)
    except Undecided, RecursionError:
        raise InputError("the formula is too intricate to read; simplify it") from None
    return real(expr)


def real(expr: sp.Expr) -> sp.Expr:
    if expr.has(sp.I):
        raise InputError("the formula is complex; it must be a real number")
    if expr is sp.nan or expr.has(sp.zoo, sp.oo, -sp.oo):
        raise InputError("the formula is undefined: it divides by zero, or takes log(0)")
    return expr


def infinity(source: object) -> sp.Expr | None:
    """∞ or −∞, if the source is a way of writing one."""
    text = str(source).strip().lower().replace("−", "-")
    is_infinite = text.lstrip("+-") in ("oo", "inf", "infty", "infinity", "∞", "\\infty")
    return None if not is_infinite else -sp.oo if text[0] == "-" else sp.oo


def constant(source: object, names: Mapping[str, sp.Expr] | None = None) -> sp.Expr:
    value = parse(source, names)
    for symbol in value.free_symbols - {t}:
        raise InputError(f"'{symbol}' is free, but a number is needed here; give it a value")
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
    _check_label(read_heading(text), is_step=step is not None)
    if free and expr.free_symbols and not expr.has(t):
        name = min(symbol.name for symbol in expr.free_symbols)
        raise InputError(
            f"the formula has no round, so '{name}' could be the round or a constant; "
            "call the round t, or give the constant a value"
        )
    if expr == 0:
        raise InputError("the formula is zero in every round; it must be positive")
    return expr if step is None else 1 / expr


def _check_label(heading: Heading, is_step: bool) -> None:
    label = heading.label.lower()
    if not (_STEP_LABEL.match(label) or label.startswith("lam")):
        return
    names_step = label.startswith("lam") == heading.inverse
    shown = "1/" * heading.inverse + heading.label
    if names_step and not is_step:
        raise InputError(f"'{shown}' names a step, but the schedule is λ_t; give it as the step")
    if is_step and not names_step:
        raise InputError(f"'{shown}' names λ_t, but the step is 1/λ_t; give it as the schedule")
