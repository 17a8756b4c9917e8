"""When a run first reaches a gap, and from when it stays there."""

from collections.abc import Callable
from dataclasses import dataclass

from theorycheck.dynamics.blocks import Block
from theorycheck.dynamics.kernels.fast.brackets import Brackets
from theorycheck.dynamics.played import Played


@dataclass(frozen=True, kw_only=True)
class Reached:
    """The `first` round with at most this `gap`, and the one from which every round of the run has.
    Each is None if the run has no such round."""

    gap: float
    first: int | None = None
    stays_from: int | None = None

    def to_dict(self) -> dict[str, object]:
        return {"gap": self.gap, "first": self.first, "stays_from": self.stays_from}

    def __str__(self) -> str:
        if self.first is None:
            return f"{self.gap:g} not reached"
        stays = f"to the end from {self.stays_from:,}" if self.stays_from else "but not at the end"
        return f"{self.gap:g} first at t = {self.first:,}, {stays}"

    def after(
        self, block: Block, played: Played, largest: float, brackets: Callable[[], Brackets]
    ) -> Reached:
        """No gap of the block is above `largest`."""
        first, stays_from = self.first or block.first, self.stays_from or block.first
        if largest <= self.gap:
            return Reached(gap=self.gap, first=first, stays_from=stays_from)
        if self.first is None:
            near = brackets().within(played.worst, self.gap + played.doubt)
            r = next((r for r in near if not played.doubt or played.gap(r) <= self.gap), None)
            if r is None:
                return self
            first = block.first + r
        near = brackets().above(played.worst, self.gap - played.doubt)
        r = next((r for r in near if not played.doubt or played.gap(r) > self.gap), None)
        stays_from = stays_from if r is None else block.first + r + 1
        is_inside = stays_from <= block.last
        return Reached(gap=self.gap, first=first, stays_from=stays_from if is_inside else None)
