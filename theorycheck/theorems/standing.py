"""The standing hypothesis (S): ψ is strongly convex, and D(x*, x_1) is finite."""

from dataclasses import dataclass

import numpy as np
import sympy as sp

from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.match import Match
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.limit import Point
from theorycheck.families.prove.prover import intersection
from theorycheck.formula.balls import sign_of
from theorycheck.formula.writing import pretty
from theorycheck.games.matrix import Matrix
from theorycheck.games.nash import NashSet


@dataclass(frozen=True)
class Standing:
    """Where (S) holds, `point` is a best limit point x* for which it does."""

    verdict: Verdict
    point: Point | None = None

    @property
    def reference(self) -> np.ndarray | None:
        return None if self.point is None else np.array(self.point, float)

    @property
    def is_interior(self) -> bool:
        return self.point is not None and not _may_have(0, self.point)


def standing(match: Match, family: FamilyAnalysis) -> Standing:
    mirror, point = match.learner.mirror, family.limit.point
    if not match.against_best_response:
        return _open("the theorem is about mirror descent against a best response")
    if mirror.sigma is None:
        return _open(f"ψ″ = {pretty(mirror.curvature)} is not shown to stay above 0")
    if point is None:
        return _open("there is no limit point to measure the start against")
    unused = [weight == 0 for weight in match.learner.start] if mirror.steep else []
    if any(unused) and (whole := family.limit.whole) is not None:
        # The strategies within the start's support are the Nash set of a game with one column.
        inside = NashSet(Matrix(np.array(unused, int)[:, None]))
        if (common := intersection([whole, inside])) is not None:
            point = tuple(map(sp.Rational, common.polytope.centre))
        elif family.limit.whole_is_all and family.family.split:
            reason = "every limit point uses a row that the start gives no weight"
            return Standing(proof(False, reason))
    if not all(equals(0, weight) for weight, out in zip(point, unused) if out):
        return _open("the limit point may use a row that the start gives no weight")
    if mirror.at_zero == sp.oo and _may_have(0, point):
        return _open("ψ is infinite on the boundary, where the limit point may lie")
    if mirror.ends[1] == sp.oo and _may_have(1, point):
        return _open("ψ is infinite at a pure strategy, which the limit point may be")
    reason = f"ψ is {mirror.sigma:.3g}-strongly convex, and D(x*, x_1) is finite"
    return Standing(proof(True, reason), point)


def _open(reason: str) -> Standing:
    return Standing(unknown(reason))


def equals(number: int, value: sp.Expr) -> bool | None:
    """None for a value that is only a float, or that cannot be told from the number."""
    try:
        return None if value.is_Float else sign_of(value - number) == 0
    except Undecided:
        return None


def _may_have(number: int, point: Point) -> bool:
    return any(equals(number, weight) is not False for weight in point)
