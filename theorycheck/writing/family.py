"""The statement of a game, and the proof about its split."""

from collections.abc import Iterator
from math import lcm

import sympy as sp

from theorycheck.checker import reading
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict
from theorycheck.families.analysis import FamilyAnalysis, Rate, exponent
from theorycheck.families.chance import Gaussian, Noise, Switch
from theorycheck.families.terms import Family, Sum, Term
from theorycheck.formula.nodes import Mod, t
from theorycheck.formula.writing import latex
from theorycheck.games.matrix import Matrix
from theorycheck.present.document import Document, Paragraph, say
from theorycheck.present.typeset import Math
from theorycheck.writing import phrases

_LARGEST_SIDE, _LONGEST_ROW, _MOST_CLASSES = 8, 230, 6
DEFINITION = (
    r"The split is decomposable if $A_t$ is bounded, $\|E_t\| = O(t^{-\varepsilon})$, and some "
    r"strategy $x^*$ is within $O(t^{-q})$ of an optimal strategy of $A_t$, with "
    r"$\varepsilon, q > 0$."
)


def statement(family: Family, descriptions: dict[str, str]) -> Document:
    """Matrices that are too large to show are named, with their `descriptions` from the study."""
    m, n = family.a.shape
    document: Document = [
        say(
            rf"In round $t$ a row player chooses a mixed strategy $x_t$ and pays "
            rf"$\max_j (x_t^\top C_t)_j$ in the ${m} \times {n}$ game $C_t = A_t + E_t$, where",
            label="Setting.",
        )
    ]
    named: list[Term] = []
    for letter, part in (("A", family.a), ("E", family.e)):
        document.append(Math(f"{letter}_t = {_written(part, named)}"))
    for k, term in enumerate(named, 1):
        if isinstance(term.matrix, Matrix) and (table := _table(Sum((m, n), (_alone(term),)))):
            document.append(Math(f"M_{{{k}}} = {table}"))
        else:
            document.append(say(f"Here $M_{{{k}}}$ is ", [_described(term, descriptions)], "."))
    return [*document, say(DEFINITION)]


def _alone(term: Term) -> Term:
    return Term(sp.S.One, term.matrix)


def _table(part: Sum) -> str | None:
    if part.sampled or max(part.shape) > _LARGEST_SIDE:
        return None
    rows = [" & ".join(map(latex, row)) for row in part.table()]
    if max(map(len, rows)) > _LONGEST_ROW or any("cases" in row for row in rows):
        return None
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"


def _by_residue(part: Sum) -> str | None:
    """A short cycle of small games."""
    moduli = {mod.args[1] for term in part.formulas for mod in term.coefficient.atoms(Mod)}
    if part.sampled or len(moduli) != 1 or (period := moduli.pop()) not in range(_MOST_CLASSES + 1):
        return None
    lines = []
    for residue in range(period):
        known = {Mod(t + shift, period): (residue + shift) % period for shift in range(-1, period)}
        terms = [Term(term.coefficient.xreplace(known), term.matrix) for term in part.formulas]
        if (table := _table(Sum(part.shape, tuple(terms)))) is None:
            return None
        lines.append(rf"{table} \text{{ if }} t \equiv {residue}")
    return r",\quad ".join(lines) + rf" \pmod{{{period}}}" if period * part.shape[1] <= 8 else None


def _written(part: Sum, named: list[Term]) -> str:
    if not part.terms:
        return "0"
    if table := _table(part):
        return table
    if cases := _by_residue(part):
        return cases
    pieces = []
    for term in (*part.formulas, *part.sampled):
        named.append(term)
        factor = latex(term.coefficient)
        factor = (
            rf"\left({factor}\right)" if term.coefficient.is_Add or factor[0] == "-" else factor
        )
        name = f"M_{{{len(named)}}}" + "(t)" * (not isinstance(term.matrix, Matrix))
        pieces.append(name if term.coefficient == 1 else rf"{factor} \cdot {name}")
    return " + ".join(pieces)


