"""Search with Hypothesis for a study that meets a claim's hypotheses and breaks its conclusion."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from theorycheck.core.numbers import whole
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict, evidence, unknown
from theorycheck.dynamics.run import Plan, run
from theorycheck.jobs.simulate import Progress
from theorycheck.jobs.verify import VerifyResult, conclude, premises, verify
from theorycheck.studies.study import Study
from theorycheck.testing.claims import Claim, read_claim
from theorycheck.testing.strategies import families, studies

# A suspect fails at the first two horizons. A counterexample fails at all three, and in mpmath.
HORIZONS = (1 << 14, 1 << 16, 1 << 20)
_LONGEST, _SHRINKS, _BATCH = 1 << 23, 60, 40
_PRECISE = Plan(HORIZONS[0], digits=30)


@dataclass(frozen=True, repr=False)
class FalsifyResult(Result):
    """`claim` fails if a counterexample was found; finding none is only evidence.

    `tried` counts, by kind, the studies that met the hypotheses and were judged. `undecided` more
    met them, but their runs showed neither that the claim holds nor that it fails.
    """

    inputs: dict[str, Any]
    name: str
    statement: str
    claim: Verdict
    tried: dict[str, int]
    undecided: int
    verification: VerifyResult | None = None
    kind = "falsify"

    @property
    def study(self) -> Study | None:
        return self.verification.study if self.verification else None

    def deciding(self) -> list[Verdict]:
        return [self.claim]

    def fields(self) -> dict[str, Any]:
        shown = ("inputs", "statement", "claim", "tried", "undecided", "study", "verification")
        return {key: getattr(self, key) for key in shown} | {"horizons": HORIZONS}


class _Search:
    def __init__(self, claim: Claim, examples: int, progress: Progress | None) -> None:
        self.claim, self.examples, self.progress = claim, examples, progress
        self.tried: Counter[str] = Counter()
        self.undecided = 0
        self.suspected_kind = ""
        self.seen: dict[str, bool] = {}
        self.suspects: list[Study] = []
        self.shrinks = 0
        self.premises = lru_cache(maxsize=4)(premises)

    @property
    def exhausted(self) -> bool:
        return self.tried.total() >= self.examples or len(self.seen) >= 4 * self.examples

    def suspicious(self, drawn: Any) -> bool:
        """The condition that Hypothesis searches for, and keeps while it shrinks."""
        if (key := repr(drawn.to_dict())) not in self.seen:
            if self.shrinks >= _SHRINKS if self.suspects else self.exhausted:
                return False
            study = drawn.replace({"run.rate": self.claim.rate}) if self.claim.rate else drawn
            self.shrinks += bool(self.suspects)
            self.seen[key] = self._examine(study, drawn.kind)
            self.suspects += [study] * self.seen[key]
            if self.progress:
                self.progress(self.tried.total(), self.examples)
        return self.seen[key]

    def _examine(self, study: Study, kind: str) -> bool:
        if not self.claim.covers(self.premises(study)):
            return False
        verdict = self.judge(study, [Plan(rounds, checked=False) for rounds in HORIZONS[:2]])
        # The studies met while a suspect shrinks are not counted, and the suspect only at the end.
        if not self.suspects:
            self.suspected_kind = kind
            self.tried[kind] += verdict.status == "holds"
            self.undecided += verdict.status == "unknown"
        return verdict.status == "fails"

    def judge(self, study: Study, plans: list[Plan]) -> Verdict:
        """The claim fails by an inequality, or by the rate in every one of the runs. It holds
        as soon as one run shows the rate."""
        try:
            if self.claim.inequality:
                self.claim.inequality(study)
        except AssertionError as error:
            return evidence(False, str(error).partition("\n")[0])
        known, failed_so_far = self.premises(study), True
        for plan in plans:
            played = run(study.family.c, study.learner, replace(plan, reference=known.point))
            if played.inequality and not played.inequality.holds:
                slack = played.inequality.least_slack
                return evidence(False, f"inequality (A) fails by {-slack:.3g}")
            if self.claim.rate is None:
                return evidence(True, "the inequalities hold")
            # The run is judged without the guarantee, which is what may be on trial.
            result = conclude(study, known, played, trust_proof=False)
            verdict = result.fit.rate if result.claim is None else result.claim
            if verdict.status == "holds":
                return verdict
            failed_so_far &= verdict.status == "fails"
        return verdict if failed_so_far else unknown("not every run decides")

    def confirmed(self) -> tuple[Study, str] | None:
        """The smallest suspect that still fails on a longer horizon and at high precision."""
        suspects, self.suspects, self.shrinks = self.suspects, [], 0
        for study in [*suspects[:0:-1][:3], *suspects[:1]]:
            # Where a proof says otherwise a slow start is likelier, so the run goes on longer.
            contested = self.premises(study).details.level == "last-iterate"
            plans = [Plan(rounds) for rounds in (HORIZONS[-1], *[_LONGEST] * contested)]
            verdict = self.judge(study, plans)
            if verdict.status == "fails" and self.judge(study, [_PRECISE]).status == "fails":
                self.tried[self.suspected_kind] += 1
                return study, verdict.reason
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


def falsify(
    claim: Any = "theorem-1",
    *,
    seed: int = 0,
    examples: int = 300,
    games: Any = None,
    schedules: Any = None,
    method: str | None = None,
    progress: Progress | None = None,
) -> FalsifyResult:
    """Attack "theorem-1", "theorem-a" to "theorem-d", or a rate such as "1/lambda_t".

    `games` and `schedules` name kinds from theorycheck.testing. Starts lie inside the simplex.
    The search ends once `examples` studies are judged, or four times as many are drawn.
    """
    name, target = read_claim(claim)
    seed, examples = whole(seed, "seed", 0, 2**64), whole(examples, "examples", 1, 10**7)
    space = studies(
        family=families(games or target.games),
        schedule_kinds=schedules or target.schedules,
        method=method or st.sampled_from(target.methods),
        rounds=HORIZONS[-1],
    )
    search = _Search(target, examples, progress)
    inputs = {"claim": name, "seed": seed, "examples": examples}
    inputs |= {"games": games, "schedules": schedules, "method": method}
    options = settings(
        max_examples=_BATCH, database=None, deadline=None, derandomize=False,
        suppress_health_check=list(HealthCheck), phases=[Phase.generate, Phase.shrink],
    )  # fmt: skip
    # Hypothesis stays near its earlier examples, so short fresh searches see more kinds.
    random, found, before = Random(seed), None, -1
    while not (found or search.exhausted) and before < len(search.seen):
        before = len(search.seen)
        try:
            find(space, search.suspicious, settings=options, random=Random(random.getrandbits(64)))
        except NoSuchExample:
            continue
        found = search.confirmed()
    verdict, verification = search.without_counterexample(), None
    if found:
        study, fault = found
        study.name = "counterexample"
        verdict = evidence(False, f"a study meets the hypotheses, but {fault}")
        verification = verify(study)
    tried = dict(+search.tried)
    return FalsifyResult(
        inputs, name, target.statement, verdict, tried, search.undecided, verification
    )
