"""A validated study."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from itertools import chain
from pathlib import Path
from typing import Any, Never, Self

import numpy as np
import sympy as sp
import tomli_w

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at, brief, suggest
from theorycheck.core.records import Json
from theorycheck.dynamics.loop import Learner, Opponent
from theorycheck.dynamics.match import Match, Player
from theorycheck.families.building import Builder
from theorycheck.families.terms import Family, Sum
from theorycheck.formula.balls import compare
from theorycheck.formula.given import GivenSteps, is_code
from theorycheck.formula.rates import Rate, read_rate
from theorycheck.formula.reading import Formula, constant, infinity, parse
from theorycheck.formula.tokens import greek
from theorycheck.games.matrix import MatrixLike
from theorycheck.io import outputs
from theorycheck.io.text import PathLike
from theorycheck.io.toml import read_toml
from theorycheck.studies import shipped
from theorycheck.studies.document import SECTIONS, Files, known_keys, normalise, portable
from theorycheck.studies.players import read_match

# A table, a formula over named matrices, a file, a table of keys, or a function of the round.
type GameLike = MatrixLike | Formula | PathLike | Mapping[str, object] | Callable[[int], MatrixLike]
# A formula, a log, a table that names one, a number for each round, or a function of the round.
type StepsLike = (
    Formula | PathLike | Mapping[str, str] | Sequence[float] | np.ndarray | Callable[[int], float]
)
type StrategyLike = Sequence[Formula] | np.ndarray

# A key that both players have is the learner's, unless its section is named.
_HOMES = {key: section for section, keys in reversed(SECTIONS.items()) for key in keys or ()}
_RIVALS = {"schedule": ["step"], "step": ["schedule"], "C": ["A", "E"], "A": ["C"]}


class Study:
    """A game family, a learner and a horizon. The row player minimises, and the step is 1/λ_t.

    The keywords are the keys of a study file. A game may also be an array, a SymPy matrix, or a
    function from t to a matrix.
    """

    def __init__(
        self,
        *,
        A: GameLike | None = None,
        E: GameLike | None = None,
        C: GameLike | None = None,
        parameters: Mapping[str, Formula | Mapping[str, object]] | None = None,
        matrices: Mapping[str, GameLike] | None = None,
        method: str | Callable[[], Learner] | None = None,
        psi: Formula | None = None,
        index: Formula | None = None,
        schedule: StepsLike | None = None,
        step: StepsLike | None = None,
        start: StrategyLike | None = None,
        opponent_start: StrategyLike | None = None,
        opponent: Mapping[str, object] | str | Callable[[], Opponent] | None = None,
        rounds: int | str | None = None,
        digits: int | str | None = None,
        rate: Formula | None = None,
        measure: str | None = None,
        name: str = "study",
        **respelled: Never,
    ) -> None:
        homes: dict[str, str | None] = dict.fromkeys(("parameters", "matrices", "opponent"))
        homes |= {key: home for key, home in _HOMES.items() if home != "opponent"}
        arguments = locals()
        given = {key: arguments[key] for key in homes if arguments[key] is not None}
        document: dict[str, object] = {}
        sections: dict[str, dict[str, object]] = {}
        for key, value in known_keys({**given, **respelled}, homes).items():
            (sections.setdefault(home, {}) if (home := homes[key]) else document)[key] = value
        self._read(document | sections, Files(Path()), name)

    @classmethod
    def from_dict(
        cls, document: Mapping[str, object], *, folder: PathLike | None = ".", name: str = "study"
    ) -> Self:
        """From a document with the sections of a study file; paths are relative to `folder`.

        With None for the folder, the document may name no file.
        """
        study = cls.__new__(cls)
        study._read(document, Files(None if folder is None else Path(folder)), name)
        return study

    def _read(self, document: object, files: Files, name: str) -> None:
        self.name, self.files, self.document = name, files, normalise(document, files)
        self.parameters: dict[str, sp.Expr] = {}
        self.free: dict[sp.Symbol, tuple[sp.Expr, sp.Expr]] = {}
        for key, value in self.document["parameters"].items():
            with at(f"parameters.{key}"):
                self.parameters[_name(key)] = self._parameter(_name(key), value)
        build = Builder(self.parameters)
        for key, spec in self.document["matrices"].items():
            with at(f"matrices.{key}"):
                if _name(key) in self.parameters:
                    raise InputError("a parameter has this name too; rename one")
                build.define(_name(key), spec)
        self.family = _family(self.document["game"], build)
        self._match = read_match(self.document, self.parameters, self.family.a.shape)
        most = {"rounds": limits.ROUNDS, "digits": limits.DIGITS}
        run = self.document["run"]
        self.rounds, self.digits = (
            build.whole(run[key], f"run.{key}", 1, most[key]) if key in run else None
            for key in most
        )
        self.claim: Rate | None = None
        if "rate" in run:
            with at("run.rate"):
                self.claim = read_rate(run["rate"], self.learner.schedule, self.parameters)

    def _parameter(self, name: str, value: object) -> sp.Expr:
        if isinstance(value, Mapping):
            self.free[symbol := sp.Symbol(name, real=True)] = _range(value, self.parameters)
            return symbol
        found = parse(value, self.parameters)
        is_derived = found.free_symbols and found.free_symbols <= self.free.keys()
        return found if is_derived else constant(value, self.parameters)

    def require_values(self) -> None:
        for symbol in self.free:
            raise InputError(
                f"'{symbol}' is free, but a run needs a value; give one, as in --set {symbol}=1"
            )

    @property
    def rate(self) -> sp.Expr | None:
        return None if self.claim is None else self.claim.formula

    @property
    def match(self) -> Match:
        """Both players."""
        if self._match is None:
            raise InputError('learner.schedule is missing; add schedule = "t^0.7" under [learner]')
        return self._match

    @property
    def learner(self) -> Player:
        """The row player: its `schedule`, its `start` and its `mirror` map."""
        return self.match.learner

    def replace(self, changes: Mapping[str, object] | None = None, **keys: object) -> Study:
        """A copy with other values, named as `alpha`, `method` or `matrices.B.seed`."""
        document: dict[str, Any] = {name: dict(table) for name, table in self.document.items()}
        for name, value in {**(changes or {}), **keys}.items():
            *path, key = self.locate(name)
            table = document.setdefault(path[0], {}) if path else document
            for step in path[1:]:
                inner = table[step]
                assert isinstance(inner, dict)
                table[step] = inner = dict(inner)
                table = inner
            if path[:1] in (["game"], ["learner"], ["opponent"]):
                for rival in _RIVALS.get(key, ()):
                    table.pop(rival, None)
            table[key] = value
        study = Study.__new__(Study)
        study._read(document, deepcopy(self.files), self.name)
        return study

    def locate(self, name: str) -> list[str]:
        """The section and the keys that `name` stands for."""
        paths = [["opponent", key] for key in SECTIONS["opponent"] or ()]
        paths += [[section, key] for key, section in _HOMES.items()]
        for section in ("game", "matrices", "parameters"):
            for key, value in self.document[section].items():
                inner = {*value, "seed"} if isinstance(value, dict) else ()
                paths += [[section, key], *([section, key, part] for part in inner)]
        names = {".".join(path[skip:]): path for skip in (1, 0) for path in paths}
        names.setdefault("opponent", ["opponent"])
        if name not in names:
            raise InputError(f"the study has no '{name}'; {suggest(name, names)}")
        return names[name]

    def to_dict(self) -> dict[str, Json]:
        """The study with its files written in, as results record it."""
        return {section: portable(table) for section, table in self.document.items() if table}

    def to_toml(self) -> str:
        """The text of a study file."""
        return tomli_w.dumps(self.to_dict())

    def save(self, path: PathLike) -> None:
        """Write that file."""
        if self.has_function:
            raise InputError("a study with a Python function or class cannot be saved; use a stack")
        outputs.write(path, self.to_toml(), outputs.STUDY)

    @property
    def has_function(self) -> bool:
        in_game = any(hasattr(term.matrix, "function") for term in self.family.c.terms)
        players = (self.document.get(side, {}).values() for side in ("learner", "opponent"))
        return in_game or any(map(is_code, chain(*players)))

    @property
    def given_steps(self) -> list[GivenSteps]:
        """Those of either player that are no formula."""
        schedules = (self._match.learner.schedule, self._match.opposing) if self._match else ()
        return [steps for one in schedules if one is not None for steps in one.atoms(GivenSteps)]

    @property
    def length(self) -> int | None:
        """The last round of a stack or of logged steps, if the study has either."""
        lengths = self.family.c.length, *(steps.length for steps in self.given_steps)
        return min(filter(None, lengths), default=None)

    def __repr__(self) -> str:
        keys: dict[str, Json] = {}
        for section, table in self.to_dict().items():
            is_flat = SECTIONS[section] and section != "opponent"
            keys |= table if is_flat and isinstance(table, dict) else {section: table}
        return f"Study({', '.join(f'{k}={brief(repr(v), 400)}' for k, v in keys.items())})"


def _name(key: str) -> str:
    name = greek(key)
    if name == "t" or not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name):
        raise InputError("a name is letters and digits, starts with a letter, and is not t")
    return name


def _range(table: object, names: Mapping[str, sp.Expr]) -> tuple[sp.Expr, sp.Expr]:
    ends = known_keys(table, ["free"]).get("free")
    if ends is True:
        return -sp.oo, sp.oo
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise InputError('write a free parameter with its range, as in { free = [0, "oo"] }')
    low, high = (infinity(end) or constant(end, names) for end in ends)
    if compare(low, high) > 0 or low == sp.oo or high == -sp.oo:
        raise InputError(f"the range from {low} to {high} is empty; give the lower end first")
    return low, high


def _family(game: dict[str, object], build: Builder) -> Family:
    if set(game) not in ({"A"}, {"A", "E"}, {"C"}):
        raise InputError("[game] needs A, with or without E, or else C alone")
    main = "C" if "C" in game else "A"
    with at(f"game.{main}"):
        zero = str(game[main]) == "0" and "E" in game
        a = build(game[main], build(game["E"]).shape if zero else None)
    with at("game.E"):
        e = build(game["E"], a.shape) if "E" in game else Sum(a.shape)
    return Family(a, e, split=main == "A")


type StudyLike = Study | PathLike | Mapping[str, object]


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


def as_study(study: StudyLike) -> Study:
    if isinstance(study, str | os.PathLike):
        return load_study(study)
    if isinstance(study, Mapping):
        return Study.from_dict(study)
    if not isinstance(study, Study):
        raise InputError("expected a Study, the path of one, or the name of a shipped one")
    return study
