"""t^p over many rounds in float64.

Most processors take a fractional power one number at a time. Over consecutive rounds, one power
serves a whole group: (a + k)^p = a^p·Σ_j binom(p, j)·(k/a)^j, which is a product of two matrices.
"""

from functools import lru_cache

import numpy as np

type Rounds = np.ndarray | range

_GROUP, _TERMS = 64, 8
# Then k/a < 2^−8 and |binom(p, 8)| ≤ 165, so the terms left out are below 2^−56 of the sum.
_FROM, _LARGEST_POWER = 1 << 14, 4
# The seven additions, by half a unit each, and the later terms, which are below 2% of the sum.
_SERIES_ULPS = 5
_SHORTEST = 2048


def as_array(rounds: Rounds) -> np.ndarray:
    return np.arange(rounds.start, rounds.stop, rounds.step) if type(rounds) is range else rounds


def powers(rounds: Rounds, power: float) -> tuple[np.ndarray, int]:
    """The values, and how many units of the last place they may err beyond NumPy's own power."""
    is_stretch = isinstance(rounds, range) and rounds.step == 1 and len(rounds) >= _SHORTEST
    if power.is_integer() or abs(power) > _LARGEST_POWER or not is_stretch or rounds[0] < _FROM:
        return as_array(rounds).astype(float) ** power, 0
    skipped = rounds[0] % _GROUP
    anchors, inverses = _anchors(rounds[0] - skipped, rounds[-1])
    values = (anchors**power * inverses).T @ _offsets(power)
    return values.ravel()[skipped : skipped + len(rounds)], _SERIES_ULPS


@lru_cache(maxsize=256)
def _offsets(power: float) -> np.ndarray:
    """binom(p, j)·k^j."""
    binomials = np.cumprod([1, *((power - j) / (j + 1) for j in range(_TERMS - 1))])
    return binomials[:, None] * np.arange(_GROUP, dtype=float) ** np.arange(_TERMS)[:, None]


# The formulas of a block, and the schedules of a sweep, share their rounds.
@lru_cache(maxsize=1)
def _anchors(first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
    """Each a, and the powers a^−j."""
    anchors = np.arange(first, last + 1, _GROUP, dtype=float)
    return anchors, np.vander(1 / anchors, _TERMS, increasing=True).T.copy()
