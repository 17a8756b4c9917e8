"""Maps over parameters: where a schedule is admissible, and the verdicts of a sweep."""

from typing import Any

import numpy as np
import sympy as sp
from matplotlib.patches import Patch

from theorycheck.core.errors import InputError
from theorycheck.formula.balls import RELATIONS
from theorycheck.present.style import ACCENT, COLOURS, INK, literal

_MARKS = {
    ("holds", "proof"): ("o", ACCENT, ACCENT),
    ("holds", "evidence"): ("o", ACCENT, "white"),
    ("fails", "evidence"): ("X", COLOURS[2], COLOURS[2]),
    ("unknown", None): ("$?$", INK, INK),
    ("error", None): ("s", "0.5", "white"),
}


def region(result: Any, ax: Any, **given: Any) -> None:
    """Keywords fix a parameter (c=1) or set its range (a=(0, 2)); unfixed ones past two are 1."""
    if result.region is None:
        raise InputError("only a schedule with free parameters has a region")
    parameters = (
        result.formula.free_symbols | result.eps.value.free_symbols | result.q.value.free_symbols
    )
    uses = {
        s: sum(r.has(s) for r in result.region.atoms(sp.Rel)) for s in parameters if s.name != "t"
    }
    ordered = sorted(uses, key=lambda s: (-uses[s], s.name))
    axes = [s for s in ordered if isinstance(given.get(s.name, ()), tuple)][:2]
    fixed = {s: given.get(s.name, 1) for s in ordered if s not in axes}
    if not axes:
        raise InputError("leave at least one parameter free")
    ranges = [given.get(s.name, (0, 1.5)) for s in axes] + [(0, 1)]
    grids = np.meshgrid(*(np.linspace(low, high, 601) for low, high in ranges[:2]))
    inside = np.broadcast_to(_where(result.region, fixed | dict(zip(axes, grids))), grids[0].shape)
    ax.contourf(*grids, inside, levels=[0.5, 1.5], colors=["0.85"], hatches=["//"])
    if inside.any() and not inside.all():
        ax.contour(*grids, inside, levels=[0.5], colors=[INK], linewidths=1)
    ax.set(xlabel=literal(axes[0]), ylabel=literal(axes[1]) if axes[1:] else "")
    if len(axes) == 1:
        ax.set_yticks([])
    others = "".join(f", {literal(s)} = {value}" for s, value in fixed.items())
    patch = Patch(facecolor="0.85", edgecolor=INK, hatch="//", label=f"Assumption 1 holds{others}")
    ax.legend(handles=[patch], frameon=False, loc="lower left", bbox_to_anchor=(0, 1))


def _where(condition: Any, values: dict) -> Any:
    if isinstance(condition, sp.Rel):
        difference = sp.lambdify(list(values), condition.lhs - condition.rhs, "numpy", dummify=True)
        with np.errstate(all="ignore"):
            return RELATIONS[condition.rel_op](difference(*values.values()), 0)
    if not condition.args:
        return bool(condition)
    parts = np.broadcast_arrays(*(_where(part, values) for part in condition.args))
    return (np.all if isinstance(condition, sp.And) else np.any)(parts, axis=0)


def verdict_map(result: Any, ax: Any) -> None:
    first, *others = result.grid
    columns = list(map(str, result.grid[first]))
    rows: list[str] = []
    places: dict[tuple, list] = {key: [] for key in _MARKS}
    for cell in result.cells:
        if (row := ", ".join(str(cell["parameters"][name]) for name in others)) not in rows:
            rows.append(row)
        theorem = (
            cell["result"]["theorem"] if "result" in cell else {"status": "error", "basis": None}
        )
        place = columns.index(str(cell["parameters"][first])), rows.index(row)
        places[theorem["status"], theorem["basis"]].append(place)
    for (status, basis), (marker, edge, face) in _MARKS.items():
        if points := places[status, basis]:
            label = f"{status} ({basis})" if basis else status
            ax.plot(*zip(*points), ls="", marker=marker, mec=edge, mfc=face, ms=10, label=label)
    ax.set_xticks(range(len(columns)), list(map(literal, columns)))
    ax.set_yticks(range(len(rows)), list(map(literal, rows)))
    ax.set(xlabel=literal(first), ylabel=literal(", ".join(others)), ylim=(-0.6, len(rows) - 0.4))
    title = r"gap $= o(\lambda_t/t)$"
    ax.legend(title=title, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
