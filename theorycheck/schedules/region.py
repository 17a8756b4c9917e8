"""Schedules with free parameters: the region in which each condition holds."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import sympy as sp

from theorycheck.asymptotics.growth import Growth
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.formula.writing import latex, pretty
from theorycheck.schedules.conditions import least_extra
from theorycheck.schedules.inequalities import Cases, both, condition, covers, either, holds
from theorycheck.schedules.leads import FLAT, Lead, Powers, above, at_most, leads

# Σ 1/(t·log t·log log t) is the last of its kind to diverge.
_BORDER: Powers = (sp.S.One,) * 3


@dataclass(frozen=True)
class Region:
    """Among the parameters `given`, a condition holds within `surely`, and only within `possibly`.

    `always` records that it holds wherever λ_t is positive.
    """

    surely: Cases
    possibly: Cases
    given: Cases
    always: bool

    @property
    def condition(self) -> sp.Basic | None:
        """The region itself, if it is known exactly."""
        exact = self.surely == self.possibly or covers(self.surely, both(self.possibly, self.given))
        return condition(self.surely, self.given) if exact else None

    @property
    def verdict(self) -> Verdict:
        if not both(self.possibly, self.given):
            return proof(False, "for no value of the parameters")
        if self.always or (shown := self.condition) is sp.true:
            return proof(True, "for all values of the parameters that give a positive λ_t")
        if shown is None:
            return self.partly("its leading term is not known for all values of the parameters")
        tex = f"This holds exactly when ${latex(shown)}$."
        return Verdict("unknown", None, f"holds exactly when {pretty(shown)}", tex)

    def partly(self, cause: str) -> Verdict:
        if not both(self.surely, self.given):
            return unknown(f"not decided: {cause}")
        return unknown(f"holds at least when {pretty(condition(self.surely, self.given))}")


def positive_leads(expr: sp.Expr) -> list[Lead]:
    found = (lead.given(holds(lead.factor, ">")) for lead in leads(expr))
    return [lead for lead in found if lead.when]


def regions(positive: list[Lead], m: tuple[sp.Expr, ...], given: Cases) -> dict[str, Region]:
    """From the cases in which λ_t is positive, and the exponents ε and q."""

    def where(test: Callable[[Powers], Cases]) -> Region:
        met = [lead.given(test(lead.powers)) for lead in positive]
        return Region(
            surely=either(*(lead.when for lead in met if lead.sure)),
            possibly=either(*(lead.when for lead in met)),
            given=given,
            always=all(covers(test(lead.powers), both(lead.when, given)) for lead in positive),
        )

    def steps(powers: Powers) -> Cases:
        return at_most(powers, _BORDER)

    def squares(powers: Powers) -> Cases:
        return above(tuple(2 * power for power in powers), _BORDER)

    def drift(powers: Powers) -> Cases:
        finite = (value for value in m if value != sp.oo)
        return both(*(above((powers[0] + value, *powers[1:]), _BORDER) for value in finite))

    overall = where(lambda powers: both(steps(powers), squares(powers), drift(powers)))
    return {
        "steps_diverge": where(steps),
        "squares_converge": where(squares),
        "drift_converges": where(drift),
        # Assumption 1 also asks that λ_t be positive.
        "assumption1": Region(
            overall.surely, overall.possibly, given, covers(overall.surely, given)
        ),
        "monotone": where(lambda powers: above(powers, FLAT)),
    }


def drift_region(growths: list[Growth], m: tuple[sp.Expr, ...], given: Cases) -> Region:
    """The free ε and q for which the third condition holds, for any decided schedule."""
    needs = []
    for growth, value in product(growths, (value for value in m if value != sp.oo)):
        least = least_extra(growth)
        if least == sp.oo:
            needs.append(either())
        elif least != -sp.oo:
            needs.append(holds(value - least, ">=" if growth.converges(1, least) else ">"))
    where = both(*needs)
    return Region(where, where, given, covers(where, given))
