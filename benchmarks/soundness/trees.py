"""Random formulas over the whole grammar, each with its value and with several spellings.

Values are fractions for as long as they are rational by construction, and then mpmath numbers.
"""

import math
import operator
from dataclasses import dataclass
from fractions import Fraction as F

import mpmath

mp = mpmath.MPContext()
mp.dps = 700
_TIE = mp.mpf(10) ** -330


class NoValue(Exception):
    """The formula is undefined here, or too close to a jump or too large for the oracle."""


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, F) else x


def sign(x):
    if not isinstance(x, F) and abs(x) < _TIE:
        raise NoValue
    return F((x > 0) - (x < 0))


def floor(x):
    if isinstance(x, F):
        return F(math.floor(x))
    nearest = int(mp.nint(_moderate(x, 10**300)))
    return F(nearest - (sign(x - nearest) < 0))


def _moderate(x, most):
    if abs(x) > most:
        raise NoValue
    return x


def _arithmetic(operation):
    return lambda a, b: operation(a, b) if type(a) is type(b) else operation(real(a), real(b))


add, minus, times = map(_arithmetic, (operator.add, operator.sub, operator.mul))


def over(a, b):
    if sign(b) == 0:
        raise NoValue
    return times(a, 1 / b)


def power(a, b):
    if isinstance(b, F) and b.denominator == 1 and (abs(b) < 20 or a == -1):
        return F(1 - 2 * (b % 2)) if a == -1 else over(F(1), a ** -int(b)) if b < 0 else a ** int(b)
    if sign(a) <= 0:
        raise NoValue
    return mp.exp(_moderate(real(b) * mp.log(real(a)), 10**250))


def modulo(a, b):
    return minus(a, times(b, floor(over(a, b))))


def _round(x):
    return F(round(x)) if isinstance(x, F) else floor(x + 0.5)


def _binomial(n, k):
    return mp.fprod((real(n) - i) / (i + 1) for i in range(k))


def _smooth(function, above=None, below=None, most=10**250):
    """An mpmath function on an open interval."""

    def value(x):
        for end, side in ((above, 1), (below, -1)):
            if end is not None and sign(minus(x, F(end))) != side:
                raise NoValue
        return function(_moderate(real(x), most))

    return value


def _without_poles(function):
    def value(x):
        if x < 1 and modulo(x, F(1)) == 0:
            raise NoValue
        return function(_moderate(real(x), 10**250))

    return value


def _saturating(function):
    return lambda x: function(real(x)) if abs(x) < 1000 else real(sign(x))


def _compared(*true):
    return lambda a, b: F(sign(minus(a, b)) in true)


_sin, _cos, _exp, _log = (
    _smooth(mp.sin),
    _smooth(mp.cos),
    _smooth(mp.exp),
    _smooth(mp.log, 0, None, mp.inf),
)
_gamma = _without_poles(mp.gamma)
_digamma = _without_poles(mp.digamma)

