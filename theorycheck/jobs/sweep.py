"""Verify a study over a grid, on local cores or on a Dask cluster."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import count, product
from math import prod
from pathlib import Path
from typing import Any

from theorycheck import __version__
from theorycheck.core import limits
from theorycheck.core.errors import InputError
from theorycheck.core.numbers import NUMBER, whole
from theorycheck.core.result import Result
from theorycheck.io import outputs
from theorycheck.io.text import PathLike, read_text
from theorycheck.jobs.workers import Job, on_cluster, on_cores
from theorycheck.studies.document import portable
from theorycheck.studies.study import Study, as_study

DEFAULT_ROUNDS = 100_000
_SUMMARY = {
    "sweep.csv": outputs.SWEEP_TABLE,
    "sweep.json": outputs.SWEEP_RECORD,
    "sweep.png": outputs.PICTURE,
}
_COLUMNS = {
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
}


@dataclass(frozen=True, repr=False)
class SweepResult(Result):
    """Each cell has `parameters`, and the `result` of verify as a dict or else an `error`."""

    study: Study
    grid: dict[str, list]
    cells: list[dict[str, Any]]
    reused: int
    notes: tuple[str, ...] = ()
    kind = "sweep"

    def table(self) -> list[dict[str, Any]]:
        """One flat row for each cell."""
        rows = []
        for cell in self.cells:
            row = dict(cell["parameters"])
            for name, path in _COLUMNS.items():
                value = cell.get("result")
                for key in path:
                    value = None if value is None else value[key]
                row[f"result_{name}" if name in self.grid else name] = value
            rows.append(row | {"error": cell.get("error")})
        return rows

    def to_csv(self, path: PathLike) -> None:
        rows, text = self.table(), io.StringIO()
        lines: list[Any] = [rows[0].keys(), *(row.values() for row in rows)]
        csv.writer(text).writerows(map(_inert, line) for line in lines)
        outputs.write(path, text.getvalue(), outputs.SWEEP_TABLE)

    def fields(self) -> dict[str, Any]:
        return {"inputs": {"study": self.study, "vary": self.grid}, "cells": self.cells}


def _inert(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky and not NUMBER.fullmatch(value) else value


def sweep(
    study: Any,
    vary: Mapping[str, Iterable[Any]],
    out: PathLike | None = None,
    *,
    rounds: int | None = None,
    digits: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Any = None,
) -> SweepResult:
    """Verify every combination in `vary`, such as {"alpha": [0.6, 0.8], "method": ["pgd"]}.

    Cells are saved in `out` as they finish, and a rerun reuses those whose study is unchanged.
    """
    study = as_study(study)
    horizon = study.rounds or study.family.c.length or DEFAULT_ROUNDS if rounds is None else rounds
    digits = study.digits if digits is None else whole(digits, "digits", 1, limits.DIGITS)
    study = study.replace(
        {"run.rounds": whole(horizon, "rounds", 1, limits.ROUNDS), "run.digits": digits}
    )
    grid = _grid(study, vary)
    if workers is not None and scheduler is not None:
        raise InputError("give either workers or a scheduler")
    workers = None if workers is None else whole(workers, "workers", 1, 1024)
    folder = None if out is None else _folder(out)
    settings = [dict(zip(grid, values)) for values in product(*grid.values())]
    outcomes: dict[int, dict[str, Any]] = {}
    jobs: dict[int, Job] = {}
    files: dict[int, Path] = {}
    for k, setting in enumerate(settings):
        try:
            cell = study.replace(setting)
        except InputError as error:
            outcomes[k] = {"error": str(error)}
            continue
        if folder:
            files[k] = folder / "cells" / f"{_fingerprint(cell)}.json"
        if folder and not cell.has_function and (saved := _saved(files[k])):
            outcomes[k] = {"result": saved | {"name": study.name}}
        else:
            jobs[k] = cell.document, cell.name
    reused = sum("result" in outcome for outcome in outcomes.values())
    for k, outcome in on_cluster(jobs, scheduler) if scheduler else on_cores(jobs, workers):
        outcomes[k] = outcome
        if folder and "result" in outcome:
            outputs.write(files[k], json.dumps(outcome["result"]), outputs.RECORD)
        if progress:
            progress(len(outcomes), len(settings))
    cells = [{"parameters": _shown(setting)} | outcomes[k] for k, setting in enumerate(settings)]
    shown = {name: [_shown({name: v})[name] for v in values] for name, values in grid.items()}
    result = SweepResult(study, shown, cells, reused)
    return _summarised(result, folder) if folder else result


def _summarised(result: SweepResult, folder: Path) -> SweepResult:
    record = result.to_dict()
    earlier = _saved(folder / "sweep.json", "sweep")
    if earlier and earlier.get("inputs") != record["inputs"]:
        free = next(k for k in count(1) if not any(folder.glob(f"sweep-{k}.*")))
        for file in filter(Path.exists, (folder / name for name in _SUMMARY)):
            file.rename(file.with_stem(f"sweep-{free}"))
        note = f"the summary of another grid was there, and is kept as sweep-{free}.csv and .json"
        result = replace(result, notes=(note,))
    outputs.write(folder / "sweep.json", json.dumps(record), _SUMMARY["sweep.json"])
    result.to_csv(folder / "sweep.csv")
    result.save_plot(folder / "sweep.png")
    return result


def _shown(setting: dict[str, Any]) -> dict[str, Any]:
    return {name: v if type(v) in (int, float) else portable(v) for name, v in setting.items()}


def _grid(study: Study, vary: Any) -> dict[str, list]:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("name something to vary, such as alpha=0.6,0.8")
    grid: dict[str, Any] = {}
    for name, values in vary.items():
        study.locate(name)
        if (
            isinstance(values, str)
            or not isinstance(values, Iterable)
            or not len(values := list(values))
        ):
            raise InputError(f"give '{name}' a list of values")
        grid[name] = values
    if prod(map(len, grid.values())) > limits.SWEEP_CELLS:
        raise InputError(f"a sweep has at most {limits.SWEEP_CELLS:,} cells; split it")
    return grid


def _folder(out: PathLike) -> Path:
    try:
        (Path(out) / "cells").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out}: cannot be used as a folder ({error.strerror})") from None
    for name, kind in _SUMMARY.items():
        outputs.check_destination(Path(out) / name, kind)
    return Path(out)


def _fingerprint(cell: Study) -> str:
    # The order of keys counts, since a parameter may use those before it.
    return sha256(json.dumps([__version__, cell.to_dict()]).encode()).hexdigest()[:32]


def _saved(file: Path, kind: str = "verify") -> dict[str, Any] | None:
    try:
        saved = json.loads(read_text(file))
    except ValueError:
        return None
    return saved if isinstance(saved, dict) and saved.get("kind") == kind else None
