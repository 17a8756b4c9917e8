"""Sparse sets of rounds, such as the squares or the powers of two, that a formula singles out.

Lemma "Sparse sets" says which residues they meet, and how series behave on them.
"""

from dataclasses import dataclass, field
from functools import cached_property

import sympy as sp

from theorycheck.formula.nodes import Mod, canonical, substituted, t
from theorycheck.formula.writing import pretty

# It stands for order^k in a set of powers, and otherwise for k.
_Z = sp.Dummy("z", positive=True)
_LARGEST_DENOMINATOR = 1000


@dataclass(frozen=True)
class Sparse:
    """The rounds in which `index`, a root or a logarithm, is a whole number k.

    They are the whole values of `member`: a linear polynomial in order^k if these are `powers`, and
    otherwise one of this order in k.
    """

    index: sp.Expr
    member: sp.Poly
    order: int
    powers: bool
    _known: dict[int, set[sp.Rational]] = field(default_factory=dict, compare=False, repr=False)

    @staticmethod
    def inside(*exprs: sp.Expr) -> Sparse | None:
        whole = sp.Tuple(*exprs)
        arguments = [atom.args[0] for atom in whole.atoms(sp.floor, sp.ceiling)]
        arguments += [atom.args[0] for atom in whole.atoms(Mod) if atom.args[1] == 1]
        arguments += [wave.args[0] / sp.pi for wave in whole.atoms(sp.sin)]
        found = filter(None, map(Sparse._of, sorted(arguments, key=sp.default_sort_key)))
        return max(found, key=lambda sparse: sparse.shift, default=None)

    @staticmethod
    def _of(index: sp.Expr) -> Sparse | None:
        offset, varying = index.as_independent(t, as_Add=True)
        factor, core = varying.as_independent(t, as_Add=False)
        if powers := isinstance(core, sp.log) and offset == 0:
            order, inner = sp.exp(1 / factor), _Z
        elif core.is_Pow and factor.is_positive:
            order = 1 / core.exp
            inner = ((_Z - offset) / factor) ** order
        else:
            return None
        slope = core.args[0].diff(t)
        if not (order.is_Integer and 1 < order < 1000 and slope.is_Rational and slope > 0):
            return None
        member = sp.Poly((inner - core.args[0].xreplace({t: sp.S.Zero})) / slope, _Z)
        if not all(c.is_Rational for c in member.coeffs()) or core.has(sp.floor, sp.ceiling, Mod):
            return None
        found = Sparse(index, member, int(order), bool(powers))
        return found if found._denominator <= _LARGEST_DENOMINATOR else None

    @property
    def shift(self) -> sp.Rational:
        return -self.member.TC()

    @property
    def is_plain(self) -> bool:
        """Whether the members are k^order − shift, or order^k − shift."""
        return self.shift.is_Integer and (self.member + self.shift).coeffs() == [1]

    @cached_property
    def _denominator(self) -> int:
        return int(self.member.clear_denoms()[0])

    def __str__(self) -> str:
        k = sp.Symbol("k")
        return pretty(self.member.as_expr().xreplace({_Z: self.order**k if self.powers else k}))

    def _residues(self, period: int) -> set[sp.Rational]:
        """Those of the late values of `member`, which need not be whole."""
        if period not in self._known:
            self._known[period] = self._late_values(period)
        return self._known[period]

    def _late_values(self, period: int) -> set[sp.Rational]:
        cycle, scaled = period * self._denominator, self.member * self._denominator
        terms = [(power, int(c)) for (power,), c in scaled.terms()]
        late = (pow(self.order, k, cycle) if self.powers else k for k in range(cycle, 2 * cycle))
        values = {sum(c * pow(z, power, cycle) for power, c in terms) % cycle for z in late}
        return {sp.Rational(value, self._denominator) for value in values}

    def meets(self, residue: int, period: int) -> bool:
        """Whether infinitely many of these rounds lie in the residue class."""
        return residue % period in self._residues(period)

    @cached_property
    def margin(self) -> sp.Rational:
        """Any other round is at least this far from each value of `member`."""
        return sp.S.One if self._residues(1) == {0} else sp.Rational(1, self._denominator)

    def _index_at(self, shift: sp.Expr | int) -> sp.Expr:
        return self.index.xreplace({t: t + shift})

    def on(self, expr: sp.Expr) -> sp.Expr:
        """`expr` in these rounds."""
        k, before, after = self.index, self._index_at(-1), self._index_at(1)
        known = {sp.sin(sp.pi * k): sp.S.Zero, sp.cos(2 * sp.pi * k): sp.S.One}
        for x, floor, ceiling in ((k, k, k), (before, k - 1, k), (after, k, k + 1)):
            known |= {sp.floor(x): floor, sp.ceiling(x): ceiling, Mod(x, 1): x - floor}
        return substituted(expr, known)

    def off(self, expr: sp.Expr) -> sp.Expr:
        """`expr` in the other rounds."""
        index, whole, before = self.index, sp.floor(self.index), self._index_at(-1)
        known = {sp.ceiling(index): whole + 1, Mod(index, 1): index - whole}
        if self.margin == 1:
            known |= {sp.floor(before): whole, Mod(before, 1): before - whole}
        return substituted(expr, known)

    def extremes(self, expr: sp.Expr) -> list[sp.Expr]:
        """Two formulas that enclose `expr` off the set, if it is monotone in floor(index)."""
        whole = sp.Dummy(positive=True)
        general = expr.xreplace({sp.floor(self.index): whole})
        slope = general.diff(whole)
        if not (general.has(whole) and (slope.is_positive or slope.is_negative)):
            return []
        ends = self._index_at(-self.margin), self._index_at(self.margin) - 1
        return [canonical(general.xreplace({whole: end})) for end in ends]
