"""Formulas in Coq, each with a proof of its order of growth from the lemmas of Formulas.v."""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

import sympy as sp

from theorycheck.core.errors import NotCovered
from theorycheck.formula.nodes import Root, t
from theorycheck.formula.writing import pretty

# The exponents of t and of log t. As tuples compare, so do the orders.
Order = tuple[sp.Rational, sp.Rational]
BOUNDED: Order = sp.S.Zero, sp.S.Zero
_FUNCTIONS = {sp.sin: "sin", sp.cos: "cos", sp.exp: "exp", sp.log: "ln", sp.Abs: "Rabs"}
_ATOMS = {t: "(INR t)", sp.pi: "PI", sp.E: "(exp 1)"}


def text(expr: sp.Expr) -> str:
    """It needs no further brackets."""
    if expr in _ATOMS:
        return _ATOMS[expr]
    if expr.is_Rational:
        return str(expr) if expr.is_Integer and expr >= 0 else f"({expr})"
    if expr.is_Add or expr.is_Mul:
        return f"({(' + ' if expr.is_Add else ' * ').join(map(text, expr.args))})"
    if isinstance(expr, sp.Pow | Root):
        base, exponent = expr.args
        if exponent.is_Integer:
            power = text(base) if abs(exponent) == 1 else f"({text(base)} ^ {abs(exponent)})"
            return power if exponent > 0 else f"(/ {power})"
        if base.is_nonnegative or not exponent.has(t):
            return f"(power {text(base)} {text(exponent)})"
    for kind, name in _FUNCTIONS.items():
        if isinstance(expr, kind):
            return f"({name} {text(expr.args[0])})"
    raise NotCovered(f"the library has no lemma for {pretty(expr)}")


@dataclass(frozen=True)
class Proved:
    """A formula in Coq, and a term that proves it `exactly` of this order, or at most so."""

    text: str
    proof: str
    order: Order

    def weakened(self, order: Order) -> str:
        return f"(order_weaken {text(order[0])} {text(order[1])} {self.proof} ltac:(numbers))"


def _product(lemma: str, factors: list[Proved]) -> Proved:
    def times(one: Proved, other: Proved) -> Proved:
        order = one.order[0] + other.order[0], one.order[1] + other.order[1]
        return Proved(f"({one.text} * {other.text})", f"({lemma} {one.proof} {other.proof})", order)

    return reduce(times, factors)


def at_most(expr: sp.Expr) -> Proved:
    if not expr.has(t):
        return Proved(text(expr), f"(order_const {text(expr)})", BOUNDED)
    with suppress(NotCovered):
        found = exactly(expr)
        return Proved(found.text, f"(exactly_O {found.proof})", found.order)
    if expr.is_Add:
        parts = list(map(at_most, expr.args))
        order = max(part.order for part in parts)
        proof = reduce("(order_plus {} {})".format, (part.weakened(order) for part in parts))
        return Proved(f"({' + '.join(part.text for part in parts)})", proof, order)
    if expr.is_Mul:
        return _product("order_times", list(map(at_most, expr.args)))
    if expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp < 10:
        return _product("order_times", [at_most(expr.base)] * int(expr.exp))
    if isinstance(expr, sp.sin | sp.cos):
        proof = f"(order_{type(expr).__name__} (fun t => {text(expr.args[0])}))"
        return Proved(text(expr), proof, BOUNDED)
    if isinstance(expr, sp.Abs):
        inner = at_most(expr.args[0])
        return Proved(f"(Rabs {inner.text})", f"(order_abs {inner.proof})", inner.order)
    return _exponential(expr)


def _exponential(expr: sp.Expr) -> Proved:
    base, exponent = expr.as_base_exp()
    if base.is_number and base.is_positive and exponent.has(t):
        rate = exactly(-exponent * sp.log(base) if base > 1 else exponent * sp.log(1 / base))
        if rate.order[0] > 0:
            proof = f"(order_exp {rate.proof} ltac:(numbers))"
            return Proved(f"(exp (- {rate.text}))", proof, (sp.Integer(-4), sp.S.Zero))
    raise NotCovered(f"the library has no lemma for {pretty(expr)}")


def on_class(period: int, residue: int, part: Proved) -> Proved:
    indicator = f"(on_class {period} {residue} t)", f"(order_class {period} {residue})"
    return _product("order_times", [Proved(*indicator, BOUNDED), part])


def is_plainly_positive(constant: sp.Expr) -> bool:
    """The tactic `positive` shows it."""
    if constant.is_Add or constant.is_Mul:
        return all(map(is_plainly_positive, constant.args))
    if isinstance(constant, sp.Pow | Root):
        return is_plainly_positive(constant.args[0])
    if isinstance(constant, sp.log):
        return bool(constant.args[0].is_Rational and constant.args[0] > 1)
    return bool(constant.is_positive and (constant.is_Atom or isinstance(constant, sp.exp)))


def exactly(expr: sp.Expr) -> Proved:
    if expr == t:
        return Proved(text(t), "exactly_t", (sp.S.One, sp.S.Zero))
    if not expr.has(t) and is_plainly_positive(expr):
        return Proved(text(expr), f"(exactly_const {text(expr)} ltac:(positive))", BOUNDED)
    if expr.is_Mul and expr.has(t):
        return _product("exactly_times", list(map(exactly, expr.args)))
    if expr.is_Pow and expr.exp.is_Rational and expr.has(t):
        base, p = exactly(expr.base), expr.exp
        order = p * base.order[0], p * base.order[1]
        if p == -1:
            return Proved(f"(/ {base.text})", f"(exactly_inverse {base.proof})", order)
        proof = f"(exactly_power {text(p)} {base.proof})"
        return Proved(f"(power {base.text} {text(p)})", proof, order)
    if isinstance(expr, sp.log) and (inner := exactly(expr.args[0])).order[0] > 0:
        proof = f"(exactly_ln {inner.proof} ltac:(numbers))"
        return Proved(f"(ln {inner.text})", proof, (sp.S.Zero, sp.S.One))
    if expr.is_Add and expr.has(t):
        leader = max(expr.args, key=lambda part: at_most(part).order)
        large, small = exactly(leader), at_most(expr - leader)
        if small.order < large.order:
            proof = f"(exactly_leads {large.proof} {small.proof} ltac:(numbers))"
            return Proved(f"({large.text} + {small.text})", proof, large.order)
    raise NotCovered(f"the library has no lemma for the order of {pretty(expr)}")
