"""Which proved results cover a study, and what a stronger one lacks."""

from dataclasses import dataclass
from typing import Literal

import sympy as sp

from theorycheck.formula.writing import source_text
from theorycheck.theorems.catalog import theorems
from theorycheck.theorems.hypotheses import STANDING
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.theorem import Conclusion, Theorem

Level = Literal["last-iterate", "density-one", "none"]


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    """`theorems` are the strongest that apply, and `missing` is what a stronger one would need.

    Where it is set, gap = O(`rate`); a δ in it stands for any positive number.
    """

    level: Level
    reason: str
    theorems: tuple[Theorem, ...] = ()
    missing: str | None = None
    rate: sp.Expr | None = None

    @property
    def rests_on(self) -> tuple[str, ...]:
        return tuple(theorem.name for theorem in self.theorems)

    def to_dict(self) -> dict[str, object]:
        rate = None if self.rate is None else source_text(self.rate)
        return {
            "rests_on": self.rests_on,
            "reason": self.reason,
            "missing": self.missing,
            "rate": rate,
        }


def guarantee(study: Premises) -> Guarantee:
    proved = [theorem for theorem in theorems() if theorem.proof]
    applying = [theorem for theorem in proved if theorem.applies(study)]
    if not applying:
        return _none(min(proved, key=lambda theorem: theorem.conclusion), study)
    conclusion = max(theorem.conclusion for theorem in applying)
    best = tuple(theorem for theorem in applying if theorem.conclusion == conclusion)
    if conclusion is Conclusion.DENSITY_ONE:
        stronger = [theorem for theorem in proved if theorem.conclusion > conclusion]
        return Guarantee(
            level="density-one",
            reason=f"{conclusion.text}, but maybe not in every round",
            theorems=best,
            missing=_nearest(stronger, study),
        )
    rates = (rate for theorem in best if (rate := theorem.rate(study)) is not None)
    return Guarantee(
        level="last-iterate", reason=_why(best[0], study), theorems=best, rate=next(rates, None)
    )


def _none(weakest: Theorem, study: Premises) -> Guarantee:
    lacking = weakest.lacking(study)
    reason = f"{lacking[0]} is not proved: {weakest.verdicts(study)[lacking[0]].reason}"
    if not study.match.against_best_response:
        reason, lacking = "no theorem here covers self-play", lacking[:1]
    return Guarantee(level="none", reason=reason, missing=", ".join(lacking))


def _nearest(stronger: list[Theorem], study: Premises) -> str:
    lacking = {theorem.name: theorem.lacking(study) for theorem in stronger}
    fewest = min(map(len, lacking.values()))
    return "; or ".join(
        f"{' and '.join(names)}, for {theorem}"
        for theorem, names in lacking.items()
        if len(names) == fewest
    )


def _why(theorem: Theorem, study: Premises) -> str:
    """The reasons for the hypotheses that are the theorem's own."""
    own = [one for one in theorem.hypotheses if one not in STANDING] or theorem.hypotheses
    *others, last = (study.verdict(one.check).reason for one in own)
    return ", ".join([*others, f"and {last}"]) if others else last
