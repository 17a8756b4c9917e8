"""The grammar of formulas: recursive descent from tokens to a SymPy expression.

choice     = condition ["if" condition "else" choice]
condition  = comparison {("&" | "or") comparison}
comparison = sum {("<" | "<=" | "==" | …) sum}
sum        = product {("+" | "-") product}
product    = signed {["*" | "/" | "//" | "%" | "mod"] signed}
signed     = {"-" | "+" | "~"} atom {"!"} ["^" signed]
"""

import re
from collections.abc import Callable, Mapping

import sympy as sp
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from theorycheck.core import limits
from theorycheck.core.errors import InputError, Undecided, suggest
from theorycheck.core.numbers import rational
from theorycheck.formula import functions
from theorycheck.formula.functions import FUNCTIONS, relation
from theorycheck.formula.nodes import checked, power, t
from theorycheck.formula.tokens import GREEK, Token, fault, tokenize

CONSTANTS = {"e": sp.E, "E": sp.E, "pi": sp.pi, "Pi": sp.pi, "EulerGamma": sp.EulerGamma}
_TRUTHS = {"true": sp.true, "false": sp.false, "otherwise": sp.true}
_RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
_BRACKETS: dict[str, tuple[str, Callable[[sp.Basic], sp.Basic] | None]] = {
    "(": (")", None),
    "[": ("]", None),
    "{": ("}", None),
    "⌊": ("⌋", functions.floor),
    "⌈": ("⌉", functions.ceiling),
    "|": ("|", functions.absolute),
}
_SEQUENCE = "changes with the round, as in a recurrence; write a closed form in t"
_OPENERS = {*_BRACKETS, "√", "∛", "frac", "binom", "begin"}


def _is_condition(value: sp.Basic) -> bool:
    return isinstance(value, BooleanAtom | BooleanFunction | sp.Rel)


def _number(value: sp.Basic) -> sp.Expr:
    """A condition used as a number is 1 where it holds and 0 elsewhere."""
    if isinstance(value, tuple):
        raise InputError("a comma is out of place; the decimal mark is a point")
    return sp.Piecewise((1, value), (0, True)) if _is_condition(value) else value


def _truth(value: sp.Basic) -> sp.Basic:
    return value if _is_condition(value) else relation("!=", _number(value), sp.S.Zero)


def _piecewise(*pairs: sp.Basic) -> sp.Expr:
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        raise InputError("write Piecewise((value, condition), …, (value, True))")
    return sp.Piecewise(*((_number(value), _truth(condition)) for value, condition in pairs))


def _joined(connective: Callable[..., sp.Basic], *parts: sp.Basic) -> sp.Basic:
    """In Python `t or 1` is a number and `t & 1` a bit, so only conditions may be joined."""
    if not all(map(_is_condition, parts)):
        raise InputError("'and', 'or' and '&' join conditions; write each like t % 2 != 0")
    return connective(*parts)


def _relation(sign: str) -> tuple[Callable[..., sp.Basic], range]:
    return lambda a, b: relation(sign, _number(a), _number(b)), range(2, 3)


_LOGIC: dict[str, tuple[Callable[..., sp.Basic], range]] = {
    "piecewise": (_piecewise, range(1, 500)),
    "where": (lambda c, a, b: _piecewise((a, c), (b, sp.true)), range(3, 4)),
    "ite": (lambda *parts: sp.ITE(*map(_truth, parts)), range(3, 4)),
    "And": (lambda *parts: sp.And(*map(_truth, parts)), range(1, 500)),
    "Or": (lambda *parts: sp.Or(*map(_truth, parts)), range(1, 500)),
    "Not": (lambda part: sp.Not(_truth(part)), range(1, 2)),
}
_LOGIC |= {name: _relation(sign) for name, sign in _RELATIONS.items()}
_CALLS = FUNCTIONS | {name.lower(): rule for name, rule in _LOGIC.items()}


