"""What the Nash sets of A_t tend to."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from theorycheck.asymptotics.size import Size
from theorycheck.games.nash import NashSet


@dataclass(frozen=True)
class Limit:
    """The best point of X*, and the order of its distance to the Nash sets.

    `point` is None where X* is empty, and `witness` then says why. `final` records that no other
    split can mend a failure. `whole` is all of X*, where each of its points has this distance.
    """

    point: tuple[Any, ...] | None
    distance: Size = Size()
    witness: str = ""
    final: bool = False
    whole: NashSet | None = None

    @property
    def exact(self) -> bool:
        return self.point is not None and all(isinstance(x, sp.Expr) for x in self.point)
