"""Compare a record with the result of doing its job again."""

import math
import sys
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem

from theorycheck.core.errors import brief
from theorycheck.core.verdict import Verdict, evidence, proof, unknown
from theorycheck.core.version import VERSION
from theorycheck.referee.form import Record
from theorycheck.referee.meaning import same_meaning

# Wording may change between releases, and a replay has a fixed horizon.
_IGNORED = {
    "reason",
    "latex",
    "remedy",
    "notes",
    "missing",
    "name",
    "stopped",
    "processor",
    "format",
    "version",
}
# SymPy prints these, and another version of it may print them otherwise.
_FORMULAS = {
    *("formula", "growth", "predicted_rate", "region", "recommended", "classes", "rate", "split"),
    *("eps", "q", "eps_order", "q_order", "limit_point"),
}
_BUDGETED = ("vertices",), ("sharpness",)
_MISSING = "missing"
_RUN = ("run", "fit", "theorem", "claim", "x", "y", "gap", "windows", "inequality")


def from_another_version(record: Mapping[str, object]) -> bool:
    return record.get("version") != VERSION


def compare(record: Record, again: Record, scope: str) -> Verdict:
    if record["kind"] == "nash":
        record, again = _as_a_set(record), _as_a_set(again)
    places = list(_differences(record, again, ()))
    if from_another_version(record):
        # A key that the record lacks claims nothing, and a weaker bound is still a bound.
        places = [place for place in places if place[1] is not _MISSING and not _weaker(*place)]
        if any(_estimated(record, place[0]) for place in places):
            places = [place for place in places if not _estimated(record, place[0])]
            scope += "; M or rounds_needed is that version's estimate, and is not confirmed"
    if not places:
        return proof(True, scope) if record["kind"] == "nash" else evidence(True, scope)
    ours, theirs = (r["run"] if record["kind"] == "verify" else r for r in (again, record))
    if "processor" in ours and theirs.get("processor") != ours["processor"] and not ours["digits"]:
        # Another processor rounds differently, and may take another path once it is uncertain.
        sure = sum(window["last"] <= ours["certain_until"] for window in ours["windows"])
        early = [
            p
            for p in places
            if "windows" in p[0][:2]
            and p[0][0] != "fit"
            and p[0][-2:-1] in [(k,) for k in range(sure)]
        ]
        if not early and sure < len(ours["windows"]) and all(p[0][0] in _RUN for p in places):
            return unknown(
                f"the replay agrees up to round {ours['certain_until']:,}, where the path stops "
                "being certain; the record comes from another processor"
            )
    path, recorded, found = places[0]
    where = ".".join(map(str, path))
    if all(p[0] in _BUDGETED and None in p[1:] for p in places):
        return unknown(f"{where} was found within the time budget only once of the two times")
    if from_another_version(record) and record["kind"] != "nash":
        version = brief(record.get("version", "unknown"))
        return unknown(f"{where} differs, but the record is from version {version}")
    return (proof if record["kind"] == "nash" else evidence)(
        False, f"{where} is recorded as {brief(recorded)}, but is {brief(found)}"
    )


def _as_a_set(nash: Record) -> Record:
    """object optimal pair certifies the value, and is checked by itself. Vertices have no order."""
    return nash | {"certificates": None, "vertices": nash["vertices"] and sorted(nash["vertices"])}


def _weaker(path: tuple, recorded: object, found: object) -> bool:
    is_bound = path[-1] == "bound" or (path[0], path[-1]) == ("rounds_needed", "rounds")
    numbers = int | float
    return (
        is_bound
        and isinstance(recorded, numbers)
        and isinstance(found, numbers)
        and recorded >= found
    )


def _estimated(record: Mapping, path: tuple) -> bool:
    """Whether version 0.1.0 gave this number as an estimate, which a bound need not match."""
    if record.get("version", "0.1.0") != "0.1.0":
        return False
    if path[-1] in ("bound", "bound_basis"):
        return reduce(getitem, path[:-1], record).get("bound_basis") == "evidence"
    return path[0] == "rounds_needed"


def _differences(
    recorded: object, found: object, path: tuple
) -> Iterator[tuple[tuple, object, object]]:
    if isinstance(found, dict) and isinstance(recorded, dict):
        for key in found:
            if key not in _IGNORED and key != "inputs":
                yield from _differences(recorded.get(key, _MISSING), found[key], (*path, key))
    elif isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        for k, pair in enumerate(zip(recorded, found)):
            yield from _differences(*pair, (*path, k))
    elif isinstance(found, float) and isinstance(recorded, int | float):
        noise = 1e-13 if set(path) & set(_RUN) else 0
        if abs(recorded) > sys.float_info.max or not math.isclose(
            recorded, found, rel_tol=1e-9, abs_tol=noise
        ):
            yield path, recorded, found
    elif recorded != found and not (_FORMULAS & set(path) and same_meaning(recorded, found)):
        yield path, recorded, found
