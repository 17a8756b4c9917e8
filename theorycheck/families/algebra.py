"""Transposes and Kronecker products in a formula over named matrices."""

import re
from collections.abc import Callable

import numpy as np

from theorycheck.core.errors import InputError
from theorycheck.families.sources import Function
from theorycheck.families.terms import Sum, Term
from theorycheck.games.matrix import Matrix, check_shape

_CALL = re.compile(r"\b(?:np\.|numpy\.)?(transpose|kron)\s*(?=\()", re.IGNORECASE)
_TRANSPOSE = re.compile(
    r"\.T\b|'|ᵀ|(?:\^|\*\*)\s*(?:T\b|\\top\b|⊤|\{\s*(?:T|\\top|\\mathsf\s*\{?T\}?)\s*\})"
)
_TIMES = re.compile(r"\s*(?:⊗|\\otimes\b)\s*")
_NAME = r"[^\W\d]\w*"


def transposed(total: Sum) -> Sum:
    if any(isinstance(term.matrix, Function) for term in total.terms):
        raise InputError("a function cannot be transposed; let it return the transpose")
    terms = (Term(term.coefficient, term.matrix.transposed) for term in total.terms)
    return Sum(total.shape[::-1], tuple(terms))


def kronecker(left: Sum, right: Sum) -> Sum:
    if left.sampled or right.sampled:
        raise InputError(
            "a Kronecker product takes no fresh noise, chain, stack, function or large table of "
            "formulas"
        )
    check_shape(shape := (left.shape[0] * right.shape[0], left.shape[1] * right.shape[1]))
    terms = []
    for one, other in ((one, other) for one in left.formulas for other in right.formulas):
        (a, p), (b, q) = one.matrix.exact, other.matrix.exact
        terms.append(Term(one.coefficient * other.coefficient, Matrix(np.kron(a, b), p * q)))
    return Sum(shape, tuple(terms))


class Algebra:
    """It takes each operation out of a text, and leaves the `name` of its result there."""

    def __init__(
        self, read: Callable[[str], Sum], name: Callable[[Sum], str], is_game: Callable[[str], bool]
    ) -> None:
        self.read, self.name, self.is_game = read, name, is_game

    def without_operations(self, text: str) -> str:
        while call := _CALL.search(text):
            stop = _closing(text, call.end())
            parts = [self.read(part) for part in _arguments(text[call.end() + 1 : stop - 1])]
            if len(parts) != (2 if call[1].lower() == "kron" else 1):
                raise InputError("write transpose(M) with one matrix, and kron(P, Q) with two")
            result = kronecker(*parts) if len(parts) == 2 else transposed(parts[0])
            text = self._put(text, call.start(), stop, result)
        for mark in reversed(list(_TRANSPOSE.finditer(text))):
            start = _operand_before(text, mark.start())
            if self.is_game(operand := text[start : mark.start()]):
                return self.without_operations(
                    self._put(text, start, mark.end(), transposed(self.read(operand)))
                )
        if sign := _TIMES.search(text):
            start, stop = _operand_before(text, sign.start()), _operand_after(text, sign.end())
            result = kronecker(
                self.read(text[start : sign.start()]), self.read(text[sign.end() : stop])
            )
            return self.without_operations(self._put(text, start, stop, result))
        return text

    def _put(self, text: str, start: int, stop: int, result: Sum) -> str:
        return f"{text[:start]} {self.name(result)}{text[stop:]}"


def _depths(text: str) -> np.ndarray:
    return np.cumsum([(char == "(") - (char == ")") for char in text])


def _closing(text: str, start: int) -> int:
    """Where the bracket that opens at `start` has closed."""
    if not (closed := np.flatnonzero(_depths(text[start:]) == 0)).size:
        raise InputError("a bracket is not closed")
    return start + int(closed[0]) + 1


def _arguments(text: str) -> list[str]:
    commas = [k for k, depth in enumerate(_depths(text)) if text[k] == "," and depth == 0]
    return [text[start + 1 : stop] for start, stop in zip([-1, *commas], [*commas, len(text)])]


def _operand_before(text: str, stop: int) -> int:
    if text[:stop].endswith(")"):
        return stop - _closing(text[:stop][::-1], 0)
    found = re.search(f"{_NAME}$", text[:stop])
    return found.start() if found else stop


def _operand_after(text: str, start: int) -> int:
    if text[start:].startswith("("):
        return _closing(text, start)
    found = re.match(_NAME, text[start:])
    return start + (found.end() if found else 0)
