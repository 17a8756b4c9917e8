"""Search with Hypothesis for a study that meets a claim's hypotheses and breaks its conclusion."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from theorycheck.core.numbers import whole
from theorycheck.core.verdict import Verdict
from theorycheck.evidence.claims import read_claim
from theorycheck.formula.reading import Formula
from theorycheck.jobs.search import HORIZONS, Search
from theorycheck.jobs.simulate import Progress
from theorycheck.jobs.verify import verify
from theorycheck.results.falsify import FalsifyResult
from theorycheck.studies.beyond import any_studies
from theorycheck.studies.strategies import KnownStudy, families, studies
from theorycheck.studies.study import Study

# Hypothesis stays near its earlier examples, so short fresh searches see more kinds.
_BATCH = 40


def falsify(
    claim: Formula = "theorem-1",
    *,
    seed: int = 0,
    examples: int = 300,
    games: Sequence[str] | None = None,
    schedules: Sequence[str] | None = None,
    method: str | None = None,
    progress: Progress | None = None,
) -> FalsifyResult:
    """Attack a theorem, such as "theorem-1" or "theorem-b", or a rate such as "1/lambda_t".

    `games` and `schedules` name kinds from theorycheck.testing. Starts lie inside the simplex.
    A counterexample that a theorem refutes is preferred to one that only runs show.
    The search ends once `examples` studies are judged, or four times as many are drawn.
    """
    target = read_claim(claim)
    seed, examples = whole(seed, "seed", 0, 2**64), whole(examples, "examples", 1, 10**7)
    where = target.theorem.search
    methods = method or st.sampled_from(where.methods)
    if where.beyond and not (games or schedules):
        space = any_studies(methods)
    else:
        space = studies(
            family=families(games or where.games),
            schedule_kinds=schedules or where.schedules,
            method=methods,
            rounds=HORIZONS[-1],
        )
    search, random = Search(target, examples, progress), Random(seed)
    found = _counterexample(space, search, random)
    if found and found[1].basis != "proof" and search.may_prove:
        found = (
            _counterexample(space, Search(target, examples, None, by_proof=True), random) or found
        )
    verdict, verification = search.without_counterexample(), None
    if found:
        study, fault = found
        study.name = "counterexample"
        verdict = replace(fault, reason=f"a study meets the hypotheses, but {fault.reason}")
        verification = verify(study, rounds=HORIZONS[-1])
    options: dict[str, object] = {"games": games, "schedules": schedules, "method": method}
    return FalsifyResult(
        inputs={"claim": target.name, "seed": seed, "examples": examples} | options,
        statement=target.theorem.statement,
        claim=verdict,
        tried=dict(+search.tried),
        undecided=search.undecided,
        verification=verification,
        horizons=HORIZONS,
    )


def _counterexample(
    space: st.SearchStrategy[KnownStudy], search: Search, random: Random
) -> tuple[Study, Verdict] | None:
    options = settings(
        max_examples=_BATCH,
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.shrink],
    )
    found, before = None, -1
    while not (found or search.exhausted) and before < len(search.seen):
        before = len(search.seen)
        try:
            find(space, search.suspicious, settings=options, random=Random(random.getrandbits(64)))
        except NoSuchExample:
            continue
        found = search.confirmed()
    return found
