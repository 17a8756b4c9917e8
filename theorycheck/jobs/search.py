"""The trials of `falsify`: which studies are judged, suspected and confirmed."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from theorycheck.core.errors import InputError
from theorycheck.core.verdict import Verdict, evidence, proof, unknown
from theorycheck.dynamics.run import Plan, run
from theorycheck.evidence.claims import Claim, Predicate, refuted, target_of
from theorycheck.evidence.conclusion import Judge
from theorycheck.evidence.target import Target
from theorycheck.evidence.trend import Trend
from theorycheck.jobs.simulate import Progress
from theorycheck.jobs.verify import verify
from theorycheck.results.known import Known
from theorycheck.studies.study import Study
from theorycheck.theorems.guarantee import conclusion, guarantee, refuting, why
from theorycheck.theorems.path import Broken, path_of
from theorycheck.theorems.premises import Premises, premises_of
from theorycheck.theorems.theorem import Conclusion

# A suspect fails at the first two horizons. A counterexample fails at all three, and in mpmath.
HORIZONS: tuple[int, ...] = (1 << 14, 1 << 16, 1 << 20)
# A user's own class runs in Python, and in float64 only.
_OWN_HORIZONS = (1 << 14, 1 << 15, 1 << 17)
_LONGEST, _SHRINKS = 1 << 23, 60
_PRECISE = Plan(HORIZONS[0], digits=30)


def _premises(study: Study) -> Premises:
    study.require_values()
    return premises_of(study.family, study.match)


def _asked(predicate: Predicate, name: str, subject: object) -> Verdict:
    """A user's function may answer with a verdict, or with true or false."""
    try:
        answer = predicate(subject)
    except Exception as error:
        raise InputError(f"{name} raised {error!r}") from error
    if isinstance(answer, Verdict):
        return answer if answer.basis is None else evidence(answer.status == "holds", answer.reason)
    if answer not in (True, False):
        raise InputError(
            f"{name} must return true, false or a verdict, not {type(answer).__name__}"
        )
    return evidence(bool(answer), f"{name} is {'true' if answer else 'false'} of it")


