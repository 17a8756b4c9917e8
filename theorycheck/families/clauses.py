"""The three clauses of decomposability for one split: by proof, or else from sampled rounds."""

from collections.abc import Callable
from dataclasses import replace

from theorycheck.asymptotics.scale import ONE
from theorycheck.asymptotics.size import Size, size_of
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, all_of, proof, unknown
from theorycheck.families.analysis import FamilyAnalysis, Rate
from theorycheck.families.limit import Limit, rounded_point
from theorycheck.families.prove.noise import prove_with_noise, under_small_noise
from theorycheck.families.prove.prover import prove_limit
from theorycheck.families.prove.regimes import Games
from theorycheck.families.prove.structure import Structure, find_structure
from theorycheck.families.sample import evidence
from theorycheck.families.sample.evidence import Estimate
from theorycheck.families.splitting import table_size
from theorycheck.families.switching import in_each_state, qualified, with_indicators
from theorycheck.families.terms import Family, Sum
from theorycheck.formula.writing import latex, pretty


def judge(family: Family, sampling: bool = True) -> FamilyAnalysis:
    a_size, a_doubt = attempt(lambda: _size(family.a))
    e_size, e_doubt = attempt(lambda: _size(family.e))
    found, limit_doubt = attempt(lambda: _limit(family.a))
    limit, structure = found or (Limit(None), Structure())
    eps_rate: Rate = e_size
    q_rate: Rate = limit.distance if limit.point else None
    bounded = _bounded(a_size)
    vanishing = _decays(e_size, "‖E_t‖", r"The norm $\|E_t\|_1$", "ε")
    if found and limit.point is None:
        converging: Verdict | None = proof(False, f"X* is empty: {limit.witness}")
    else:
        what = "the distance from the best limit point to the Nash set of A_t"
        converging = _decays(found and limit.distance, what, "T" + what[1:-3] + "$A_t$", "q")

    def sampled[R](question: Callable[[Sum], R], part: Sum, otherwise: Callable[[Verdict], R]) -> R:
        if not sampling:
            return otherwise(unknown("there is no proof"))
        try:
            return question(part)
        except Undecided as error:
            return otherwise(unknown(f"there is no proof, and a sample would mislead: {error}"))

    if bounded is None:
        bounded = sampled(evidence.bounded, family.a, lambda doubt: doubt)
    if vanishing is None:
        vanishing, eps_rate = sampled(evidence.vanishing, family.e, lambda doubt: (doubt, None))
    if converging is None:
        converging, q_rate, point = sampled(
            evidence.limit_point, family.a, lambda doubt: (doubt, None, None)
        )
        limit, structure = Limit(None if point is None else rounded_point(point)), Structure()
    doubts = dict.fromkeys(f"no proof: {d}" for d in (a_doubt, e_doubt, limit_doubt) if d)
    bounded, converging = qualified(bounded, family.a), qualified(converging, family.a)
    vanishing = qualified(vanishing, family.e)
    overall = all_of([bounded, vanishing, converging], summary(eps_rate, q_rate))
    return FamilyAnalysis(
        family=family,
        decomposable=qualified(overall, family.c) if overall.proved else overall,
        bounded=bounded,
        vanishing=vanishing,
        converging=converging,
        eps_rate=eps_rate,
        q_rate=q_rate,
        limit=limit,
        structure=structure,
        notes=tuple(doubts),
    )


def summary(eps: Rate, q: Rate) -> str:
    """What a decomposable split has."""
    return f"A_t is bounded, with ε {_stated(eps)} and q {_stated(q)}".replace("oo", "∞")


def _stated(rate: Rate) -> str:
    if rate is None:
        return "unknown"
    if isinstance(rate, Estimate):
        return f"≈ {rate.rounded}".replace("inf", "∞")
    return f"{'=' if rate.exact else '≥'} {rate.decay}"


def attempt[R](work: Callable[[], R]) -> tuple[R | None, str]:
    try:
        return within(limits.FAMILY_SECONDS, work), ""
    except Undecided as error:
        return None, str(error)


def _size(sequence: Sum) -> Size:
    """Independent matrices cannot cancel, and neither can noise (Lemma "Independent terms")."""
    if sequence.tables:
        sizes = [_size(sequence.without_tables), *map(table_size, sequence.tables)]
        # These may cancel, unless one is larger than all the others.
        alone = (
            one.lower
            for one in sizes
            if one.lower and all(x is one or x.upper is None or x.upper < one.lower for x in sizes)
        )
        return Size(Size.largest(sizes).upper, next(alone, None))
    states, noise = in_each_state(sequence), sequence.noise
    if states[0].opaque:
        raise Undecided("a function or a stack can only be sampled")
    formulas = [term.coefficient for state in states for term in state.formulas]
    size = Size.largest(map(size_of, [*formulas, *sequence.noise_sizes]))
    # Noise with the same seed is not independent, so it gives no lower bound.
    return size if len({source.seed for source in noise}) == len(noise) else Size(size.upper)


def _order(size: Size) -> tuple[str, str]:
    if size.upper is None:
        return "is 0 for all large t", "vanishes for all large $t$"
    return f"is O({pretty(size.upper.expr)})", rf"is $O\left({latex(size.upper.expr)}\right)$"


def _decays(size: Size | None, what: str, tex: str, letter: str) -> Verdict | None:
    if size is None or (size.decay == 0 and not size.exact):
        return None
    if size.decay != 0:
        text, tex_text = _order(size)
        return proof(True, f"{what} {text}", f"{tex} {tex_text}.")
    assert size.lower is not None
    return proof(
        False,
        f"{what} is of order {pretty(size.lower.expr)} or more infinitely often, so {letter} = 0",
        rf"{tex} is of order ${latex(size.lower.expr)}$ or more infinitely often.",
    )


def _bounded(size: Size | None) -> Verdict | None:
    if size is not None and size.bounded:
        return proof(True, "A_t is bounded", "The matrices $A_t$ are bounded.")
    if size is not None and size.lower is not None and size.lower > ONE:
        reason = f"A_t is unbounded: an entry reaches the order {pretty(size.lower.expr)}"
        return proof(
            False, reason, rf"An entry of $A_t$ reaches the order ${latex(size.lower.expr)}$."
        )
    return None


def _limit(a: Sum) -> tuple[Limit, Structure]:
    if a.tables and not a.without_tables.sampled:
        return _beside_small_tables(a)
    general, states = with_indicators(a)
    if general.opaque or (general.sampled and general is not a):
        raise Undecided("A_t can only be sampled")
    if general.sampled:
        return prove_with_noise(a), Structure()
    games = Games(general.formulas, states)
    limit = prove_limit(games, a.shape[0])
    return limit, find_structure(games, limit) if limit.point else Structure()


def _beside_small_tables(a: Sum) -> tuple[Limit, Structure]:
    """They count as noise of their size would (Lemma "Noise")."""
    games, size = Games(a.formulas), Size(Size.largest(map(table_size, a.tables)).upper)
    if size.decay == 0 or (limit := under_small_noise(games, size, a.shape[0])) is None:
        raise Undecided("the entries' own formulas are not small beside a non-degenerate game")
    found = find_structure(games, limit) if limit.point else Structure()
    settles = found.settles and Size(Size.largest([found.settles, size]).upper)
    return limit, replace(
        found,
        settles=settles,
        scaled=False,
        sharp=found.sharp and Size(Size.largest([found.sharp, size]).upper),
    )
