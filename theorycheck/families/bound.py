"""A number M with ‖A_t‖₁ ≤ M, in the entrywise norm, which also bounds the induced one."""

from heapq import heappop, heappush
from math import inf

import numpy as np
import sympy as sp

from theorycheck.families.chance import Gaussian
from theorycheck.families.entrywise import Entrywise
from theorycheck.families.sources import Function
from theorycheck.families.terms import Sum
from theorycheck.formula.floats import NEGLIGIBLE, TOLERANCE, UndefinedAt, evaluate
from theorycheck.formula.intervals import FARTHEST, Enclosures, halves
from theorycheck.formula.outward import Interval
from theorycheck.games.matrix import Matrix

# The search ends once the bound is this near to a norm that occurs, or after so many cuts.
_NEAR, _MOST_CUTS = 1.01, 400
# Long formulas get fewer cuts. So do large matrices, but enough to isolate one round.
_NODE_WORK, _ENTRY_WORK, _CUTS_FOR_ONE_ROUND = 20_000, 8_000_000, 40
_EPS = float(np.finfo(float).eps)
# NumPy sums pairwise, so that each of at most 4·10^6 entries meets fewer roundings than this.
_SUMMATION_ROUNDINGS = 100


def bound(a: Sum) -> float | None:
    """A bound over all rounds, or None. Nothing bounds the rounds of a Python function, or normal
    noise."""
    if any(isinstance(term.matrix, Function | Gaussian | Entrywise) for term in a.sampled):
        return None
    with np.errstate(all="ignore"):
        found = _over_all_rounds(a) if a.length is None else _over_a_stack(a, a.length)
    return found if found < inf else None


def _over_all_rounds(a: Sum) -> float:
    """The ranges always cover every round, and the one with the largest bound is cut in two."""
    norm, attained = _Norm(a), 0.0
    ranges = [(-norm.over(a.first_round, inf), a.first_round, inf)]
    for _ in range(_cuts(a)):
        largest, first, last = -ranges[0][0], *ranges[0][1:]
        if first == last or first >= FARTHEST:
            break
        attained = max(attained, norm.over(first, first))
        if largest <= _NEAR * attained:
            break
        heappop(ranges)
        for half in halves(first, last):
            heappush(ranges, (-min(largest, norm.over(*half)), *half))
    return -ranges[0][0]


def _cuts(a: Sum) -> int:
    """A count, and not a time, so that every machine finds the same M."""
    terms = [*a.formulas, *a.sampled]
    nodes = 1 + sum(1 for term in terms for _ in sp.preorder_traversal(term.coefficient))
    entries = 1 + len(terms) * a.shape[0] * a.shape[1]
    return min(_MOST_CUTS, _NODE_WORK // nodes, max(_CUTS_FOR_ONE_ROUND, _ENTRY_WORK // entries))


class _Norm:
    def __init__(self, a: Sum) -> None:
        self.shape, self.formulas, self.noise = a.shape, a.formulas, a.sampled
        self.whole = not self.noise and all(_whole(term.matrix) for term in self.formulas)

    def over(self, first: int, last: float) -> float:
        """A bound on the norms of these rounds: each entry lies between `least` and `most`."""
        enclosures = Enclosures(Interval.between(first, last))
        factors = [enclosures.range(term.coefficient).floats() for term in self.formulas]
        least, most, size = np.zeros(self.shape), np.zeros(self.shape), 0.0
        for (low, high), term in zip(factors, self.formulas):
            ends = low * term.matrix.floats, high * term.matrix.floats
            least, most = least + np.minimum(*ends), most + np.maximum(*ends)
            size += max(-low, high) * (abs(term.matrix.floats).sum() + NEGLIGIBLE)
        for term in self.noise:
            draws = Interval.between(term.matrix.low, term.matrix.high)
            low, high = (enclosures.range(term.coefficient) * draws).floats()
            least, most, size = least + low, most + high, size + max(-low, high) * least.size
        total = float(np.maximum(-least, most).sum())
        if self.whole and size < 2**53 and not (np.array(factors) % 1).any():
            return total  # whole numbers, so nothing was rounded
        roundings = len(self.formulas) + len(self.noise) + _SUMMATION_ROUNDINGS
        return float(total + roundings * _EPS * size + NEGLIGIBLE) if size < inf else inf


def _whole(matrix: Matrix) -> bool:
    return not (matrix.floats % 1).any() and (matrix.from_floats or matrix.exact[1] == 1)


def _over_a_stack(a: Sum, length: int) -> float:
    """There are finitely many rounds, so each is looked at."""
    terms, found = [*a.formulas, *a.sampled], 0.0
    step = max(1, 2**20 // (a.shape[0] * a.shape[1]))
    relative = 2 * TOLERANCE + (len(terms) + _SUMMATION_ROUNDINGS) * _EPS
    for first in range(a.first_round, length + 1, step):
        rounds = np.arange(first, min(first + step, length + 1))
        total, error = np.zeros((len(rounds), *a.shape)), np.zeros(len(rounds))
        for term in terms:
            try:
                factors = evaluate(term.coefficient, rounds)[0]
            except UndefinedAt:
                return inf
            if isinstance(term.matrix, Matrix):
                matrices = term.matrix.floats[None]
            else:
                matrices = term.matrix.block(first, len(rounds))
            total += factors[:, None, None] * matrices
            error += (relative * abs(factors) + NEGLIGIBLE) * abs(matrices).sum(axis=(1, 2))
        found = np.maximum(found, (abs(total).sum(axis=(1, 2)) + error).max())
    return float(found)
