"""Log-spaced windows of rounds, of which a run keeps only the largest gap."""

from dataclasses import dataclass
from math import isqrt
from typing import Any


@dataclass(frozen=True)
class Window:
    """The largest gap of the rounds first..last, the round `at` which it occurred, the level
    `floor` below which gaps are rounding noise, and the range of λ_t/t."""

    first: int
    last: int
    max_gap: Any
    at: int
    floor: Any
    least_bound: float
    most_bound: float
    max_duality_gap: Any = None

    @property
    def below_floor(self) -> bool:
        return bool(self.max_gap <= self.floor)


Windows = tuple[Window, ...]


def window_end(t: int) -> int:
    """Windows end at the powers of two and at their geometric middles."""
    top = 1 << (t - 1).bit_length()
    middle = isqrt(top * top // 2)
    return middle if t <= middle else top
