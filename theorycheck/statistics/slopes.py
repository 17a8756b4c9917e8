"""The exponent of a sampled sequence's upper envelope. This is evidence, never proof.

The envelope is one maximum per block of rounds. A power law is fitted to it beside rivals that
bend: a logarithmic factor, a correction that fades, and one that grows. The interval spans every
model that the data cannot tell from the best. Where no model fits, because the envelope has a
corner or a step, it spans the chords that end at the last block.
"""

from dataclasses import dataclass, replace
from itertools import repeat
from math import sqrt

import numpy as np
from scipy.special import fdtri, stdtrit

MARGIN = 0.015
_RATES = 0.0, -0.15, -0.3, -0.6, -1.0, 0.1, 0.25, 0.5, 1.0
_FEWEST, _CONFIDENCE = 5, 0.985
# A slope that is still moving decides only when it is this far from the bound, and leaving.
_CLEAR = 0.15
# Residuals of this size that are not noise mean that no model fits.
_MISFIT = 0.05


@dataclass(frozen=True)
class Slope:
    """`moving` is −1 or +1 while the slope is still falling or rising with no end in sight."""

    exponent: float
    low: float
    high: float
    moving: int
    anchor: tuple[float, float]
    scatter: float

    def below(self, bound: float) -> bool:
        return self.high < bound - _CLEAR * abs(self.moving) and self.moving <= 0

    def above(self, bound: float) -> bool:
        return self.low > bound + _CLEAR * abs(self.moving) and self.moving >= 0

    def widened(self, margin: float) -> Slope:
        return replace(self, low=self.low - margin, high=self.high + margin)


@dataclass(frozen=True)
class _Model:
    """log g = a + exponent·log t + b·bend(t); `rate` is None for no bend and 0 for log log t."""

    rate: float | None
    exponent: float
    error: float
    final: float
    bend: float
    residuals: np.ndarray
    freedom: int
    noise: float


def _fit(x: np.ndarray, y: np.ndarray) -> _Model:
    """The power law, by least squares."""
    centred = x - x.sum() / len(x)
    squares, heights = centred @ centred, y - y.sum() / len(y)
    exponent, freedom = centred @ heights / squares, len(x) - 2
    residuals = heights - exponent * centred
    noise = sqrt(residuals @ residuals / freedom)
    error = stdtrit(freedom, _CONFIDENCE) * noise / sqrt(squares)
    return _Model(None, exponent, error, exponent, 0.0, residuals, freedom, noise)


def _models(x: np.ndarray, y: np.ndarray, rates: tuple[float, ...] = _RATES) -> list[_Model]:
    """The power law, and then one with each bend. Least squares fits what a line leaves of the
    bend to what it leaves of y (the Frisch–Waugh theorem)."""
    power, rate, centred = _fit(x, y), np.array(rates), x - x.sum() / len(x)
    bends = np.where(rate[:, None] == 0, np.log(x), np.exp(rate[:, None] * (x - x[-1])))
    tilts = bends @ centred / (centred @ centred)
    curves = bends - bends.sum(axis=1, keepdims=True) / len(x) - tilts[:, None] * centred
    squares, freedom = (curves * curves).sum(axis=1), power.freedom - 1
    weights = curves @ power.residuals / squares
    residuals = power.residuals - weights[:, None] * curves
    noises = np.sqrt((residuals * residuals).sum(axis=1) / freedom)
    # What a unit of each bend adds to the line's slope: at the end, and in the limit.
    at_the_end = np.where(rate == 0, 1 / x[-1], rate) - tilts
    # A growing bend has no limit, so its model speaks only of the slope at the end.
    read = np.where(rate > 0, at_the_end, -tilts)
    spreads = np.sqrt(1 / (centred @ centred) + read * read / squares)
    errors = stdtrit(freedom, _CONFIDENCE) * noises * spreads
    exponents, finals = power.exponent + read * weights, power.exponent + at_the_end * weights
    columns = (column.tolist() for column in (exponents, errors, finals, weights))
    return [power, *map(_Model, rates, *columns, residuals, repeat(freedom), noises.tolist())]


def _peaks(
    x: np.ndarray, y: np.ndarray, width: float, tilt: float
) -> tuple[np.ndarray, np.ndarray]:
    """The highest point of each block of `width` octaves, once the trend `tilt` is removed."""
    blocks = np.floor((x[-1] - x) / (width * np.log(2)) + 1e-9)
    order = np.lexsort((tilt * x - y, -blocks))
    chosen = order[np.diff(blocks[order], prepend=np.inf) != 0]
    return x[chosen], y[chosen]


