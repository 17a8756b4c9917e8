"""Which column of a log holds the gaps or the steps, and which the rounds."""

import re
from dataclasses import dataclass

import numpy as np

from theorycheck.core.errors import InputError, at, brief, suggest
from theorycheck.io.columns import Column, read_columns
from theorycheck.io.text import PathLike

_SUFFIX = r"s?([ _.]?(t|num|number|no|idx|index|count)|\s*\(\w\))?"
# Earlier names win. An epoch has many steps, and W&B's own _step counts calls of its logger.
_ROUNDS = [
    re.compile(rf"(.*/)?((n|num)_?)?({names}){_SUFFIX}")
    for names in (
        r"round|iter|iteration|global.?step|update",
        r"step|time.?step|t|it",
        r"epoch|episode|n|k",
        r"_step",
    )
]
_CLOCK = re.compile(
    r".*(time(?!.?step)|wall|clock|elapsed|duration|date|second|minute|hour|cpu).*"
    r"|(.*[\W_])?(s|secs?|ms|mins?|h|hrs?)\W*|relative"
)
_RUN = re.compile(
    r"(run|seed|trial|method|algo(rithm)?|experiment|tag|label|name)([ _]?(id|name))?"
)
_DERIVED = re.compile(r".*__(min|max)")
_INDEX = ("", "unnamed: 0", "index")
# Seconds since 1970 passed this in 2001.
_TIMESTAMP = 10**9


@dataclass(frozen=True)
class Quantity:
    """What a log is read for: the `names` of its column, best first, and how a user chooses."""

    word: str
    names: tuple[str, ...]
    option: str = "--column"
    round_option: str = "--round-column"


GAP = Quantity("gap", ("gap", r".*(gap|exploitability|nash.?conv).*|error|f|f_t", "value"))
_RATE = r"(.*[/_])?(lr|eta|lambda|learning.?rate|step.?size)([-_ (].*)?"
STEP = Quantity("lr", ("lr", _RATE, "value"), "column = …", "round_column = …")


@dataclass(frozen=True)
class Log:
    """`columns` names what was read as the round and as the gap."""

    rounds: np.ndarray
    gaps: np.ndarray
    columns: dict[str, str | None]


def read_steps(
    path: PathLike, column: str | None, round_column: str | None
) -> tuple[np.ndarray, str | None]:
    """One number for each round, and the name of their column. A log may count from 0."""
    log = read_log(path, column, round_column, STEP)
    rounds, places = np.unique(log.rounds, return_index=True)
    expected = np.arange(len(rounds)) + (rounds[0] != 0)
    if (rounds != expected).any():
        with at(path):
            missing = expected[(rounds != expected).argmax()]
            raise InputError(f"has no step for round {missing:,}; log every round")
    return log.gaps[places], log.columns["gap"]


def read_log(
    path: PathLike,
    column: str | None = None,
    round_column: str | None = None,
    wanted: Quantity = GAP,
) -> Log:
    with at(path):
        columns = _without_default_header(read_columns(path))
        counter = _chosen(columns, round_column)
        others = [c for c in columns if c is not counter]
        gap = _chosen(columns, column) or _value_column(others, wanted)
        gaps = gap.numbers()
        logged = ~np.isnan(gaps)
        if not logged.any():
            raise InputError(f"the column of {wanted.word}s is empty; export it again")
        counter = counter or _round_column([c for c in columns if c is not gap], logged, wanted)
        rounds = np.arange(1.0, len(gaps) + 1) if counter is None else counter.numbers()
        lines = np.asarray(gap.lines)[logged]
        if not (finite := np.isfinite(rounds + gaps)[logged]).all():
            raise InputError(
                f"line {lines[finite.argmin()]} lacks a finite round or {wanted.word}; mend it"
            )
        _refuse_several_runs(columns, rounds[logged], gaps[logged], lines, logged)
        names = {
            "round": _title(counter, columns) if counter else None,
            "gap": _title(gap, columns),
        }
        return Log(rounds[logged], gaps[logged], names)


def _key(column: Column) -> str:
    return (column.name or "").lower()


def _title(column: Column, columns: list[Column]) -> str:
    return column.name or f"column {[c is column for c in columns].index(True) + 1}"