def _described(term: Term, descriptions: dict[str, str]) -> str:
    if isinstance(noise := term.matrix, Noise):
        return (
            f"drawn afresh in each round, with entries uniform on ({noise.low:g}, {noise.high:g})"
        )
    if isinstance(noise, Gaussian):
        law = f"the mean {noise.mean:g} and the standard deviation {noise.deviation:g}"
        return f"drawn afresh in each round, with normal entries of {law}"
    if isinstance(noise, Switch):
        return "chosen in each round by the Markov chain of the study"
    if not isinstance(term.matrix, Matrix):
        return "given round by round, by a function or a stack of the study"
    if term.name is None:
        return "the matrix that has this factor in the study"
    return f"the matrix {term.name} of the study{descriptions.get(term.name, '')}"


def claim(found: FamilyAnalysis) -> str | None:
    verdict = found.decomposable
    if verdict.basis != "proof":
        return None
    if verdict.proved:
        eps, q = _exponent(r"\varepsilon", found.eps_rate), _exponent("q", found.q_rate)
        return f"the split is decomposable, with {eps} and {q}"
    return (
        "the split is not decomposable"
        if found.family.split
        else "no split of $C_t$ is decomposable"
    )


def _exponent(letter: str, rate: Rate) -> str:
    if (value := exponent(rate)) == sp.oo:
        return f"any ${letter}$"
    is_attained = getattr(rate, "attained", False)
    return f"${letter} = {latex(value)}$" if is_attained else f"any ${letter} < {latex(value)}$"


def argument(found: FamilyAnalysis) -> Document:
    """A failure needs only the clause that fails; for every split, also that E_t vanishes."""
    status, whole = found.decomposable.status, not found.family.split
    document: Document = []
    clauses = (("A", found.bounded), ("E", found.vanishing))
    for letter, verdict in clauses:
        if verdict.basis == "proof" and (verdict.status == status or (whole and letter == "E")):
            document.append(_size(letter, verdict))
    if (found.converging.status, found.converging.basis) == (status, "proof"):
        document += _limit(found)
    if whole and status == "fails":
        document.append(
            say(
                "Under any decomposable split, $C_t$ would be bounded, and the gap of $x^*$ in "
                "$C_t$ would fall like a power of $t$. The above rules that out."
            )
        )
    return document


def _size(letter: str, verdict: Verdict) -> Paragraph:
    label = "Boundedness." if letter == "A" else "The perturbation."
    if (found := verdict.certificate) is None:
        return phrases.argued(verdict, label)
    size = phrases.times(found["constant"], found["order"])
    if found["kind"] == "at least":
        entry = f"({letter}_t)_{{{found['row']},{found['column']}}}"
        ending = "which is unbounded" if letter == "A" else "which falls like no power of $t$"
        where = phrases.where(found, found) + phrases.recurrence(found["rounds"])
        return say(rf"For {where} we have $|{entry}| \ge {size}$, {ending}.", label=label)
    if found["constant"] == "0":
        return say(f"For all {phrases.since(found)} we have ${letter}_t = 0$.", label=label)
    text = f"For all {phrases.since(found)}, no entry of ${letter}_t$ exceeds ${size}$ in size."
    return say(text, label=label)


def _limit(found: FamilyAnalysis) -> Document:
    label, certificate = "The optimal strategies.", found.converging.certificate
    if certificate is None:
        return [phrases.argued(found.converging, label)]
    if certificate["kind"] == "apart":
        return list(_apart(certificate, label))
    point = list(found.limit.point or ())
    document: Document = [say(f"Let {_named('x^*', point, 'rows')}.", label=label)]
    size = phrases.times(certificate["constant"], certificate["order"])
    if certificate["kind"] == "slow":
        first, other = certificate["columns"][0], certificate["column"]
        ending = (
            rf"It tends to $x^*$, and makes the columns ${first}$ and ${other}$ pay the same, "
            rf"whereas against $x^*$ they differ by at least ${size}$ times that unit. So its "
            "distance from $x^*$ falls like no power of $t$, and no other point is a limit."
        )
        return [*document, _basis(certificate, certificate), say(ending)]
    for part in certificate["classes"][:_MOST_CLASSES]:
        document += _pair(certificate, part, found) if "y" in part else [_basis(certificate, part)]
    if (more := len(certificate["classes"]) - _MOST_CLASSES) > 0:
        document.append(say(f"The certificate treats {more} more classes of rounds alike."))
    if certificate["constant"] != "0":
        document.append(say(rf"Finally $\|x_t^* - x^*\|_\infty \le {size}$ in those rounds."))
    return document


