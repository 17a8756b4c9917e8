"""Hypothesis strategies. Each builds a valid case with its answer, and shrinks to a small one."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import sympy as sp
from hypothesis import strategies as st

from theorycheck.core.errors import InputError, suggest
from theorycheck.families.check import check
from theorycheck.formula.reading import Formula
from theorycheck.schedules.exponent import read_exponent
from theorycheck.studies.study import StrategyLike, Study, StudyLike, as_study
from theorycheck.theorems.assumption import exponent_range

# An argument is a value that pins its part, a strategy for that part, or None for the default.
type Pinned[T] = T | st.SearchStrategy[T] | None
type Kinds = Pinned[Sequence[str]]

FAMILY_KINDS = ("fixed", "perturbed", "periodic", "scaled", "drifting", "modulated", "switched")
SCHEDULE_KINDS = ("power", "shifted", "logarithmic", "stepped", "oscillating", "spiked")

_EXPONENTS = st.sampled_from(
    [sp.Rational(x) for x in ("1", "2", "1/2", "3/2", "3/4", "1/3", "1/4")]
)
_SIGNS = st.sampled_from(["", "(-1)^t*", "cos(t)*", "cos(2*pi*t/3)*"])
# Sets of rounds, from dense to sparse.
_ROUNDS = st.one_of(
    st.integers(2, 5).map("t % {} == 0".format),
    st.sampled_from(["floor(sqrt(t))^2 == t", "floor(cbrt(t))^3 == t"]),
    st.integers(2, 3).map("{0}^floor(log(t, {0})) == t".format),
)


class KnownStudy(Study):
    """A study whose `kind`, `eps`, `q` and `limit_point` are known by construction.

    `limit_point` is None where there may be several.
    """

    kind: str
    eps: sp.Expr
    q: sp.Expr
    limit_point: tuple[Fraction, ...] | None


class KnownSchedule(str):
    """A formula for λ_t, with the three conditions of Assumption 1 known by construction."""

    kind: str
    steps_diverge: bool
    squares_converge: bool
    drift_converges: bool


def _kinds(draw: st.DrawFn, asked: Kinds, known: Sequence[str]) -> list[str]:
    wanted = pinned(draw, asked, st.just(known))
    kinds = list(wanted) if isinstance(wanted, list | tuple | set) else [str(wanted)]
    for kind in kinds or [""]:
        if kind not in known:
            raise InputError(f"'{kind}' is not a kind; {suggest(str(kind), known)}")
    return kinds


def pinned[T](draw: st.DrawFn, part: Pinned[T], default: st.SearchStrategy[T]) -> T:
    if part is None:
        return draw(default)
    return draw(part) if isinstance(part, st.SearchStrategy) else part


@st.composite
def games(
    draw: st.DrawFn,
    rows: Pinned[int] = None,
    columns: Pinned[int] = None,
    degenerate: Pinned[bool] = None,
) -> list[list[int]]:
    """Small integer matrices. A degenerate one repeats a row or a column."""
    m, n = (pinned(draw, size, st.integers(1, 5)) for size in (rows, columns))
    row = st.lists(st.integers(-5, 5), min_size=n, max_size=n)
    matrix = draw(st.lists(row, min_size=m, max_size=m))
    if pinned(draw, degenerate, st.booleans()):
        if m > 1 and (n == 1 or draw(st.booleans())):
            matrix[-1] = list(matrix[0])
        else:
            matrix = [[*row[:-1], row[0]] for row in matrix]
    return matrix


@st.composite
def _solved_games(draw: st.DrawFn) -> tuple[list[list[int]], list[Fraction]]:
    """A diagonal game with shuffled columns. It and its negative have one optimal strategy."""
    diagonal = draw(st.lists(st.integers(1, 4), min_size=2, max_size=4))
    order = draw(st.permutations(range(len(diagonal))))
    total = sum(Fraction(1, d) for d in diagonal)
    matrix = [[d * (i == j) for j in order] for i, d in enumerate(diagonal)]
    return matrix, [Fraction(1, d) / total for d in diagonal]


@st.composite
def families(
    draw: st.DrawFn, kinds: Kinds = None, matrix: Pinned[list[list[int]]] = None
) -> KnownStudy:
    """Decomposable families, as studies without a learner. `matrix` pins the underlying game.

    Only if "perturbed" is among the `kinds` may the others that vary have an E_t too.
    """
    allowed = _kinds(draw, kinds, FAMILY_KINDS)
    kind = draw(st.sampled_from(allowed))
    point: list[Fraction] | None
    base, point = draw(_solved_games())
    if matrix is not None or (kind in ("fixed", "perturbed") and draw(st.booleans())):
        base, point = pinned(draw, matrix, games()), None
    m, n, eps, q = len(base), len(base[0]), sp.oo, sp.oo
    matrices: dict[str, object] = {"M": base}
    game: dict[str, object] = {"A": "M"}
    if kind == "periodic":
        factors = st.sampled_from([1, 2, 3, -1, -2] if point else [1, 2, 3])
        cycle = draw(st.lists(factors, min_size=2, max_size=4))
        game["A"] = {"cycle": [f"{factor} M" for factor in cycle]}
    elif kind == "scaled":
        game["A"] = f"M / t^({draw(_EXPONENTS)})"
    elif kind == "modulated":
        waves = ["2 + sin(t)", "sin(t)^2", "1 + 1/log(t + 1)", "2 + cos(sqrt(t))"]
        game["A"] = f"({draw(st.sampled_from(waves + ['sin(t)'] * bool(point)))}) M"
    elif kind == "switched":
        game["A"] = f"M if {draw(_ROUNDS)} else {draw(st.sampled_from(['0', 'M/2', 'M/t']))}"
    elif kind == "drifting":
        # Scaling the first row moves a diagonal game's equilibrium at first order; scaling a
        # pinned game as a whole moves nothing.
        rate = draw(_EXPONENTS)
        q = rate if point else q
        matrices["D"] = [base[0], *([0] * n for _ in base[1:])] if point else base
        game["A"] = f"M + {draw(_SIGNS)}D / (t + 1)^({rate})"
    may_perturb = kind != "fixed" and "perturbed" in allowed
    if kind == "perturbed" or (may_perturb and draw(st.sampled_from([False, False, True]))):
        noise, eps = draw(games(m, n)), draw(_EXPONENTS)
        noise[0][0] = noise[0][0] or 1
        matrices["B"], game["E"] = noise, f"{draw(_SIGNS)}B / t^({eps})"
    return _known(
        {"matrices": matrices, "game": game}, kind, eps, q, tuple(point) if point else None
    )


def _known(document: dict, kind: str, eps: sp.Expr, q: sp.Expr, point: tuple | None) -> KnownStudy:
    study = KnownStudy.from_dict(document)
    study.kind, study.eps, study.q, study.limit_point = kind, eps, q, point
    return study


@st.composite
def schedules(
    draw: st.DrawFn,
    eps: Formula = "oo",
    q: Formula = "oo",
    admissible: Pinned[bool] = True,
    kinds: Kinds = None,
) -> KnownSchedule:
    """Formulas for λ_t that meet Assumption 1 for these exponents, or that break it."""
    m = read_exponent(eps, "eps").smaller(read_exponent(q, "q")).value
    least = sp.Max(sp.S.Half, 1 - m)
    kind = draw(st.sampled_from(_kinds(draw, kinds, SCHEDULE_KINDS)))
    if pinned(draw, admissible, st.booleans()):
        shares = [4, 2, 6, 3, 5, 1, 7] + [8] * (kind != "logarithmic")
        alpha = least + (1 - least) * draw(st.sampled_from(shares)) / 8
    else:
        # Spikes would make the steps' sum diverge again.
        too_fast = [sp.Rational(5, 4)] * (kind != "spiked")
        alpha = draw(st.sampled_from([least / 2, least, least - sp.Rational(1, 20), *too_fast]))
    core = f"t^({alpha})"
    if kind == "shifted":
        core = f"(t + {draw(st.sampled_from([1, 10, 100]))})^({alpha})"
    elif kind == "logarithmic":
        logs = -1 if alpha == least else draw(st.sampled_from([1, -1]))
        core += f" log(t + 2)^({logs})"
    elif kind == "stepped":
        core = f"2^({alpha}*floor(log2(t)))"
    elif kind == "oscillating":
        core += f" (2 + {draw(st.sampled_from(['(-1)^t', 'sin(t)']))})"
    formula = draw(st.sampled_from(["", "10*", "3*", "30*"])) + core
    if kind == "spiked":
        # Long steps on so few rounds that their squares still have a finite sum.
        base = draw(st.integers(2, 3))
        formula = f"log(t, {base}) + 2 if {base}^floor(log(t, {base})) == t else {formula}"
    known = KnownSchedule(formula)
    known.kind, known.steps_diverge = kind, bool(alpha <= 1)
    known.squares_converge, known.drift_converges = bool(2 * alpha > 1), bool(alpha + m > 1)
    return known


@st.composite
def starts(draw: st.DrawFn, size: int, interior: bool = True) -> list[Fraction]:
    """Strategies with small denominators, inside the simplex or possibly on its boundary."""
    weights = draw(st.lists(st.integers(int(interior), 9), min_size=size, max_size=size))
    weights[0] += not any(weights)
    return [Fraction(weight, sum(weights)) for weight in weights]


@st.composite
def studies(
    draw: st.DrawFn,
    family: Pinned[StudyLike] = None,
    schedule: Pinned[Formula] = None,
    method: Pinned[object] = None,
    psi: Pinned[Formula] = None,
    start: Pinned[StrategyLike] = None,
    rounds: Pinned[int] = 2000,
    schedule_kinds: Kinds = None,
    opponent: Pinned[object] = None,
) -> KnownStudy:
    """Studies that meet the paper's hypotheses. Each part may be a value or a strategy.

    A pinned family is checked once, so that schedules are admissible for its exponents; with a
    pinned schedule, whether Assumption 1 holds is up to the caller.
    """
    default: st.SearchStrategy[StudyLike] = families()
    given = pinned(draw, family, default)
    base = given if isinstance(given, KnownStudy) else _exponents(as_study(given))
    learner: dict[str, object] = {
        "schedule": pinned(draw, schedule, schedules(base.eps, base.q, kinds=schedule_kinds)),
        "start": pinned(draw, start, starts(base.family.a.shape[0])),
    }
    if psi is None or method is not None:
        learner["method"] = pinned(draw, method, st.sampled_from(["pgd", "hedge"]))
    if psi is not None:
        learner["psi"] = pinned(draw, psi, st.nothing())
    horizon: dict[str, object] = {
        "rounds": None if rounds is None else pinned(draw, rounds, st.nothing())
    }
    document: dict[str, object] = {**base.document, "learner": learner, "run": horizon}
    if opponent is not None:
        document["opponent"] = pinned(draw, opponent, st.nothing())
    return _known(document, base.kind, base.eps, base.q, base.limit_point)


@lru_cache(maxsize=32)
def _exponents(study: Study) -> KnownStudy:
    result = check(study.family)
    if result.decomposable.status != "holds":
        raise InputError(f"the pinned family is not decomposable: {result.decomposable.reason}")
    eps, q = (exponent_range(rate)[0].value for rate in (result.eps_rate, result.q_rate))
    return _known(study.document, "pinned", eps, q, result.limit.point)
