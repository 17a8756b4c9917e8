"""The grammar of formulas: recursive descent from tokens to a SymPy expression.

choice     = condition ["if" condition "else" choice]
condition  = comparison {("&" | "or") comparison}
comparison = sum {("<" | "<=" | "==" | …) sum}
sum        = product {("+" | "-") product}
product    = signed {["*" | "/" | "//" | "%"] signed}
signed     = {"-" | "+" | "~"} atom {"!"} ["^" signed]
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from theorycheck.core import limits
from theorycheck.core.errors import InputError, suggest
from theorycheck.core.numbers import rational
from theorycheck.formula.nodes import FUNCTIONS, Mod, checked, power
from theorycheck.formula.tokens import Token, fault, tokenize

CONSTANTS = {"e": sp.E, "E": sp.E, "pi": sp.pi, "Pi": sp.pi, "EulerGamma": sp.EulerGamma}
_TRUTHS = {"true": sp.true, "false": sp.false, "otherwise": sp.true}
_RELATIONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "==": sp.Eq, "!=": sp.Ne}
_RELATIONS["="] = sp.Eq
_BRACKETS: dict[str, tuple[str, Callable[[Any], Any] | None]] = {
    "(": (")", None),
    "[": ("]", None),
    "{": ("}", None),
    "⌊": ("⌋", sp.floor),
    "⌈": ("⌉", sp.ceiling),
    "|": ("|", sp.Abs),
}
_OPENERS = {*_BRACKETS, "√", "∛", "frac", "binom", "begin"}


def _is_condition(value: Any) -> bool:
    return isinstance(value, BooleanAtom | BooleanFunction | sp.Rel)


def _number(value: Any) -> sp.Expr:
    """A condition used as a number is 1 where it holds and 0 elsewhere."""
    if isinstance(value, tuple):
        raise InputError("a comma is out of place; the decimal mark is a point")
    return sp.Piecewise((1, value), (0, True)) if _is_condition(value) else value


def _truth(value: Any) -> Any:
    return value if _is_condition(value) else sp.Ne(_number(value), 0)


def _piecewise(*pairs: Any) -> sp.Expr:
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        raise InputError("write Piecewise((value, condition), …, (value, True))")
    return sp.Piecewise(*((_number(value), _truth(condition)) for value, condition in pairs))


def _relation(build: Any) -> tuple[Callable[..., Any], range]:
    return lambda a, b: build(_number(a), _number(b)), range(2, 3)


_LOGIC: dict[str, tuple[Callable[..., Any], range]] = {
    "piecewise": (_piecewise, range(1, 500)),
    "where": (lambda c, a, b: _piecewise((a, c), (b, sp.true)), range(3, 4)),
    "ite": (lambda *parts: sp.ITE(*map(_truth, parts)), range(3, 4)),
    "And": (lambda *parts: sp.And(*map(_truth, parts)), range(1, 500)),
    "Or": (lambda *parts: sp.Or(*map(_truth, parts)), range(1, 500)),
    "Not": (lambda part: sp.Not(_truth(part)), range(1, 2)),
}
_LOGIC |= {
    name: _relation(getattr(sp, name.title())) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
_CALLS = FUNCTIONS | {name.lower(): rule for name, rule in _LOGIC.items()}


class Parser:
    """`names` are the known names; others become real symbols if `free` allows it."""

    def __init__(self, text: str, names: Mapping[str, sp.Expr], free: bool) -> None:
        self.text, self.names, self.free = text, CONSTANTS | dict(names), free
        self.tokens = tokenize(text)
        self.index = self.depth = self.bars = 0

    def parse(self) -> sp.Expr:
        try:
            value = _number(self.choice())
        except InputError as error:
            if str(error).startswith("at position"):
                raise
            raise self.fault(str(error), back=1) from None
        except (TypeError, ValueError, ArithmeticError):
            raise self.fault("this part is not a real number", back=1) from None
        if self.next.kind != "end":
            hint = "; the decimal mark is a point" if self.next.text == "," else "; remove it"
            raise self.fault(f"'{self.next.text}' is out of place{hint}")
        return value

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def fault(self, problem: str, back: int = 0) -> InputError:
        return fault(self.text, self.tokens[max(0, self.index - back)].position, problem)

    def take(self, *signs: str) -> str | None:
        if self.next.kind == "sign" and self.next.text in signs:
            self.index += 1
            return self.tokens[self.index - 1].text
        return None

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.fault(f"'{sign}' is missing")

    def nested(self, rule: Callable[[], Any]) -> Any:
        self.depth += 1
        if self.depth > limits.FORMULA_NESTING:
            raise self.fault(f"nested more than {limits.FORMULA_NESTING} deep; flatten it")
        value = rule()
        self.depth -= 1
        return value

    def choice(self) -> Any:
        value = self.condition()
        if self.take("if"):
            condition = self.condition()
            self.expect("else")
            return _piecewise((value, condition), (self.nested(self.choice), sp.true))
        return value

    def condition(self) -> Any:
        value = self.conjunction()
        while self.take("or") or (_is_condition(value) and not self.bars and self.take("|")):
            value = sp.Or(_truth(value), _truth(self.conjunction()))
        return value

    def conjunction(self) -> Any:
        value = self.comparison()
        while self.take("&"):
            value = sp.And(_truth(value), _truth(self.comparison()))
        return value

    def comparison(self) -> Any:
        if self.take("~"):
            return sp.Not(_truth(self.nested(self.comparison)))
        value, links = self.sum(), []
        while sign := self.take(*_RELATIONS):
            left, value = value, self.sum()
            links.append(_RELATIONS[sign](_number(left), _number(value)))
        return sp.And(*links) if links else value

    def sum(self) -> Any:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            term = _number(self.product())
            terms.append(term if sign == "+" else -term)
        return terms[0] if len(terms) == 1 else checked(sp.Add(*map(_number, terms)))

    def product(self) -> Any:
        value, divided = self.signed(), False
        while True:
            sign = self.take("*", "/", "//", "%")
            if not sign:
                if not self.starts_factor() or (self.next.text == "|" and _is_condition(value)):
                    return value
                if divided:
                    raise self.fault("a/b c can be read two ways; write a/(b*c) or (a/b)*c")
                if self.next.kind == "number" == self.tokens[self.index - 1].kind:
                    raise self.fault("two numbers in a row; put an operator between them")
            left, right = _number(value), _number(self.signed())
            divided = sign in ("/", "//", "%")
            if sign == "%":
                value = Mod(left, right)
            else:
                value = checked(left / right if divided else left * right)
                value = sp.floor(value) if sign == "//" else value

    def starts_factor(self) -> bool:
        kind, text, _ = self.next
        if kind == "sign":
            return text in _OPENERS and not (text == "|" and self.bars)
        return kind != "end"

    def signed(self) -> Any:
        if sign := self.take("-", "+"):
            value = _number(self.nested(self.signed))
            return -value if sign == "-" else value
        value = self.nested(self.atom)
        if self.take("!"):
            value = FUNCTIONS["factorial"][0](_number(value))
        if self.take("^"):
            return power(_number(value), _number(self.nested(self.signed)))
        return value

    def atom(self) -> Any:
        kind, text, _ = self.next
        if kind == "end" or (kind == "sign" and text not in _OPENERS):
            raise self.fault("a number, a name or '(' is missing")
        self.index += 1
        if kind == "number":
            return sp.Rational(rational(text))
        if kind == "name":
            return self.name(text)
        if text in _BRACKETS:
            items = self.bracketed(text)
            value = items[0] if len(items) == 1 else tuple(items)
            wrap = _BRACKETS[text][1]
            return wrap(_number(value)) if wrap else value
        if text == "begin":
            return self.cases()
        if text in ("√", "∛"):
            order = _number(self.bracketed("[")[0]) if self.take("[") else 2 + (text == "∛")
            return power(self.operand(), sp.S.One / order)
        self.split_digits()
        top = self.operand()
        self.split_digits()
        bottom = self.operand()
        return top / bottom if text == "frac" else FUNCTIONS["binom"][0](top, bottom)

    def operand(self) -> sp.Expr:
        return _number(self.nested(self.atom))

    def split_digits(self) -> None:
        r"""In LaTeX, \frac34 is three quarters."""
        kind, text, position = self.next
        if kind == "number" and len(text) > 1 and text.isdigit():
            halves = [Token(kind, text[0], position), Token(kind, text[1:], position + 1)]
            self.tokens[self.index : self.index + 1] = halves

    def bracketed(self, opener: str) -> list[Any]:
        outer, self.bars = self.bars, opener == "|"
        items = [self.choice()]
        while self.take(","):
            items.append(self.choice())
        self.expect(_BRACKETS[opener][0])
        self.bars = outer
        return items

    def cases(self) -> sp.Expr:
        pairs = []
        while not self.take("end"):
            value = self.sum()
            self.take(",")
            self.expect("&")
            self.take("if")
            pairs.append((value, sp.true if self.take("else") else self.condition()))
            self.take(",")
            self.take("\\\\")
        return _piecewise(*pairs)

    def name(self, name: str) -> Any:
        call = name.lower() in _CALLS
        # gamma is a function before "(", and a parameter elsewhere.
        if call and (self.next.text == "(" or (name not in self.names and name != "gamma")):
            return self.call(name.lower())
        if self.take("_"):
            name += "_" + self.subscript()
        for known in (name, name.replace("_", "")):
            if known in self.names:
                return self.names[known]
        if name.lower() in _TRUTHS:
            return _TRUTHS[name.lower()]
        if name in ("H_t", "H_n", "H_k") and name[-1] in self.names:
            return sp.harmonic(self.names[name[-1]])
        if self.next.text == "(":
            hint = suggest(name, FUNCTIONS) if len(name) > 2 else f"for a product write {name}*(…)"
            raise self.fault(f"'{name}' is not a function; {hint}", back=1)
        if not self.free:
            raise self.fault(f"'{name}' is not defined; {suggest(name, self.names)}", back=1)
        if re.fullmatch(r"(?i)inf|oo|infty|nan|[a-z]t|t[a-z]|t?(log|ln|sqrt|sin|cos)t", name):
            raise self.fault(f"'{name}' is unclear; the round is t, as in c*t or log(t)", back=1)
        return sp.Symbol(name, real=True)

    def subscript(self) -> str:
        braced = self.take("{")
        kind, text, _ = self.next
        if kind not in ("name", "number"):
            raise self.fault("a subscript is missing")
        self.index += 1
        if braced:
            self.expect("}")
        return text

    def call(self, name: str) -> Any:
        start = self.index - 1
        base = [self.operand()] if name == "log" and self.take("_") else []
        exponent = None
        if self.take("^"):
            exponent = self.operand()
            if exponent == -1:
                raise self.fault(f"{name}^-1 can be read two ways; write 1/{name}(…)", back=1)
        if opener := self.take("(", "{", "["):
            args = self.bracketed(opener)
        else:
            args = [self.bare_argument()]
        build, arity = _CALLS[name]
        if len(args + base) not in arity:
            wanted = arity.start if len(arity) == 1 else f"{arity.start} to {arity.stop - 1}"
            raise self.fault(f"{name} takes {wanted} argument(s)", back=self.index - start)
        value = build(*map(_number, args + base)) if name in FUNCTIONS else build(*args)
        return value if exponent is None else power(_number(value), exponent)

    def bare_argument(self) -> sp.Expr:
        """sin 2πt is sin(2πt), but log t log log t is a product of two logarithms."""
        value = _number(self.signed())
        while self.next.kind == "name" and self.next.text.lower() not in _CALLS:
            if not value.is_number:
                raise self.fault("it is unclear where the function ends; add parentheses")
            value *= _number(self.signed())
        return value
