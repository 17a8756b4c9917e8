"""C_t as Export.v takes it: the games of a cycle, times a size, plus terms that vanish."""

from contextlib import suppress
from dataclasses import dataclass

import sympy as sp

from theorycheck.bounds.residues import by_residue
from theorycheck.core.errors import NotCovered
from theorycheck.export.formulas import BOUNDED, Order, Proved, at_most, on_class
from theorycheck.families.splitting import limit_of
from theorycheck.families.terms import Sum
from theorycheck.formula.nodes import t
from theorycheck.formula.writing import pretty

BORDER = -1, -1


@dataclass(frozen=True)
class Split:
    """Game r of the `cycle` has a weight for each matrix, and a vanishing term names its own."""

    size: sp.Expr
    cycle: list[tuple[sp.Expr, ...]]
    vanishing: list[tuple[Proved, int]]


def split(c: Sum, schedule: Order) -> Split:
    if c.sampled:
        raise NotCovered("the game has noise, a chain, a stack or a Python function")
    classes = by_residue(tuple(term.coefficient for term in c.formulas))
    parts = [[_parts(f, schedule) for f in formulas] for formulas in classes]
    vanishing = []
    for k, column in enumerate(zip(*parts)):
        rests = [rest for _, rest in column]
        if len(set(rests)) == 1:
            vanishing += [(at_most(rest), k) for rest in rests[:1] if rest != 0]
        else:
            present = ((r, rest) for r, rest in enumerate(rests) if rest != 0)
            vanishing += [(on_class(len(rests), r, at_most(rest)), k) for r, rest in present]
    lasting = [tuple(main for main, _ in row) for row in parts]
    sizes = {f.as_independent(t, as_Add=False)[1] for row in lasting for f in row if f != 0}
    if len(sizes) > 1:
        slow = max(sizes, key=sp.count_ops)
        raise NotCovered(
            f"the game is not fixed, scaled or periodic, and its part {pretty(slow)} is not shown "
            "to have a finite sum against the steps"
        )
    size = sizes.pop() if sizes else sp.S.One
    cycle = [tuple(f.as_independent(t, as_Add=False)[0] for f in row) for row in lasting]
    return Split(size, cycle if len(set(cycle)) > 1 else cycle[:1], vanishing)


def _parts(weight: sp.Expr, schedule: Order) -> tuple[sp.Expr, sp.Expr]:
    """What lasts of a coefficient, and what is negligible against the steps."""

    def is_negligible(part: sp.Expr) -> bool:
        with suppress(NotCovered):
            a, b = order = at_most(part).order
            return bool(order < BOUNDED and (a - schedule[0], b - schedule[1]) < BORDER)
        return False

    if is_negligible(weight):
        return sp.S.Zero, weight
    small, large = sp.sift(sp.Add.make_args(sp.expand_mul(weight)), is_negligible, binary=True)
    main, rest = sp.Add(*large), sp.Add(*small)
    if main.has(t) and is_negligible(difference := sp.together(main - (limit := limit_of(main)))):
        return limit, rest + difference
    return main, rest
