"""What is known of C_t and λ_t whatever the split. Each fact raises Undecided where it is not."""

from collections.abc import Callable, Iterable

import numpy as np
import sympy as sp

from theorycheck.asymptotics.bounds import is_summable
from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.size import Size, size_of
from theorycheck.asymptotics.tail import Tail
from theorycheck.core.errors import Undecided
from theorycheck.dynamics.mirrors.geometries import spread
from theorycheck.dynamics.mirrors.maps import MirrorMap
from theorycheck.families.prove.regimes import Games
from theorycheck.families.splitting import splits
from theorycheck.families.terms import Family, Sum
from theorycheck.formula.balls import compare
from theorycheck.formula.nodes import t
from theorycheck.games.matrix import Matrix
from theorycheck.theorems.premises import Premises, fact


def require(condition: object, doubt: str) -> None:
    if not condition:
        raise Undecided(doubt)


def envelope(formulas: Iterable[sp.Expr]) -> Scale | None:
    """They are all O(this). None stands for zero."""
    return Size.largest(map(size_of, formulas)).upper


def is_below(scale: Scale | None, bound: Scale) -> bool:
    return scale is None or scale < bound


def has_finite_total(scale: Scale | None) -> bool:
    return scale is None or is_summable(Tail(), scale)


def coefficients(part: Sum) -> list[sp.Expr]:
    return [*(term.coefficient for term in part.formulas), *part.noise_sizes]


def changes(formulas: Iterable[sp.Expr]) -> list[sp.Expr]:
    return [f - f.xreplace({t: t - 1}) for f in formulas]


@fact
def whole(study: Premises) -> Sum:
    c = study.family.family.c
    require(not c.opaque, "no formula describes the game")
    return c


@fact
def games(study: Premises) -> Games:
    """C_t without its noise."""
    return Games(whole(study).formulas)


@fact
def noise(study: Premises) -> Scale | None:
    return envelope(whole(study).noise_sizes)


@fact
def magnitude(study: Premises) -> Scale:
    """C_t is of this order in all late rounds, and its noise is smaller."""
    found = games(study).magnitude
    if found is None or not found.exponent.is_finite or not is_below(noise(study), found):
        raise Undecided("the size of the game is not steady")
    return found


def _schedule_bound(study: Premises, power: int) -> Scale:
    scales = [growth.scale for growth in study.schedule.growths]
    if scales and None not in scales:
        return max(scale**power for scale in filter(None, scales))
    return envelope([study.schedule.formula**power]) or ONE


@fact
def longest_step(study: Premises) -> Scale:
    """1/λ_t = O(this)."""
    return _schedule_bound(study, -1)


@fact
def loosest_rate(study: Premises) -> Scale:
    """λ_t/t = O(this). So the rate fails if the gap keeps returning to this order."""
    return _schedule_bound(study, 1) * T**-1


@fact
def step(study: Premises) -> Scale:
    """1/λ_t = Θ(this), which lies between two powers of t."""
    scales = {growth.scale for growth in study.schedule.growths}
    scale = scales.pop() if len(scales) == 1 else None
    if scale is None or not scale.exponent.is_finite:
        raise Undecided("λ_t is not shown to be regular")
    return scale**-1


def is_sublinear(study: Premises) -> bool:
    return compare(step(study).exponent, -1) > 0


class Core:
    """C_t is these `games`, up to O(error)."""

    def __init__(self, split: Family) -> None:
        self.games, self.error = Games(split.a.formulas), envelope(coefficients(split.e))


def _core(study: Premises, is_negligible: Callable[[Scale], bool]) -> Core:
    for split in splits(whole(study)):
        error = envelope(coefficients(split.e))
        if not split.a.sampled and (error is None or is_negligible(error)):
            return Core(split)
    raise Undecided("the noise is too large")


@fact
def summable_core(study: Premises) -> Core:
    """As much as can be is left to an error with Σ error/λ_t < ∞, for a regular schedule."""
    return _core(study, lambda error: has_finite_total(error * step(study)))


@fact
def small_core(study: Premises) -> Core:
    """As much as can be is left to an error that is o(λ_t/t)."""
    return _core(study, lambda error: error * longest_step(study) * T < ONE)


def has_a_fixed_set(found: Games) -> bool:
    """Whether the games are of order 1 and share their Nash set. By Hoffman's bound they are
    sharp."""
    regimes = found.regimes
    if found.magnitude != ONE or not all(regime.constant for regime in regimes):
        return False
    if len({tuple(regime.direction) for regime in regimes}) == 1:
        return True
    sets = {regime.limit for regime in regimes}
    return None not in sets and len({frozenset(s.polytope.vertices()) for s in sets if s}) == 1


def speed(found: Games) -> Scale | None:
    """By how much games of a steady size change in one round, beside that size."""
    (regime, *others), size = found.regimes, found.magnitude
    assert size is not None
    # A common factor moves no Nash set.
    parts = [f / size.expr for f in found.coefficients]
    return envelope(
        changes(parts if others else [f / regime.lead[0].expr for f in regime.coefficients])
    )


def pulls(mirror: MirrorMap, matrix: Matrix) -> np.ndarray:
    """A bound on G = √(2K) for each column, where K is the coefficient of Lemma 1."""
    assert mirror.sigma is not None
    columns = matrix.floats.T
    found = np.sqrt([2 * spread(column, mirror.hoeffding) for column in columns])
    is_constant = (matrix.exact[0] == matrix.exact[0][0]).all(axis=0)
    rounding = 1e-10 * len(columns[0]) * abs(columns).max() + 1e-150
    return np.where(is_constant, 0, found + rounding) / mirror.sigma**0.5
