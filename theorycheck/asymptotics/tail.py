"""A class of late rounds, and what can be said of a formula there."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import product

import sympy as sp

from theorycheck.asymptotics.expansion import Expansion
from theorycheck.asymptotics.periodic import is_periodic, telling_rounds
from theorycheck.asymptotics.scale import ONE, Scale, T
from theorycheck.asymptotics.series import Series, Shallow, Term
from theorycheck.asymptotics.sparse import Sparse
from theorycheck.asymptotics.wobbles import (
    ANY,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Pin,
    Signs,
    Wobbles,
    times,
)
from theorycheck.core.errors import Undecided
from theorycheck.formula.balls import sign_of
from theorycheck.formula.nodes import lowered, t
from theorycheck.formula.writing import latex, pretty

DEPTHS = (2, 4, 8, 14)
_RELATIONS = {
    POSITIVE: (">", ">"),
    NEGATIVE: ("<", "<"),
    ZERO: ("=", "="),
    ANY - ZERO: ("≠", r"\ne"),
    ANY - POSITIVE: ("≤", r"\le"),
    ANY - NEGATIVE: ("≥", r"\ge"),
}


@dataclass(frozen=True)
class Tail:
    """The large t ≡ residue (mod period), on or off a sparse set, where each guard has its sign.

    With a `pin`, only those of them in which an angle is close to its target.
    """

    period: int = 1
    residue: int = 0
    sparse: Sparse | None = None
    on_sparse: bool = False
    guards: tuple[tuple[sp.Expr, Signs], ...] = ()
    pin: Pin | None = None
    _expansions: dict[int, Expansion] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def wobbles(self) -> Wobbles:
        return Wobbles(self.period, self.residue, self.pin)

    def guarded(self, guard: sp.Expr, signs: Signs) -> Tail:
        """A series does not depend on the guards, so the part shares those of the whole."""
        part = replace(self, guards=(*self.guards, (guard, signs)))
        vars(part).update(wobbles=self.wobbles, _expansions=self._expansions)
        return part

    @property
    def is_thin(self) -> bool:
        """Whether it is so thin that nothing is known to be equidistributed on it."""
        return self.on_sparse or self.pin is not None

    @property
    def density(self) -> Scale:
        """The order of its share of the rounds, or more (Lemma "Sparse sets")."""
        if not (self.sparse and self.on_sparse):
            return ONE
        return T ** (-1 if self.sparse.powers else sp.Rational(1, self.sparse.order) - 1)

    def __str__(self) -> str:
        parts = [f"t ≡ {self.residue} (mod {self.period})"] if self.period > 1 else []
        if self.sparse:
            parts.append(f"t {'=' if self.on_sparse else '≠'} {self.sparse}")
        if pin := self.pin:
            parts.append(f"{pretty(pin.angle)} ≈ {pretty(pin.target)} (mod 2π)")
        parts += [f"{pretty(guard)} {_RELATIONS[signs][0]} 0" for guard, signs in self.guards]
        return " and ".join(parts) or "large t"

    @property
    def latex(self) -> str:
        parts = [rf"t \equiv {self.residue} \pmod{{{self.period}}}"] if self.period > 1 else []
        if self.sparse:
            relation = r"\in" if self.on_sparse else r"\notin"
            parts.append(rf"{latex(self.sparse.index)} {relation} \mathbb{{Z}}")
        if pin := self.pin:
            parts.append(rf"{latex(pin.angle)} \approx {latex(pin.target)} \pmod{{2\pi}}")
        parts += [rf"{latex(guard)} {_RELATIONS[signs][1]} 0" for guard, signs in self.guards]
        return " and ".join(f"${part}$" for part in parts) or "large $t$"

    def deepen[R](self, question: Callable[[Expansion], R], least: int = 0, patience: int = 4) -> R:
        """Ask with more and more terms, until there are enough."""
        for depth in (depth for depth in DEPTHS if depth >= least):
            if depth not in self._expansions:
                self._expansions[depth] = Expansion(self.wobbles, depth)
            try:
                return question(self._expansions[depth])
            except Shallow:
                # Oscillating coefficients swell quickly, and further terms seldom help with them.
                if self.wobbles.box and depth >= patience:
                    break
        raise Shallow

    def series(self, expr: sp.Expr) -> Series:
        """A series with its leading term, unless `expr` is zero or cancels beyond reach."""

        def leading(expand: Expansion) -> Series:
            nonlocal expr
            series = expand(expr)
            if self.pin:
                return series  # no further term is known
            if not series.terms and series.error and series.depth == DEPTHS[1]:
                expr = sp.simplify(expr) if sp.count_ops(expr) < 60 else sp.cancel(expr)
                series = expand(expr)
            last = DEPTHS[1] if self.wobbles.box else DEPTHS[-1]
            if series.terms or series.error is None or series.depth >= last:
                return series
            raise Shallow

        return self.deepen(leading)

    def long_series(self, expr: sp.Expr, terms: int) -> Series:
        return self.deepen(lambda expand: expand(expr), least=terms)

    def parts(self, expr: sp.Expr) -> tuple[list[Term], sp.Expr, Series]:
        """The terms that grow, the constant, and what tends to zero."""
        return self.deepen(lambda expand: expand(expr).parts())

    def signs(self, expr: sp.Expr) -> Signs:
        """The signs that `expr` may take in the late rounds of this class."""
        expr = lowered(expr)
        if not expr.free_symbols and expr.is_real:
            return frozenset({sign_of(expr)})
        signs = self._signs(expr)
        for guard, assumed in self.guards:
            if expr in (guard, -guard):
                signs &= assumed if expr == guard else times(assumed, NEGATIVE)
        return signs

    def _signs(self, expr: sp.Expr) -> Signs:
        if expr.is_positive:
            return POSITIVE
        if expr.is_Mul:
            return reduce(times, map(self.signs, expr.args))
        if isinstance(expr, sp.Abs):
            return frozenset(map(abs, self.signs(expr.args[0])))
        if isinstance(expr, sp.Max | sp.Min):
            pick = max if isinstance(expr, sp.Max) else min
            return frozenset(map(pick, product(*map(self.signs, expr.args))))
        if expr.is_Pow or isinstance(expr, sp.exp):
            base, exponent = expr.as_base_exp()
            signs = self.signs(base)
            if signs == POSITIVE:
                self.signs(exponent)  # for the error that an undefined exponent raises
                return POSITIVE
            if exponent.is_Integer and (exponent > 0 or 0 not in signs):
                return frozenset(sign ** abs(int(exponent)) for sign in signs)
            if -1 not in signs and exponent.is_positive:
                return signs
        signs = self._series_signs(expr)
        if self.pin and len(signs) > 1:
            signs &= replace(self, pin=None).signs(expr)
        if len(signs) > 1 and _is_transcendental(expr):
            return signs - ZERO
        if len(signs) > 1 and self.sparse and not self.on_sparse:
            ends = [self.signs(end) for end in self.sparse.extremes(expr)]
            if ends and not ends[0] | ends[1] >= ANY - ZERO:
                return signs & (ends[0] | ends[1])
        return signs

    def _series_signs(self, expr: sp.Expr) -> Signs:
        try:
            if self.series(expr).size is None:
                return ZERO
            return self.deepen(lambda expand: expand.signs(expand(expr)))
        except Shallow:
            return ANY

    def recurs(self, *wanted: tuple[sp.Expr, Signs], thick: bool = False) -> bool:
        """Whether infinitely many rounds of the class give each coefficient its non-zero sign."""
        if thick and self.pin:
            return False
        return any(True for _ in self.visited((), *wanted, thick=thick))

    def visited(
        self, symbols: Iterable[sp.Symbol], *wanted: tuple[sp.Expr, Signs], thick: bool = False
    ) -> Iterator[dict]:
        """Values of these wobbles to which such rounds keep coming close."""
        if self.sparse and self.on_sparse and not self.sparse.meets(self.residue, self.period):
            return
        with suppress(Undecided):
            guards = [(self.series(guard).lead[1], signs) for guard, signs in self._open_guards]
            conditions = [*wanted, *guards]
            if not self.is_thin:
                yield from self.wobbles.visited(conditions, symbols, thick)
            elif not symbols and all(self.wobbles.signs(c) <= s - ZERO for c, s in conditions):
                yield {}

    @cached_property
    def _open_guards(self) -> list[tuple[sp.Expr, Signs]]:
        """The guards, less the periodic ones if one residue meets them all.

        Every angle is as equidistributed on that residue class as it is on all rounds.
        """
        periodic = [(guard, signs) for guard, signs in self.guards if is_periodic(guard)]
        if periodic and not self.is_thin:
            for round_ in telling_rounds(tuple(guard for guard, _ in periodic)):
                round_ += (self.residue - round_) % self.period
                at = {t: sp.Integer(round_)}
                if all(sign_of(guard.xreplace(at)) in signs for guard, signs in periodic):
                    return [pair for pair in self.guards if pair not in periodic]
        return list(self.guards)

    def takes(self, expr: sp.Expr, signs: Signs) -> bool:
        """Whether `expr` is proved to have one of `signs` in infinitely many rounds."""
        try:
            if self.signs(expr) <= signs:
                return self.recurs()
            return self.recurs((self.series(expr).lead[1], signs))
        except Undecided:
            return False

    def leaves_domain(self, expr: sp.Expr) -> bool:
        """Whether a logarithm or a root is proved to meet a negative number infinitely often."""
        inner = [node.args[0] for node in expr.atoms(sp.log)]
        inner += [p.base for p in expr.atoms(sp.Pow) if p.exp.is_number and not p.exp.is_Integer]
        return any(self.takes(part, NEGATIVE) for part in inner)


def _is_transcendental(expr: sp.Expr) -> bool:
    """A polynomial in the sine of a rational number other than 0 is, by Lindemann's theorem."""
    waves = list(expr.atoms(sp.sin, sp.cos))
    return (
        len(waves) == 1
        and _is_rational_polynomial(waves[0].args[0], t)
        and _is_rational_polynomial(expr.xreplace({waves[0]: (w := sp.Dummy())}), w)
    )


def _is_rational_polynomial(expr: sp.Expr, symbol: sp.Symbol) -> bool:
    polynomial = expr.as_poly(symbol)
    is_varying = polynomial is not None and polynomial.degree() > 0
    return is_varying and all(c.is_Rational for c in polynomial.coeffs())
