"""The result of checking a family."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size
from theorycheck.core.result import Result
from theorycheck.core.verdict import Verdict
from theorycheck.families import evidence
from theorycheck.families.bound import bound
from theorycheck.families.evidence import Estimate
from theorycheck.families.limit import Limit
from theorycheck.families.structure import Structure
from theorycheck.families.terms import Family

Rate = Size | Estimate | None


@dataclass(frozen=True, repr=False)
class FamilyResult(Result):
    """The verdict on one split C_t = A_t + E_t, and on each clause of the definition.

    Whatever the strategy, its gap in C_t keeps coming back to the order `unavoidable`. By Lemma 2
    that limits min(ε, q) for every split.
    """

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
    unavoidable: Scale | None = None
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
