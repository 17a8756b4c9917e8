"""Which proved result covers a study. docs/mathematics.md states Theorems A to D."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import sympy as sp

from theorycheck.asymptotics.size import Size
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.methods.learner import Learner
from theorycheck.families.prover import intersection
from theorycheck.families.result import FamilyResult
from theorycheck.formula.balls import sign_of
from theorycheck.formula.nodes import t
from theorycheck.formula.writing import pretty, source_text
from theorycheck.games.matrix import Matrix
from theorycheck.games.nash import NashSet
from theorycheck.theorem.assumption import proved_exponent
from theorycheck.theorem.conditions import conditions, decide, is_linear, regular_exponent
from theorycheck.theorem.schedule import ScheduleResult

DELTA = sp.Symbol("delta", positive=True)


@dataclass(frozen=True)
class Guarantee:
    """`results` are the theorems that apply, and `missing` is what a stronger level would need.

    Where it is set, gap = O(`rate`); a δ in it stands for any positive number.
    """

    level: Literal["last-iterate", "density-one", "none"]
    reason: str
    results: tuple[str, ...] = ()
    missing: str | None = None
    rate: sp.Expr | None = None

    def to_dict(self) -> dict[str, Any]:
        rate = None if self.rate is None else source_text(self.rate)
        return {
            "rests_on": self.results,
            "reason": self.reason,
            "missing": self.missing,
            "rate": rate,
        }


def standing(learner: Learner, family: FamilyResult) -> tuple[Verdict, tuple | None]:
    """Hypothesis (S), and a best limit point x* for which it holds."""
    mirror, point = learner.mirror, family.limit_point
    if learner.rule:
        return unknown("the theorem is about play against a best response"), None
    if mirror.sigma is None:
        return unknown(f"ψ″ = {pretty(mirror.curvature)} is not shown to stay above 0"), None
    if point is None:
        return unknown("there is no limit point to measure the start against"), None
    unused = [weight == 0 for weight in learner.start] if mirror.steep else []
    if any(unused) and (whole := family.limit.whole) is not None:
        # The strategies within the start's support are the Nash set of a game with one column.
        inside = NashSet(Matrix(np.array(unused, int)[:, None]))
        if (common := intersection([whole, inside])) is not None:
            point = tuple(map(sp.Rational, common.polytope.centre))
        elif family.limit.whole_is_all and family.family.split:
            return proof(False, "every limit point uses a row that the start gives no weight"), None
    if not all(_is(0, weight) for weight, out in zip(point, unused) if out):
        return unknown("the limit point may use a row that the start gives no weight"), None
    if mirror.at_zero == sp.oo and _may_have(0, point):
        return unknown("ψ is infinite on the boundary, where the limit point may lie"), None
    if mirror.ends[1] == sp.oo and _may_have(1, point):
        return unknown("ψ is infinite at a pure strategy, which the limit point may be"), None
    reason = f"ψ is {mirror.sigma:.3g}-strongly convex, and D(x*, x_1) is finite"
    return proof(True, reason), point


def _is(number: int, weight: sp.Expr | float) -> bool | None:
    """None for a weight that is only a float, or that cannot be told from the number."""
    try:
        return sign_of(weight - number) == 0 if isinstance(weight, sp.Expr) else None
    except Undecided:
        return None


def _may_have(number: int, point: tuple) -> bool:
    return any(_is(number, weight) is not False for weight in point)


def guarantee(
    learner: Learner, schedule: ScheduleResult, family: FamilyResult, start: Verdict, point: Any
) -> Guarantee:
    if learner.rule:
        return Guarantee("none", "no theorem here covers self-play", missing="a best response")
    premises = {
        "a decomposable split": family.decomposable,
        "Assumption 1": schedule.assumption1,
        "hypothesis (S)": start,
    }
    if lacking := [name for name, verdict in premises.items() if not verdict.proved]:
        reason = f"{lacking[0]} is not proved: {premises[lacking[0]].reason}"
        return Guarantee("none", reason, missing=", ".join(lacking))

    def summable(size: Size | None) -> bool:
        """Whether Assumption 1 survives moving a part of this size from A_t into E_t."""
        if size is None:
            return False
        return decide(conditions(proved_exponent(size))["drift_converges"], schedule.growths).proved

    structure, kind = family.structure, learner.mirror.kind
    alpha, monotone = regular_exponent(schedule.growths), schedule.monotone.proved
    steady = structure.settling if summable(structure.settles) else "scaled" * structure.scaled
    suited = kind == "euclidean" or (kind == "entropy" and structure.single)
    sharp = suited and summable(structure.sharp)
    sublinear = alpha is not None and _is(1, alpha) is False  # the steps diverge, so α ≤ 1
    quick = sublinear or is_linear(schedule.growths)
    found = []
    if steady and monotone and alpha is not None:
        found.append(("Theorem B", f"A_t is {steady}, and λ_t is regular and monotone"))
    if sharp and (monotone or quick):
        why = "the games are sharp about a fixed set, and λ_t is "
        why += "monotone" if monotone else "regular"
        found.append(("Theorem C" if kind == "euclidean" else "Theorem D", why))
    if not found:
        if steady or sharp:
            needs = ["monotone"] * (not monotone) + ["regular"] * (alpha is None and not sharp)
            missing = f"a schedule that is proved {' and '.join(needs)}"
        else:
            missing = (
                "an A_t that is fixed, periodic or scaled down, or quickly settles to such; or one "
                "that is sharp about a fixed set (PGD) or a single strategy (Hedge)"
            )
        reason = "gap = o(λ_t/t) on a set of rounds of density 1, but maybe not in every round"
        return Guarantee("density-one", reason, ("Theorem A",), missing)
    result = Guarantee("last-iterate", found[0][1], tuple(name for name, _ in found))
    # At λ_t = Θ(t), Hedge has the sharper rate only about an interior point.
    if sharp and quick and (kind == "euclidean" or sublinear or not _may_have(0, point)):
        assert structure.sharp is not None
        with suppress(Undecided):
            m = schedule.eps.smaller(schedule.q).smaller(proved_exponent(structure.sharp))
            drift = 0 if m.value == sp.oo else t ** (-m.value if m.attained else DELTA - m.value)
            return replace(result, rate=1 / schedule.growths[0].expr + drift)
    return result
