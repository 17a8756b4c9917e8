"""NumPy's uniform draws, bit for bit, from many places in its stream at once.

PCG64 multiplies a state of 128 bits and adds a constant, so a step of many draws has that form
too. Each lane takes such steps, and the processor plays the lanes side by side.
"""

from functools import lru_cache, partial

import numpy as np

from theorycheck.dynamics.kernels.fast.compiling import STRICT, compiled
from theorycheck.dynamics.kernels.fast.memory import aligned
from theorycheck.families.chance import Noise

_LANES, _WORD, _STATES = 64, 1 << 64, 1 << 128
_ONE = np.float64(1).view(np.uint64)


def uniform_draws(noise: Noise, first: int, count: int) -> np.ndarray:
    entries = noise.shape[0] * noise.shape[1]
    bits = np.random.PCG64(noise.seed).advance((first - 1) * entries)
    stream = bits.state["state"]
    (factor, constant), (leap, shift) = (_jump(stream["inc"], n) for n in (1, _LANES))
    states, state = [], stream["state"]
    for _ in range(_LANES):
        states.append(state := (state * factor + constant) % _STATES)
    high, low = aligned(2, _LANES, np.uint64)
    high[:], low[:] = np.array([divmod(one, _WORD) for one in states], np.uint64).T
    draws = aligned(-(-count * entries // _LANES), _LANES, float, np.empty)
    words = np.array([*divmod(leap, _WORD), *divmod(shift, _WORD)], np.uint64)
    _fill(draws, high, low, words, noise.low, noise.high - noise.low)
    return draws.ravel()[: count * entries].reshape(count, *noise.shape)


@lru_cache(maxsize=16)
def _jump(increment: int, steps: int) -> tuple[int, int]:
    """The factor and the constant of so many steps, read off NumPy's own generator."""
    bits, found = np.random.PCG64(0), []
    for state in (0, 1):
        bits.state = bits.state | {"state": {"state": state, "inc": increment}}
        found.append(bits.advance(steps).state["state"]["state"])
    return (found[1] - found[0]) % _STATES, found[0]


# A fused multiplication and addition would round otherwise than NumPy does.
@partial(compiled, options=STRICT)
def _fill(
    draws: np.ndarray,
    high: np.ndarray,
    low: np.ndarray,
    words: np.ndarray,
    least: float,
    width: float,
) -> None:
    half, mask, one = np.uint64(32), np.uint64(0xFFFFFFFF), np.uint64(1)
    factor_high, factor_low, add_high, add_low = words[0], words[1], words[2], words[3]
    f0, f1, c0, c1 = factor_low & mask, factor_low >> half, add_low & mask, add_low >> half
    for row in range(len(draws)):
        for k in range(len(low)):
            upper, lower = high[k], low[k]
            folded, turn = upper ^ lower, upper >> np.uint64(58)
            word = (folded >> turn) | (folded << ((np.uint64(64) - turn) & np.uint64(63)))
            # The top 53 bits as a fraction, since few processors convert a vector of integers:
            # 1 plus the first 52 of them, less 1 or the float just below it.
            leading = np.uint64(word >> np.uint64(12) | _ONE).view(np.float64)
            unit = np.uint64(_ONE - (word >> np.uint64(11) & one)).view(np.float64)
            draws[row, k] = (leading - unit) * width + least
            # The low words, from their halves. A product of two has room for two more halves.
            s0, s1 = lower & mask, lower >> half
            bottom = s0 * f0 + c0
            cross = s1 * f0 + (bottom >> half) + c1
            middle = s0 * f1 + (cross & mask)
            carried = s1 * f1 + (cross >> half) + (middle >> half)
            low[k] = (middle << half) | (bottom & mask)
            high[k] = carried + upper * factor_low + lower * factor_high + add_high