class Search:
    """`by_proof`, it plays no run, and suspects only a study that a theorem refutes."""

    def __init__(
        self,
        claim: Claim,
        assume: Predicate | None,
        examples: int,
        progress: Progress | None,
        by_proof: bool = False,
    ) -> None:
        self.assume = assume
        self.claim, self.examples, self.progress = claim, examples, progress
        self.by_proof = by_proof
        self.tried: Counter[str] = Counter()
        self.undecided = 0
        self.suspected_kind = ""
        self.seen: dict[str, bool] = {}
        self.suspects: list[Study] = []
        self.shrinks = 0
        self.premises = lru_cache(maxsize=4)(_premises)

    def horizons(self, study: Study) -> tuple[int, ...]:
        if self.claim.predicate:
            return (study.rounds or study.length or HORIZONS[0],)
        if study.length is not None:
            raise InputError("a rate needs a study without an end; use formulas, or a predicate")
        return _OWN_HORIZONS if study.match.has_own_class else HORIZONS

    @property
    def may_prove(self) -> bool:
        """Whether a theorem can refute the claim."""
        is_a_rate = self.claim.theorem.conclusion is Conclusion.LAST_ITERATE
        return is_a_rate and self.claim.predicate is None

    def refutation(self, study: Study) -> Verdict | None:
        known = self.premises(study)
        if not self.may_prove or study.match.measure != "gap":
            return None
        if self.claim.rate and study.claim:
            target = target_of(study.claim, known)
            return None if target is None else refuted(target, known)
        if (theorem := refuting(known)) is None:
            return None
        return proof(False, f"the rate fails by {theorem.name}: {why(theorem, known)}")

    @property
    def exhausted(self) -> bool:
        return self.tried.total() >= self.examples or len(self.seen) >= 4 * self.examples

    def suspicious(self, drawn: Study) -> bool:
        """The condition that Hypothesis searches for, and keeps while it shrinks."""
        if (key := repr((drawn.to_dict(), drawn.has_function and drawn.document))) not in self.seen:
            if self.shrinks >= _SHRINKS if self.suspects else self.exhausted:
                return False
            study = drawn.replace({"run.rate": self.claim.rate}) if self.claim.rate else drawn
            self.shrinks += bool(self.suspects)
            self.seen[key] = self._examine(study, getattr(drawn, "kind", "studies"))
            self.suspects += [study] * self.seen[key]
            if self.progress:
                self.progress(self.tried.total(), self.examples)
        return self.seen[key]

    def _examine(self, study: Study, kind: str) -> bool:
        if not self.claim.theorem.applies(known := self.premises(study)):
            return False
        if self.assume and _asked(self.assume, "assume", Known(study, known)).status != "holds":
            return False
        if self.refutation(study) is not None:
            # From here on, a smaller counterexample must be proved too.
            self.by_proof, self.suspected_kind = True, kind
            return True
        if self.by_proof:
            self.undecided += not self.suspects
            return False
        verdict = self.judge(study, [Plan(n, checked=False) for n in self.horizons(study)[:2]])
        # The studies met while a suspect shrinks are not counted, and the suspect only at the end.
        if not self.suspects:
            self.suspected_kind = kind
            self.tried[kind] += verdict.status == "holds"
            self.undecided += verdict.status == "unknown"
        return verdict.status == "fails"

    def judge(self, study: Study, plans: list[Plan]) -> Verdict:
        """The claim fails by an inequality, or by the rate in every one of the runs. It holds
        as soon as one run shows the rate."""
        if self.claim.predicate:
            result = verify(study, rounds=self.horizons(study)[-1])
            return _asked(self.claim.predicate, "the claim", result)
        try:
            for inequality in self.claim.theorem.inequalities:
                inequality.check(path_of(study.family, study.match, inequality.rounds))
        except Broken as error:
            return evidence(False, str(error).partition("\n")[0])
        known, failed_so_far = self.premises(study), True
        point, rate = known.standing.reference, study.claim if self.claim.rate else None
        for plan in plans:
            played = run(study.family.c, study.match, replace(plan, reference=point))
            if played.inequality and not played.inequality.holds:
                slack = played.inequality.least_slack
                return evidence(False, f"inequality (A) fails by {-slack:.3g}")
            if self.claim.theorem.conclusion is Conclusion.DENSITY_ONE:
                return evidence(True, "the inequalities hold")
            judge = Judge(known, guarantee(known), played, trusts_proofs=False)
            trend = Trend(played.windows, Target(study.learner.schedule))
            verdict = judge.claim(rate) if rate else judge.verdict(trend)
            if self.claim.theorem.conclusion is Conclusion.FAILURE and verdict.basis:
                verdict = evidence(verdict.status == "fails", verdict.reason)
            if verdict.status == "holds":
                return verdict
            failed_so_far &= verdict.status == "fails"
        return verdict if failed_so_far else unknown("not every run decides")

    def confirmed(self) -> tuple[Study, Verdict] | None:
        """The smallest suspect that still fails on a longer horizon and at high precision."""
        suspects, self.suspects, self.shrinks = self.suspects, [], 0
        if (proved := self.refutation(suspects[-1])) is not None:
            self.tried[self.suspected_kind] += 1
            return suspects[-1], proved
        for study in [*suspects[:0:-1][:3], *suspects[:1]]:
            # Where a proof says otherwise a slow start is likelier, so the run goes on longer.
            contested = conclusion(guarantee(known := self.premises(study)), known) is not None
            is_plain = not (study.match.has_own_class or self.claim.predicate)
            horizons = self.horizons(study)[-1], *[_LONGEST] * (contested and is_plain)
            verdict = self.judge(study, list(map(Plan, horizons)))
            if verdict.status == "fails" and (
                not is_plain or self.judge(study, [_PRECISE]).status == "fails"
            ):
                self.tried[self.suspected_kind] += 1
                return study, verdict
        self.undecided += 1
        self.seen = dict.fromkeys(self.seen, False)
        return None

    def without_counterexample(self) -> Verdict:
        judged = self.tried.total()
        if not judged + self.undecided:
            return unknown("no study met the hypotheses, so none was tested")
        counts = f"{judged:,} studies that meet the hypotheses"
        if self.undecided > judged:
            return unknown(
                f"only {counts} could be judged, and {self.undecided:,} stayed undecided"
            )
        return evidence(
            True, f"none of {counts} breaks it; {self.undecided:,} more stayed undecided"
        )
