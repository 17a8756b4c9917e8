"""Conditions as a person writes them, such as 1/2 < α ≤ 1 and α + β > 1."""

from collections import defaultdict
from collections.abc import Callable

import sympy as sp
from sympy.printing.pretty.pretty_symbology import greek_unicode

from theorycheck.formula.writing import latex, pretty

_TEXT = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
_TEX = _TEXT | {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_GREEK = {**greek_unicode, "eps": "ε"}


def lettered(expr: sp.Expr) -> str:
    letters = {s: sp.Symbol(_GREEK.get(s.name, s.name)) for s in expr.free_symbols}
    return pretty(expr.xreplace(letters)).replace("oo", "∞")


def in_words(condition: sp.Basic) -> str:
    return _worded(condition, lambda chain: _chain(chain, lettered, _TEXT))


def in_latex(condition: sp.Basic) -> str:
    """Text, with its formulas between dollar signs."""
    return _worded(condition, lambda chain: f"${_chain(chain, latex, _TEX)}$")


def _worded(condition: sp.Basic, show: Callable[[list[sp.Rel]], str]) -> str:
    if condition in (sp.true, sp.false):
        return "always" if condition else "never"
    one, *others = sp.Or.make_args(condition)
    if (
        len(others) == 1
        and {type(one), type(others[0])} == {sp.Lt, sp.Gt}
        and one.args == others[0].args
    ):
        return show([sp.Ne(*one.args)])
    alternatives = []
    for term in sp.Or.make_args(condition):
        chains: dict[sp.Expr, list[sp.Rel]] = defaultdict(list)
        for relation in sp.And.make_args(term):
            chains[relation.lhs].append(relation)
        ordered = sorted(chains, key=lambda side: (len(side.free_symbols), str(side)))
        alternatives.append(" and ".join(show(chains[side]) for side in ordered))
    return ("; or " if any(" and " in one for one in alternatives) else " or ").join(
        sorted(alternatives, key=lambda text: ("=" in text, text))
    )


def _chain(relations: list[sp.Rel], show: Callable[[sp.Expr], str], signs: dict[str, str]) -> str:
    """They have one left side, and a number on the right."""
    *lower, last = sorted(relations, key=lambda relation: relation.rhs)
    left, right = last.lhs, last.rhs
    if not lower and right == 0 and left.is_Add:
        negative, positive = sp.sift(
            left.args, lambda term: term.could_extract_minus_sign(), binary=True
        )
        left, right = sp.Add(*positive), -sp.Add(*negative)
    before = "".join(f"{show(one.rhs)} {signs[one.reversed.rel_op]} " for one in lower)
    return f"{before}{show(left)} {signs[last.rel_op]} {show(right)}"
