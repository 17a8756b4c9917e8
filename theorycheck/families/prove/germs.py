"""Linear programs whose entries are formulas in t, solved for all large t at once.

Formulas become polynomials in their irreducible parts, and the simplex method asks the
asymptotics for each sign. Its final basis is then optimal in every late round of the class
(Lemma "Eventual simplex").
"""

from functools import cached_property
from math import prod

import numpy as np
import sympy as sp
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from theorycheck.asymptotics.guards import signs_between
from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import ZERO, Signs
from theorycheck.core.errors import Undecided
from theorycheck.families.prove.regimes import Regime
from theorycheck.games.matrix import support
from theorycheck.games.simplex import Tableau

# It is added to every entry, so that the origin is feasible, and exceeds every formula in t.
_SHIFT = sp.Dummy("shift", positive=True)


class Oscillates(Undecided):
    """The `formula` may take each of these `signs`. On each side the work can go on."""

    def __init__(self, formula: sp.Expr, signs: Signs) -> None:
        super().__init__("the optimal supports may keep changing as an entry oscillates")
        self.formula, self.signs = formula, signs


class Ring:
    """The polynomials that `rows` become, ordered by their eventual sign on `tail`."""

    def __init__(self, tail: Tail, rows: list[list[sp.Expr]]) -> None:
        flat = [sp.Dummy(), *(sp.S(entry) for row in rows for entry in row)]
        polynomials, options = sp.parallel_poly_from_expr(flat, domain=sp.QQ)
        self.tail, self.parts = tail, options.gens
        context = fmpq_mpoly_ctx.get(("z", len(self.parts)))
        entries = (
            context.from_dict({powers: fmpq(c.p, c.q) for powers, c in polynomial.terms() if c})
            for polynomial in polynomials[1:]
        )
        self.rows = [[next(entries) for _ in row] for row in rows]
        self._signs: dict[str, int] = {}

    def formula(self, polynomial: fmpq_mpoly) -> sp.Expr:
        return sp.Add(
            *(
                sp.Rational(int(c.p), int(c.q))
                * sp.Mul(*(part ** int(k) for part, k in zip(self.parts, powers) if k))
                for powers, c in polynomial.terms()
            )
        )

    def sign(self, polynomial: fmpq_mpoly) -> int:
        if _SHIFT in self.parts:
            for _ in range(polynomial.degrees()[k := self.parts.index(_SHIFT)]):
                polynomial = polynomial.derivative(k)
        if polynomial.is_constant():
            constant = polynomial.coeffs()[0] if polynomial != 0 else 0
            return (constant > 0) - (constant < 0)
        if (key := str(polynomial)) not in self._signs:
            signs = signs_between(self.tail, self.formula(polynomial))
            self._signs[key] = min(signs) if len(signs) == 1 else self._by_factors(polynomial)
        return self._signs[key]

    def _by_factors(self, polynomial: fmpq_mpoly) -> int:
        constant, factors = polynomial.factor()
        found = [
            (signs_between(self.tail, formula := self.formula(factor)), formula, int(power))
            for factor, power in factors
        ]
        if any(signs == ZERO for signs, _, _ in found):
            return 0
        for signs, formula, _ in found:
            if len(signs) != 1:
                raise Oscillates(formula, signs)
        return prod(min(signs) ** power for signs, _, power in found) * (1 if constant > 0 else -1)


class MovingGame:
    """The game of one regime."""

    def __init__(self, regime: Regime) -> None:
        self.regime, self.tail = regime, regime.tail
        matrices = regime.games.matrices
        self.m, self.n = matrices[0].shape
        self.columns = [
            [
                _SHIFT + sum(f * a[i, j] for f, a in zip(regime.coefficients, matrices))
                for i in range(self.m)
            ]
            for j in range(self.n)
        ]
        self.ring = Ring(self.tail, self.columns)
        self.tableau = self._fresh()
        guess = regime.snapshot(10**40).solution
        if not self.tableau.enter(support(guess.y), support(guess.x)):
            self.tableau = self._fresh()
        self.tableau.maximise()
        self.unique = self._unique()

    @cached_property
    def walls(self) -> list[list[sp.Expr]]:
        """Bounded a(t), one for each column. The Nash set is where every a·x ≤ 0."""
        unit = self.regime.lead[0].expr
        return [
            [(entry - _SHIFT - self.value) / unit for entry in column] for column in self.columns
        ]

    def signs(self, formulas: list[sp.Expr]) -> list[int]:
        fractions = [list(sp.fraction(sp.together(formula))) for formula in formulas]
        ring = Ring(self.tail, fractions)
        return [ring.sign(top) * ring.sign(bottom) for top, bottom in ring.rows]

    @cached_property
    def value(self) -> sp.Expr:
        return sp.cancel(self._ratio(self.ring, self.tableau.scale, self.tableau.value) - _SHIFT)

    def _fresh(self) -> Tableau:
        one = self.ring.rows[0][0] * 0 + 1
        return Tableau(self.ring.rows, [one] * self.n, [one] * self.m, self.ring.sign)

    def _unique(self) -> list[sp.Expr] | None:
        """The optimal strategy as formulas, where the reduced costs show it to be the only one."""
        if not all(self.ring.sign(cost) > 0 for cost in self.tableau.rows[-1][:-1]):
            return None
        return [self._ratio(self.ring, u, self.tableau.value) for u in self.tableau.primal]

    @staticmethod
    def _ratio(ring: Ring, top: fmpq_mpoly, bottom: fmpq_mpoly) -> sp.Expr:
        common = top.gcd(bottom)
        return ring.formula(top / common) / ring.formula(bottom / common)

    def separate(self, point: list[sp.Expr]) -> list[sp.Expr]:
        """A bounded a(t) with a·x ≤ 0 on the Nash set, and a·point of the order of the distance.

        It solves the dual of the ℓ₁ distance to the cone over the Nash set.
        """
        m, n, formula = self.m, self.n, self.ring.formula
        total: fmpq_mpoly = self.tableau.value
        scale = self.tableau.scale
        common = total.gcd(scale)
        common *= self.ring.sign(common)
        excess = [
            [formula((entry * total - scale) / common) for entry in column]
            for column in self.ring.rows
        ]
        eye = np.eye(2 * m, dtype=int).tolist()
        rows = [
            [*np.subtract(eye[i], eye[m + i]).tolist(), *(-excess[j][i] for j in range(n))]
            for i in range(m)
        ]
        rows += [[*unit, *[0] * n] for unit in eye]
        objective = [*point, *(-x for x in point), *[0] * n]
        ring = Ring(self.tail, [*rows, [0] * m + [1] * 2 * m, objective])
        *a, b, c = ring.rows
        best = Tableau(a, b, c, ring.sign).maximise()
        if ring.sign(best.value) == 0:
            return [sp.S.Zero] * m
        return [
            self._ratio(ring, best.primal[i] - best.primal[m + i], best.scale) for i in range(m)
        ]
