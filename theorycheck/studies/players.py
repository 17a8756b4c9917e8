"""The sections [learner] and [opponent] of a study."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import cast

import numpy as np
import sympy as sp

from theorycheck.core import limits
from theorycheck.core.errors import InputError, at, brief, suggest
from theorycheck.core.numbers import rational, whole
from theorycheck.dynamics.match import (
    ALIASES,
    INDEX,
    MEASURES,
    METHODS,
    Match,
    Measure,
    Player,
    Responder,
)
from theorycheck.dynamics.mirrors.maps import Entropy, MirrorMap, mirror_map, x
from theorycheck.dynamics.own import Own
from theorycheck.formula.given import GivenSteps, Numbers, is_code
from theorycheck.formula.nodes import t
from theorycheck.formula.reading import constant, parse, parse_schedule
from theorycheck.games.matrix import Vector
from theorycheck.studies.document import Document

Keys = Mapping[str, object]
Parameters = dict[str, sp.Expr]


_BEST, _SOFTMAX = "best-response", "softmax"
# Beside `method`, the keys that each kind of opponent takes.
_KEYS = {_BEST: {"delay", "ties"}, _SOFTMAX: {"temperature", "delay"}}
_LEARNING = {"schedule", "step", "psi", "index", "start"}


def read_match(document: Document, parameters: Parameters, shape: tuple[int, int]) -> Match | None:
    """None without a schedule, which only some jobs need."""
    keys, theirs = document["learner"], document.get("opponent", {})
    name, row = _player("learner", keys, parameters, shape[0], None)
    with at("learner.opponent_start"):
        start = _strategy(keys.get("opponent_start"), shape[1], parameters)
        if not theirs:
            _check_start(start, row.mirror)
    opponent: Player | Responder | Own = Responder()
    if theirs:
        defaults = {"start": list(start)}
        opponent = _opponent(theirs, defaults, parameters, shape[1], row.schedule)
    elif name in METHODS and METHODS[name].self_play:
        opponent = replace(row, start=start)
    with at("run.measure"):
        measure = _one_of(document["run"].get("measure", "gap"), MEASURES, "measure")
    if not keys.keys() & {"schedule", "step"}:
        return None
    shares = isinstance(opponent, Player) and not theirs.keys() & {"schedule", "step"}
    return Match(name, row, opponent, cast(Measure, measure), shares)


def _player(
    section: str, keys: Keys, parameters: Parameters, size: int, schedule: sp.Expr | None
) -> tuple[str, Player]:
    with at(f"{section}.method"):
        typed = keys.get("method", "md" if "psi" in keys else "hedge")
        own = _own(typed, "step")
        name = ("md" if "psi" in keys else "pgd") if own else _one_of(typed, METHODS, "method")
    mirror = _mirror(section, name, keys, parameters)
    with at(f"{section}.start"):
        _check_start(start := _strategy(keys.get("start"), size, parameters), mirror)
    if keys.keys() & {"schedule", "step"}:
        with at(f"{section}.schedule" if "schedule" in keys else f"{section}.step"):
            schedule = _schedule(keys.get("schedule"), keys.get("step"), parameters)
    title = own.name if own else METHODS[name].title
    player = Player(
        METHODS[name].rule, mirror, t if schedule is None else schedule, start, title, own
    )
    return title if own else name, player


def _own(typed: object, method: str) -> Own | None:
    if isinstance(typed, Mapping) and "function" in typed:
        raise InputError("a Python class cannot be saved; pass it to Study again")
    if callable(typed):
        if isinstance(typed, type) and not hasattr(typed, method):
            raise InputError(f"the class {typed.__name__} has no method `{method}`; write one")
        return Own(typed)
    if hasattr(typed, method):
        raise InputError("each run makes its own instance; give the class, or a partial of it")
    return None


def _opponent(
    keys: Keys, defaults: Keys, parameters: Parameters, columns: int, schedule: sp.Expr
) -> Player | Responder | Own:
    usual = _SOFTMAX if "temperature" in keys else "md" if "psi" in keys else _BEST
    with at("opponent.method"):
        own = _own(typed := keys.get("method", usual), "respond")
        name = own.name if own else _one_of(typed, [*_KEYS, *METHODS], "method")
    for key in sorted(keys.keys() - {"method", *(() if own else _KEYS.get(name, _LEARNING))}):
        raise InputError(f"opponent.{key}: {name} has none; remove it, or change opponent.method")
    if own:
        return own
    if name not in _KEYS:
        return _player("opponent", {**defaults, **keys}, parameters, columns, schedule)[1]
    with at("opponent.ties"):
        uniform = _one_of(keys.get("ties", "first"), ["first", "uniform"], "rule") == "uniform"
    with at("opponent.delay"):
        delay = constant(keys.get("delay", 0), parameters)
    most = min(limits.DELAY, limits.MATRIX_ENTRIES * 10 // columns)
    temperature = _temperature(keys.get("temperature"), parameters) if name == _SOFTMAX else None
    return Responder(temperature, whole(rational(delay), "opponent.delay", 0, most), uniform)


def _temperature(typed: object, parameters: Parameters) -> sp.Expr:
    with at("opponent.temperature"):
        if typed is None:
            raise InputError('is missing; write one such as "t^-0.5"')
        if (temperature := parse(typed, parameters)).is_nonpositive:
            raise InputError('must be positive; for 0, write method = "best-response"')
    return temperature


def _schedule(schedule: object, step: object, parameters: Parameters) -> sp.Expr:
    source = schedule if step is None else step
    if (schedule is None or step is None) and (is_code(source) or isinstance(source, np.ndarray)):
        return 1 / GivenSteps(cast(Numbers, source), inverted=step is None)
    return parse_schedule(schedule, step, parameters)


def _one_of(typed: object, names: Collection[str], kind: str) -> str:
    name = re.sub(r"[\s_]+", "-", str(typed).strip().lower())
    if (name := ALIASES.get(name, name)) not in names:
        raise InputError(f"'{brief(typed)}' is not a {kind}; {suggest(name, names)}")
    return name


def _mirror(section: str, name: str, keys: Keys, parameters: Parameters) -> MirrorMap:
    psi = METHODS[name].psi
    with at(f"{section}.psi"):
        if "psi" in keys and not (psi is None or METHODS[name].self_play):
            raise InputError(f'{name} has its own ψ; remove psi, or write method = "md"')
        if "psi" in keys:
            psi = parse(keys["psi"], {"x": x} | parameters)
            for symbol in psi.free_symbols - {x, t}:
                raise InputError(f"'{symbol}' is free, but ψ needs a value for it")
        elif psi is None:
            raise InputError('is missing; write one such as "x*log(x)"')
    with at(f"{section}.index" if psi.has(INDEX) else f"{section}.psi"):
        index = constant(keys.get("index", "1/2"), parameters)
        if psi.has(INDEX) and not (0 < index <= 2 and index != 1):
            raise InputError("must lie in (0, 2] and differ from 1, which is Hedge")
        return mirror_map(psi.subs(INDEX, index))


def _strategy(weights: object, size: int, parameters: Parameters) -> Vector:
    if weights is None or (isinstance(weights, str) and weights.lower() == "uniform"):
        return (Fraction(1, size),) * size
    if not isinstance(weights, list | tuple | np.ndarray | sp.MatrixBase) or len(weights) != size:
        raise InputError(f"must be a list of {size} weights, one for each pure strategy")
    vector = [rational(constant(weight, parameters)) for weight in weights]
    if min(vector) < 0 or abs(sum(vector, Fraction(-1))) > Fraction(1, 10**6):
        raise InputError('the weights must be at least 0 and sum to 1; write a third as "1/3"')
    total = sum(vector)
    return tuple(weight / total for weight in vector)


def _check_start(start: Vector, mirror: MirrorMap) -> None:
    if 0 in start and not isinstance(mirror, Entropy) and mirror.steep:
        raise InputError("ψ has no gradient where a weight is 0; start inside")
    if 1 in start and len(start) > 1 and mirror.slopes[1] == sp.oo:
        raise InputError("ψ has no gradient where a weight is 1; start inside")
