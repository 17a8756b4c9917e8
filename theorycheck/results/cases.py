"""One case of a result with free parameters."""

from dataclasses import dataclass

import sympy as sp

from theorycheck.core.verdict import Verdict
from theorycheck.families.limit import Point
from theorycheck.formula.writing import sympy_text
from theorycheck.theorems.guarantee import Level


@dataclass(frozen=True, kw_only=True)
class Case:
    """What is proved for some values of the free parameters."""

    when: sp.Basic
    """Those values, as a condition."""
    decomposable: Verdict
    """Whether the split meets the definition there."""
    eps: sp.Expr | None
    """For a decomposable split, ε as a formula in the parameters; likewise `q`."""
    q: sp.Expr | None
    are_suprema: bool | None
    """False if one of the two is only a proved lower bound."""
    limit_point: Point | None
    """The best point x* of X*, as formulas."""
    hypotheses: Verdict | None
    """From `verify`: the paper's own."""
    theorem: Verdict | None
    """From `verify`: whether gap = o(λ_t/t)."""
    guarantee: Level | None
    """From `verify`: how much is proved."""
    rests_on: tuple[str, ...] | None
    """From `verify`: the theorem that gives this guarantee."""
    _condition: sp.Basic

    def to_dict(self) -> dict[str, object]:
        found = {key: value for key, value in vars(self).items() if key[0] != "_"}
        written = {
            key: sympy_text(found[key]) for key in ("when", "eps", "q") if found[key] is not None
        }
        point = self.limit_point and list(map(sympy_text, self.limit_point))
        if self.hypotheses is None:
            for key in ("hypotheses", "theorem", "guarantee", "rests_on"):
                del found[key]
        return found | written | {"limit_point": point}
