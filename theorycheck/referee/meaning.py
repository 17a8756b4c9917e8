"""Whether two texts that SymPy printed say the same."""

import re

import sympy as sp

from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided
from theorycheck.formula.reading import parse

# What stands between the formulas of "Θ(t) for sin(t) > 0 and t ≡ 1 (mod 2), Θ(1) for …".
_WORDS = re.compile(r"( for | and | with |(?:^|, )Θ| ≡ .*?\)| [=≠] |, and so on)")


def same_meaning(recorded: object, found: object) -> bool:
    if not (isinstance(recorded, str) and isinstance(found, str)):
        return False
    ours, theirs = _WORDS.split(found), _WORDS.split(recorded)
    return len(ours) == len(theirs) and all(map(_same_formula, ours, theirs))


def _same_formula(*texts: str) -> bool:
    if texts[0] == texts[1]:
        return True
    try:
        one, other = (parse(_unquoted(text), free=True) for text in texts)
        return within(limits.SCHEDULE_SECONDS, lambda: _equal(one, other))
    except InputError, Undecided:
        return False


def _unquoted(text: str) -> str:
    return re.sub(r"Symbol\('(\w+)'\)", r"\1", text)


def _equal(one: sp.Expr, other: sp.Expr) -> bool:
    one, other = (expr.replace(lambda node: node.is_Relational, _normal) for expr in (one, other))
    return bool(one == other or sp.simplify(one - other) == 0)


def _normal(relation: sp.Rel) -> sp.Basic:
    """a > 3/4, 3/4 < a and 4a − 3 > 0 become one."""
    difference = sp.expand(relation.lhs - relation.rhs).as_content_primitive()[1]
    return relation.func(difference, 0).canonical
