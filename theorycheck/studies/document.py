"""A study as a document: its keys, the files that it names, and its portable form."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError, at, suggest
from theorycheck.core.files import PathLike, read_text
from theorycheck.core.numbers import MINUS_SIGNS
from theorycheck.core.result import plain
from theorycheck.families.sources import Stack
from theorycheck.formula.writing import source_text
from theorycheck.games.matrix import Matrix
from theorycheck.games.reading import read_array, read_matrix

Document = dict[str, dict[str, Any]]

# None marks a section whose keys are the user's own names.
SECTIONS: dict[str, tuple[str, ...] | None] = {
    "parameters": None,
    "matrices": None,
    "game": ("A", "E", "C"),
    "learner": ("method", "psi", "index", "schedule", "step", "start", "opponent_start"),
    "run": ("rounds", "digits", "rate"),
}
_FORMS = {"cycle": (), "stack": ("sha256",), "uniform": ("shape", "seed", "fresh")}
_FILE = re.compile(r".+\.(csv|tsv|txt|dat|npy|nfg|xlsx?)", re.IGNORECASE)
_INLINE_NUMBERS = 1_000_000


def read_toml(path: PathLike) -> dict[str, Any]:
    text = read_text(path).translate(MINUS_SIGNS | str.maketrans("“”\xa0", '"" '))
    try:
        return tomllib.loads("\n".join(text.splitlines()), parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError) as error:
        hint = "formulas and fractions go in quotes, and LaTeX in single quotes, as in '\\sqrt{t}'"
        raise InputError(f"is not valid TOML: {error}; {hint}") from None


def known_keys(table: Any, allowed: Iterable[str] | None) -> dict[str, Any]:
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


def normalise(document: Any, folder: Path) -> Document:
    """Every section under its proper keys, with files read, so that nothing else is needed."""
    given, result = known_keys(document, SECTIONS), {}
    for section, keys in SECTIONS.items():
        with at(f"[{section}]"):
            result[section] = known_keys(given.get(section, {}), keys)
    for section in ("matrices", "game"):
        for key, spec in result[section].items():
            with at(f"{section}.{key}"):
                result[section][key] = _load(spec, folder)
    return result


def _load(spec: Any, folder: Path, depth: int = 0) -> Any:
    if isinstance(spec, os.PathLike) or (isinstance(spec, str) and _FILE.fullmatch(spec)):
        path = folder / spec
        with at(path):
            array = read_array(path) if path.suffix.lower() == ".npy" else None
            if array is not None and array.ndim == 3:
                return Stack(array, str(path.resolve()))
        matrix, maximised = read_matrix(path)
        return -matrix if maximised else matrix
    if isinstance(spec, np.ndarray) and spec.dtype.kind in "fiub":
        return Stack(spec) if spec.ndim == 3 else Matrix.of(spec)
    if not isinstance(spec, Mapping):
        return spec.to_numpy() if hasattr(spec, "to_numpy") else spec
    if "function" in spec:
        raise InputError("a Python function cannot be saved; pass it to Study again")
    form = next((key for key in map(str.lower, spec) if key in _FORMS), None)
    spec = known_keys(spec, (form, *_FORMS[form]) if form else _FORMS)
    if form == "stack":
        return _stack(spec, folder)
    if form == "cycle" and isinstance(spec[form], list | tuple) and depth < 3:
        return {form: [_load(item, folder, depth + 1) for item in spec[form]]}
    if form != "uniform":
        raise InputError(
            'write { cycle = ["P", "-P"] }, { stack = "rounds.npy" } or { uniform = … }'
        )
    return spec


def _stack(spec: dict[str, Any], folder: Path) -> Stack:
    source = spec["stack"]
    try:
        stack = _load(np.array(source, float) if isinstance(source, list) else source, folder, 3)
    except (TypeError, ValueError) as error:
        raise InputError(f"the stack cannot be read: {error}") from None
    if not isinstance(stack, Stack):
        raise InputError("a stack is a .npy file with the shape (rounds, rows, columns)")
    if "sha256" in spec and spec["sha256"] != _digest(stack):
        raise InputError(f"{source} has changed since this study was saved")
    return stack


def _digest(stack: Stack) -> str:
    return sha256(np.ascontiguousarray(stack.array).data).hexdigest()


def portable(value: Any) -> Any:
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
    return {"function": getattr(value, "__name__", "?")} if callable(value) else plain(value)
