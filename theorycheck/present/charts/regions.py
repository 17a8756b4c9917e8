"""Maps over parameters: where a schedule is admissible, and the verdicts of a sweep."""

from collections.abc import Mapping

import numpy as np
import sympy as sp
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from theorycheck.core.errors import InputError
from theorycheck.core.records import Json
from theorycheck.core.verdict import Verdict
from theorycheck.formula.balls import RELATIONS
from theorycheck.parameters.wording import lettered
from theorycheck.present.charts.style import ACCENT, COLOURS, INK, literal

_MARKS = {
    ("holds", "proof"): ("o", ACCENT, ACCENT),
    ("holds", "evidence"): ("o", ACCENT, "white"),
    ("fails", "proof"): ("X", COLOURS[2], COLOURS[2]),
    ("fails", "evidence"): ("X", COLOURS[2], "white"),
    ("unknown", None): ("$?$", INK, INK),
    ("error", None): ("s", "0.5", "white"),
}


def region(
    ax: Axes,
    where: sp.Basic,
    parameters: set[sp.Symbol],
    given: Mapping,
    claim: str = "Assumption 1 holds",
    undecided: sp.Basic = sp.false,
) -> None:
    """`given` fixes a parameter (c=1) or sets its range (a=(0, 2)). Past the two that matter most,
    a parameter is put at 1, or as near as its range allows."""
    uses = {s: sum(relation.has(s) for relation in where.atoms(sp.Rel)) for s in parameters}
    ordered = sorted(uses, key=lambda s: (-uses[s], s.name))
    axes = [s for s in ordered if isinstance(given.get(s.name, ()), tuple)][:2]
    fixed = {s: _fixed(given.get(s.name, 1)) for s in ordered if s not in axes}
    if not axes:
        raise InputError("leave at least one parameter free")
    ranges = [_shown(given.get(s.name, (0, 1.5))) for s in axes] + [(0, 1)]
    grids = np.meshgrid(*(np.linspace(low, high, 601) for low, high in ranges[:2]))
    values = fixed | dict(zip(axes, grids))
    others = "".join(f", {literal(lettered(s))} = {value:g}" for s, value in fixed.items())
    handles: list[Patch] = []
    for condition, hatch, label in (
        (where, "//", f"{claim}{others}"),
        (undecided, "..", "unknown"),
    ):
        if condition is sp.false and handles:
            continue
        inside = np.broadcast_to(_where(condition, values), grids[0].shape)
        ax.contourf(*grids, inside, levels=[0.5, 1.5], colors=["0.85"], hatches=[hatch])
        if inside.any() and not inside.all():
            ax.contour(*grids, inside, levels=[0.5], colors=[INK], linewidths=1)
        handles.append(Patch(facecolor="0.85", edgecolor=INK, hatch=hatch, label=label))
    for term in sp.Or.make_args(where):
        _thin_part(ax, term, values, grids)
    labels = [literal(lettered(s)) for s in axes]
    ax.set(xlabel=labels[0], ylabel="".join(labels[1:]), xlim=ranges[0], ylim=ranges[1])
    if len(axes) == 1:
        ax.set_yticks([])
    ax.legend(handles=handles, frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)


def _fixed(given: float | tuple[float, float]) -> float:
    return float(np.clip(1, *given) if isinstance(given, tuple) else given)


def _shown(ends: tuple[float, float]) -> tuple[float, float]:
    low = ends[0] if np.isfinite(ends[0]) else min(-1, ends[1] - 2)
    return low, ends[1] if low < ends[1] < np.inf else max(2, low + 2)


def _thin_part(ax: Axes, term: sp.Basic, values: dict, grids: tuple[np.ndarray, ...]) -> None:
    """A line or a point has no area, so the cells of the grid that it meets are marked."""
    if not (equations := [part for part in sp.And.make_args(term) if isinstance(part, sp.Eq)]):
        return
    rest = sp.And(*(part for part in sp.And.make_args(term) if part not in equations))
    met = np.broadcast_to(_where(rest, values), grids[0].shape).copy()
    for equation in equations:
        difference = np.broadcast_to(_difference(equation, values), met.shape)
        met &= abs(difference) <= np.hypot(*np.gradient(difference))
    size = 8 if len(equations) > 1 else 1.5
    ax.plot(grids[0][met], grids[1][met], ls="", marker="o", ms=size, color=INK, clip_on=False)


def _difference(relation: sp.Rel, values: dict) -> np.ndarray:
    function = sp.lambdify(list(values), relation.lhs - relation.rhs, "numpy", dummify=True)
    with np.errstate(all="ignore"):
        return function(*map(np.float64, values.values()))


def _where(condition: sp.Basic, values: dict) -> np.ndarray | bool:
    if isinstance(condition, sp.Rel):
        return RELATIONS[condition.rel_op](_difference(condition, values), 0)
    if not condition.args:
        return bool(condition)
    parts = np.broadcast_arrays(*(_where(part, values) for part in condition.args))
    return (np.logical_and if isinstance(condition, sp.And) else np.logical_or).reduce(parts)


def verdict_map(
    ax: Axes, grid: Mapping[str, list[Json]], cells: list[tuple[dict[str, Json], Verdict | None]]
) -> None:
    """A cell has its parameters, and its verdict unless it ended in an error."""
    first, *others = grid
    columns = list(map(str, grid[first]))
    rows: list[str] = []
    places: dict[tuple, list] = {key: [] for key in _MARKS}
    for parameters, verdict in cells:
        if (row := ", ".join(str(parameters[name]) for name in others)) not in rows:
            rows.append(row)
        key = ("error", None) if verdict is None else (verdict.status, verdict.basis)
        places[key].append((columns.index(str(parameters[first])), rows.index(row)))
    for (status, basis), (marker, edge, face) in _MARKS.items():
        if points := places[status, basis]:
            label = f"{status} ({basis})" if basis else status
            ax.plot(*zip(*points), ls="", marker=marker, mec=edge, mfc=face, ms=10, label=label)
    ax.set_xticks(range(len(columns)), list(map(literal, columns)))
    ax.set_yticks(range(len(rows)), list(map(literal, rows)))
    ax.set(xlabel=literal(first), ylabel=literal(", ".join(others)), ylim=(-0.6, len(rows) - 0.4))
    title = r"gap $= o(\lambda_t/t)$"
    ax.legend(title=title, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
