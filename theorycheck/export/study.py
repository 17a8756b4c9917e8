"""The text of Study.v: this study's game, schedule and method, and the theorem about them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from importlib.resources import files

import sympy as sp
from jinja2 import StrictUndefined, Template

from theorycheck.core.errors import NotCovered
from theorycheck.dynamics.mirrors.maps import Entropy
from theorycheck.export.formulas import BOUNDED, text
from theorycheck.export.shapes import Shape
from theorycheck.export.split import BORDER, Split, split
from theorycheck.families.prove.prover import intersection
from theorycheck.games.matrix import Matrix, integers
from theorycheck.games.nash import NashSet
from theorycheck.theorems.premises import Premises

_MOST_ENTRIES, _LATEST_START = 100_000, 4000


def study_file(study: Premises, first: int) -> str:
    learner, c = study.match.learner, study.family.family.c
    is_hedge = isinstance(learner.mirror, Entropy)
    if not (study.match.against_best_response and learner.mirror.closed_form):
        raise NotCovered(
            f"the method is {study.match.title}, not Hedge or PGD against a best response"
        )
    if is_hedge and 0 in learner.start:
        raise NotCovered("Hedge starts on the boundary")
    if study.finite or first > _LATEST_START:
        raise NotCovered(study.finite or f"the rounds start after t = {_LATEST_START:,}")
    schedule = Shape.of(learner.schedule, first, "λ_t")
    alpha, nu = schedule.order
    if not ((-2 * alpha, -2 * nu) < BORDER and (alpha, nu) <= (1, 1)):
        raise NotCovered("the schedule does not meet Assumption 1")
    parts, matrices = split(c, schedule.order), [term.matrix for term in c.formulas]
    size = None if parts.size == 1 else Shape.of(parts.size, first, "the game's size")
    if size is not None and size.order > BOUNDED:
        raise NotCovered("the game grows")
    is_cycle = len(parts.cycle) > 1
    used = {k for _, k in parts.vanishing}
    used |= set() if is_cycle else {k for k, weight in enumerate(parts.cycle[0]) if weight != 0}
    if (len(used) + len(parts.cycle) * is_cycle) * c.shape[0] * c.shape[1] > _MOST_ENTRIES:
        raise NotCovered(f"the matrices have more than {_MOST_ENTRIES:,} entries in all")
    games = [_combined(matrices, weights) for weights in parts.cycle] if is_cycle else []
    order = max((term.order for term, _ in parts.vanishing), default=(sp.Integer(-4), sp.S.Zero))
    source = files(__package__).joinpath("Study.v.jinja").read_text("utf-8")
    template = Template(source, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return template.render(
        shape=c.shape,
        method="hedge" if is_hedge else "pgd",
        first=first,
        start=_fractions(learner.start),
        schedule=schedule,
        size=size,
        tables={f"M{k + 1}": _table(matrices[k]) for k in sorted(used)}
        | {f"A{r}": _table(game) for r, game in enumerate(games)},
        fixed=None if is_cycle else _fixed(parts),
        saddles=_saddles(games, study.family.limit.point),
        vanishing=[(term.text, f"M{k + 1}", term.weakened(order)) for term, k in parts.vanishing],
        order=order,
        text=text,
    )


def _whole(numbers: Iterable[int]) -> str:
    """Coq reads long numbers far more quickly in hexadecimal."""
    return f"[{'; '.join(str(n) if abs(n) < 10**9 else hex(n) for n in map(int, numbers))}]"


def _fractions(vector: Sequence[Fraction]) -> str:
    weights, denominator = integers(vector)
    return f"{_whole([denominator])[1:-1]} {_whole(weights)}%Z"


def _table(matrix: Matrix) -> tuple[str, list[str]]:
    rows, denominator = matrix.exact
    return _whole([denominator])[1:-1], list(map(_whole, rows))


def _fixed(parts: Split) -> str:
    weights = ((k, weight) for k, weight in enumerate(parts.cycle[0]) if weight != 0)
    return " + ".join(f"{text(weight)} * M{k + 1} i j" for k, weight in weights) or "0"


def _combined(matrices: list[Matrix], weights: tuple[sp.Expr, ...]) -> Matrix:
    if not all(weight.is_Rational for weight in weights):
        raise NotCovered("a game of the cycle has entries that are not fractions")
    return Matrix.combine((Fraction(w.p, w.q) for w in weights), matrices)


def _saddles(games: list[Matrix], limit: Sequence[sp.Expr] | None) -> list[dict[str, str]]:
    """One strategy that is optimal in all the games, with the opponent's that proves it in each."""
    if not games:
        return []
    sets = list(map(NashSet, games))
    point = tuple(Fraction(x.p, x.q) for x in limit or () if x.is_Rational)
    if len(point) != games[0].shape[0] or not all(point in one for one in sets):
        if (common := intersection(sets)) is None:
            raise NotCovered("no strategy is optimal in every game of the cycle")
        point = common.polytope.centre
    weights, _ = integers(point)
    return [
        {
            "x": _fractions(point),
            "y": _fractions(one.opponent),
            "value": f"({hex(int((weights @ one.matrix.exact[0]).max()))})",
        }
        for one in sets
    ]
