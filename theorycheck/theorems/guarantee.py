"""Which proved results cover a study, and what a stronger one lacks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import sympy as sp

from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import size_of
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof
from theorycheck.families.switching import qualified
from theorycheck.formula.writing import source_text
from theorycheck.theorems.catalog import theorems
from theorycheck.theorems.conditions import reaches_every_row, strongly_convex
from theorycheck.theorems.hypotheses import DELTA, PAPER, STANDING
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.shortfall import nearly_best
from theorycheck.theorems.theorem import Conclusion, Theorem

Level = Literal["last-iterate", "density-one", "none"]
_IN_COQ = "checked in Coq"
_ROUTINE = (*STANDING, strongly_convex, reaches_every_row)


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    """`theorems` are the strongest that apply, and `missing` is what a stronger one would need.

    Where it is set, gap = O(`rate`); a δ in it stands for any positive number. The larger of two
    gaps in a row is Θ(`exact_rate`). A `refutation` shows that gap = o(λ_t/t) fails.
    """

    level: Level
    reason: str
    theorems: tuple[Theorem, ...] = ()
    missing: str | None = None
    rate: sp.Expr | None = None
    exact_rate: sp.Expr | None = None
    refutation: Theorem | None = None
    fits_coq: bool = False

    @property
    def proofs(self) -> dict[str, str]:
        """For each theorem that is used, whether Coq has checked it for such a study."""
        used = filter(None, (*self.theorems, self.refutation))
        return {one.name: _IN_COQ if one.coq and self.fits_coq else "prose only" for one in used}

    @property
    def refuted_by(self) -> str | None:
        return None if self.refutation is None else self.refutation.name

    @property
    def rests_on(self) -> tuple[str, ...]:
        return tuple(theorem.name for theorem in self.theorems)

    def to_dict(self) -> dict[str, object]:
        rate, exact = (None if r is None else source_text(r) for r in (self.rate, self.exact_rate))
        return {
            "rests_on": self.rests_on,
            "reason": self.reason,
            "missing": self.missing,
            "rate": rate,
            "exact_rate": exact,
            "refuted_by": self.refuted_by,
            "proofs": self.proofs,
        }


def conclusion(promised: Guarantee, study: Premises) -> Verdict | None:
    """Whether gap = o(λ_t/t), where a theorem says."""
    if promised.level == "last-iterate":
        name = promised.rests_on[0]
        found = proof(
            True, f"gap = o(λ_t/t) by {name}: {promised.reason} ({promised.proofs[name]})"
        )
    elif theorem := promised.refutation:
        found = proof(
            False, f"by {theorem.name}: {why(theorem, study)} ({promised.proofs[theorem.name]})"
        )
    else:
        return None
    return qualified(found, study.family.family.c)


def guarantee(study: Premises) -> Guarantee:
    """Coq's statements are about bounded games, a finite ψ, and iterates at which it is smooth."""
    learner = study.match.learner
    is_smooth = not (learner.mirror.steep and 0 in learner.start)
    is_finite = learner.mirror.closed_form or sp.oo not in learner.mirror.ends
    is_bounded = study.family.bounded.proved and study.family.vanishing.proved
    return replace(_strongest(study), fits_coq=is_smooth and is_finite and is_bounded)


def _strongest(study: Premises) -> Guarantee:
    """The results that take the paper's hypotheses come first. The others cost more to try."""
    if study.finite:
        return Guarantee(level="none", reason=study.finite, missing="Assumption 1")
    proved = [theorem for theorem in theorems() if theorem.proof]
    is_inexact = study.match.responder is not None and not study.match.against_best_response
    setting = {nearly_best} if is_inexact else set(PAPER)
    first = [theorem for theorem in proved if setting <= set(theorem.hypotheses)]
    best = _applying(first, Conclusion.LAST_ITERATE, study)
    if _rate(best, study) is None:
        others = [one for one in proved if one not in first and (one.addendum or not best)]
        further = _applying(others, Conclusion.LAST_ITERATE, study)
        # One that proves the claim is enough, and one that adds a rate.
        with_rate = tuple(one for one in further if one.rate(study) is not None)
        best = tuple(dict.fromkeys((best or further[:1]) + with_rate[:1]))
    if best:
        rate = _rate(best, study)
        return Guarantee(
            level="last-iterate",
            reason=why(best[0], study),
            theorems=best,
            rate=rate,
            exact_rate=None if rate is None else _exact(rate, study),
        )
    refutation = refuting(study)
    if not (weaker := _applying(first, Conclusion.DENSITY_ONE, study)):
        weakest = min(first, key=lambda theorem: theorem.conclusion)
        return replace(_none(weakest, study), refutation=refutation)
    stronger = [theorem for theorem in first if theorem.conclusion is Conclusion.LAST_ITERATE]
    return Guarantee(
        level="density-one",
        reason=f"{weaker[0].conclusion.text}, but {'' if refutation else 'maybe '}not in every "
        f"round",
        theorems=weaker,
        missing=_nearest(stronger, study),
        refutation=refutation,
    )


def refuting(study: Premises) -> Theorem | None:
    failures = (one for one in theorems() if one.conclusion is Conclusion.FAILURE)
    return next((one for one in failures if one.applies(study)), None)


def _applying(among: list[Theorem], conclusion: Conclusion, study: Premises) -> tuple[Theorem, ...]:
    return tuple(one for one in among if one.conclusion is conclusion and one.applies(study))


def _rate(applying: tuple[Theorem, ...], study: Premises) -> sp.Expr | None:
    return next((rate for one in applying if (rate := one.rate(study)) is not None), None)


def floors(study: Premises) -> Iterator[tuple[Theorem, Scale]]:
    """Orders below which two gaps in a row never both fall."""
    for theorem in theorems():
        if theorem.proof and theorem.floor:
            with suppress(Undecided):
                yield theorem, within(limits.HYPOTHESIS_SECONDS, partial(theorem.floor, study))


def _exact(rate: sp.Expr, study: Premises) -> sp.Expr | None:
    """The order of the rate, if a floor under the gap has that order too."""
    for _, least in () if rate.has(DELTA) else floors(study):
        with suppress(Undecided):
            if size_of(rate).upper == least:
                return least.expr
    return None


def _none(weakest: Theorem, study: Premises) -> Guarantee:
    lacking = weakest.lacking(study)
    reason = f"{lacking[0]} is not proved: {weakest.verdicts(study)[lacking[0]].reason}"
    if study.match.responder is None:
        reason, lacking = f"no theorem here covers {study.match.title}", lacking[:1]
    return Guarantee(level="none", reason=reason, missing=", ".join(lacking))


def _nearest(stronger: list[Theorem], study: Premises) -> str:
    lacking = {theorem.name: theorem.lacking(study) for theorem in stronger}
    fewest = min(map(len, lacking.values()))
    return "; or ".join(
        f"{' and '.join(names)}, for {theorem}"
        for theorem, names in lacking.items()
        if len(names) == fewest
    )


def why(theorem: Theorem, study: Premises) -> str:
    """The reasons for the hypotheses that are the theorem's own."""
    own = [one for one in theorem.hypotheses if one not in _ROUTINE] or theorem.hypotheses
    *others, last = (study.verdict(one.check).reason for one in own)
    return ", ".join([*others, f"and {last}"]) if others else last