class Parser:
    """Names other than the round and `names` become real symbols, if `free` allows it."""

    def __init__(self, text: str, round_: str, names: Mapping[str, sp.Expr], free: bool) -> None:
        self.text, self.round, self.free = text, round_, free
        self.names = CONSTANTS | {round_: t} | dict(names)
        self.tokens = tokenize(text)
        self.index = self.depth = self.bars = 0

    def parse(self) -> sp.Expr:
        try:
            value = _number(self.choice())
        except InputError as error:
            if str(error).startswith("at position"):
                raise
            raise self.fault(str(error), back=1) from None
        except Undecided as error:
            raise self.fault(f"{error}; simplify it", back=1) from None
        except TypeError, ValueError, ArithmeticError, NotImplementedError:
            raise self.fault("this part is not a real number", back=1) from None
        if self.next.kind != "end":
            hint = "; the decimal mark is a point" if self.next.text == "," else "; remove it"
            raise self.fault(f"'{self.next.text}' is out of place{hint}")
        return value

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    @property
    def last(self) -> Token:
        return self.tokens[self.index - 1]

    @property
    def touching(self) -> bool:
        """Whether no space stands before the next token."""
        return not self.text[self.next.position - 1].isspace()

    def fault(self, problem: str, back: int = 0) -> InputError:
        return fault(self.text, self.tokens[max(0, self.index - back)].position, problem)

    def take(self, *signs: str) -> str | None:
        if self.next.kind == "sign" and self.next.text in signs:
            self.index += 1
            return self.last.text
        return None

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.fault(f"'{sign}' is missing")

    def nested(self, rule: Callable[[], sp.Basic]) -> sp.Basic:
        self.depth += 1
        if self.depth > limits.FORMULA_NESTING:
            raise self.fault(f"nested more than {limits.FORMULA_NESTING} deep; flatten it")
        value = rule()
        self.depth -= 1
        return value

    def choice(self) -> sp.Basic:
        value = self.condition()
        if self.take("if"):
            condition = self.condition()
            self.expect("else")
            return _piecewise((value, condition), (self.nested(self.choice), sp.true))
        return value

    def condition(self) -> sp.Basic:
        value = self.conjunction()
        while self.take("or") or (_is_condition(value) and not self.bars and self.take("|")):
            value = _joined(sp.Or, value, self.conjunction())
        return value

    def conjunction(self) -> sp.Basic:
        value = self.comparison()
        while self.take("&"):
            value = _joined(sp.And, value, self.comparison())
        return value

    def comparison(self) -> sp.Basic:
        if self.take("~"):
            return sp.Not(_truth(self.nested(self.comparison)))
        value, links = self.sum(), []
        while sign := self.take("=", *_RELATIONS.values()):
            left, value = value, self.sum()
            links.append(relation("==" if sign == "=" else sign, _number(left), _number(value)))
        return sp.And(*links) if links else value

    def sum(self) -> sp.Basic:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            term = _number(self.product())
            terms.append(term if sign == "+" else -term)
        return terms[0] if len(terms) == 1 else checked(sp.Add(*map(_number, terms)))

    def product(self) -> sp.Basic:
        value, divided = self.signed(), False
        while True:
            sign = self.take("*", "/", "//", "%") or self.infix_mod()
            if not sign:
                if not self.starts_factor() or (self.next.text == "|" and _is_condition(value)):
                    return value
                if divided:
                    raise self.fault("a/b c can be read two ways; write a/(b*c) or (a/b)*c")
                if self.next.kind == "number" == self.last.kind:
                    raise self.fault("two numbers in a row; put an operator between them")
            left, right = _number(value), _number(self.signed())
            divided = sign in ("/", "//", "%")
            if sign == "%":
                value = functions.remainder(left, right)
            else:
                value = checked(left / right if divided else left * right)
                value = functions.floor(value) if sign == "//" else value

    def infix_mod(self) -> str | None:
        """`t mod 3` is a remainder, and `t mod(t, 3)` a product."""
        if self.next.text.lower() != "mod" or self.tokens[self.index + 1].text in ("(", "{", "["):
            return None
        self.index += 1
        return "%"

    def starts_factor(self) -> bool:
        kind, text, _ = self.next
        if kind == "sign":
            return text in _OPENERS and not (text == "|" and self.bars)
        return kind != "end"

    def signed(self) -> sp.Basic:
        if sign := self.take("-", "+"):
            value = _number(self.nested(self.signed))
            return -value if sign == "-" else value
        value = self.nested(self.atom)
        if self.take("!"):
            value = FUNCTIONS["factorial"][0](_number(value))
        if not self.take("^"):
            return value
        exponent = _number(self.nested(self.signed))
        if self.last.kind == "number" and self.touching and self.at_quantity():
            raise self.fault("a^2b can be read two ways; write a^(2*b) or a^2*b")
        return power(_number(value), exponent)

    def at_quantity(self) -> bool:
        return self.next.kind == "name" and self.next.text.lower() not in _CALLS

    def atom(self) -> sp.Basic:
        kind, text, _ = self.next
        if kind == "end" or (kind == "sign" and text not in _OPENERS):
            raise self.fault("a number, a name or '(' is missing")
        self.index += 1
        if kind == "number":
            if re.fullmatch(r"0\d\d", text) and self.tokens[self.index - 2].text == ",":
                raise InputError("a comma separates arguments; write a thousand as 1000")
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

    def bracketed(self, opener: str) -> list[sp.Basic]:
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

    def name(self, name: str) -> sp.Basic:
        if self.is_call(name):
            return self.call(name.lower())
        if self.take("_"):
            name += "_" + self.subscript()
        for known in (name, name.replace("_", "")):
            if known in self.names:
                return self.names[known]
        if name.lower() in _TRUTHS:
            return _TRUTHS[name.lower()]
        if name == f"H_{self.round}":
            return sp.harmonic(t)
        return self.parameter(name)

    def is_call(self, name: str) -> bool:
        if name.lower() not in _CALLS:
            return False
        if name != "gamma":
            return self.next.text == "(" or name not in self.names
        # As a word before "(" it is the function. The letter γ is a parameter, and often a step.
        is_letter = not self.text.startswith("gamma", self.last.position)
        if self.next.text == "(" and (is_letter or name in self.names or not self.touching):
            problem = "gamma(…) can be read two ways; write gamma*(…), or Gamma(…) for the function"
            raise self.fault(problem, back=1)
        return self.next.text == "("

    def parameter(self, name: str) -> sp.Symbol:
        if name.endswith(f"_{self.round}") or (self.next.text == "[" and self.touching):
            raise self.fault(f"'{name}' {_SEQUENCE}", back=1)
        if self.next.text == "(":
            hint = f"for a product write {name}*(…)"
            hint = hint if len(name) < 3 or name in GREEK else suggest(name, FUNCTIONS)
            raise self.fault(f"'{name}' is not a function; {hint}", back=1)
        if not self.free:
            raise self.fault(f"'{name}' is not defined; {suggest(name, self.names)}", back=1)
        r = re.escape(self.round)
        factor = "|".join(["[a-z]", "log", "ln", "sqrt", "sin", "cos", *GREEK])
        if re.fullmatch(rf"(?i:inf|oo|infty|nan)|(?i:{factor})({r}|T)|{r}({factor}){r}?", name):
            problem = f"'{name}' is unclear; the round is {r}, as in c*{r} or log({r})"
            raise self.fault(problem, back=1)
        return sp.Symbol(name, real=True)

    def subscript(self) -> str:
        braced = self.take("{")
        kind, text, _ = self.next
        if kind not in ("name", "number"):
            raise self.fault("a subscript is missing")
        self.index += 1
        if braced and text == self.round and self.next.text != "}":
            raise self.fault(f"this name {_SEQUENCE}", back=1)
        if braced:
            self.expect("}")
        return text

    def call(self, name: str) -> sp.Basic:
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
        if name in ("log", "root") and len(args) == 2:
            # Mathematica and Julia put the base first; Python and SymPy put it last.
            first, second = map(_number, args)
            if opener == "[" or (second.has(t) and not first.has(t)):
                remedy = "log(x)/log(base)" if name == "log" else "x^(1/n)"
                problem = f"{name}(a, b) can be read two ways; write {remedy}"
                raise self.fault(problem, back=self.index - start)
        build, arity = _CALLS[name]
        if len(args + base) not in arity:
            wanted = arity.start if len(arity) == 1 else f"{arity.start} to {arity.stop - 1}"
            raise self.fault(f"{name} takes {wanted} argument(s)", back=self.index - start)
        value = build(*map(_number, args + base)) if name in FUNCTIONS else build(*args)
        return value if exponent is None else power(_number(value), exponent)

    def bare_argument(self) -> sp.Expr:
        """sin 2πt is sin(2πt), but log t log log t is a product of two logarithms."""
        if self.next.text in ("+", "-"):
            raise self.fault(f"'{self.last.text}' is a function; put its argument in parentheses")
        value = _number(self.signed())
        while self.at_quantity() and value.is_number:
            value *= _number(self.signed())
        # sin πt/2 and sin 2*t may or may not end at the sign, whereas sin t/t does.
        by_number = self.next.text == "/" and self.tokens[self.index + 1].kind == "number"
        if self.at_quantity() or by_number or (value.is_number and self.next.text == "*"):
            raise self.fault("it is unclear where the function ends; add parentheses")
        return value
