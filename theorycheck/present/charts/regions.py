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
from theorycheck.present.charts.style import ACCENT, COLOURS, INK, literal

_MARKS = {
    ("holds", "proof"): ("o", ACCENT, ACCENT),
    ("holds", "evidence"): ("o", ACCENT, "white"),
    ("fails", "proof"): ("X", COLOURS[2], COLOURS[2]),
    ("fails", "evidence"): ("X", COLOURS[2], "white"),
    ("unknown", None): ("$?$", INK, INK),
    ("error", None): ("s", "0.5", "white"),
}


def region(ax: Axes, where: sp.Basic, parameters: set[sp.Symbol], given: Mapping) -> None:
    """`given` fixes a parameter (c=1) or sets its range (a=(0, 2)); unfixed ones past two are 1."""
    uses = {s: sum(relation.has(s) for relation in where.atoms(sp.Rel)) for s in parameters}
    ordered = sorted(uses, key=lambda s: (-uses[s], s.name))
    axes = [s for s in ordered if isinstance(given.get(s.name, ()), tuple)][:2]
    fixed = {s: given.get(s.name, 1) for s in ordered if s not in axes}
    if not axes:
        raise InputError("leave at least one parameter free")
    ranges = [given.get(s.name, (0, 1.5)) for s in axes] + [(0, 1)]
    grids = np.meshgrid(*(np.linspace(low, high, 601) for low, high in ranges[:2]))
    inside = np.broadcast_to(_where(where, fixed | dict(zip(axes, grids))), grids[0].shape)
    ax.contourf(*grids, inside, levels=[0.5, 1.5], colors=["0.85"], hatches=["//"])
    if inside.any() and not inside.all():
        ax.contour(*grids, inside, levels=[0.5], colors=[INK], linewidths=1)
    ax.set(xlabel=literal(axes[0]), ylabel=literal(axes[1]) if axes[1:] else "")
    if len(axes) == 1:
        ax.set_yticks([])
    others = "".join(f", {literal(s)} = {value}" for s, value in fixed.items())
    patch = Patch(facecolor="0.85", edgecolor=INK, hatch="//", label=f"Assumption 1 holds{others}")
    ax.legend(handles=[patch], frameon=False, loc="lower left", bbox_to_anchor=(0, 1))


def _where(condition: sp.Basic, values: dict) -> np.ndarray | bool:
    if isinstance(condition, sp.Rel):
        difference = sp.lambdify(list(values), condition.lhs - condition.rhs, "numpy", dummify=True)
        with np.errstate(all="ignore"):
            return RELATIONS[condition.rel_op](difference(*values.values()), 0)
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
