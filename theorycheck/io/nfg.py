"""Gambit's strategic games, in the payoff and the outcome variant."""

import re
from fractions import Fraction

from theorycheck.core.errors import InputError, at, brief
from theorycheck.core.numbers import MINUS_SIGNS, rational, whole
from theorycheck.games.matrix import Matrix, check_shape
from theorycheck.io.tables import Payoffs

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}]|[^\s,{}"]+|"', re.DOTALL)
_ROUNDING = Fraction(1, 10**14)


def read_nfg(text: str) -> Payoffs:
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
    numbers = []
    for k, pair in enumerate(pairs):
        with at(_place(k, m)):
            numbers.append([rational(payoff) for payoff in pair])
    in_floats = any(re.search("[.eE]", payoff) for pair in pairs for payoff in pair)
    is_exact = _check_constant_sum(numbers, m, _ROUNDING * in_floats)
    matrix = Matrix.of([[own for own, _ in numbers[i::m]] for i in range(m)])
    remark = "the sums differ by float rounding; player 1's payoffs are used as written"
    return Payoffs(matrix, maximised=True, remark=None if is_exact else remark)


def _place(k: int, rows: int) -> str:
    return f"row {k % rows + 1}, column {k // rows + 1}"


def _check_constant_sum(pairs: list[list[Fraction]], rows: int, rounding: Fraction) -> bool:
    """Whether the sums agree exactly. They must agree up to this share of their terms."""
    total, unit = sum(pairs[0], Fraction()), max(abs(payoff) for payoff in pairs[0])
    for k, pair in enumerate(pairs):
        if abs(sum(pair, -total)) > rounding * max(unit, abs(pair[0]), abs(pair[1])):
            raise InputError(
                f"{_place(k, rows)}: the payoffs sum to {brief(sum(pair))} here and to "
                f"{brief(total)} in row 1, column 1; only constant-sum games are read"
            )
    return all(sum(pair) == total for pair in pairs)


def _unquoted(items: list) -> list:
    return [item for item in items if not (isinstance(item, str) and item.startswith('"'))]


def _nest(text: str) -> list:
    stack: list[list] = [[]]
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
