"""What the guards of a class say about a wave in them (Lemma "Ends")."""

from collections.abc import Iterator
from typing import NamedTuple

import sympy as sp

from theorycheck.asymptotics.tail import Tail
from theorycheck.asymptotics.wobbles import ANY, NEGATIVE, POSITIVE, ZERO, Signs, times
from theorycheck.formula.nodes import t

_W = sp.Dummy("w", real=True)


class _Wall(NamedTuple):
    place: sp.Expr
    strict: bool


def _waves(tail: Tail) -> list[sp.Expr]:
    found = {wave for guard, _ in tail.guards for wave in guard.atoms(sp.sin, sp.cos)}
    return sorted((wave for wave in found if wave.has(t)), key=sp.default_sort_key)


def _slope(expr: sp.Expr, wave: sp.Expr) -> sp.Expr | None:
    """None unless `expr` is affine in the wave."""
    polynomial = expr.xreplace({wave: _W}).as_poly(_W)
    return None if polynomial is None or polynomial.degree() > 1 else polynomial.nth(1)


def _walls(tail: Tail, wave: sp.Expr) -> tuple[list[_Wall], list[_Wall]]:
    """The lower and the upper bounds on the wave."""
    below, above = [_Wall(sp.S.NegativeOne, False)], [_Wall(sp.S.One, False)]
    for guard, signs in tail.guards:
        slope = _slope(guard, wave)
        if slope is not None and (direction := tail.signs(slope)) in (POSITIVE, NEGATIVE):
            sides = times(signs, direction)
            wall = _Wall(sp.expand(-guard.xreplace({wave: sp.S.Zero}) / slope), 0 not in signs)
            below += [wall] * (-1 not in sides)
            above += [wall] * (1 not in sides)
    return below, above


def is_empty(tail: Tail) -> bool:
    """Whether the guards are shown to contradict each other."""
    for wave in _waves(tail):
        below, above = _walls(tail, wave)
        for low, high in ((low, high) for low in below for high in above if low != high):
            room = tail.signs(high.place - low.place)
            if room <= (NEGATIVE | ZERO if low.strict or high.strict else NEGATIVE):
                return True
    return False


def _innermost(tail: Tail, walls: list[_Wall], outward: int) -> list[sp.Expr]:
    kept = list(dict.fromkeys(wall.place for wall in walls))
    for place in list(kept):
        if any(-outward not in tail.signs(place - other) for other in kept if other != place):
            kept.remove(place)
    return kept


def ends(tail: Tail, expr: sp.Expr) -> Iterator[list[sp.Expr]]:
    """Lists of formulas. In each round of the class, `expr` lies between two of each list."""
    top, bottom = sp.fraction(sp.together(expr))
    for wave in _waves(tail):
        if expr.has(wave) and None not in (_slope(top, wave), _slope(bottom, wave)):
            below, above = _walls(tail, wave)
            places = [*_innermost(tail, below, -1), *_innermost(tail, above, 1)]
            tops, bottoms = (
                [sp.expand(part.xreplace({wave: place})) for place in places]
                for part in (top, bottom)
            )
            if set(map(tail.signs, bottoms)) in ({POSITIVE}, {NEGATIVE}):
                yield [a / b for a, b in zip(tops, bottoms)]


def signs_between(tail: Tail, expr: sp.Expr) -> Signs:
    """The signs that `expr` may take, in view of its ends."""
    found = tail.signs(expr)
    for values in ends(tail, expr) if len(found) > 1 else ():
        seen = frozenset().union(*map(tail.signs, values))
        found &= ANY if seen >= POSITIVE | NEGATIVE else seen
    return found