def envelope_slope(rounds: np.ndarray, values: np.ndarray) -> Slope | None:
    """From positive values at increasing rounds; None if they span too little."""
    keep = rounds >= 4
    x, y = np.log(rounds[keep].astype(float)), np.log(values[keep])
    if len(x) < _FEWEST:
        return None
    best = None
    # Wider blocks bridge rare spikes and slow oscillations, and must earn their lost detail.
    for width in (1, 1.5, 2, 2.5, 3.33, 4):
        peaks = _peaks(x, y, width, 0)
        for _ in range(2):
            late = max(_FEWEST, len(peaks[0]) // 2)
            if len(peaks[0]) >= _FEWEST:
                peaks = _peaks(x, y, width, _fit(peaks[0][-late:], peaks[1][-late:]).exponent)
        if len(peaks[0]) < _FEWEST:
            break
        noise = min(model.noise for model in _models(peaks[0][-late:], peaks[1][-late:], (0.0,)))
        if best is None or noise < best[0] / 3:
            best = noise, peaks
        if not best[0] > 0.2:
            break
    if best is None:
        # Too few octaves for blocks, as in a log kept every 1,000 rounds.
        return _estimate(x, y) if len(x) > _FEWEST and x[-1] - x[0] > 3 * np.log(2) else None
    slope = _estimate(*best[1])
    return _chords(x, y, slope) if slope.scatter > max(_MISFIT, 2 * _jitter(x, y)) else slope


def _jitter(x: np.ndarray, y: np.ndarray) -> float:
    """How far a typical late point lies from the line through its neighbours."""
    share = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
    distances = abs(y[1:-1] - y[:-2] - share * (y[2:] - y[:-2]))
    return float(np.median(distances[len(distances) // 2 :]))


def _chords(x: np.ndarray, y: np.ndarray, fitted: Slope) -> Slope:
    """The slopes from each point of the later half to the end, over most of an octave or more.

    The exponent is that of the last two octaves if they are straight, and else the typical one.
    """
    spans = x[-1] - x
    used = (spans > 0.9 * np.log(2)) & (spans <= max(x[-1] / 2, spans[-_FEWEST]))
    if not used.any():
        return fitted
    chords = (y[-1] - y[used]) / spans[used]
    recent = _fit(x[-_FEWEST:], y[-_FEWEST:])
    exponent = recent.exponent if recent.noise < _MISFIT else np.median(chords)
    margin = MARGIN + min(fitted.scatter, 0.3) / 3
    low, high = min(*chords, exponent) - margin, max(*chords, exponent) + margin
    anchor = float(np.exp(x[-1])), float(np.exp(y[-1]))
    return Slope(float(exponent), float(low), float(high), fitted.moving, anchor, fitted.scatter)


def _quickens(x: np.ndarray, y: np.ndarray, direction: int) -> bool:
    """Whether the last slopes turn in this direction, and each time by more."""
    turns = direction * np.diff(np.diff(y[-5:]) / np.diff(x[-5:]))
    return bool((np.diff(turns, prepend=0) > 0).all())


def _estimate(x: np.ndarray, y: np.ndarray) -> Slope:
    starts = [
        min(int(np.searchsorted(x, share * x[-1])), max(0, len(x) - 7))
        for share in (0.2, 0.35, 0.5, 0.6)
    ]
    ranges = [_models(x[start:], y[start:]) for start in dict.fromkeys(starts)]
    noises = [min(model.noise for model in models) for models in ranges]
    models = next(m for m, noise in zip(ranges, noises) if noise <= 1.4 * noises[-1] + 3e-4)
    power, best = models[0], min(models[1:], key=lambda model: model.noise)
    allowed = (best.noise**2 + 1e-8) * (best.freedom + fdtri(1, best.freedom, 0.96))
    # With next to no noise every model is rejected, so there the near misses stay in.
    near = 2.5 * best.noise if best.noise < 0.004 else 0
    rivals = [m for m in models if m.noise**2 * m.freedom <= allowed or m.noise < near]
    rivals = [power] if rivals[0] is power else rivals
    steady = [m for m in rivals if not (m.rate and m.rate > 0)]
    moving = 0 if steady else int(np.sign(best.bend))
    # A slight bend counts only if it is seen to grow: two fading terms can mimic one.
    if abs(best.final - power.exponent) < MARGIN and not _quickens(x, y, moving):
        moving = 0
    chosen = min(steady or rivals, key=lambda model: model.noise)
    # A bend is followed far beyond the data only if it explains nearly all of the scatter.
    reach = 0.4 if chosen.noise < min(0.008, power.noise / 4) else 0.1

    def limited(model: _Model, exponent: float) -> float:
        return min(max(exponent, model.final - reach), model.final + reach)

    exponent = limited(chosen, chosen.exponent) if reach > 0.1 else chosen.final
    ends = [limited(m, m.exponent + side * m.error) for m in steady or rivals for side in (-1, 1)]
    if chosen is power:
        ends = [power.exponent - power.error, power.exponent + power.error]
    elif moving:
        ends.append(2 * best.final - power.exponent)
    elif not (chosen.rate == 0 and abs(chosen.bend) < 3.2 and reach > 0.1):
        ends.append(chosen.final)
    # Whatever the model, the last stretch must not contradict it.
    recent = _fit(x[-4:], chosen.residuals[-4:])
    if abs(recent.exponent) > max(recent.error / 2, MARGIN / 3):
        ends.append(chosen.final + 1.5 * recent.exponent)
    margin = MARGIN + chosen.noise / 3
    low, high = min(*ends, exponent) - margin, max(*ends, exponent) + margin
    anchor = float(np.exp(x[-1])), float(np.exp(y[-1] - chosen.residuals[-1]))
    return Slope(float(exponent), float(low), float(high), moving, anchor, chosen.noise)
