"""Rows that the start leaves out, and that are hardly needed."""

from theorycheck.asymptotics.scale import ONE, T
from theorycheck.asymptotics.size import Size
from theorycheck.core.verdict import Verdict, proof
from theorycheck.theorems import facts
from theorycheck.theorems.conditions import up_to
from theorycheck.theorems.guarantee import guarantee
from theorycheck.theorems.hypotheses import best_response
from theorycheck.theorems.premises import Premises
from theorycheck.theorems.reachable import confined, lost_value, restricted
from theorycheck.theorems.results.missing_rows import LOST_VALUE
from theorycheck.theorems.theorem import BEYOND, Conclusion, Theorem, hypothesis


@hypothesis("missing rows that cost little", "Without them, the value rises by o(λ_t/t).")
def cost_little(study: Premises) -> Verdict:
    cost = Size.largest([*lost_value(study), Size(facts.noise(study))]).upper
    facts.require(
        cost is None or cost * facts.longest_step(study) * T < ONE, "they may cost too much"
    )
    return proof(True, f"that costs nothing{up_to(cost)}")


@hypothesis("the rate on the other rows", "In the game on the other rows, gap = o(λ_t/t).")
def rate_on_the_rest(study: Premises) -> Verdict:
    found = guarantee(restricted(study))
    facts.require(found.level == "last-iterate", "the rate is not proved on the other rows")
    return proof(True, f"on the other rows {found.rests_on[0]} gives the rate")


THEOREM = Theorem(
    name="the idle-rows theorem",
    statement="a start without some rows keeps gap = o(λ_t/t) if they lower the value by less",
    source="this project",
    proof="missing_rows.py",
    hypotheses=(best_response, confined, cost_little, rate_on_the_rest),
    conclusion=Conclusion.LAST_ITERATE,
    inequalities=(LOST_VALUE,),
    search=BEYOND,
)
