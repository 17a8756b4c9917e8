"""What the check of one split found."""

from dataclasses import dataclass

import numpy as np
import sympy as sp

from theorycheck.asymptotics.scale import Scale
from theorycheck.asymptotics.size import Size
from theorycheck.core.verdict import Verdict
from theorycheck.families.limit import Limit
from theorycheck.families.prove.structure import Structure
from theorycheck.families.sample import evidence
from theorycheck.families.sample.evidence import Estimate
from theorycheck.families.terms import Family

Rate = Size | Estimate | None


@dataclass(frozen=True, kw_only=True)
class FamilyAnalysis:
    """The verdict on one split C_t = A_t + E_t, and on each clause of the definition.

    Whatever the strategy, its gap in C_t keeps coming back to the order `unavoidable`. That limits
    min(ε, q) for every split (Lemma "No split").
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
    alternative: FamilyAnalysis | None = None
    notes: tuple[str, ...] = ()
    unavoidable: Scale | None = None

    def distances(self) -> tuple[np.ndarray, np.ndarray]:
        """Sampled rounds, and the ℓ∞ distance from the limit point to their Nash sets, by CVXPY.

        Where there is no limit point, the distances are from the uniform strategy.
        """
        rows = self.family.a.shape[0]
        point = np.array(self.limit.point or [1 / rows] * rows, float)
        return evidence.distances(self.family.a, point)


def exponent(rate: Rate) -> sp.Expr | None:
    """The supremum of the exponents: exact where proved, and else a fitted float."""
    if isinstance(rate, Estimate):
        return sp.Float(rate.rounded)
    return None if rate is None else rate.decay
