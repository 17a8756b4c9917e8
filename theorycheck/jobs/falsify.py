"""Search with Hypothesis for a study that meets a claim's hypotheses and breaks its conclusion."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from theorycheck.core.errors import InputError
from theorycheck.core.numbers import whole
from theorycheck.core.verdict import Verdict
from theorycheck.dynamics.loop import Learner, Opponent
from theorycheck.evidence.claims import Claim, read_claim
from theorycheck.formula.reading import Formula
from theorycheck.jobs.search import HORIZONS, Search
from theorycheck.jobs.simulate import Progress
from theorycheck.jobs.verify import verify
from theorycheck.results.falsify import FalsifyResult
from theorycheck.results.known import Known
from theorycheck.results.verify import VerifyResult
from theorycheck.studies import strategies
from theorycheck.studies.beyond import any_studies
from theorycheck.studies.document import portable
from theorycheck.studies.strategies import Kinds
from theorycheck.studies.study import Study, StudyLike, as_study

# Hypothesis stays near its earlier examples, so short fresh searches see more kinds.
_BATCH = 40


def falsify(
    claim: Formula | Callable[[VerifyResult], bool | Verdict] = "theorem-1",
    *,
    seed: int = 0,
    examples: int = 300,
    games: Sequence[str] | None = None,
    schedules: Sequence[str] | None = None,
    method: str | Callable[[], Learner] | None = None,
    opponent: Mapping[str, object] | Callable[[], Opponent] | None = None,
    studies: st.SearchStrategy[StudyLike] | None = None,
    assume: Callable[[Known], bool | Verdict] | None = None,
    progress: Progress | None = None,
) -> FalsifyResult:
    """Attack a theorem such as "theorem-b", a rate such as "O(t^-m + 1/lambda_t)" or
    "o(1/lambda_t)", or a predicate on the result of `verify`.

    `games` and `schedules` name kinds from theorycheck.testing, or `studies` is a Hypothesis
    strategy of your own. Only studies for which `assume` holds count. A rate or a predicate has
    the paper's hypotheses, unless either of those two is given.
    A counterexample that a theorem refutes is preferred to one that only runs show.
    The search ends once `examples` studies are judged, or four times as many are drawn.
    """
    is_own = studies is not None or assume is not None
    target = read_claim(claim, is_own, any_players=callable(method) or opponent is not None)
    seed, examples = whole(seed, "seed", 0, 2**64), whole(examples, "examples", 1, 10**7)
    if not (assume is None or callable(assume)):
        raise InputError("assume must be a function, such as lambda known: known.family.q > 1")
    options: dict[str, object] = {"games": games, "schedules": schedules, "method": method}
    options |= {} if opponent is None else {"opponent": opponent}
    if studies is None:
        space = _space(target, games, schedules, method, opponent)
    elif not isinstance(studies, st.SearchStrategy):
        raise InputError("studies must be a Hypothesis strategy, such as testing.studies()")
    elif any(value is not None for value in options.values()):
        raise InputError("give either studies, or games, schedules, method and opponent")
    else:
        space = studies.map(as_study)
    search, random = Search(target, assume, examples, progress), Random(seed)
    found = _counterexample(space, search, random)
    if found and found[1].basis != "proof" and search.may_prove:
        proving = Search(target, assume, examples, None, by_proof=True)
        found = _counterexample(space, proving, random) or found
    verdict, verification, horizons = search.without_counterexample(), None, HORIZONS
    if found:
        study, fault = found[0].replace(), found[1]
        study.name, horizons = "counterexample", search.horizons(study)
        verdict = replace(fault, reason=f"a study meets the hypotheses, but {fault.reason}")
        verification = verify(study, rounds=horizons[-1])
    own = {"studies": studies, "assume": assume}
    code = {key: {"function": key} for key, value in own.items() if value is not None}
    given = {key: portable(value) for key, value in options.items()}
    return FalsifyResult(
        inputs={"claim": target.name, "seed": seed, "examples": examples, **given, **code},
        statement=target.theorem.statement,
        claim=verdict,
        tried=dict(+search.tried),
        undecided=search.undecided,
        verification=verification,
        horizons=horizons,
    )


def _space(
    claim: Claim, games: Kinds, schedules: Kinds, method: object, opponent: object
) -> st.SearchStrategy[Study]:
    where = claim.theorem.search
    methods = st.sampled_from(where.methods) if method is None else method
    if opponent is None and where.opponents:
        opponent = st.sampled_from(where.opponents)
    if where.beyond and not (games or schedules or opponent):
        return any_studies(methods)
    return strategies.studies(
        family=strategies.families(games or where.games),
        schedule_kinds=schedules or where.schedules,
        method=methods,
        opponent=opponent,
        rounds=HORIZONS[0 if claim.predicate else -1],
    )


def _counterexample(
    space: st.SearchStrategy[Study], search: Search, random: Random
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
