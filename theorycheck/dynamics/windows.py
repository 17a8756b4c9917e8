"""Log-spaced windows of rounds, of which a run keeps only the largest gap."""

from dataclasses import dataclass
from math import isqrt


@dataclass(frozen=True, kw_only=True)
class Window:
    """The largest gap of the rounds first..last, the round `at` which it occurred, the level
    `floor` below which gaps are rounding noise, and the range of λ_t/t. At a high
    precision the gaps are mpmath's numbers."""

    first: int
    last: int
    max_gap: float
    at: int
    floor: float
    least_bound: float
    most_bound: float
    max_duality_gap: float | None = None

    @property
    def below_floor(self) -> bool:
        return bool(self.max_gap <= self.floor)

    def joined(self, later: Window) -> Window:
        peak = later if later.max_gap > self.max_gap else self
        duality_gaps = [w.max_duality_gap for w in (self, later) if w.max_duality_gap is not None]
        return Window(
            first=self.first,
            last=later.last,
            max_gap=peak.max_gap,
            at=peak.at,
            floor=max(self.floor, later.floor),
            least_bound=min(self.least_bound, later.least_bound),
            most_bound=max(self.most_bound, later.most_bound),
            max_duality_gap=max(duality_gaps, default=None),
        )


Windows = tuple[Window, ...]


def window_end(t: int) -> int:
    """Windows end at the powers of two and at their geometric middles."""
    top = 1 << (t - 1).bit_length()
    middle = isqrt(top * top // 2)
    return middle if t <= middle else top
