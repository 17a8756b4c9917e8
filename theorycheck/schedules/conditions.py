"""The three series of Assumption 1, each decided with the argument that a paper would give."""

from dataclasses import dataclass, replace

import sympy as sp

from theorycheck.asymptotics.bounds import is_summable
from theorycheck.asymptotics.growth import Growth
from theorycheck.asymptotics.scale import LOG, Scale, T
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import THETA
from theorycheck.core.errors import Undecided
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.formula.balls import compare
from theorycheck.formula.nodes import t
from theorycheck.formula.writing import latex, pretty
from theorycheck.schedules.exponent import Exponent


@dataclass(frozen=True)
class Condition:
    """Σ t^(−extra)/λ_t^power should converge, or should not."""

    power: int
    extra: Exponent
    should_converge: bool
    text: str
    tex: str
    remedy: str

    def converges(self, growth: Growth) -> bool:
        if self.extra.attained or self.extra.value == sp.oo:
            return growth.converges(self.power, self.extra.value)
        return compare(self.extra.value, least_extra(growth)) > 0

    def converges_for(self, tail: Tail, step: Scale) -> bool:
        """The same for steps of this order, on a class that is as thick as it can be."""
        term, m = step**self.power, self.extra
        if m.value == sp.oo:
            return term.exponent != sp.oo
        if m.attained:
            return is_summable(tail, term * T**-m.value)
        return compare((term * tail.density).exponent, m.value - 1) < 0

    def verdict(self, converges: bool, reason: str, tex: str | None = None) -> Verdict:
        found = proof(converges == self.should_converge, reason, tex)
        return found if found.proved else replace(found, remedy=self.remedy)


def least_extra(growth: Growth) -> sp.Expr:
    """Σ t^(−m)/λ_t converges on the class for every m above this, and for none below."""
    if growth.scale is None:
        raise Undecided("the exponent of λ_t oscillates")
    if not growth.tail.recurs(thick=True):
        raise Undecided(f"it is not known how often {growth.tail}")
    return 1 + growth.tail.density.exponent - growth.scale.exponent


def conditions(m: Exponent) -> dict[str, Condition]:
    none = Exponent(sp.S.Zero)
    shown = m.value if m.attained and m.value != sp.oo else sp.Symbol("m")
    floor = "" if m.value == sp.oo else f", such as t^a with a > {pretty(1 - m.value)}"
    remedy = f"let λ_t grow faster{floor}" if m.value != 0 else "find a split with ε > 0 and q > 0"
    return {
        "steps_diverge": Condition(
            1,
            none,
            False,
            "Σ 1/λ_t",
            r"\sum_t 1/\lambda_t",
            "let λ_t grow more slowly, such as t^a with a ≤ 1",
        ),
        "squares_converge": Condition(
            2,
            none,
            True,
            "Σ 1/λ_t²",
            r"\sum_t 1/\lambda_t^2",
            "let λ_t grow faster, such as t^a with a > 1/2",
        ),
        "drift_converges": Condition(
            1,
            m,
            True,
            f"Σ t^({pretty(-shown)})/λ_t",
            rf"\sum_t t^{{{latex(-shown)}}}/\lambda_t",
            remedy,
        ),
    }


def decide(condition: Condition, growths: list[Growth]) -> Verdict:
    """A series of positive terms converges exactly when it does on every class of rounds."""
    doubt = None
    for growth in growths:
        try:
            if not condition.converges(growth):
                return _argue(condition, [growth], False, everywhere=_alike(growths))
        except Undecided as error:
            doubt = unknown(f"{condition.text} is not decided: {error}")
    return _argue(condition, growths, True, _alike(growths)) if doubt is None else doubt


def _alike(growths: list[Growth]) -> bool:
    return len({growth.expr for growth in growths}) == 1


def describe(growths: list[Growth], everywhere: bool | None = None) -> tuple[str, str]:
    """The growth classes, as text and as LaTeX."""
    alike = _alike(growths) if everywhere is None else everywhere
    texts, texs = [], []
    for g in growths[: 1 if alike else 4]:
        between = g.expr.has(THETA)
        texts.append(f"Θ({pretty(g.expr)})" + " with 0 ≤ theta_t ≤ 1" * between)
        texs.append(
            rf"$\Theta\left({latex(g.expr)}\right)$" + r" with $0 \le \theta_t \le 1$" * between
        )
        if not alike:
            texts[-1], texs[-1] = f"{texts[-1]} for {g.tail}", f"{texs[-1]} for {g.tail.latex}"
    more = ["and so on"] * (not alike and len(growths) > 4)
    return ", ".join(texts + more), ", ".join(texs + more)


def _argue(
    condition: Condition, growths: list[Growth], converges: bool, everywhere: bool
) -> Verdict:
    classes, tex_classes = describe(growths, everywhere)
    verb, m = "converges" if converges else "diverges", condition.extra
    if m.value == sp.oo or not m.attained:
        limit = "finite" if m.value == sp.oo else "below the unattained min(ε, q)"
        ending = f" for {'some' if converges else 'every'} m that is {limit}"
        tex_ending = ending.replace("min(ε, q)", r"$\min(\varepsilon, q)$").replace(" m ", " $m$ ")
    elif everywhere or len(growths) == 1:
        term = t**-m.value / growths[0].expr ** condition.power
        where = "" if everywhere else " over those rounds"
        ending = f" by comparison with Σ {pretty(term)}{where}"
        tex_ending = rf" by comparison with $\sum_t {latex(term)}${where}"
    else:
        ending = tex_ending = " by comparison on each class of rounds"
    return condition.verdict(
        converges,
        f"λ_t = {classes}, so {condition.text} {verb}{ending}",
        rf"We have $\lambda_t =$ {tex_classes}, so ${condition.tex}$ {verb}{tex_ending}.",
    )


def regular_exponent(growths: list[Growth]) -> sp.Expr | None:
    """α, if λ_t = Θ(t^α·log^ν t)."""
    scales = {growth.scale for growth in growths}
    scale = scales.pop() if len(scales) == 1 else None
    if scale is None or any(m != LOG and m != LOG.log[0][0] for m, _ in scale.log):
        return None
    return scale.exponent


def is_linear(growths: list[Growth]) -> bool:
    return {growth.scale for growth in growths} == {T}
