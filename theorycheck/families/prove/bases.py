"""Regimes whose limit games are all non-degenerate, although they may oscillate."""

from contextlib import suppress
from functools import lru_cache

from flint import arb_mat

from theorycheck.checker.limits import require_basis
from theorycheck.checker.rejection import Rejected
from theorycheck.families.prove.regimes import Regime, rounded
from theorycheck.formula.balls import Undefined, Unsure, compiled
from theorycheck.games.matrix import support
from theorycheck.games.solve import Solution


@lru_cache(maxsize=64)
def firm_solution(regime: Regime) -> Solution | None:
    """That of one limit game, if in every one the equilibrium is unique and has these supports."""
    if regime.limit is not None:
        return regime.limit.solution if regime.limit.solution.nondegenerate else None
    wobbles, symbols = regime.tail.wobbles, set().union(*(w.free_symbols for w in regime.direction))
    sample = next(wobbles.samples(symbols, 1))
    solution = regime.games.nash(rounded(w.xreplace(sample)) for w in regime.direction).solution
    if not solution.nondegenerate:
        return None
    matrices = [matrix.rational() for matrix in regime.games.matrices]

    def is_optimal(cell: dict) -> bool:
        with suppress(Rejected, Undefined, Unsure):
            parts = [arb_mat(m) * compiled(w)(cell) for m, w in zip(matrices, regime.direction)]
            require_basis(sum(parts[1:], parts[0]), support(solution.x), support(solution.y))
            return True
        return False

    return solution if wobbles.everywhere(symbols, is_optimal) else None
