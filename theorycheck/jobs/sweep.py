"""Verify a study over a grid, on local cores or on a Dask cluster."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import sha256
from itertools import count, product
from math import prod
from pathlib import Path

from theorycheck.core import limits
from theorycheck.core.errors import InputError
from theorycheck.core.numbers import whole
from theorycheck.core.records import Json
from theorycheck.core.version import VERSION
from theorycheck.io import outputs
from theorycheck.io.text import PathLike, read_text
from theorycheck.jobs.cells import Outcome
from theorycheck.jobs.dispatch import Waiting
from theorycheck.jobs.simulate import Progress, levels
from theorycheck.jobs.verify import GAPS
from theorycheck.results.sweep import Cell, SweepResult
from theorycheck.studies.document import portable
from theorycheck.studies.study import Study, StudyLike, as_study

DEFAULT_ROUNDS = 100_000
_SUMMARY = {
    "sweep.csv": outputs.SWEEP_TABLE,
    "sweep.json": outputs.SWEEP_RECORD,
    "sweep.png": outputs.PICTURE,
}


def sweep(
    study: StudyLike,
    vary: Mapping[str, Iterable[object]],
    out: PathLike | None = None,
    *,
    rounds: int | None = None,
    digits: int | None = None,
    gaps: Iterable[float] = GAPS,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> SweepResult:
    """Verify every combination in `vary`, such as {"alpha": [0.6, 0.8], "method": ["pgd"]}.

    Cells are saved in `out` as they finish, and a rerun reuses those whose study is unchanged.
    Each says when it reached the `gaps`.
    """
    study, targets = as_study(study), levels(gaps)
    horizon = study.rounds or study.length or DEFAULT_ROUNDS if rounds is None else rounds
    digits = study.digits if digits is None else whole(digits, "digits", 1, limits.DIGITS)
    study = study.replace(
        {"run.rounds": whole(horizon, "rounds", 1, limits.ROUNDS), "run.digits": digits}
    )
    grid = _grid(study, vary)
    if study.free:
        first = {name: values[0] for name, values in grid.items()}
        study.replace(first).require_values()
    if workers is not None and scheduler is not None:
        raise InputError("give either workers or a scheduler")
    workers = None if workers is None else whole(workers, "workers", 1, 1024)
    folder = None if out is None else _folder(out)
    settings = [dict(zip(grid, values)) for values in product(*grid.values())]
    outcomes: dict[int, Outcome] = {}
    waiting = Waiting(study.name, targets)
    files: dict[int, Path] = {}
    for k, setting in enumerate(settings):
        try:
            cell = study.replace(setting)
        except InputError as error:
            outcomes[k] = str(error)
            continue
        if folder:
            files[k] = folder / "cells" / f"{_fingerprint(cell, targets)}.json"
        if folder and not cell.has_function and (saved := _saved(files[k])):
            outcomes[k] = saved | {"name": study.name}
        else:
            waiting.add(k, cell)
    reused = sum(isinstance(outcome, dict) for outcome in outcomes.values())
    for k, outcome in waiting.outcomes(workers, scheduler):
        outcomes[k] = outcome
        if folder and isinstance(outcome, dict):
            outputs.write(files[k], json.dumps(outcome), outputs.RECORD)
        if progress:
            progress(len(outcomes), len(settings))
    cells = [_cell(setting, outcomes[k]) for k, setting in enumerate(settings)]
    shown = {name: list(map(_shown, values)) for name, values in grid.items()}
    result = SweepResult(study=study, grid=shown, cells=cells, reused=reused)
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


def _shown(value: object) -> Json:
    return value if type(value) is int or type(value) is float else portable(value)


def _cell(setting: Mapping[str, object], outcome: Outcome) -> Cell:
    parameters = {name: _shown(value) for name, value in setting.items()}
    if isinstance(outcome, str):
        return Cell(parameters=parameters, error=outcome)
    return Cell(parameters=parameters, result=outcome)


def _grid(study: Study, vary: object) -> dict[str, list[object]]:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("name something to vary, such as alpha=0.6,0.8")
    grid: dict[str, list[object]] = {}
    for name, values in vary.items():
        study.locate(name)
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        grid[name] = list(values) if is_list else []
        if not grid[name]:
            raise InputError(f"give '{name}' a list of values")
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


def _fingerprint(cell: Study, gaps: tuple[float, ...]) -> str:
    # The order of keys counts, since a parameter may use those before it.
    return sha256(json.dumps([VERSION, cell.to_dict(), gaps]).encode()).hexdigest()[:32]


def _saved(file: Path, kind: str = "verify") -> dict[str, Json] | None:
    try:
        saved = json.loads(read_text(file))
    except ValueError:
        return None
    return saved if isinstance(saved, dict) and saved.get("kind") == kind else None
