"""t^p over many rounds in float64.

Most processors take a fractional power one number at a time. Over consecutive rounds, one power
serves a whole group: (a + k)^p = a^p·Σ_j binom(p, j)·(k/a)^j, which is a product of two matrices.
"""

import numpy as np

_GROUP, _TERMS = 64, 8
# Then k/a < 2^−8 and |binom(p, 8)| ≤ 165, so the terms left out are below 2^−56 of the sum.
_FROM, _LARGEST_POWER = 1 << 14, 4
# The seven additions, by half a unit each, and the later terms, which are below 2% of the sum.
_SERIES_ULPS = 5
_SHORTEST = 2048
_OFFSETS = np.arange(_GROUP, dtype=float) ** np.arange(_TERMS)[:, None]


def powers(rounds: np.ndarray, power: float) -> tuple[np.ndarray, int]:
    """The values, and how many units of the last place they may err beyond NumPy's own power."""
    if power.is_integer() or abs(power) > _LARGEST_POWER or not _is_late_stretch(rounds):
        return rounds.astype(float) ** power, 0
    first, last = int(rounds[0]), int(rounds[-1])
    skipped = first % _GROUP
    anchors = np.arange(first - skipped, last + 1, _GROUP, dtype=float)
    terms = np.empty((_TERMS, len(anchors)))
    terms[0] = anchors**power
    for j in range(1, _TERMS):
        terms[j] = terms[j - 1] * ((power - (j - 1)) / j) / anchors
    return (terms.T @ _OFFSETS).ravel()[skipped : skipped + len(rounds)], _SERIES_ULPS


def _is_late_stretch(rounds: np.ndarray) -> bool:
    if len(rounds) < _SHORTEST or rounds.dtype.kind != "i" or rounds[0] < _FROM:
        return False
    return bool(rounds[-1] - rounds[0] == len(rounds) - 1 and (rounds[1:] > rounds[:-1]).all())