# Spellings of one function, separated by " ; ", and its value. Arguments come in parentheses.
UNARY = {
    "sqrt{0} ; {0}^(1/2) ; \\sqrt{{{0}}} ; np.power({0}, 0.5)": _smooth(mp.sqrt, 0),
    "cbrt{0} ; root({0}, 3) ; {0}**(1/3)": _smooth(mp.cbrt, 0),
    "rsqrt{0} ; 1/sqrt{0}": _smooth(lambda x: x**-0.5, 0),
    "exp{0} ; e^{0} ; 1 + expm1{0}": _exp,
    "exp(-abs{0}) ; 1/exp(|{0}|)": lambda x: _exp(-abs(x)),
    "exp2{0} ; 2^{0} ; 0.5^(-{0}) ; exp({0}*log(2))": lambda x: power(F(2), x),
    "log{0} ; ln{0} ; log1p({0} - 1) ; log({0}^3)/3": _log,
    "log2{0} ; log({0}, 2) ; \\log_2{0} ; 2*log({0}, 4)": lambda x: _log(x) / mp.log(2),
    "log10{0} ; log{0}/log(10)": lambda x: _log(x) / mp.log(10),
    "loglog{0} ; log(log{0})": lambda x: _log(_log(x)),
    "sin{0} ; cos({0} - pi/2) ; 2*sin({0}/2)*cos({0}/2)": _sin,
    "cos{0} ; 1 - 2*sin({0}/2)^2 ; -cos({0} + pi)": _cos,
    "sin(pi*{0}) ; -sin(pi*({0} + 1))": lambda x: _sin(mp.pi * real(x)),
    "cos(pi*{0}/3) ; cos(pi*({0} + 6)/3)": lambda x: _cos(mp.pi * real(x) / 3),
    "tan{0} ; sin{0}/cos{0}": lambda x: over(_sin(x), _cos(x)),
    "cot{0} ; cos{0}/sin{0}": lambda x: over(_cos(x), _sin(x)),
    "atan{0} ; -arctan(-{0})": _smooth(mp.atan, most=mp.inf),
    "asin{0} ; pi/2 - arccos{0}": _smooth(mp.asin, -1, 1),
    "acos{0} ; pi/2 - arcsin{0}": _smooth(mp.acos, -1, 1),
    "sinh{0} ; (exp{0} - exp(-{0}))/2": _smooth(mp.sinh),
    "cosh{0} ; exp{0} - sinh{0}": _smooth(mp.cosh),
    "tanh{0} ; 2*sigmoid(2*{0}) - 1": _saturating(mp.tanh),
    "asinh{0} ; -arcsinh(-{0})": _smooth(mp.asinh),
    "acosh{0} ; arccosh{0}": _smooth(mp.acosh, 1),
    "atanh{0} ; -arctanh(-{0})": _smooth(mp.atanh, -1, 1),
    "sigmoid{0} ; expit{0} ; (1 + tanh({0}/2))/2": lambda x: 1 / (1 + _exp(-x)),
    "erf{0} ; -erf(-{0})": _saturating(mp.erf),
    "floor{0} ; ⌊{0}⌋ ; -ceil(-{0}) ; {0} - frac{0} ; {0} // 1": floor,
    "ceil{0} ; ⌈{0}⌉ ; -floor(-{0})": lambda x: -floor(-x),
    "round{0} ; -round(-{0})": _round,
    "trunc{0} ; int{0}": lambda x: sign(x) * floor(abs(x)),
    "frac{0} ; {0} % 1 ; {0} - floor{0}": lambda x: modulo(x, F(1)),
    "{0} % 2 ; Mod({0}, 2) ; {0} - 2*floor({0}/2)": lambda x: modulo(x, F(2)),
    "{0} % 3 ; 3*frac({0}/3)": lambda x: modulo(x, F(3)),
    "(-1)^floor{0} ; 1 - 2*(floor{0} % 2) ; cos(pi*floor{0})": lambda x: 1 - 2 * (floor(x) % 2),
    "abs{0} ; sqrt({0}^2) ; max({0}, -{0}) ; {0}*sign{0}": abs,
    "sign{0} ; ({0} > 0) - ({0} < 0) ; 2*heaviside{0} - 1": sign,
    "heaviside{0} ; (1 + sgn{0})/2": lambda x: (1 + sign(x)) / 2,
    "clip({0}, 0, 1) ; min(1, max(0, {0}))": lambda x: F(0) if x < 0 else F(1) if x > 1 else x,
    "gamma{0} ; factorial({0} - 1) ; Gamma({0} + 1)/{0}": _gamma,
    "loggamma{0} ; log(gamma{0})": _smooth(mp.loggamma, 0),
    "digamma{0} ; polygamma(0, {0}) ; harmonic({0} - 1) - EulerGamma": _digamma,
    "harmonic{0} ; digamma({0} + 1) + EulerGamma": lambda x: x and _digamma(x + 1) + mp.euler,
    "binomial({0}, 2) ; {0}*({0} - 1)/2": lambda x: _binomial(x, 2),
    "binomial({0}, 3) ; \\binom{{{0}}}{{3}}": lambda x: _binomial(x, 3),
    "rf({0}, 1/2) ; gamma({0} + 1/2)/gamma{0}": lambda x: _gamma(add(x, F(1, 2))) / _gamma(x),
    "{0}^2 ; {0}*{0} ; ({0} + 1)^2 - 2*{0} - 1": lambda x: x * x,
    "1/{0} ; {0}^-1": lambda x: over(F(1), x),
    "-{0} ; 0 - {0}": operator.neg,
}
BINARY = {
    "{0} + {1} ; {1} + {0} ; max({0}, {1}) + min({0}, {1})": add,
    "{0} - {1} ; -({1} - {0})": minus,
    "{0}*{1} ; {1} \\cdot {0} ; {0}*({1} + 1) - {0}": times,
    "{0}/{1} ; \\frac{{{0}}}{{{1}}}": over,
    "{0}^{1} ; pow({0}, {1})": power,
    "{0} % {1} ; {0} - {1}*({0} // {1})": modulo,
    "max({0}, {1}) ; -min(-{0}, -{1}) ; ({0} + {1} + abs({0} - {1}))/2": lambda a, b: max(
        a, b, key=real
    ),
    "min({0}, {1}) ; {0} if {0} < {1} else {1}": lambda a, b: min(a, b, key=real),
    "{0} > {1} ; not {0} <= {1} ; {1} - {0} < 0": _compared(1),
    "{0} >= {1} ; {0} > {1} or {0} == {1}": _compared(0, 1),
    "{0} == {1} ; {0} <= {1} and {0} >= {1} ; Eq({0}, {1})": _compared(0),
    "{1} if {0} > 0 else 2 ; np.where({0} <= 0, 2, {1})": lambda a, b: b if sign(a) > 0 else F(2),
    "{1} if {0} >= 0 else 0 ; Piecewise((0, {0} < 0), ({1}, True))": lambda a, b: (
        b if sign(a) >= 0 else F(0)
    ),
}
LEAVES = {
    "t": lambda t: t,
    "t + 1": lambda t: t + 1,
    "t - 5": lambda t: t - 5,
    "2*t - 5/2": lambda t: 2 * t - F(5, 2),
    "t/2": lambda t: t / 2,
    "t/7": lambda t: t / 7,
    "1/t": lambda t: 1 / t,
    "t % 2": lambda t: t % 2,
    "t % 3 - 1": lambda t: t % 3 - 1,
    "t % 100": lambda t: t % 100,
    "(-1)^t": lambda t: 1 - 2 * (t % 2),
    "sqrt(t)": lambda t: mp.sqrt(real(t)),
    "log(t + 1)": lambda t: mp.log(real(t) + 1),
    "sin(t)": lambda t: mp.sin(real(t)),
    "pi": lambda t: +mp.pi,
    "sqrt(2)": lambda t: mp.sqrt(2),
    "erf(7)": lambda t: mp.erf(7),
    **{text: lambda t, text=text: F(text) for text in ("0", "1", "2", "-1", "1/2", "-3/2")},
}


