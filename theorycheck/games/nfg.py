"""Gambit's strategic games, in the payoff and the outcome variant."""

import re
from fractions import Fraction
from typing import Any

from theorycheck.core.errors import InputError, at, brief
from theorycheck.core.numbers import MINUS_SIGNS, rational, whole
from theorycheck.games.matrix import Matrix, check_shape

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}]|[^\s,{}"]+|"', re.DOTALL)


def read_nfg(text: str) -> Matrix:
    """Player 1's payoffs in a constant-sum game of two players."""
    items = _nest(text.translate(MINUS_SIGNS))
    header = [str(item).upper() for item in items[:2]]
    groups = [k for k, item in enumerate(items) if isinstance(item, list)]
    if header != ["NFG", "1"] or len(groups) < 2:
        raise InputError('is not a Gambit game; it starts NFG 1 R "title" { players } { … }')
    players, strategies = items[groups[0]], items[groups[1]]
    if len(players) != 2 or len(strategies) != 2:
        raise InputError(f"has {len(players)} players; only games of two players are read")
    m, n = (
        len(s) if isinstance(s, list) else whole(s, "a number of strategies", 1, 10**7)
        for s in strategies
    )
    check_shape((m, n))
    body = _unquoted(items[groups[1] + 1 :])
    if body and isinstance(body[0], list):
        outcomes = [["0", "0"], *(_unquoted(o) if isinstance(o, list) else [] for o in body[0])]
        pairs = [outcomes[whole(k, "an outcome's number", 0, len(outcomes) - 1)] for k in body[1:]]
    else:
        pairs = [body[k : k + 2] for k in range(0, len(body), 2)]
    if len(pairs) != m * n or any(len(pair) != 2 for pair in pairs):
        raise InputError(f"a {m}×{n} game needs {m * n} pairs of payoffs; complete the list")
    payoffs, total = [[Fraction(0)] * n for _ in range(m)], None
    for k, pair in enumerate(pairs):
        j, i = divmod(k, m)
        with at(f"row {i + 1}, column {j + 1}"):
            payoffs[i][j], other = map(rational, pair)
            total = payoffs[i][j] + other if total is None else total
            if payoffs[i][j] + other != total:
                raise InputError(
                    f"the payoffs sum to {brief(payoffs[i][j] + other)} here and to {brief(total)} "
                    "in row 1, column 1; only constant-sum games are read"
                )
    return Matrix.of(payoffs)


def _unquoted(items: list[Any]) -> list[Any]:
    return [item for item in items if not (isinstance(item, str) and item.startswith('"'))]


def _nest(text: str) -> list[Any]:
    stack: list[list[Any]] = [[]]
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == '"' or (token == "}" and len(stack) == 1) or (token == "{" and len(stack) > 3):
            line = text.count("\n", 0, match.start()) + 1
            raise InputError(f"line {line}: {token} has no partner; close or remove it")
        if token == "{":
            stack[-1].append([])
            stack.append(stack[-1][-1])
        elif token == "}":
            stack.pop()
        else:
            stack[-1].append(token)
    if len(stack) > 1:
        raise InputError("a { is never closed; the file may be cut short")
    return stack[0]
