"""Certificates about a schedule λ_t."""

from dataclasses import dataclass
from functools import reduce

import sympy as sp

from theorycheck.checker import reading
from theorycheck.checker.evaluation import Evaluation
from theorycheck.checker.families import SIZE
from theorycheck.checker.monomials import Monomial, T, interval
from theorycheck.checker.reading import ROUNDS, checking, formula
from theorycheck.checker.rejection import require
from theorycheck.checker.rounds import Rounds, require_cover
from theorycheck.core.forms import FRACTION, Record
from theorycheck.formula.balls import compare
from theorycheck.formula.nodes import derivative, t

_GROWTH = {"classes": [{"rounds": ROUNDS, "growth": str, "lower": FRACTION, "upper": FRACTION}]}
_SMOOTH = (sp.exp, sp.log, sp.sin, sp.cos, sp.atan, sp.tanh, sp.erf)
_RISING = (sp.floor, sp.ceiling, sp.exp, sp.log, sp.atan, sp.tanh, sp.erf, sp.Max, sp.Min, sp.Add)


@dataclass(frozen=True)
class Series:
    """Σ t^−m/λ_t^power. Unless m is `attained`, any smaller number may take its place."""

    power: int
    m: sp.Expr = sp.S.Zero
    attained: bool = True


def check_series(certificate: Record, schedule: sp.Expr, series: Series, converges: bool) -> None:
    if certificate.get("kind") == "step":
        _check_step(certificate, 1 / schedule, series, converges)
    else:
        _check_growth(certificate, schedule, series, converges)


def _check_growth(certificate: Record, schedule: sp.Expr, series: Series, converges: bool) -> None:
    """lower·growth ≤ λ_t ≤ upper·growth on each class. They must cover all rounds if the series
    is to converge; one is enough for it to diverge."""
    with checking(certificate, "growth", _GROWTH):
        classes = [reading.on_class(certificate, part) for part in certificate["classes"]]
        require(classes and not any(one.rounds.arc for one in classes), "there are plain classes")
        if converges:
            require_cover([one.rounds for one in classes])
        for enclose, part in zip(classes, certificate["classes"]):
            growth = enclose.monomial(formula(part["growth"]))
            ratio = enclose(schedule).over(growth)
            lower, upper = (interval(formula(part[end])) for end in ("lower", "upper"))
            within = 0 < lower.high <= ratio.low and ratio.high <= upper.low
            require(within, f"λ_t/({part['growth']}) lies between the two constants")
            if not converges:
                enclose.require_recurring()
            found = _converges(growth**-series.power * _density(enclose.rounds), series)
            require(found == converges, f"the series {'converges' if converges else 'diverges'}")


def _check_step(certificate: Record, step: sp.Expr, series: Series, converges: bool) -> None:
    """The step is at most constant·order on every class, or else at least that on one."""
    with checking(certificate, "step", {"classes": [SIZE | {"rounds": ROUNDS}]}):
        classes = [reading.on_class(certificate, part) for part in certificate["classes"]]
        require(classes, "there is a class")
        if converges:
            require_cover([one.rounds for one in classes])
        for enclose, part in zip(classes, certificate["classes"]):
            order, bound = enclose.monomial(formula(part["order"])), formula(part["constant"])
            ratio = enclose(step).over(order)
            if converges:
                require(abs(ratio).high <= interval(bound).low, "the steps are that short")
            else:
                enclose.require_recurring(thick=True)
                require(0 < interval(bound).high <= ratio.low, "the steps are that long")
            found = _converges(order**series.power * _density(enclose.rounds), series)
            require(found == converges, f"the series {'converges' if converges else 'diverges'}")


def _density(rounds: Rounds) -> Monomial:
    """The order of the share of rounds in the class (Lemma "Sparse sets")."""
    if not (rounds.sparse and rounds.on_sparse):
        return T**0
    return T ** (-1 if rounds.sparse.powers else sp.Rational(1, rounds.sparse.order) - 1)


def _converges(term: Monomial, series: Series) -> bool:
    """Whether Σ term·t^−m does (Lemma "Comparison")."""
    if series.m == sp.oo:
        return term.exponent != sp.oo
    if not series.attained:
        return compare(term.exponent, series.m - 1) < 0
    border = Monomial.of((key, sp.S.NegativeOne) for key in range(1, term.depth + 3))
    return (term * T**-series.m / border).trend < 0


def check_monotone(certificate: Record, schedule: sp.Expr, rises: bool) -> None:
    """λ_t never falls from the stated round on, or else falls infinitely often."""
    with checking(certificate, "slope|steps", {"classes": [{"rounds": ROUNDS}]}):
        late = reading.late(certificate)
        if certificate["kind"] == "slope":
            enclose = Evaluation(late, Rounds(), whole=False)
            signs = [_slope(enclose, _without_cases(enclose, schedule))]
        else:
            classes = [reading.on_class(certificate, part) for part in certificate["classes"]]
            require(classes, "there is a class")
            if rises:
                require_cover([one.rounds for one in classes])
            else:
                classes[0].require_recurring()
            signs = [(one(schedule) - one(schedule.xreplace({t: t - 1}))).signs for one in classes]
        shown = all(-1 not in one for one in signs) if rises else signs[0] == {-1}
        require(shown, f"λ_t {'never falls' if rises else 'keeps falling'}")


def _without_cases(enclose: Evaluation, expr: sp.Expr) -> sp.Expr:
    if isinstance(expr, sp.Piecewise | sp.Max | sp.Min):
        left = enclose.pieces(expr) if expr.is_Piecewise else enclose.contenders(expr)
        require(len(left) == 1 or not expr.is_Piecewise, "one case applies in all late rounds")
        return _without_cases(enclose, left[0]) if len(left) == 1 else expr
    return (
        expr.func(*(_without_cases(enclose, arg) for arg in expr.args))
        if expr.has(t) and expr.args
        else expr
    )


def _slope(enclose: Evaluation, expr: sp.Expr) -> set[int]:
    """The signs of expr(s) − expr(t), for real s > t: by the derivative, or part by part."""
    enclose(expr)  # it is defined throughout
    calls = [node for node in expr.atoms(sp.Function, sp.Max, sp.Min) if node.has(t)]
    # SymPy would simplify a wave in multiples of π as if t were whole.
    waves = [node for node in calls if isinstance(node, sp.sin | sp.cos) and node.has(sp.pi)]
    if not waves and all(isinstance(node, _SMOOTH) for node in calls):
        return enclose(derivative(expr)).signs
    if expr.is_Pow:
        require(enclose(expr.base).signs == {1}, "the base of a power is positive")
        return _slope(enclose, expr.exp * sp.log(expr.base, evaluate=False))
    if expr.is_Mul:
        # f(s)·g(s) − f(t)·g(t) = (f(s) − f(t))·g(s) + f(t)·(g(s) − g(t))
        f, g = expr.as_two_terms()
        pairs = ((_slope(enclose, f), enclose(g).signs), (_slope(enclose, g), enclose(f).signs))
        return {0} | {a * b for changes, sizes in pairs for a in changes for b in sizes}
    require(isinstance(expr, _RISING), f"{expr.func.__name__} does not fall")
    return reduce(set.union, (_slope(enclose, arg) for arg in expr.args), {0})
