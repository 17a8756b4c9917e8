"""Is a family decomposable? A split that the user gave is judged, and others are tried."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import sympy as sp

from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, all_of, unknown
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.clauses import attempt, judge, summary
from theorycheck.families.limit import Limit, rounded_point
from theorycheck.families.sample import evidence
from theorycheck.families.splitting import splits
from theorycheck.families.terms import Family, Sum, Term
from theorycheck.formula.balls import BY_SIZE
from theorycheck.formula.floats import UndefinedAt
from theorycheck.games.matrix import Matrix
from theorycheck.games.solve import solve_game

_SMALL = 16
_AS_GIVEN = "this judges the split as given"
_HOPELESS = "no split of C_t works"


def check(family: Family) -> FamilyAnalysis:
    """Judge the split as given, or find one if only C_t was given."""
    if not family.split:
        return _best_split(family.c)
    result = judge(family)
    if result.decomposable.status == "holds":
        return result
    best = _best_split(family.c, given=result)
    if best.decomposable.status == "holds":
        claim = "is" if best.decomposable.proved else "appears on sampled rounds to be"
        note = f"{_AS_GIVEN}; C_t itself {claim} decomposable, by the split offered"
        return replace(result, alternative=best, notes=(*result.notes, note))
    note = f"{_AS_GIVEN}; no other was found to work, but one may exist"
    return replace(result, notes=(*result.notes, _HOPELESS if _HOPELESS in best.notes else note))


def check_by_proof(family: Family) -> FamilyAnalysis:
    """The same, with no evidence, and no offer of another split."""
    return judge(family, sampling=False) if family.split else _best_split(family.c, sampling=False)


def _best_split(
    c: Sum, sampling: bool = True, given: FamilyAnalysis | None = None
) -> FamilyAnalysis:
    """The split with the largest min(ε, q). It fails only for a reason that no split can mend.

    The first that is tried is often the one `given`, which is not judged again.
    """
    candidates, _ = attempt(lambda: list(splits(c)))
    results: list[FamilyAnalysis] = []
    for family in candidates or [Family(c, Sum(c.shape))]:
        if given and not results and family.equals(given.family):
            result = replace(given, family=replace(family, split=False))
        else:
            result = judge(replace(family, split=False), sampling=sampling and not results)
        unbounded = (result.bounded.status, result.bounded.basis) == ("fails", "proof")
        if result.vanishing.proved and (result.limit.final or unbounded):
            return replace(result, notes=(*result.notes, _HOPELESS))
        results.append(result)
        if result.decomposable.proved and _is_as_good_as_any(result):
            break
    good = [result for result in results if result.decomposable.proved]
    best = max(good, key=lambda result: BY_SIZE(_least_exponent(result)), default=results[0])
    if sampling and c.sampled and best.decomposable.status != "holds":
        with suppress(Undecided):
            best = _settled_split(c) or best
    if best.decomposable.status == "fails":
        doubt = unknown(f"no split that was tried works: {best.decomposable.reason}")
        best = replace(best, decomposable=_for_every_split(best, c, doubt) if sampling else doubt)
    return replace(best, unavoidable=_unavoidable(results))


def _is_as_good_as_any(proved: FamilyAnalysis) -> bool:
    """A guess, which spares a large degenerate game the general prover on further splits.

    In a better split, a strategy that is optimal in one late round would be nearly so in the next.
    """
    c, m = proved.family.c, _least_exponent(proved)
    if proved.structure.by_basis or c.shape[0] * c.shape[1] <= _SMALL or not m.is_Rational:
        return False
    late = int(10 ** min(6, 6 / m))
    try:
        one, other = c.at(np.array([late, 3 * late + 1]))
    except UndefinedAt:
        return False
    x, value = np.array(solve_game(Matrix(one)).x, float), solve_game(Matrix(other)).value
    return (x @ other).max() - value > 1e-3 * late ** -float(m) * np.ptp(other)


def _least_exponent(proved: FamilyAnalysis) -> sp.Expr:
    rates = (proved.eps_rate, proved.q_rate)
    return min((rate.decay for rate in rates if isinstance(rate, Size)), key=BY_SIZE)


def _for_every_split(failed: FamilyAnalysis, c: Sum, doubt: Verdict) -> Verdict:
    """That a split of our own fails says nothing of the others."""
    if failed.bounded.status == "fails" and failed.vanishing.status == "holds":
        return replace(failed.bounded, basis="evidence")
    with suppress(Undecided):
        if (gap := evidence.least_gap(c)).status == "fails":
            return gap
    return doubt


def _unavoidable(results: list[FamilyAnalysis]) -> Scale | None:
    """A gap that no strategy avoids in A_t is not avoided in C_t either, if E_t is smaller.

    By Lemma "No split" it limits the exponents of every split.
    """
    for result in results:
        gap, e = result.limit.least_gap, result.eps_rate
        with suppress(Undecided):
            if gap and isinstance(e, Size) and (e.upper is None or e.upper < gap):
                return gap
    return None


def _settled_split(c: Sum) -> FamilyAnalysis | None:
    """A sampled C_t that converges is its limit plus a vanishing part."""
    vanishing, rate, last = evidence.settling(c)
    if vanishing.status != "holds":
        return None
    assert last is not None
    a = c.with_terms([Term(sp.S.One, Matrix(last))])
    e = c + c.with_terms([Term(sp.S.NegativeOne, Matrix(last))])
    fixed = judge(Family(a, Sum(c.shape), split=False))
    # The limit itself is not known, so nothing about it is proved.
    bounded, converging = (
        replace(verdict, basis="evidence") for verdict in (fixed.bounded, fixed.converging)
    )
    return FamilyAnalysis(
        family=Family(a, e, split=False),
        decomposable=all_of([bounded, vanishing, converging], summary(rate, fixed.q_rate)),
        bounded=bounded,
        vanishing=vanishing,
        converging=converging,
        eps_rate=rate,
        q_rate=fixed.q_rate,
        limit=Limit(rounded_point(fixed.limit.point or ())),
        notes=("A_t is the last sampled matrix, which stands in for the limit",),
    )
