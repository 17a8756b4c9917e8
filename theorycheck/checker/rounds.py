"""Classes of rounds: a residue, on or off a sparse set, and perhaps with an angle on an arc."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import lcm

import sympy as sp

from theorycheck.checker.rejection import require
from theorycheck.formula.nodes import t

LONGEST_PERIOD = 100_000


@dataclass(frozen=True)
class SparseSet:
    """The rounds in which t + shift is order^k, if these are `powers`, or else k^order."""

    order: int
    shift: int
    powers: bool

    def index(self, round_: sp.Expr = t) -> sp.Expr:
        """k, as a function of the round."""
        shifted = round_ + self.shift
        return sp.log(shifted, self.order) if self.powers else shifted ** sp.Rational(1, self.order)


@dataclass(frozen=True)
class Arc:
    """The angle lies between `low` and `high`, modulo 2π."""

    angle: sp.Expr
    low: sp.Rational
    high: sp.Rational


@dataclass(frozen=True)
class Rounds:
    period: int = 1
    residue: int = 0
    sparse: SparseSet | None = None
    on_sparse: bool = False
    arc: Arc | None = None


def require_cover(classes: Sequence[Rounds]) -> None:
    period = lcm(*(one.period for one in classes))
    plain = period <= LONGEST_PERIOD and not any(one.arc for one in classes)
    require(plain and len({one.sparse for one in classes} - {None}) <= 1, "the classes are plain")
    covered = {
        (residue, on)
        for one in classes
        for residue in range(one.residue, period, one.period)
        for on in ([one.on_sparse] if one.sparse else [False, True])
    }
    require(covered == set(product(range(period), [False, True])), "the classes cover all rounds")
