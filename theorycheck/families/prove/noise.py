"""Fresh noise inside A_t (Lemma "Noise").

Upper bounds on uniform noise hold for every draw. All else holds almost surely.
"""

from dataclasses import replace

import sympy as sp

from theorycheck.asymptotics.branches import branches
from theorycheck.asymptotics.size import Size, size_of
from theorycheck.asymptotics.wobbles import POSITIVE
from theorycheck.core.errors import Undecided
from theorycheck.families.chance import Gaussian, Noise
from theorycheck.families.limit import Limit
from theorycheck.families.prove.clusters import clearly_apart
from theorycheck.families.prove.prover import prove_limit
from theorycheck.families.prove.regimes import Games
from theorycheck.families.terms import Sum, Term
from theorycheck.games.matrix import Matrix, support

_DRAWS = 4


def prove_with_noise(a: Sum) -> Limit:
    games, noise = Games(a.formulas), Size.largest(map(size_of, a.noise_sizes))
    is_independent = len({source.seed for source in a.noise}) == len(a.noise)
    noise = noise if is_independent else Size(noise.upper)
    found = under_small_noise(games, noise, a.shape[0]) or _at_a_firm_saddle(games, a)
    if found := found or (_scattered(a) if is_independent else None):
        return found
    raise Undecided("the noise in A_t is neither small beside a non-degenerate game, nor decisive")


def under_small_noise(games: Games, noise: Size, rows: int) -> Limit | None:
    if noise.upper is None:
        return prove_limit(games, rows)
    regimes, magnitude = games.regimes, games.magnitude
    if magnitude is None or noise.upper >= magnitude or any(r.limit is None for r in regimes):
        return None
    limit = prove_limit(games, rows)
    if not all(regime.limit and regime.limit.solution.nondegenerate for regime in regimes):
        return None
    if limit.point is None or limit.point.count(0) == rows - 1:
        # Only the limit games have spoken, and the noise leaves them as they are.
        return replace(limit, whole=None, whole_is_all=False)
    relative = Size(*(scale and scale * magnitude**-1 for scale in (noise.upper, noise.lower)))
    return Limit(limit.point, Size.largest([limit.distance, relative]))


def _at_a_firm_saddle(games: Games, a: Sum) -> Limit | None:
    """One entry is the largest of its row and the least of its column, whatever is drawn."""
    if not games.regimes:
        return None
    solution = games.regimes[0].snapshot(10**6).solution
    (i, *_), (j, *_) = support(solution.x), support(solution.y)
    reach = sp.Add(*(sp.Abs(f) * _width(source) for source, f in a.noise.items()))
    pairs = [((i, j), (i, k)) for k in range(a.shape[1]) if k != j]
    pairs += [((k, j), (i, j)) for k in range(a.shape[0]) if k != i]
    for high, low in pairs:
        lead = sp.Add(*(f.coefficient * (f.matrix[high] - f.matrix[low]) for f in games.terms))
        if any(tail.signs(f) != POSITIVE for tail, (f,) in branches((lead - reach,))):
            return None
    return Limit(tuple(sp.Integer(k == i) for k in range(a.shape[0])))


def _width(source: Noise | Gaussian) -> sp.Expr:
    """In all late rounds, no two entries differ by more."""
    if isinstance(source, Gaussian):
        return 3 * sp.Rational(source.deviation) * source.envelope  # 2·√2 < 3
    return sp.Rational(source.high) - sp.Rational(source.low)


def _scattered(a: Sum) -> Limit | None:
    """The draws keep coming close to each of a few, whose games have no common optimum."""
    regimes, noise = [], Size.largest(map(size_of, a.noise.values()))
    for round_ in range(1, _DRAWS + 1):
        drawn = [Term(f, Matrix(source.block(round_, 1)[0])) for source, f in a.noise.items()]
        for regime in Games([*a.formulas, *drawn]).regimes[:_DRAWS]:
            if noise.upper and regime.magnitude and noise.upper <= regime.magnitude:
                regimes.append(regime)
    if not (regimes and (apart := clearly_apart(regimes))):
        return None
    witness = "the noise keeps drawing games with no common optimal strategy"
    return Limit(None, witness=witness, final=all(regime.persistent for regime in apart))
