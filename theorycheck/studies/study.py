"""A validated study."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from copy import deepcopy
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp
import tomli_w

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at, brief, suggest
from theorycheck.core.numbers import rational
from theorycheck.dynamics.methods.learner import ALIASES, INDEX, METHODS, Learner
from theorycheck.dynamics.methods.mirror import mirror_map, x
from theorycheck.families.building import Builder
from theorycheck.families.terms import Family, Sum
from theorycheck.formula.reading import constant, parse, parse_schedule
from theorycheck.formula.tokens import greek
from theorycheck.games.matrix import Vector
from theorycheck.io import outputs
from theorycheck.io.text import PathLike
from theorycheck.io.toml import read_toml
from theorycheck.studies import shipped
from theorycheck.studies.document import SECTIONS, Files, known_keys, normalise, portable

_HOMES = {key: section for section, keys in SECTIONS.items() for key in keys or ()}
_RIVALS = {"schedule": ["step"], "step": ["schedule"], "C": ["A", "E"], "A": ["C"]}


class Study:
    """A game family, a learner and a horizon. The row player minimises, and the step is 1/λ_t.

    The keywords are the keys of a study file: A, E or C; parameters and matrices; method, psi,
    index, schedule or step, start and opponent_start; rounds, digits and rate. A game may also be
    an array, a SymPy matrix, or a function from t to a matrix.
    """

    def __init__(self, *, name: str = "study", **keys: Any) -> None:
        document: dict[str, Any] = {}
        for key, value in known_keys(keys, [*_HOMES, "parameters", "matrices"]).items():
            if key in _HOMES:
                document.setdefault(_HOMES[key], {})[key] = value
            else:
                document[key] = value
        self._read(document, Files(Path()), name)

    @classmethod
    def from_dict(
        cls, document: Any, *, folder: PathLike | None = ".", name: str = "study"
    ) -> Study:
        """From a document with the sections of a study file; paths are relative to `folder`.

        With None for the folder, the document may name no file.
        """
        study = cls.__new__(cls)
        study._read(document, Files(None if folder is None else Path(folder)), name)
        return study

    def _read(self, document: Any, files: Files, name: str) -> None:
        self.name, self.files, self.document = name, files, normalise(document, files)
        self.parameters: dict[str, sp.Expr] = {}
        for key, value in self.document["parameters"].items():
            with at(f"parameters.{key}"):
                self.parameters[_name(key)] = constant(value, self.parameters)
        build = Builder(self.parameters)
        for key, spec in self.document["matrices"].items():
            with at(f"matrices.{key}"):
                if _name(key) in self.parameters:
                    raise InputError("a parameter has this name too; rename one")
                build.define(_name(key), spec)
        self.family = _family(self.document["game"], build)
        self._learner = self._read_learner(self.document["learner"])
        most = {"rounds": limits.ROUNDS, "digits": limits.DIGITS}
        run = self.document["run"]
        self.rounds, self.digits = (
            build.whole(run[key], f"run.{key}", 1, most[key]) if key in run else None
            for key in most
        )
        self.rate: sp.Expr | None = None
        if "rate" in run:
            with at("run.rate"):
                schedule = dict.fromkeys(("lambda", "lambda_t"), self.learner.schedule)
                self.rate = parse(run["rate"], self.parameters | schedule)

    def _read_learner(self, keys: dict[str, Any]) -> Learner | None:
        with at("learner.method"):
            typed = str(keys.get("method", "md" if "psi" in keys else "hedge"))
            method = re.sub(r"[\s_]+", "-", typed.strip().lower())
            if (method := ALIASES.get(method, method)) not in METHODS:
                raise InputError(f"'{brief(typed)}' is not a method; {suggest(method, METHODS)}")
        rule, psi, _ = METHODS[method]
        with at("learner.psi"):
            if "psi" in keys and not (psi is None or rule):
                raise InputError(f'{method} has its own ψ; remove psi, or write method = "md"')
            if "psi" in keys:
                psi = parse(keys["psi"], {"x": x} | self.parameters)
            elif psi is None:
                raise InputError('is missing; write one such as "x*log(x)"')
        with at("learner.index" if psi.has(INDEX) else "learner.psi"):
            index = constant(keys.get("index", "1/2"), self.parameters)
            if psi.has(INDEX) and not (0 < index <= 2 and index != 1):
                raise InputError("must lie in (0, 2] and differ from 1, which is Hedge")
            mirror = mirror_map(psi.subs(INDEX, index))
        starts = []
        for key, size in zip(("start", "opponent_start"), self.family.a.shape):
            with at(f"learner.{key}"):
                starts.append(self._strategy(keys.get(key), size))
                if 0 in starts[-1] and mirror.kind != "entropy" and mirror.steep:
                    raise InputError("ψ has no gradient where a weight is 0; start inside")
                if 1 in starts[-1] and size > 1 and mirror.slopes[1] == sp.oo:
                    raise InputError("ψ has no gradient where a weight is 1; start inside")
        if "schedule" not in keys and "step" not in keys:
            return None
        with at("learner.step" if "schedule" not in keys else "learner.schedule"):
            schedule = parse_schedule(keys.get("schedule"), keys.get("step"), self.parameters)
        return Learner(method, mirror, schedule, *starts)

    def _strategy(self, weights: Any, size: int) -> Vector:
        if weights is None or (isinstance(weights, str) and weights.lower() == "uniform"):
            return (Fraction(1, size),) * size
        if (
            not isinstance(weights, list | tuple | np.ndarray | sp.MatrixBase)
            or len(weights) != size
        ):
            raise InputError(f"must be a list of {size} weights, one for each pure strategy")
        vector = [rational(constant(weight, self.parameters)) for weight in weights]
        if min(vector) < 0 or abs(sum(vector, Fraction(-1))) > Fraction(1, 10**6):
            raise InputError('the weights must be at least 0 and sum to 1; write a third as "1/3"')
        return tuple(weight / sum(vector) for weight in vector)

    @property
    def learner(self) -> Learner:
        if self._learner is None:
            raise InputError('learner.schedule is missing; add schedule = "t^0.7" under [learner]')
        return self._learner

    def replace(self, changes: Mapping[str, Any] | None = None, **keys: Any) -> Study:
        """A copy with other values, named as `alpha`, `method` or `matrices.B.seed`."""
        document = {section: dict(table) for section, table in self.document.items()}
        for name, value in {**(changes or {}), **keys}.items():
            *path, key = self.locate(name)
            table = document[path[0]]
            for step in path[1:]:
                table[step] = dict(table[step])
                table = table[step]
            if path[0] in ("game", "learner"):
                for rival in _RIVALS.get(key, ()):
                    table.pop(rival, None)
            table[key] = value
        study = Study.__new__(Study)
        study._read(document, deepcopy(self.files), self.name)
        return study

    def locate(self, name: str) -> list[str]:
        """The section and the keys that `name` stands for."""
        paths = [[section, key] for key, section in _HOMES.items()]
        for section in ("game", "matrices", "parameters"):
            for key, value in self.document[section].items():
                inner = {*value, "seed"} if isinstance(value, dict) else ()
                paths += [[section, key], *([section, key, part] for part in inner)]
        names = {".".join(path[skip:]): path for skip in (1, 0) for path in paths}
        if name not in names:
            raise InputError(f"the study has no '{name}'; {suggest(name, names)}")
        return names[name]

    def to_dict(self) -> dict[str, Any]:
        """The study with its files written in, as results record it."""
        return {section: portable(table) for section, table in self.document.items() if table}

    def to_toml(self) -> str:
        return tomli_w.dumps(self.to_dict())

    def save(self, path: PathLike) -> None:
        if self.has_function:
            raise InputError("a study with a Python function cannot be saved; use a stack")
        outputs.write(path, self.to_toml(), outputs.STUDY)

    @property
    def has_function(self) -> bool:
        return any(hasattr(term.matrix, "function") for term in self.family.c.terms)

    def __repr__(self) -> str:
        keys = {k: v for k, v in self.to_dict().items() if k in ("parameters", "matrices")}
        keys |= {
            k: v for s in ("game", "learner", "run") for k, v in self.to_dict().get(s, {}).items()
        }
        return f"Study({', '.join(f'{k}={brief(repr(v), 400)}' for k, v in keys.items())})"


def _name(key: str) -> str:
    name = greek(key)
    if name == "t" or not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name):
        raise InputError("a name is letters and digits, starts with a letter, and is not t")
    return name


def _family(game: dict[str, Any], build: Builder) -> Family:
    if set(game) not in ({"A"}, {"A", "E"}, {"C"}):
        raise InputError("[game] needs A, with or without E, or else C alone")
    main = "C" if "C" in game else "A"
    with at(f"game.{main}"):
        zero = str(game[main]) == "0" and "E" in game
        a = build(game[main], build(game["E"]).shape if zero else None)
    with at("game.E"):
        e = build(game["E"], a.shape) if "E" in game else Sum(a.shape)
    return Family(a, e, split=main == "A")


def load_study(path: PathLike) -> Study:
    """Read a study file, or a study that ships with the package by its name."""
    file = Path(path)
    if not file.is_file() and str(path) in shipped.names():
        file = shipped.path(str(path))
    elif not file.exists() and not file.suffix and len(file.parts) == 1:
        raise InputError(
            f"'{path}' is no file and no shipped study; {suggest(str(path), shipped.names())}"
        )
    with at(path):
        study = Study.from_dict(read_toml(file), folder=file.parent, name=file.stem)
    study.files.opened.append(file)
    return study


def as_study(study: Any) -> Study:
    if isinstance(study, str | os.PathLike):
        return load_study(study)
    if isinstance(study, Mapping):
        return Study.from_dict(study)
    if not isinstance(study, Study):
        raise InputError("expected a Study, the path of one, or the name of a shipped one")
    return study
