"""The result of `sweep`."""

import csv
import io
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict, cast

from theorycheck.core.errors import brief
from theorycheck.core.numbers import NUMBER
from theorycheck.core.records import Json
from theorycheck.core.verdict import Basis, Status, Verdict
from theorycheck.dynamics.match import MEASURES, METHODS
from theorycheck.dynamics.reaching import Reached
from theorycheck.io import outputs
from theorycheck.io.text import PathLike
from theorycheck.present.sections import Section
from theorycheck.results.base import Options, Result
from theorycheck.studies.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CURVES, _MOST_PANELS = 8, 6
_LETTERS = {"alpha": "α", "beta": "β", "gamma": "γ", "eps": "ε"}
_COLUMNS: dict[str, tuple[str | int, ...]] = {
    "guarantee": ("guarantee",),
    "theorem": ("theorem", "status"),
    "theorem_basis": ("theorem", "basis"),
    "assumption1": ("schedule", "assumption1", "status"),
    "assumption1_basis": ("schedule", "assumption1", "basis"),
    "decomposable": ("family", "decomposable", "status"),
    "decomposable_basis": ("family", "decomposable", "basis"),
    "rate": ("fit", "rate", "status"),
    "exponent": ("fit", "exponent"),
    "exponent_low": ("fit", "interval", 0),
    "exponent_high": ("fit", "interval", 1),
    "predicted": ("fit", "predicted"),
    "last_round": ("run", "rounds"),
    "gap": ("run", "gap"),
    "last_max_gap": ("run", "windows", -1, "max_gap"),
    "eps": ("family", "eps"),
    "q": ("family", "q"),
}


class Cell(TypedDict):
    """One point of the grid, with the JSON of its `verify` or else an error."""

    parameters: dict[str, Json]
    result: NotRequired[dict[str, Json]]
    error: NotRequired[str]


@dataclass(frozen=True, repr=False, kw_only=True)
class SweepResult(Result):
    """A study, verified over a grid."""

    study: Study
    """The study before it is varied."""
    grid: dict[str, list[Json]]
    """The values of each name."""
    cells: list[Cell]
    """In the order of the grid."""
    reused: int
    """How many cells were already saved."""
    notes: tuple[str, ...] = ()
    """What is worth pointing out."""

    kind = "sweep"
    pictures = ("gap", "map", "panels")
    _keys = ("inputs", "cells")

    @property
    def inputs(self) -> dict[str, object]:
        """The `study`, and what to `vary`."""
        return {"study": self.study, "vary": self.grid}

    def table(self) -> list[dict[str, Json]]:
        """One flat row for each cell."""
        names = {name: f"result_{name}" if name in self.grid else name for name in _COLUMNS}
        sample = max(map(_reached, self.cells), key=len)
        return [
            cell["parameters"]
            | {names[name]: _at(cell.get("result"), *path) for name, path in _COLUMNS.items()}
            | {"error": cell.get("error")}
            | dict.fromkeys(key for one in sample for key in _reached_columns(one))
            | {key: x for one in _reached(cell) for key, x in _reached_columns(one).items()}
            for cell in self.cells
        ]

    def to_csv(self, path: PathLike) -> None:
        """Write that table."""
        rows, text = self.table(), io.StringIO()
        writer = csv.writer(text)
        writer.writerow(map(_inert, rows[0]))
        writer.writerows(map(_inert, row.values()) for row in rows)
        outputs.write(path, text.getvalue(), outputs.SWEEP_TABLE)

    def sections(self) -> list[Section]:
        section = Section("Is the gap o(λ_t/t)? A sweep of", subject=self.study.name, verbatim=True)
        for cell in self.cells:
            label = ", ".join(
                f"{k}={brief(_named(value), 30)}" for k, value in cell["parameters"].items()
            )
            section.add(label, f"error: {cell['error']}" if "error" in cell else _verdict(cell))
            section.add("  late gap", _progress(cell))
        reused = f"{self.reused} of {len(self.cells)} cells were already saved"
        section.notes = (*[reused] * bool(self.reused), *self.notes)
        return [section]

    def _panels(self) -> dict[str, list[tuple[str, list[tuple[int, float]]]]]:
        """Names make the panels, and numbers the curves."""

        def rank(name: str) -> tuple[bool, int]:
            values = self.grid[name]
            is_name = any(NUMBER.fullmatch(str(value)) is None for value in values)
            return not (is_name and len(values) <= _MOST_PANELS), len(values)

        key = min(self.grid, key=rank)
        found: dict[str, list] = {}
        for cell in self.cells:
            others = {name: value for name, value in cell["parameters"].items() if name != key}
            curve = _label(others), _curve(cell)[1]
            found.setdefault(_label({key: cell["parameters"][key]}), []).append(curve)
        return found

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        from theorycheck.present.charts import curves, panels, regions

        sizes = sorted(map(len, self.grid.values()))
        fits = len(sizes) == 2 and sizes[0] <= _MOST_PANELS and sizes[1] <= 2 * _MOST_CURVES
        if kind == "panels" or (kind is None and fits):
            panels.panels(ax, self._panels(), MEASURES[self.study.match.measure])
        elif kind == "map" or (kind is None and len(self.cells) > _MOST_CURVES):
            cells = [(cell["parameters"], _verdict(cell)) for cell in self.cells]
            regions.verdict_map(ax, self.grid, cells)
        else:
            curves.comparison(ax, list(map(_curve, self.cells)))


