"""A study as a document: its keys, the files that it names, and its portable form."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import product
from pathlib import Path

import numpy as np
import sympy as sp

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at, brief, suggest
from theorycheck.core.records import Json, plain
from theorycheck.families.sources import Stack
from theorycheck.formula.writing import source_text
from theorycheck.games.matrix import Matrix
from theorycheck.io.arrays import read_npy
from theorycheck.io.logs import read_steps
from theorycheck.io.matrices import READERS, read_matrix

Document = dict[str, dict[str, object]]

# None marks a section whose keys are the user's own names.
SECTIONS: dict[str, tuple[str, ...] | None] = {
    "parameters": None,
    "matrices": None,
    "game": ("A", "E", "C"),
    "learner": ("method", "psi", "index", "schedule", "step", "start", "opponent_start"),
    "opponent": (
        *("method", "temperature", "delay", "ties"),
        *("psi", "index", "schedule", "step", "start"),
    ),
    "run": ("rounds", "digits", "rate", "measure"),
}
_FORMS = {
    "cycle": (),
    "markov": ("transition", "seed"),
    "stack": ("sha256",),
    "uniform": ("shape", "seed", "fresh"),
    "normal": ("shape", "seed", "fresh"),
    "entry": ("shape",),
}
_INLINE_NUMBERS = 1_000_000
_LOG = re.compile(r"\.(csv|tsv|txt|dat|log|jsonl?|np[yz]|xlsx)$", re.IGNORECASE)
_LOG_KEYS = "file", "column", "round_column"


class FileNotAllowed(InputError):
    """A document that may open no file names one."""


@dataclass
class Files:
    """Opens the files that a study names, within `folder`; with None it opens none.

    It keeps their paths, which no output may replace, and says how they were read.
    """

    folder: Path | None
    opened: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def _path(self, name: str | os.PathLike[str]) -> Path:
        if self.folder is None:
            raise FileNotAllowed(f"it names the file {brief(name)}")
        self.opened.append(path := self.folder / name)
        return path

    def steps(self, name: str, column: str | None, round_column: str | None) -> np.ndarray:
        steps, title = read_steps(self._path(name), column, round_column)
        self.notes.append(f"{name}: the schedule is read from '{title}', for {len(steps):,} rounds")
        return steps

    def read(self, name: str | os.PathLike[str]) -> Matrix | Stack:
        with at(path := self._path(name)):
            if path.suffix.lower() == ".npy" and (array := read_npy(path)).ndim == 3:
                return Stack(array, str(path.resolve()))
        payoffs = read_matrix(path)
        self.notes += [f"{name}: {note}" for note in payoffs.notes]
        return -payoffs.matrix if payoffs.maximised else payoffs.matrix


def known_keys(table: object, allowed: Iterable[str] | None) -> dict[str, object]:
    """`table` under the proper spelling of its keys, whatever their letter case."""
    if not isinstance(table, Mapping):
        raise InputError("must be a table of keys and values")
    if allowed is None:
        return {str(key): value for key, value in table.items()}
    proper, found = {name.lower(): name for name in allowed}, {}
    for key, value in table.items():
        name = proper.get(str(key).lower().replace("-", "_"))
        if name is None:
            homes = [s for s, keys in SECTIONS.items() if key in (keys or ())]
            remedy = f"it belongs under [{homes[0]}]" if homes else suggest(key, proper.values())
            raise InputError(f"unknown key '{key}'; {remedy}")
        if name in found:
            raise InputError(f"'{name}' is given twice; keep one")
        if value is not None:
            found[name] = value
    return found


def normalise(document: object, files: Files) -> Document:
    """Every section under its proper keys, with files read, so that nothing else is needed."""
    given, result = known_keys(document, SECTIONS), {}
    if not isinstance(opponent := given.get("opponent", {}), Mapping):
        given["opponent"] = {"method": opponent}
    elif "opponent" in given and not opponent:
        given["opponent"] = {"method": "best-response"}
    for section, keys in SECTIONS.items():
        with at(f"[{section}]"):
            result[section] = known_keys(given.get(section, {}), keys)
    for section in ("matrices", "game"):
        for key, spec in result[section].items():
            with at(f"{section}.{key}"):
                result[section][key] = _load(spec, files)
    for section, key in product(("learner", "opponent"), ("schedule", "step")):
        if key in result[section]:
            with at(f"{section}.{key}"):
                result[section][key] = _steps(result[section][key], files)
    if not result["opponent"]:
        del result["opponent"]  # an empty section would ask for a best response
    return result


def _steps(spec: object, files: Files) -> object:
    """A log or a list becomes an array. A formula and a function stay what they are."""
    if isinstance(spec, os.PathLike) or (isinstance(spec, str) and _LOG.search(spec)):
        spec = {"file": spec}
    if isinstance(spec, Mapping):
        if "function" in spec:
            raise InputError("a Python function cannot be saved; pass it to Study again")
        keys = {key: str(value) for key, value in known_keys(spec, _LOG_KEYS).items()}
        if "file" not in keys:
            raise InputError('name the log, as in { file = "log.csv", column = "lr" }')
        spec = files.steps(keys["file"], keys.get("column"), keys.get("round_column"))
    if isinstance(spec, str) or not hasattr(spec, "__len__"):
        return spec
    try:
        steps = np.array(spec, float)
    except TypeError, ValueError:
        steps = np.empty(0)
    if steps.ndim != 1 or not 0 < len(steps) <= limits.GIVEN_STEPS:
        raise InputError(f"give one number for each round, and {limits.GIVEN_STEPS:,} at most")
    return steps


def _names_a_file(text: str) -> bool:
    return os.path.splitext(text)[1].lower() in READERS


def _load(spec: object, files: Files, depth: int = 0) -> object:
    if isinstance(spec, os.PathLike) or (isinstance(spec, str) and _names_a_file(spec)):
        return files.read(spec)
    if isinstance(spec, np.ndarray) and spec.dtype.kind in "fiub":
        return Stack(spec) if spec.ndim == 3 else Matrix.of(spec)
    if not isinstance(spec, Mapping):
        return spec.to_numpy() if hasattr(spec, "to_numpy") else spec
    if "function" in spec:
        raise InputError("a Python function cannot be saved; pass it to Study again")
    form = next((key for key in map(str.lower, spec) if key in _FORMS), None)
    spec = known_keys(spec, (form, *_FORMS[form]) if form else _FORMS)
    if form == "stack":
        return _stack(spec, files)
    if form is None or depth > 2:
        raise InputError(
            f"a game in braces has one of the keys {', '.join(_FORMS)}, at most three deep"
        )
    if form in ("cycle", "markov") and isinstance(items := spec[form], list | tuple):
        return spec | {form: [_load(item, files, depth + 1) for item in items]}
    return spec


def _stack(spec: dict[str, object], files: Files) -> Stack:
    source = spec["stack"]
    try:
        source = np.array(source, float) if isinstance(source, list) else source
    except (TypeError, ValueError) as error:
        raise InputError(f"the stack cannot be read: {error}") from None
    stack = _load(source, files, 3)
    if not isinstance(stack, Stack):
        raise InputError("a stack is a .npy file with the shape (rounds, rows, columns)")
    if "sha256" in spec and spec["sha256"] != _digest(stack):
        raise InputError(f"{brief(source)} has changed since this study was saved")
    return stack


def _digest(stack: Stack) -> str:
    return sha256(np.ascontiguousarray(stack.array).data).hexdigest()


def portable(value: object) -> Json:
    """`value` in the types that JSON and TOML share, with every number exact."""
    if isinstance(value, Mapping):
        return {key: portable(item) for key, item in value.items()}
    if isinstance(value, Stack):
        if value.array.size <= _INLINE_NUMBERS:
            return {"stack": value.array.astype(float).tolist()}
        return {"stack": value.path or "unsaved.npy", "sha256": _digest(value)}
    if isinstance(value, sp.MatrixBase | np.ndarray):
        return portable(value.tolist())
    if isinstance(value, list | tuple):
        return [portable(item) for item in value]
    if isinstance(value, sp.Basic):
        return source_text(value)
    if isinstance(value, float | np.floating):
        return str(value)
    return (
        {"function": getattr(getattr(value, "func", value), "__name__", "?")}
        if callable(value)
        else plain(value)
    )
