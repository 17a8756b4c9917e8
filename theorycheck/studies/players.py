"""The section [learner] of a study."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import cast

import numpy as np
import sympy as sp

from theorycheck.core.errors import InputError, at, brief, suggest
from theorycheck.core.numbers import rational
from theorycheck.dynamics.match import ALIASES, INDEX, METHODS, Match, Player, Responder
from theorycheck.dynamics.mirrors.maps import Entropy, MirrorMap, mirror_map, x
from theorycheck.formula.given import GivenSteps, Numbers
from theorycheck.formula.nodes import t
from theorycheck.formula.reading import constant, parse, parse_schedule
from theorycheck.games.matrix import Vector

Keys = Mapping[str, object]
Parameters = dict[str, sp.Expr]


def read_match(keys: Keys, parameters: Parameters, shape: tuple[int, int]) -> Match | None:
    """None without a schedule, which only some jobs need."""
    with at("learner.method"):
        name = _method(keys.get("method", "md" if "psi" in keys else "hedge"))
    method, mirror, starts = METHODS[name], _mirror(name, keys, parameters), []
    for key, size in zip(("start", "opponent_start"), shape):
        with at(f"learner.{key}"):
            starts.append(_strategy(keys.get(key), size, parameters))
            _check_start(starts[-1], mirror)
    if "schedule" not in keys and "step" not in keys:
        return None
    with at("learner.step" if "schedule" not in keys else "learner.schedule"):
        schedule = _schedule(keys.get("schedule"), keys.get("step"), parameters)
    row, column = (Player(method.rule, mirror, schedule, start) for start in starts)
    return Match(name, row, column if method.self_play else Responder())


def _schedule(schedule: object, step: object, parameters: Parameters) -> sp.Expr:
    source = schedule if step is None else step
    is_function = callable(source) and not isinstance(source, sp.Basic)
    if (schedule is None or step is None) and (is_function or isinstance(source, np.ndarray)):
        return 1 / GivenSteps(cast(Numbers, source), inverted=step is None)
    return parse_schedule(schedule, step, parameters)


def _method(typed: object) -> str:
    name = re.sub(r"[\s_]+", "-", str(typed).strip().lower())
    if (name := ALIASES.get(name, name)) not in METHODS:
        raise InputError(f"'{brief(typed)}' is not a method; {suggest(name, METHODS)}")
    return name


def _mirror(name: str, keys: Keys, parameters: Parameters) -> MirrorMap:
    psi = METHODS[name].psi
    with at("learner.psi"):
        if "psi" in keys and not (psi is None or METHODS[name].self_play):
            raise InputError(f'{name} has its own ψ; remove psi, or write method = "md"')
        if "psi" in keys:
            psi = parse(keys["psi"], {"x": x} | parameters)
            for symbol in psi.free_symbols - {x, t}:
                raise InputError(f"'{symbol}' is free, but ψ needs a value for it")
        elif psi is None:
            raise InputError('is missing; write one such as "x*log(x)"')
    with at("learner.index" if psi.has(INDEX) else "learner.psi"):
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
