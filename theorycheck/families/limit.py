"""What the Nash sets of A_t tend to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsFloat

import sympy as sp

from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size
from theorycheck.games.nash import NashSet

# A weight that is not known exactly is a SymPy float.
Point = tuple[sp.Expr, ...]


def rounded_point(weights: Iterable[SupportsFloat]) -> Point:
    return tuple(sp.Float(repr(float(weight))) for weight in weights)


@dataclass(frozen=True)
class Limit:
    """The best point of X*, and the order of its distance to the Nash sets.

    `point` is None where X* is empty, and `witness` then says why. `final` records that no other
    split can mend a failure. Every point of `whole` lies in X* and has this distance, and there
    are no others if `whole_is_all`. Whatever the strategy, its gap in A_t keeps coming back to
    the order `least_gap`.
    """

    point: Point | None
    distance: Size = Size()
    witness: str = ""
    final: bool = False
    whole: NashSet | None = None
    whole_is_all: bool = False
    least_gap: Scale | None = None
