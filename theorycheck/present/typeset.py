"""Text with mathematics in it. The package's plain sentences are typeset by finding their formulas.

No backslash, brace or dollar sign of a text ever reaches a formula, so users' text stays inert.
"""

import re
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Math:
    tex: str


Text = list[str | Math]

_GREEK = "α alpha β beta γ gamma δ delta ε varepsilon η eta θ theta λ lambda μ mu ν nu π pi ρ rho"
_GREEK += " σ sigma ψ psi Θ Theta Γ Gamma"
_SIGNS = "Σ sum ∞ infty ≥ ge ≤ le ≠ ne ≡ equiv ≈ approx → to · cdot × times … ldots ℓ ell √ surd"
_SIGNS += " ⟨ langle ⟩ rangle & wedge"
_PAIRS = f"{_GREEK} {_SIGNS}".split()
SYMBOLS = {char: rf"\{name} " for char, name in zip(_PAIRS[::2], _PAIRS[1::2])}
SYMBOLS |= {"‖": r"\|", "−": "-", "″": "''", "²": "^{2}", "₁": "_{1}", "*": "^{*}"}
_NAMES = {name: rf"\{name} " for name in [*_GREEK.split()[1::2], "log", "exp", "sin", "cos"]}
_NAMES |= {"min": r"\min ", "max": r"\max ", "oo": r"\infty ", "mod": r"\bmod "}
_NAMES |= {"<=": r"\le ", ">=": r"\ge ", "!=": r"\ne ", "eps": r"\varepsilon "}

_SIGN = "".join(SYMBOLS).replace("…", "")
_IS_MATH = re.compile(rf".*[{_SIGN}=<>^].*|\W*[^\W\d]_.*|.*[A-Za-z]\(.*|[-+|]|\(?[b-z]\)?|\(mod")
_IS_NUMBER = re.compile(r"[-(]*\d[\d./]*\)*")
_TOKEN = re.compile(r"[A-Za-z]+|\d+(?:\.\d+)?|[<>!]=|\*\*|\S")
_SAFE = re.compile(rf"[A-Za-z\d{_SIGN}=<>!^_()\[\]+\-/|,.' ]+")


def prose(template: str) -> Text:
    """Text of our own, with formulas between dollar signs."""
    return [Math(part) if k % 2 else part for k, part in enumerate(template.split("$")) if part]


def typeset(text: str) -> Text:
    words = re.findall(r"\S+", text)
    bare = [word.rstrip(".,;:") for word in words]
    sure = [bool(_IS_MATH.fullmatch(word) and _SAFE.fullmatch(word)) for word in bare]
    marked = [
        math or (bool(_IS_NUMBER.fullmatch(word)) and any(sure[max(k - 1, 0) : k + 2]))
        for k, (word, math) in enumerate(zip(bare, sure))
    ]
    found: Text = []
    for math, run in groupby(zip(words, marked), lambda pair: pair[1]):
        joined = " ".join(word for word, _ in run)
        found += [" "] * bool(found) + (_formulas(joined) if math else [joined])
    return found


def _formulas(run: str) -> Text:
    """A stop, and a comma outside brackets, belong to the sentence."""
    found: Text = []
    pending = ""
    for piece in re.split(r"(?<=[.,;:]) ", run):
        pending += piece + " "
        if pending.count("(") <= pending.count(")"):
            formula = pending.rstrip(".,;: ")
            found += [Math(_tex(_TOKEN.findall(formula))), pending[len(formula) :]]
            pending = ""
    formula = pending.rstrip(".,;: ")
    found += [Math(_tex(_TOKEN.findall(formula))), pending[len(formula) :]] * bool(pending)
    return [*found[:-1], str(found[-1]).rstrip()]


def _tex(tokens: list[str]) -> str:
    tex, scripts = "", ""
    while tokens:
        token = tokens.pop(0).replace("**", "^")
        if token in ("^", "_", "sqrt"):
            piece = token.replace("sqrt", r"\sqrt") + "{" + _tex(_argument(tokens)) + "}"
        elif token.isalpha() and token.isascii() and len(token) > 1:
            piece = _NAMES.get(token, rf"\mathrm{{{token}}}")
        else:
            piece = SYMBOLS.get(token) or _NAMES.get(token, token)
        # TeX refuses two scripts of one kind on one symbol.
        kind = piece[0] if piece[0] in "^_'" else ""
        tex += "{}" * bool(kind and (not tex or kind.replace("'", "^") in scripts)) + piece
        scripts = scripts + kind.replace("'", "^") if kind else ""
    return tex


def _argument(tokens: list[str]) -> list[str]:
    """Take off what a script or a root applies to: a bracket, or one symbol with its sign."""
    depth, taken = 0, []
    while tokens:
        taken.append(token := tokens.pop(0))
        depth += (token == "(") - (token == ")")
        if depth <= 0 and token not in "-−":
            break
    return taken[1:-1] if taken[:1] == ["("] and taken[-1] == ")" else taken
