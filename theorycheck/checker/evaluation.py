"""From a formula to its enclosure on the late rounds of a class, one rule for each function."""

from functools import cached_property, reduce
from operator import add, mul, or_

import sympy as sp

from theorycheck.checker.enclosures import Enclosure, Late, X
from theorycheck.checker.monomials import ONE, Monomial, T, interval
from theorycheck.checker.rejection import Rejected, require
from theorycheck.checker.rounds import Rounds
from theorycheck.formula import outward
from theorycheck.formula.balls import RELATIONS, floor_of
from theorycheck.formula.nodes import Lookup, Mod, lowered, t
from theorycheck.formula.outward import Interval

_RISING = {sp.atan: "atan", sp.tanh: "tanh", sp.erf: "erf"}


class Evaluation:
    """Unless the rounds are `whole`, the enclosures hold for every real t."""

    def __init__(self, late: Late, rounds: Rounds, whole: bool = True) -> None:
        self.late, self.rounds, self.whole = late, rounds, whole
        self._known = {t: late.constant(1, T)}
        self._exact: dict[sp.Expr, sp.Expr] = {}
        if (sparse := rounds.sparse) is not None:
            require(late.first + sparse.shift > 1, "the sparse set has begun")
            k, before = sparse.index(), sparse.index(t - 1)
            if rounds.on_sparse:
                self._exact = {sp.floor(k): k, sp.ceiling(k): k, sp.floor(before): k - 1}
                self._exact |= {Mod(k, 1): sp.S.Zero, sp.sin(sp.pi * k): sp.S.Zero}

    def __call__(self, expr: sp.Expr) -> Enclosure:
        if expr not in self._known:
            self._known[expr] = self._enclose(lowered(expr).xreplace(self._exact))
        return self._known[expr]

    def monomial(self, expr: sp.Expr) -> Monomial:
        terms = self(expr).terms
        require(len(terms) == 1 and terms[0][1] == 1, f"{expr} is a product of powers")
        return terms[0][0]

    def require_recurring(self, thick: bool = False) -> None:
        """The class has infinitely many rounds. If `thick`, an arc keeps a fixed share of them."""
        rounds = self.rounds
        if rounds.on_sparse:
            require(rounds.period == 1 and not rounds.arc, "the sparse rounds meet the class")
        if rounds.arc:
            order, c = self._angle
            # The angle goes round in ever smaller steps, or is equidistributed by Weyl's theorem.
            is_slow = ONE < order < T and (not thick or order.exponent.is_positive)
            is_weyl = order.degree and c.is_Rational
            is_arc = rounds.arc.low < rounds.arc.high and not rounds.sparse
            require(is_arc and (is_slow or is_weyl), "the angle keeps returning to the arc")

    @cached_property
    def _angle(self) -> tuple[Monomial, sp.Expr]:
        assert self.rounds.arc
        terms = Evaluation(self.late, Rounds())(self.rounds.arc.angle).terms
        require(len(terms) == 1 and not isinstance(terms[0][1], Interval), "the angle is a power")
        return terms[0]

    def _enclose(self, expr: sp.Expr) -> Enclosure:
        require(not expr.has(sp.nan, sp.zoo, sp.I), "the formula is real")
        if not expr.has(t):
            require(not expr.free_symbols, "the formula has no free parameter")
            return self.late.constant(expr)
        if expr == t:
            return self(t)
        if expr.is_Add or expr.is_Mul:
            return reduce(add if expr.is_Add else mul, map(self, expr.args))
        if expr.is_Pow:
            return self._power(*expr.args)
        if isinstance(expr, sp.Piecewise):
            return reduce(or_, map(self, self.pieces(expr)))
        if isinstance(expr, sp.Max | sp.Min):
            return self._extreme(expr)
        if isinstance(expr, Lookup):
            index, table = self(expr.args[0]).over(ONE), expr.args[1]
            return reduce(or_, map(self, table.around(index)))
        if isinstance(expr, Mod):
            return self._remainder(*expr.args)
        return self._function(expr, self(expr.args[0]))

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> Enclosure:
        if not exponent.has(t):
            return self(base) ** exponent
        if exponent.is_integer and self.whole and self(base).signs == {-1}:
            return self._wave(self(sp.pi * exponent), sp.cos) * self((-base) ** exponent)
        return (self(exponent) * self(base).log()).exp()

    def _function(self, expr: sp.Expr, x: Enclosure) -> Enclosure:
        if isinstance(expr, sp.exp | sp.log):
            return x.exp() if isinstance(expr, sp.exp) else x.log()
        if isinstance(expr, sp.sin | sp.cos):
            return self._wave(x, expr.func)
        if isinstance(expr, sp.floor):
            return x - self._fraction(x)
        if isinstance(expr, sp.ceiling):
            return x + self._fraction(x.times(-1))
        if isinstance(expr, sp.sign):
            return reduce(or_, map(self.late.constant, x.signs))
        if isinstance(expr, sp.Abs):
            if len(signs := x.signs - {0}) < 2:
                return x.times(min(signs, default=0))
            return self.late.constant(abs(x.over(x.order)), x.order)
        if isinstance(expr, sp.gamma | sp.harmonic):
            return self._stirling(expr, x)
        for kind, name in _RISING.items():
            if isinstance(expr, kind):
                return self._saturating(kind, name, expr.args[0])
        raise Rejected(f"no rule encloses {expr.func.__name__}")

    def _stirling(self, expr: sp.Expr, x: Enclosure) -> Enclosure:
        """For x > 0 these series err by less than their next term, with its sign (DLMF 5.11.ii)."""
        require(x.signs == {1} and x.order.trend > 0, "the argument of Γ or H tends to infinity")
        inverse, half = x**sp.S.NegativeOne, self.late.constant(sp.S.Half)
        square = (inverse * inverse).times(outward.UNIT)
        if isinstance(expr, sp.harmonic):
            tail = inverse * half - square.times(sp.Rational(1, 12))
            return x.log() + self.late.constant(sp.EulerGamma) + tail
        tail = inverse.times(sp.Rational(1, 12)) - (inverse * square).times(sp.Rational(1, 360))
        return ((x - half) * x.log() - x + tail).exp().times(sp.sqrt(2 * sp.pi))

    def _saturating(self, kind: type, name: str, argument: sp.Expr) -> Enclosure:
        x = self(argument)
        if x.order.trend <= 0:
            return x.apply(kind(X), lambda range_: range_.rising(name))
        if x.signs not in ({1}, {-1}):
            return self.late.constant(x.over(ONE).rising(name))
        (sign,) = x.signs
        if kind is sp.atan:
            return self.late.constant(sign * sp.pi / 2) - self._saturating(kind, name, 1 / argument)
        if kind is sp.tanh:
            return self(sign * (1 - 2 / (sp.exp(2 * sign * argument) + 1)))
        # 0 ≤ 1 − erf x ≤ exp(−x²) for x ≥ 0.
        rest = self(sp.exp(-(argument**2))).times(outward.UNIT)
        return (self.late.constant(1) - rest).times(sign)

    def _reduced(self, x: Enclosure, turn: sp.Expr) -> Enclosure:
        """x, up to a whole number of turns: c·t^k is c·r^k if t ≡ r modulo the denominator of c."""
        terms = dict(x.terms)
        offsets = []
        for order, c in x.terms:
            if isinstance(c, Interval) or not (self.whole and order.degree):
                continue
            if (self.rounds.period * c / turn).is_Integer:
                offsets.append((ONE, turn * (c / turn * self.rounds.residue**order.degree % 1)))
                del terms[order]
        return self.late.sum([*terms.items(), *offsets])

    def _wave(self, x: Enclosure, kind: type) -> Enclosure:
        x = self._reduced(x, 2 * sp.pi)
        if arc := self.rounds.arc:
            order, unit = self._angle
            c = dict(x.terms).get(order, sp.S.Zero)
            if not isinstance(c, Interval) and (multiple := c / unit).is_Integer:
                on_arc = self.late.constant(interval(arc.low) | interval(arc.high))
                x += (on_arc - self.late.constant(unit, order)).times(multiple)
        if x.order.trend > 0:
            return self.late.constant(outward.SIGNS)
        return x.apply(kind(X), Interval.sin if kind is sp.sin else Interval.cos)

    def _fraction(self, x: Enclosure) -> Enclosure:
        x = self._reduced(x, sp.S.One)
        centre = dict(x.terms).get(ONE, sp.S.Zero)
        if x.order.trend <= 0 and not isinstance(centre, Interval):
            for whole in (floor_of(centre), floor_of(centre) - 1):
                rest = x - self.late.constant(whole)
                if -1 not in rest.signs and (rest - self.late.constant(1)).signs == {-1}:
                    return rest
        return self.late.constant(outward.UNIT)

    def _remainder(self, a: sp.Expr, b: sp.Expr) -> Enclosure:
        fraction = self._fraction(self(a / b))
        is_whole = self.whole and a.is_integer and b.is_Integer and b > 0
        if is_whole and fraction.terms == ((ONE, outward.UNIT),):
            return self.late.constant(outward.ZERO | interval(b - 1))
        return fraction * self(b)

    def contenders(self, expr: sp.Expr) -> list[sp.Expr]:
        """The arguments of a maximum or a minimum that no other one is shown to beat."""
        losing, kept = -1 if isinstance(expr, sp.Max) else 1, list(expr.args)
        for arg in expr.args:
            if any(losing not in (self(rival) - self(arg)).signs for rival in set(kept) - {arg}):
                kept.remove(arg)
        return kept

    def _extreme(self, expr: sp.Expr) -> Enclosure:
        parts = [self(arg) for arg in self.contenders(expr)]
        if len(parts) == 1:
            return parts[0]
        order, pick = reduce(or_, parts).order, max if isinstance(expr, sp.Max) else min
        ranges = [part.over(order) for part in parts]
        ends = pick(one.low for one in ranges), pick(one.high for one in ranges)
        return self.late.constant(Interval(*ends), order)

    def pieces(self, expr: sp.Piecewise) -> list[sp.Expr]:
        """Those that may be chosen."""
        found = []
        for value, condition in expr.args:
            truths = self._truths(condition)
            found += [value] * (True in truths)
            if truths == {True}:
                return found
        raise Rejected("it is not shown that one of the cases applies")

    def _truths(self, condition: sp.Basic) -> set[bool]:
        if condition in (sp.true, sp.false):
            return {bool(condition)}
        if isinstance(condition, sp.Rel):
            signs = self._signs(condition.lhs - condition.rhs)
            return {RELATIONS[condition.rel_op](sign, 0) for sign in signs}
        parts = [self._truths(arg) for arg in condition.args]
        if isinstance(condition, sp.Not):
            return {not truth for truth in parts[0]}
        require(isinstance(condition, sp.And | sp.Or), "a condition is of a known kind")
        combine = all if isinstance(condition, sp.And) else any
        return {combine(map(min, parts)), combine(map(max, parts))}

    def _signs(self, expr: sp.Expr) -> set[int]:
        sparse = self.rounds.sparse
        if sparse and not self.rounds.on_sparse:
            if expr == Mod(sparse.index(), 1):
                return {1}
            # Off the set, its last member lies d ≥ 1 rounds back.
            d = sp.Dummy("d", positive=True)
            general = sp.expand(expr.xreplace({sp.floor(sparse.index()): sparse.index(t - d)}))
            offset, slope = general.subs(d, 0), general.diff(d)
            if offset.is_Rational and slope.is_Rational:
                range_ = interval(offset) + interval(slope) * (outward.ONE + outward.NONNEGATIVE)
                return self.late.constant(range_).signs
        return self(expr).signs