def _without_default_header(columns: list[Column]) -> list[Column]:
    """pandas names columns 0 and 1. If they are numbers after all, round 0 is left out anyway."""
    first = [(column.name, str(column.cells[0])) for column in columns if len(column.cells)]
    if first in ([(None, "0"), (None, "1")], [(None, "0.0"), (None, "1.0")]):
        return [Column(None, column.cells[1:], column.lines[1:]) for column in columns]
    return columns


def _chosen(columns: list[Column], name: str | None) -> Column | None:
    if name is None:
        return None
    titles = [_title(column, columns) for column in columns]
    for is_same in (name.strip().__eq__, lambda title: title.lower() == name.strip().lower()):
        if len(found := [c for c, title in zip(columns, titles) if is_same(title)]) == 1:
            return found[0]
    raise InputError(f"has no single column '{name}'; {suggest(name, titles)}")


def _unclear(wanted: Quantity, is_round: bool, columns: list[Column]) -> InputError:
    what, option = ("round", wanted.round_option) if is_round else (wanted.word, wanted.option)
    names = ", ".join(column.name or "unnamed" for column in columns)
    return InputError(
        f"it is unclear which column holds the {what}s ({brief(names, 200)}); "
        f"name the columns round and {wanted.word}, or choose it with {option}"
    )


def _value_column(columns: list[Column], wanted: Quantity) -> Column:
    plain = [column for column in columns if not _DERIVED.fullmatch(_key(column))]
    for names in wanted.names:
        if found := [column for column in plain if re.fullmatch(names, _key(column))]:
            break
    else:
        found = [column for column in plain if len(plain) == 1 and wanted is STEP]
        found = found or [column for column in plain if not _says_when(column)]
        # Of two columns without telling names, the first holds the rounds.
        if len(found) == 2 == len([column for column in plain if column.name != ""]):
            found = found[1:]
    if len(found) != 1:
        raise _unclear(wanted, False, found or columns)
    return found[0]


def _says_when(column: Column) -> bool:
    is_index = column.name is not None and _key(column) in _INDEX
    return is_index or any(names.fullmatch(_key(column)) for names in (*_ROUNDS, _CLOCK))


def _round_column(columns: list[Column], logged: np.ndarray, wanted: Quantity) -> Column | None:
    """None if the file holds gaps alone, one for each round."""
    columns = [column for column in columns if not _DERIVED.fullmatch(_key(column))]
    for names in _ROUNDS:
        named = [column for column in columns if names.fullmatch(_key(column))]
        found = [column for column in named if names is _ROUNDS[0] or _counts(column, logged)]
        if any((one.numbers() != found[0].numbers())[logged].any() for one in found[1:]):
            raise _unclear(wanted, True, found)
        if found:
            return found[0]
    others = [column for column in columns if not _numbers_the_lines(column)]
    if not others:
        return None
    if len(others) > 1:
        raise _unclear(wanted, True, others)
    if _CLOCK.fullmatch(_key(others[0])) or not _counts(others[0], logged):
        raise InputError(
            f"{others[0].name or 'the first column'} may be a time, and no column counts the "
            f"rounds; log the round, or choose its column with {wanted.round_option}"
        )
    return others[0]


def _counts(column: Column, logged: np.ndarray) -> bool:
    values = column.numbers()[logged]
    values = values[np.isfinite(values)]
    is_timestamp = _TIMESTAMP < values.min(initial=np.inf) > values.max(initial=0) / 2
    return bool((values % 1 == 0).all() and not is_timestamp)


def _numbers_the_lines(column: Column) -> bool:
    is_index = column.name is not None and _key(column) in _INDEX
    return is_index and np.array_equal(column.numbers(), np.arange(len(column.cells)))


def _refuse_several_runs(
    columns: list[Column],
    rounds: np.ndarray,
    gaps: np.ndarray,
    lines: np.ndarray,
    logged: np.ndarray,
) -> None:
    remedy = "the file holds several runs; keep the rows of one"
    for column in columns:
        if _RUN.fullmatch(_key(column)) and len(set(np.asarray(column.cells)[logged]) - {""}) > 1:
            raise InputError(f"the column '{column.name}' varies, so {remedy}")
    order = np.argsort(rounds, kind="stable")
    clashes = np.flatnonzero((np.diff(rounds[order]) == 0) & (np.diff(gaps[order]) != 0))
    if clashes.size:
        one, other = order[clashes[0] : clashes[0] + 2]
        raise InputError(
            f"lines {lines[one]} and {lines[other]} give different gaps for round "
            f"{rounds[one]:g}. Either another column counts the rounds (--round-column), "
            f"or {remedy}"
        )
