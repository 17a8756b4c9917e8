"""Is a family decomposable?"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import sympy as sp

from theorycheck.asymptotics.scale import ONE
from theorycheck.asymptotics.size import Size, size_of
from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import Undecided
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict, all_of, proof, unknown
from theorycheck.families import evidence
from theorycheck.families.bound import bound
from theorycheck.families.evidence import Estimate
from theorycheck.families.limit import Limit
from theorycheck.families.prover import prove_limit
from theorycheck.families.regimes import Games
from theorycheck.families.sources import Noise
from theorycheck.families.splitting import splits
from theorycheck.families.structure import Structure, find_structure
from theorycheck.families.terms import Family, Sum, Term
from theorycheck.formula.writing import latex, pretty
from theorycheck.games.matrix import Matrix

R = TypeVar("R")
Rate = Size | Estimate | None


@dataclass(frozen=True, repr=False)
class FamilyResult(Result):
    """The verdict on one split C_t = A_t + E_t, and on each clause of the definition."""

    family: Family
    decomposable: Verdict
    bounded: Verdict
    vanishing: Verdict
    converging: Verdict
    eps_rate: Rate
    q_rate: Rate
    limit: Limit
    structure: Structure = Structure()
    alternative: FamilyResult | None = None
    notes: tuple[str, ...] = ()
    study: Any = None
    kind = "family"

    @property
    def eps(self) -> Any:
        """The supremum of the exponents of E_t: exact where proved, else a fitted float."""
        return _exponent(self.eps_rate)

    @property
    def q(self) -> Any:
        """The same for the best limit point; None where X* is empty."""
        return _exponent(self.q_rate)

    @property
    def limit_point(self) -> tuple[Any, ...] | None:
        return self.limit.point

    @cached_property
    def _bound(self) -> tuple[float | None, str | None]:
        return bound(self.family.a) if self.bounded.status == "holds" else (None, None)

    @property
    def bound(self) -> float | None:
        """M, for the entrywise ℓ₁ norm."""
        return self._bound[0]

    @property
    def bound_basis(self) -> str | None:
        """That some M exists may be proved while its value rests on sampled rounds."""
        return self._bound[1]

    def distances(self) -> tuple[np.ndarray, np.ndarray]:
        """Sampled rounds, and the ℓ∞ distance from the limit point to their Nash sets, by CVXPY.

        Where there is no limit point, the distances are from the uniform strategy.
        """
        rows = self.family.a.shape[0]
        point = np.array(self.limit_point or [1 / rows] * rows, float)
        return evidence.distances(self.family.a, point)

    def deciding(self) -> list[Verdict]:
        return [self.decomposable]

    def fields(self) -> dict[str, Any]:
        found = {
            "decomposable": self.decomposable,
            "clauses": {
                name: getattr(self, name) for name in ("bounded", "vanishing", "converging")
            },
            "eps": self.eps,
            "q": self.q,
            "limit_point": self.limit_point,
            "bound": self.bound,
            "bound_basis": self.bound_basis,
            "structure": self.structure,
            "notes": self.notes,
        }
        for name, rate in (("eps", self.eps_rate), ("q", self.q_rate)):
            if isinstance(rate, Size):
                found |= {f"{name}_attained": rate.attained, f"{name}_is_supremum": rate.exact}
                found[f"{name}_order"] = rate.upper.expr if rate.upper else "0"
            elif rate is not None:
                found[f"{name}_interval"] = [
                    sp.oo if x == np.inf else x for x in (rate.low, rate.high)
                ]
        if not self.family.split:
            found["split"] = {"A": self.family.a, "E": self.family.e}
        if self.alternative is not None:
            found["alternative"] = self.alternative.fields()
        return found if self.study is None else {"inputs": self.study} | found


def _exponent(rate: Rate) -> Any:
    if isinstance(rate, Estimate):
        return rate.to_dict()
    return None if rate is None else rate.decay


def check(family: Family) -> FamilyResult:
    """Judge the split as given, or find one if only C_t was given."""
    if family.split:
        result = _judge(family)
        if result.decomposable.status == "holds":
            return result
    best, hopeless = _best_split(family.c)
    if not family.split:
        if best.decomposable.status == "fails" and not hopeless and _only_noise(family.c):
            doubt = unknown(f"no split that was tried works: {best.decomposable.reason}")
            return replace(best, decomposable=doubt)
        return replace(best, notes=(*best.notes, *["no split of C_t works"] * hopeless))
    if best.decomposable.status == "holds":
        note = "this judges the split as given; C_t itself is decomposable, by the split offered"
        return replace(result, alternative=best, notes=(*result.notes, note))
    note = "that one split fails does not show that C_t is not decomposable; no other was found"
    return replace(result, notes=(*result.notes, "no split of C_t works" if hopeless else note))


def _only_noise(sequence: Sum) -> bool:
    return all(isinstance(term.matrix, Noise) for term in sequence.sampled)


def _best_split(c: Sum) -> tuple[FamilyResult, bool]:
    """The split with the largest min(ε, q), and whether every split is proved to fail."""
    candidates, _ = _attempt(lambda: list(splits(c)))
    results: list[FamilyResult] = []
    for family in candidates or [Family(c, Sum(c.shape))]:
        result = _judge(replace(family, split=False), sampling=not results)
        results.append(result)
        unbounded = (result.bounded.status, result.bounded.basis) == ("fails", "proof")
        if result.vanishing.proved and (result.limit.final or unbounded):
            return result, True
    if c.sampled and results[0].decomposable.status != "holds" and (fixed := _settled_split(c)):
        return fixed, False
    good = [result for result in results if result.decomposable.proved]
    return max(good, key=lambda r: min(r.eps, r.q), default=results[0]), False


def _settled_split(c: Sum) -> FamilyResult | None:
    """A sampled C_t that converges is its limit plus a vanishing part."""
    vanishing, rate, last = evidence.settling(c)
    if vanishing.status != "holds" or last is None:
        return None
    a = c.with_terms([Term(sp.S.One, Matrix(last))])
    e = c + c.with_terms([Term(sp.S.NegativeOne, Matrix(last))])
    fixed = _judge(Family(a, Sum(c.shape), split=False))
    overall = replace(vanishing, reason=f"C_t converges, and {vanishing.reason}")
    return replace(
        fixed, family=Family(a, e, split=False), decomposable=overall, vanishing=vanishing,
        eps_rate=rate, limit=Limit(tuple(map(float, fixed.limit_point or ()))),
        notes=("A_t is the last sampled matrix, which stands in for the limit",),
    )  # fmt: skip


def _attempt(work: Callable[[], R]) -> tuple[R | None, str]:
    try:
        return within(limits.FAMILY_SECONDS, work), ""
    except Undecided as error:
        return None, str(error)


def _size(sequence: Sum) -> Size:
    """Independent matrices cannot cancel, and neither can independent noise."""
    if not _only_noise(sequence):
        raise Undecided("a function or a stack can only be sampled")
    noise: dict[Noise, sp.Expr] = {}
    for term in sequence.sampled:
        noise[term.matrix] = noise.get(term.matrix, 0) + term.coefficient
    formulas = [term.coefficient for term in sequence.formulas]
    size = Size.largest(map(size_of, [*formulas, *noise.values()]))
    # Noise with the same seed is not independent, so it gives no lower bound.
    return size if len({source.seed for source in noise}) == len(noise) else Size(size.upper)


def _order(size: Size) -> tuple[str, str]:
    if size.upper is None:
        return "is 0 for all large t", "vanishes for all large $t$"
    return f"is O({pretty(size.upper.expr)})", rf"is $O\left({latex(size.upper.expr)}\right)$"


def _decays(size: Size | None, what: str, tex: str, letter: str) -> Verdict | None:
    if size is None or (size.decay == 0 and not size.exact):
        return None
    if size.decay > 0:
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
    if a.sampled:
        raise Undecided("A_t can only be sampled")
    games = Games(a.formulas)
    limit = prove_limit(games, a.shape[0])
    return limit, find_structure(games, limit) if limit.point else Structure()


def _judge(family: Family, sampling: bool = True) -> FamilyResult:
    """Each clause by proof where possible, and otherwise by sampling."""
    a_size, a_doubt = _attempt(lambda: _size(family.a))
    e_size, e_doubt = _attempt(lambda: _size(family.e))
    found, limit_doubt = _attempt(lambda: _limit(family.a))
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
    skipped = unknown("not decided")
    if bounded is None:
        bounded = evidence.bounded(family.a) if sampling else skipped
    if vanishing is None:
        vanishing, eps_rate = evidence.vanishing(family.e) if sampling else (skipped, None)
    if converging is None:
        converging, q_rate, point = (
            evidence.limit_point(family.a) if sampling else (skipped, None, None)
        )
        limit, structure = Limit(point), Structure()
    doubts = dict.fromkeys(f"no proof: {d}" for d in (a_doubt, e_doubt, limit_doubt) if d)
    rates = f"ε = {_exponent(eps_rate)} and q = {_exponent(q_rate)}".replace("oo", "∞")
    overall = all_of([bounded, vanishing, converging], f"A_t is bounded, with {rates}")
    return FamilyResult(
        family, overall, bounded, vanishing, converging, eps_rate, q_rate, limit, structure,
        notes=tuple(doubts),
    )  # fmt: skip
