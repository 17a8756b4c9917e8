"""How precisely a log gives its gaps, judging by the numbers alone."""

import numpy as np

# With more digits than these, rounding is far below any other error of the fit.
_MOST_DECIMALS, _MOST_DIGITS = 15, 4
_PROBE = 256


def log_floors(rounds: np.ndarray, gaps: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """For each of the `peaks` among the gaps, the error that it may have."""
    level = max(_noise(rounds, gaps), _clip(gaps), _cut_off(rounds, gaps))
    return np.maximum(level, _last_place(gaps[gaps > 0], peaks) / 2)


def _noise(rounds: np.ndarray, gaps: np.ndarray) -> float:
    """What negative gaps reveal, or a plateau far below the start."""
    late = gaps[rounds > rounds[-1] / 2].max()
    before = gaps[(rounds > rounds[-1] / 4) & (rounds <= rounds[-1] / 2)].max(initial=0)
    plateau = before < 1.15 * late and late < 1e-10 * gaps.max()
    return float(max(4 * late * plateau, -4 * gaps.min(), 0))


def _clip(gaps: np.ndarray) -> float:
    """A log that falls to its least value and repeats it exactly may be max(gap, that value)."""
    least = float(gaps.min())
    return least if least < gaps.max() and (gaps[-3:] == least).all() else 0.0


def _cut_off(rounds: np.ndarray, gaps: np.ndarray) -> float:
    """Zeros that end a log may stand for anything below its least positive gap.

    They are believed if the gap was about to reach 0: its last fall was more than what remained.
    """
    positive = np.flatnonzero(gaps > 0)
    if len(positive) < 2 or rounds[positive[-1]] > rounds[-1] / 4:
        return 0.0
    before, last = positive[-2:]
    arriving = rounds[last] - rounds[before] == 1 and gaps[before] > 2.001 * gaps[last]
    return 0.0 if arriving else float(gaps[positive].min()) / 2


def _last_place(positive: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """The unit of each peak's last digit, if all gaps have few decimals or few digits."""
    units = np.zeros(len(peaks))
    # One value alone, such as 1, shows no rounding.
    if not len(positive) or positive.min() == positive.max():
        return units
    for decimals in range(_MOST_DECIMALS + 1):
        if _multiples(positive, 10.0**-decimals):
            units += 10.0**-decimals
            break
    leading = _leading_place(positive)
    for digits in range(_MOST_DIGITS):
        if _multiples(positive, leading / 10**digits):
            return np.maximum(units, _leading_place(peaks) / 10**digits)
    return units


def _leading_place(values: np.ndarray) -> np.ndarray:
    # The margin keeps a power of ten that passed through float32 in its own decade.
    return 10.0 ** np.floor(np.log10(np.maximum(values, 1e-300)) + 1e-7)


def _multiples(values: np.ndarray, unit: float | np.ndarray) -> bool:
    """Whether all values are whole numbers of units, up to the precision of float32."""
    units = np.broadcast_to(unit, values.shape)
    # A few values settle most cases, and spare a long log the full pass.
    for stride in (1 + len(values) // _PROBE, 1):
        with np.errstate(over="ignore", invalid="ignore"):
            counts = values[::stride] / units[::stride]
            if not (abs(counts - np.rint(counts)) <= 1e-7 * counts).all():
                return False
    return True