def _named(name: str, weights: list[sp.Expr], side: str, sign: str = "=") -> str:
    if (short := phrases.vector(weights)) is not None:
        return f"${name} {sign} {short}$"
    used = phrases.indices([k for k, weight in enumerate(weights, 1) if weight != 0])
    return f"${name}$ be the strategy of the certificate, which uses the {side} {used}"


def _pair(certificate: Record, part: Record, found: FamilyAnalysis) -> Document:
    y = list(map(reading.formula, part["y"]))
    x = list(map(reading.formula, part["x"])) if "x" in part else list(found.limit.point or ())
    name, scaled = ("x_t^*" if "x" in part else "x^*"), r"\propto"
    opponent = _named("y_t", y, "columns", "=" if sum(y) == 1 else scaled)
    chosen = f"{_named(name, x, 'rows', scaled)} and {opponent}" if "x" in part else opponent
    value = _value(found.family.a, x, y)
    return [
        say(f"For {phrases.where(certificate, part)}, let {chosen}. These are strategies, and"),
        Math(rf"\max_j ({{{name}}}^\top A_t)_j = \min_i (A_t y_t)_i{value},"),
        say(f"so ${name}$ is optimal in $A_t$."),
    ]


def _value(a: Sum, x: list[sp.Expr], y: list[sp.Expr]) -> str:
    if max(a.shape) > _LARGEST_SIDE or phrases.vector(x) is None or phrases.vector(y) is None:
        return ""
    total = sp.expand((sp.Matrix([x]) * sp.Matrix(a.table()) * sp.Matrix(y))[0])
    if (value := total / (sum(x) * sum(y))).has(sp.Piecewise):
        return ""
    # In a root of t, common factors can be seen.
    order = lcm(*(one.exp.q for one in value.atoms(sp.Pow) if one.exp.is_Rational))
    root = sp.Dummy(positive=True)
    text = latex(sp.factor(value.subs(t, root**order)).subs(root, sp.root(t, order)))
    return f" = {text}" if len(text) < 120 else ""


def _basis(certificate: Record, part: Record) -> Paragraph:
    rows, columns = (phrases.indices(part[side]) for side in ("rows", "columns"))
    return say(
        f"For {phrases.where(certificate, part)}{phrases.recurrence(part['rounds'])}, let $x_t^*$ "
        f"on the rows {rows} and $y_t$ on the columns {columns} make each other indifferent. "
        f"Solved with $A_t$ enclosed in units of ${phrases.tex(part['unit'])}$, these equations "
        "have positive solutions, against which every other row and column is strictly worse. "
        "So $x_t^*$ is the only optimal strategy."
    )


def _apart(certificate: Record, label: str) -> Iterator[Paragraph | Math]:
    parts = certificate["classes"]
    yield say("We compare late rounds of several kinds.", label=label)
    for k, part in enumerate(parts[:_MOST_CLASSES], 1):
        x, y = (list(map(reading.formula, part[key])) for key in ("x", "y"))
        unit = "" if part["unit"] == "1" else f" and divided by ${phrases.tex(part['unit'])}$"
        yield say(
            f"Let $G_{k}$ be $A_t$, less its first entry{unit}, in any round with "
            f"{phrases.where(certificate, part)[4:].replace(' with ', ' and ', 1)}"
            f"{phrases.recurrence(part['rounds'])}; let {_named(f'u_{k}', x, 'rows')} and "
            f"{_named(f'y_{k}', y, 'columns')}."
        )
    if len(parts) > _MOST_CLASSES:
        yield say(f"The certificate has {len(parts) - _MOST_CLASSES} more such kinds.")
    yield say(r"The value of $G_k$ is at most $w_k = \max_j (u_k^\top G_k)_j$, and the vector")
    yield Math(r"\sum_k (G_k - w_k)\, y_k")
    yield say(
        "exceeds a positive constant in every row. A limit $x^*$ of optimal strategies would have "
        r"${x^*}^\top (G_k - w_k)\, y_k \le o(1)$ for each $k$. So there is none."
    )