@dataclass(frozen=True)
class Tree:
    spellings: list
    operation: object
    arguments: tuple = ()

    def text(self, rng=None):
        """The first spelling, or a random one."""
        template = rng.choice(self.spellings) if rng else self.spellings[0]
        return "(" + template.format(*(part.text(rng) for part in self.arguments)) + ")"

    def value(self, t):
        values = [part.value(t) for part in self.arguments] or [F(t)]
        value = self.operation(*values)
        # Later steps would mistake what is left of a cancellation for a value.
        if not isinstance(value, F) and abs(value) < _TIE * max(abs(real(x)) for x in values):
            raise NoValue
        return value


def draw(rng, depth):
    table = LEAVES if depth == 0 else UNARY if rng.random() < 0.55 else BINARY
    spellings, operation = rng.choice(list(table.items()))
    depths = [] if table is LEAVES else [depth - 1] + [rng.randrange(depth)] * (table is BINARY)
    rng.shuffle(depths)
    return Tree(spellings.split(" ; "), operation, tuple(draw(rng, d) for d in depths))


def values_of(tree, rounds):
    """The rounds in which the oracle has a value, with that value."""
    found = {}
    for t in rounds:
        try:
            found[t] = real(tree.value(t))
        except NoValue:
            continue
    return found


def defined(rng, depth, rounds):
    """A tree that has a value in all of these rounds."""
    while True:
        tree = draw(rng, depth)
        if len(values_of(tree, rounds[:2])) == 2 and len(values_of(tree, rounds)) == len(rounds):
            return tree
