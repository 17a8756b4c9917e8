"""What a run says about a rate, in the light of what is known of its study."""

from dataclasses import dataclass

from theorycheck.core.errors import InputError
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.dynamics.outcome import Run
from theorycheck.evidence.claims import refuted, target_of
from theorycheck.evidence.foresight import Foresight
from theorycheck.evidence.target import Target, orders, proved_orders
from theorycheck.evidence.trend import Trend, heads_for_zero
from theorycheck.families.switching import qualified
from theorycheck.formula.rates import Rate
from theorycheck.theorems.guarantee import Guarantee
from theorycheck.theorems.hypotheses import DELTA
from theorycheck.theorems.premises import Premises

_UNSEEN = "the game names a round or a period that the run has hardly reached"


@dataclass(frozen=True)
class Judge:
    """Unless it `trusts_proofs`, the last-iterate results are on trial too."""

    premises: Premises
    guarantee: Guarantee
    run: Run
    trusts_proofs: bool = True

    def verdict(self, trend: Trend) -> Verdict:
        if self.premises.finite:
            return unknown(self.premises.finite)
        alone = trend.verdict()
        doubt = None if alone.status == "unknown" else self._doubt(alone, trend)
        return unknown(f"{alone.reason}, but {doubt}") if doubt else alone

    def claim(self, rate: Rate) -> Verdict:
        """That on a user's own rate."""
        if (target := target_of(rate, self.premises)) is None:
            return unknown("the rate needs an exponent that the family is not known to have")
        if self.trusts_proofs and (found := refuted(target, self.premises)) is not None:
            return found
        if self.trusts_proofs and self._follows(target):
            by = " and ".join(self.guarantee.rests_on)
            return qualified(
                proof(True, f"it follows from the rate of {by}"), self.premises.family.family.c
            )
        found = self.verdict(Trend(self.run.windows, target))
        if found.status == "fails" and not target.is_sharp:
            return unknown(f"{found.reason}, but the family may not attain its exponents")
        return found

    def _doubt(self, alone: Verdict, trend: Trend) -> str | None:
        """What the premises have against the verdict that the gaps alone would give."""
        ahead, proved = Foresight(self.premises, trend.target), self._is_proved(trend.target)
        if self.premises.match.measure != "gap":
            # The theorems are about the gap, and say nothing of this.
            return _UNSEEN if ahead.changes_after(self.run.rounds) else None
        if proved and alone.status == "holds":
            return None
        is_refuted = self.guarantee.refutation and trend.target.claim is None
        if is_refuted and self.trusts_proofs:
            return (
                None if alone.status == "fails" else "the run has not reached its asymptotic regime"
            )
        if ahead.changes_after(self.run.rounds):
            return _UNSEEN
        if alone.status == "holds":
            return ahead.hidden_floor(trend.vanished)
        expected = self.trusts_proofs and (proved or ahead.expects_the_rate())
        if expected or self._is_transient():
            return "the run has not reached its asymptotic regime"
        return None

    def _follows(self, target: Target) -> bool:
        """As `_is_proved`, with no order that was only sampled."""
        rate = self.guarantee.rate
        formulas = (
            target.rate,
            target.schedule,
            *([] if rate is None or rate.has(DELTA) else [rate]),
        )
        if self.premises.finite or self.premises.match.measure != "gap":
            return False
        try:
            return all(map(proved_orders, formulas)) and self._is_proved(target)
        except InputError:
            return False

    def _is_proved(self, target: Target) -> bool:
        """Whether the guarantee implies the target."""
        level, rate = self.guarantee.level, self.guarantee.rate
        if level != "last-iterate" or target.claim is None:
            return level == "last-iterate"
        bound = Target(target.schedule).orders
        if rate is not None and not rate.has(DELTA):
            bound = orders(rate)
        return bound is not None and target.allows(bound.most)

    def _is_transient(self) -> bool:
        """Whether the learner is on its way to x*, or does not yet show what Theorem A proves."""
        if (inequality := self.run.inequality) is None:
            return False
        if heads_for_zero(*inequality.approach):
            return True
        return self.guarantee.level != "none" and inequality.transient
