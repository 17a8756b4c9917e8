"""Bounded quantities without a limit, such as the angle of sin t or the fraction of log₂ t.

Each becomes a symbol that ranges over an interval. What holds on the whole box of intervals holds
in every round (Lemma "Box"). The converse needs the rounds to come back to every part of the box
(Lemma "Equidistribution").
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice, product
from math import ceil

import sympy as sp
from flint import arb, fmpq

from theorycheck.asymptotics.independence import independent
from theorycheck.asymptotics.scale import LOG, Scale, T
from theorycheck.formula.balls import (
    Undefined,
    Unsure,
    compare,
    compiled,
    enclosure,
    floor_of,
    precision,
    sign_of,
)
from theorycheck.formula.nodes import Parameter

Signs = frozenset[int]
POSITIVE, NEGATIVE, ZERO = frozenset({1}), frozenset({-1}), frozenset({0})
ANY = POSITIVE | NEGATIVE | ZERO
THETA = sp.Symbol("theta_t")
_TURN = sp.Rational(63, 10)


def times(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


@dataclass
class Wobble:
    definition: sp.Expr
    low: sp.Expr
    high: sp.Expr
    # Where known, it goes round its interval `turns`·`scale` times, to leading order.
    scale: Scale | None = None
    turns: sp.Expr = sp.S.Zero
    shown: sp.Expr | None = None
    is_angle: bool = False

    @property
    def cycle(self) -> sp.Expr:
        """By how much `scale` grows while it crosses its whole interval."""
        return (self.high / _TURN if self.is_angle else 1) / abs(self.turns)


@dataclass(frozen=True)
class Pin:
    """The angle frequency·scale is within O(`error`) of the target, modulo 2π (Lemma "Pins")."""

    scale: Scale
    frequency: sp.Expr
    target: sp.Expr

    @property
    def angle(self) -> sp.Expr:
        return self.frequency * self.scale.expr

    @property
    def error(self) -> Scale:
        return T**-1 if self.scale == T else self.scale * T**-1


class Wobbles:
    """Those of the rounds t ≡ residue (mod period), in which one angle may be pinned."""

    def __init__(self, period: int = 1, residue: int = 0, pin: Pin | None = None) -> None:
        self.period, self.residue, self.pin = period, residue, pin
        self.symbols: dict[Hashable, sp.Symbol] = {}
        self.box: dict[sp.Symbol, Wobble] = {}
        self._multiples: dict[sp.Symbol, sp.Rational] = {}
        self._signs: dict[sp.Expr, Signs] = {}

    def add(self, wobble: Wobble, key: Hashable = None) -> sp.Symbol:
        key = key or wobble.definition
        if key not in self.symbols:
            assumptions = {"nonnegative": True} if wobble.low >= 0 else {"real": True}
            self.symbols[key] = sp.Dummy(f"w{len(self.box)}", **assumptions)
            self.box[self.symbols[key]] = wobble
        return self.symbols[key]

    def angle(self, scale: Scale, factor: sp.Expr) -> tuple[sp.Expr, Scale | None]:
        """factor·scale modulo 2π, and the order of the error."""
        turns = factor / (2 * sp.pi)
        if (period := hidden_period(scale, turns)) and self.period % period == 0:
            return 2 * sp.pi * (turns * self.residue**scale.exponent % 1), None
        pin = self.pin
        if pin and pin.scale == scale and (multiple := factor / pin.frequency).is_Integer:
            return multiple * pin.target, pin.error
        return self._free_angle(scale, factor), None

    def _free_angle(self, scale: Scale, factor: sp.Expr) -> sp.Expr:
        """Rational multiples share a symbol, and so stay in step."""
        turns = factor / (2 * sp.pi)
        wobble = Wobble(factor * scale.expr, sp.S.Zero, _TURN, scale, turns, is_angle=True)
        content, primitive = factor.as_content_primitive()
        sign = sign_of(primitive)
        symbol = self.add(wobble, (scale, primitive * sign))
        ratio = content * sign / self._multiples.setdefault(symbol, content * sign)
        self.box[symbol].high = _TURN * sp.ilcm(self.box[symbol].high / _TURN, ratio.q)
        return ratio * symbol

    def defined(self, coefficient: sp.Expr) -> sp.Expr:
        """`coefficient` as a formula in t."""
        return coefficient.xreplace({s: wobble.definition for s, wobble in self.box.items()})

    def shown(self, coefficient: sp.Expr) -> sp.Expr:
        """The same for a reader, to whom some definitions would say nothing."""
        names = {s: wobble.shown for s, wobble in self.box.items() if wobble.shown}
        return self.defined(coefficient.xreplace(names))

    def signs(self, coefficient: sp.Expr) -> Signs:
        """The signs that `coefficient` may take. A single non-zero sign is bounded away from 0."""
        if not coefficient.free_symbols:
            return frozenset({sign_of(coefficient)})
        if coefficient not in self._signs:
            self._signs[coefficient] = self._strict(coefficient) or self._weak(coefficient)
        return self._signs[coefficient]

    def _strict(self, coefficient: sp.Expr) -> Signs | None:
        if coefficient.is_Mul or coefficient.is_Pow:
            bases = [factor.as_base_exp() for factor in sp.Mul.make_args(coefficient)]
            if all(self.signs(base) == POSITIVE for base, _ in bases):
                return POSITIVE
        if coefficient.has(Parameter):
            signs = frozenset(map(sign_of, self._corners(coefficient)))
            return signs if signs in (POSITIVE, NEGATIVE) else None
        symbols = sorted(coefficient.free_symbols, key=str)
        cells, seen = [[self._ends(symbol) for symbol in symbols]], set()
        most_cells = 1_000 if len(symbols) == 1 else 20_000
        for count, cell in enumerate(cells):
            centre = {s: (low + high) / 2 for s, (low, high) in zip(symbols, cell)}
            seen.add(_ball_sign(coefficient, centre))
            if count > most_cells or seen not in (POSITIVE, NEGATIVE):
                return None
            with precision(64):
                whole = {s: arb(low).union(arb(high)) for s, (low, high) in zip(symbols, cell)}
            if not _ball_sign(coefficient, whole):
                shares = [(b - a) / self._width(s) for s, (a, b) in zip(symbols, cell)]
                if max(shares) < fmpq(1, 1 << 40):
                    return None
                i = shares.index(max(shares))
                for half in ((cell[i][0], centre[symbols[i]]), (centre[symbols[i]], cell[i][1])):
                    cells.append([*cell[:i], half, *cell[i + 1 :]])
        return frozenset(seen)

    def everywhere(self, symbols: Iterable[sp.Symbol], test: Callable[[dict], bool]) -> bool:
        """Whether a test on balls passes on each cell of some division of the box."""
        cells = [{symbol: self._ends(symbol) for symbol in symbols}]
        for cell in cells:
            with precision(64):
                if test({s: arb(low).union(arb(high)) for s, (low, high) in cell.items()}):
                    continue
            if not cell or len(cells) > 600:
                return False
            widest = max(cell, key=lambda s: (cell[s][1] - cell[s][0]) / self._width(s))
            low, high = cell[widest]
            cells += [
                cell | {widest: (low, (low + high) / 2)},
                cell | {widest: ((low + high) / 2, high)},
            ]
        return True

    def _weak(self, coefficient: sp.Expr) -> Signs:
        """Signs of a coefficient that may touch zero, such as sin² θ or 1 + cos θ."""
        if coefficient.is_nonnegative or coefficient.is_nonpositive:
            return ZERO | (POSITIVE if coefficient.is_nonnegative else NEGATIVE)
        if coefficient.is_Mul:
            return times(*map(self.signs, coefficient.as_two_terms()))
        if corners := self._corners(coefficient):
            return ZERO | set(map(sign_of, corners))
        return ZERO if sp.trigsimp(coefficient) == 0 else ANY

    def _corners(self, coefficient: sp.Expr) -> list[sp.Expr]:
        """Values that include the extremes, if `coefficient` is linear in each wave and symbol."""
        ends = {wave: (-1, 1) for wave in coefficient.atoms(sp.sin, sp.cos) if wave.free_symbols}
        ends |= {s: (self.box[s].low, self.box[s].high) for s in coefficient.free_symbols}
        names = {atom: sp.Dummy() for atom in ends}
        flat = coefficient.xreplace(names)
        used = [atom for atom in ends if flat.has(names[atom])]
        polynomial = flat.as_poly(*(names[atom] for atom in used))
        if len(used) > 6 or polynomial is None or max(polynomial.degree_list()) > 1:
            return []
        return [polynomial(*corner) for corner in product(*(ends[atom] for atom in used))]

    def ceiling(self, coefficient: sp.Expr) -> sp.Expr:
        """A simple number that `coefficient` never exceeds."""
        corners = self._corners(coefficient)
        if corners and all(corner.is_Rational for corner in corners):
            return max(corners)
        return sp.Rational(ceil(self.enclosure(coefficient)[1] * 1024), 1024)

    def _ends(self, symbol: sp.Symbol) -> tuple[fmpq, fmpq]:
        low, high = self.box[symbol].low, self.box[symbol].high
        return fmpq(low.p, low.q), fmpq(high.p, high.q)

    def _width(self, symbol: sp.Symbol) -> fmpq:
        low, high = self._ends(symbol)
        return high - low

    def enclosure(self, coefficient: sp.Expr) -> tuple[Fraction, Fraction]:
        """Bounds on `coefficient` over the whole box."""
        with precision(64):
            ends = {symbol: self._ends(symbol) for symbol in coefficient.free_symbols}
            box = {symbol: arb(low).union(arb(high)) for symbol, (low, high) in ends.items()}
            return enclosure(compiled(coefficient)(box))

    def samples(self, symbols: Iterable[sp.Symbol], count: int) -> Iterator[dict]:
        """Rational points spread over the inside of the box."""
        ordered = sorted(symbols, key=str)
        for k in range(1, count + 1 if ordered else 2):
            point = {}
            for i, symbol in enumerate(ordered):
                share = sp.Rational(1 + int(k * sp.prime(i + 1) ** 0.5 % 1 * 9972), 9973)
                point[symbol] = self.box[symbol].low * (1 - share) + self.box[symbol].high * share
            yield point

    def quarters(self, symbols: Iterable[sp.Symbol]) -> Iterator[dict]:
        """Rational points near the ends of the box, and near the quarter turns of its angles."""
        ordered = sorted(symbols, key=str)
        shares = [sp.Rational(k, 10_000) for k in (2493, 7480, 1, 4987, 9999)]
        for chosen in product(shares, repeat=len(ordered)) if len(ordered) < 3 else ():
            ranges = (self.box[symbol] for symbol in ordered)
            yield {s: w.low + (w.high - w.low) * k for s, w, k in zip(ordered, ranges, chosen)}

    def _crests(self, symbols: set[sp.Symbol], within: sp.Basic) -> Iterator[dict]:
        """The exact extremes and zeros of the waves, and the middle of any other wobble."""
        ordered, choices = sorted(symbols, key=str), []
        for symbol in ordered:
            waves = sorted(within.atoms(sp.sin, sp.cos), key=sp.default_sort_key)
            angles = [angle for wave in waves for angle in quarter_turns(wave, symbol)]
            middle = (self.box[symbol].low + self.box[symbol].high) / 2
            choices.append(
                dict.fromkeys(angles) if angles and self.box[symbol].is_angle else [middle]
            )
        return (dict(zip(ordered, point)) for point in islice(product(*choices), 64))

    def dense(self, symbols: Iterable[sp.Symbol], thick: bool = False) -> bool:
        """Whether the rounds come back to every part of these symbols' box.

        With `thick`, so often that a divergent series stays divergent on those rounds.
        """
        groups: dict[Scale, list[sp.Expr]] = defaultdict(list)
        for symbol in symbols:
            scale = self.box[symbol].scale
            if scale is None or scale.exponent == sp.oo or not sign_of(self.box[symbol].turns):
                return False  # it is not smooth, or outgrows every power
            if thick and scale < LOG:
                return False
            groups[scale].append(self.box[symbol].turns)
        # Sorting refuses two scales that are equal but spelled differently.
        for scale in sorted(groups):
            # Whole turns of t^k are invisible, so there 1 counts as a frequency too.
            invisible = [sp.S.One] if _is_whole_power(scale) else []
            if not independent(groups[scale] + invisible):
                return False
        return True

    def visited(
        self, wanted: list[tuple[sp.Expr, Signs]], more: Iterable[sp.Symbol], thick: bool
    ) -> Iterator[dict]:
        """Points to which the rounds keep coming close, and that give each coefficient one of its
        non-zero signs. They also have the symbols `more`."""
        wanted = [(c, signs) for c, signs in wanted if not self.signs(c) <= signs - ZERO]
        symbols = set(more).union(*(coefficient.free_symbols for coefficient, _ in wanted))
        if not self.dense(symbols, thick):
            return
        if any(coefficient.has(Parameter) for coefficient, _ in wanted):
            # Any other point would be a question to the case that hangs on our choice of it.
            for sample in self._crests(symbols, sp.Tuple(*(c for c, _ in wanted))):
                if all(sign_of(c.xreplace(sample)) in signs - ZERO for c, signs in wanted):
                    yield sample
            return
        for sample in chain(self.quarters(symbols) if symbols else (), self.samples(symbols, 400)):
            point = {s: fmpq(x.p, x.q) for s, x in sample.items()}
            if all(_ball_sign(c, point) in signs - ZERO for c, signs in wanted):
                yield sample


def _ball_sign(coefficient: sp.Expr, point: dict) -> int:
    """0 where the ball does not tell."""
    with precision(64):
        try:
            value = compiled(coefficient)(point)
        except Undefined, Unsure:
            return 0
        return (value > 0) - (value < 0)


def quarter_turns(wave: sp.Expr, symbol: sp.Symbol) -> list[sp.Expr]:
    """The values of the symbol at which the angle of the wave is a multiple of π/2."""
    speed, phase = wave.args[0].coeff(symbol), wave.args[0].xreplace({symbol: sp.S.Zero})
    if not speed.is_Rational or speed == 0 or phase.free_symbols:
        return []
    return [sp.expand((k * sp.pi / 2 - phase) / speed) for k in (0, 2, 1, 3)]


def hidden_period(scale: Scale, turns: sp.Expr) -> int | None:
    """That of turns·scale modulo 1, if it has one."""
    is_polynomial = turns.is_Rational and scale.exponent.is_Integer and _is_whole_power(scale)
    return turns.q if is_polynomial else None


def _is_whole_power(scale: Scale) -> bool:
    if scale.rest or len(scale.powers) > 1:
        return False
    if compare(scale.exponent, 1) < 0:
        return False
    return sign_of(scale.exponent - floor_of(scale.exponent)) == 0