def _at(value: Json, *path: str | int) -> Json:
    """A part of a record; None if it has none."""
    for key in path:
        if isinstance(value, dict):
            value = value.get(str(key))
        elif isinstance(value, list):
            value = value[int(key)]
    return value


def _verdict(cell: Cell) -> Verdict | None:
    if (record := cell.get("result")) is None:
        return None
    exponent = _at(record, "fit", "exponent")
    fitted = "" if exponent is None else f"; fitted exponent {exponent:.2f}"
    exponents = {"ε": _at(record, "family", "eps"), "q": _at(record, "family", "q")}
    known = ", ".join(f"{name} = {value}" for name, value in exponents.items() if value is not None)
    reason = f"guarantee: {record['guarantee']}{fitted}" + f"; {known}".replace("oo", "∞") * bool(
        known
    )
    status, basis = (_at(record, "theorem", key) for key in ("status", "basis"))
    return Verdict(cast(Status, status), cast(Basis | None, basis), reason)


def _reached(cell: Cell) -> list[Reached]:
    saved = _at(cell.get("result"), "run", "reached")
    return [Reached(**one) for one in cast(list[dict[str, Any]], saved or [])]


def _reached_columns(one: Reached) -> dict[str, Json]:
    return {f"first_{one.gap:g}": one.first, f"stays_from_{one.gap:g}": one.stays_from}


def _progress(cell: Cell) -> str | None:
    if (late := _at(cell.get("result"), "run", "windows", -1, "max_gap")) is None:
        return None
    reached = sorted(_reached(cell), key=lambda one: one.gap)
    # The least gap that is kept says most, with the next that is not.
    kept = next((k for k, one in enumerate(reached) if one.stays_from), len(reached))
    return "; ".join([f"{float(str(late)):.3g}", *map(str, reached[max(kept - 1, 0) : kept + 1])])


def _named(value: Json) -> Json:
    """A user's class is recorded by its name."""
    return value.get("function", value) if isinstance(value, dict) else value


def _label(setting: dict[str, Json]) -> str:
    def part(name: str, value: Json) -> str:
        if name.removeprefix("learner.") != "method":
            return f"{_LETTERS.get(name, name)} = {value}"
        title = METHODS[value].title if isinstance(value, str) and value in METHODS else str(value)
        return title[:1].upper() + title[1:]

    return ", ".join(part(name, _named(value)) for name, value in setting.items())


def _curve(cell: Cell) -> tuple[str, list[tuple[int, float]]]:
    label = ", ".join(f"{name} = {_named(value)}" for name, value in cell["parameters"].items())
    windows = _at(cell.get("result"), "run", "windows")
    live = [w for w in windows if not _at(w, "below_floor")] if isinstance(windows, list) else []
    return label, [(int(str(_at(w, "at"))), float(str(_at(w, "max_gap")))) for w in live]


def _inert(value: Json) -> Json:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    if not isinstance(value, str) or NUMBER.fullmatch(value):
        return value
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
