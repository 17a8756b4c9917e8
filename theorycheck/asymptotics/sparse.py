"""Sparse sets of rounds, such as the squares or the powers of two, that a formula singles out.

Lemma "Sparse sets" says which residues they meet, and how series behave on them.
"""

from __future__ import annotations

from dataclasses import dataclass

import sympy as sp

from theorycheck.formula.nodes import Mod, canonical, substituted, t


@dataclass(frozen=True)
class Sparse:
    """The rounds in which `index`, a root or a logarithm of t + shift, is a whole number."""

    index: sp.Expr
    shift: int
    order: int
    powers: bool

    @staticmethod
    def inside(expr: sp.Expr) -> Sparse | None:
        arguments = [atom.args[0] for atom in expr.atoms(sp.floor, sp.ceiling)]
        arguments += [atom.args[0] for atom in expr.atoms(Mod) if atom.args[1] == 1]
        arguments += [wave.args[0] / sp.pi for wave in expr.atoms(sp.sin)]
        found = []
        for index in sorted(arguments, key=sp.default_sort_key):
            factor, core = index.as_independent(t, as_Add=False)
            if isinstance(core, sp.log):
                order = sp.exp(1 / factor)
            elif core.is_Pow and factor == 1:
                order = 1 / core.exp
            else:
                continue
            shift = core.args[0] - t
            if order.is_Integer and order > 1 and shift.is_Integer:
                found.append(Sparse(index, int(shift), int(order), isinstance(core, sp.log)))
        return max(found, key=lambda sparse: sparse.shift, default=None)

    def __str__(self) -> str:
        return f"{self.order}^k" if self.powers else f"k^{self.order}"

    def meets(self, residue: int, period: int) -> bool:
        """Whether infinitely many of these rounds lie in the residue class."""
        late = range(period, 2 * period)
        pairs = [(self.order, k) if self.powers else (k, self.order) for k in late]
        return any((pow(*pair, period) - self.shift - residue) % period == 0 for pair in pairs)

    def on(self, expr: sp.Expr) -> sp.Expr:
        """`expr` in these rounds."""
        index, before = self.index, self.index.xreplace({t: t - 1})
        known = {sp.floor(index): index, sp.ceiling(index): index, Mod(index, 1): sp.S.Zero}
        known |= {sp.floor(before): index - 1, sp.sin(sp.pi * index): sp.S.Zero}
        known |= {sp.cos(2 * sp.pi * index): sp.S.One}
        return substituted(expr, known)

    def off(self, expr: sp.Expr) -> sp.Expr:
        """`expr` in the other rounds."""
        index, whole = self.index, sp.floor(self.index)
        known = {sp.ceiling(index): whole + 1, Mod(index, 1): index - whole}
        return substituted(expr, known | {sp.floor(index.xreplace({t: t - 1})): whole})

    def extremes(self, expr: sp.Expr) -> list[sp.Expr]:
        """Two formulas that enclose `expr` off the set, if it is monotone in floor(index).

        There the set's nearest members are at least one whole round away.
        """
        whole = sp.Dummy(positive=True)
        general = expr.xreplace({sp.floor(self.index): whole})
        slope = general.diff(whole)
        if not (general.has(whole) and (slope.is_positive or slope.is_negative)):
            return []
        ends = self.index.xreplace({t: t - 1}), self.index.xreplace({t: t + 1}) - 1
        return [canonical(general.xreplace({whole: end})) for end in ends]
