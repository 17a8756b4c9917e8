"""Linear forms in the weights of a game's terms, for many rounds at once.

The inner loops run over the rounds, so they fill the vectors however small the game is.
"""

import numpy as np

from theorycheck.dynamics.kernels.fast.compiling import compiled

_AT_ONCE = 512


def largest_form(weights: np.ndarray, forms: np.ndarray) -> np.ndarray:
    """For each round r, the largest over j of Σ_k weights[k, r]·forms[k, j]."""
    found = np.full(weights.shape[1], -1e300)
    _raise_to_forms(weights, forms, found, np.zeros(_AT_ONCE))
    return found


@compiled
def _raise_to_forms(
    weights: np.ndarray, forms: np.ndarray, found: np.ndarray, sums: np.ndarray
) -> None:
    for first in range(0, len(found), len(sums)):
        tops = found[first : first + len(sums)]
        for j in range(forms.shape[1]):
            for k in range(len(weights)):
                part, factor = weights[k, first:], forms[k, j]
                for r in range(len(tops)):
                    sums[r] = (sums[r] if k else 0.0) + part[r] * factor
            for r in range(len(tops)):
                tops[r] = max(tops[r], sums[r])
