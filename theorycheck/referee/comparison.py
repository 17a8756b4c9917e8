"""Compare a record with the result of doing its job again."""

import math
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import getitem

from theorycheck.core.errors import brief
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict, evidence, proof, unknown
from theorycheck.core.version import VERSION
from theorycheck.referee.meaning import same_meaning

# Wording is free. A replay has a fixed horizon, and certificates are for the checker.
_IGNORED = {
    *("reason", "remedy", "notes", "missing", "name", "stopped", "processor"),
    *("version", "certificate", "columns"),
}
# SymPy prints these, and another version of it may print them otherwise.
_FORMULAS = {
    *("formula", "growth", "predicted_rate", "region", "classes", "rate", "split"),
    *("exact_rate", "when"),
    *("eps", "q", "eps_order", "q_order", "limit_point"),
}
# Keys that a result has only sometimes: as its inputs say, or as far as a prover gets.
_BY_INPUT = {"claim", "y", "distance", "projection", "max_duality_gap"}
_BY_PROVER = {"region", "split", "alternative", "inequality"} | {
    f"{name}_{detail}"
    for name in ("eps", "q")
    for detail in ("attained", "is_supremum", "order", "interval")
}
# Another version may estimate or choose these otherwise.
_ESTIMATES = {
    *("exponent", "interval", "bound", "bound_basis", "rounds_needed", "certain_until", "ties"),
    *("checked_until", "inequality", "below_floor", "split", "alternative", "tried", "undecided"),
    *("statement", "classes", "proofs", "bounds", "some_round", "best", "trials"),
}
_LEVELS = ["none", "density-one", "last-iterate"]
_BUDGETED = ("vertices",), ("sharpness",)
_AFTER_THE_PATH = {
    *("run", "fit", "theorem", "claim", "x", "y", "gap", "windows", "inequality"),
    *("reached", "bounds", "rounds_needed", "average_x", "average_y", "regret"),
}
ABSENT = "absent"


@dataclass(frozen=True)
class Difference:
    path: tuple
    recorded: object
    found: object

    def __str__(self) -> str:
        where = ".".join(map(str, self.path))
        return f"{where} is recorded as {brief(self.recorded)}, but is {brief(self.found)}"


def from_another_version(record: Mapping[str, object]) -> bool:
    return record.get("version") != VERSION


def compare(record: Record, again: Record, scope: str) -> Verdict:
    """Facts must agree whatever the version. Only estimates are excused."""
    if record["kind"] == "nash":
        record, again = _as_a_set(record), _as_a_set(again)
    outputs = {key: value for key, value in again.items() if key != "inputs"}
    differences = list(_Comparison(again).differences(record, outputs, ()))
    if from_another_version(record):
        differences = [one for one in differences if not _claims_less(one, record, again)]
        if sampled := [one for one in differences if _rests_on_a_sampled_bound(one, record)]:
            differences = [one for one in differences if one not in sampled]
            scope += "; the sampled M, and the horizons that rest on it, are not confirmed"
    excuses = [_excuse(one, record, again) for one in differences]
    firm = proof if record["kind"] == "nash" else evidence
    if unexcused := [one for one, excuse in zip(differences, excuses) if not excuse]:
        return firm(False, str(unexcused[0]))
    return unknown(f"{differences[0]}; {excuses[0]}") if differences else firm(True, scope)


def _as_a_set(nash: Record) -> Record:
    """Any optimal pair certifies the value, and is checked by itself. Vertices have no order."""
    return nash | {"certificates": None, "vertices": nash["vertices"] and sorted(nash["vertices"])}


def _is_verdict(value: object) -> bool:
    return isinstance(value, dict) and {"status", "basis"} <= value.keys()


class _Comparison:
    def __init__(self, again: Record) -> None:
        # Gaps are compared on the scale of the run's own gaps, and weights on that of 1.
        windows = again.get("run", again).get("windows", ())
        self.gap_noise = 1e-13 * max((float(w["max_gap"]) for w in windows), default=0)

    def differences(self, recorded: object, found: object, path: tuple) -> Iterator[Difference]:
        if isinstance(found, dict) and isinstance(recorded, dict):
            yield from self._in_tables(recorded, found, path)
        elif isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
            for k, (one, other) in enumerate(zip(recorded, found)):
                yield from self.differences(one, other, (*path, k))
        elif not self._agree(recorded, found, path):
            yield Difference(path, recorded, found)

    def _in_tables(self, recorded: Record, found: Record, path: tuple) -> Iterator[Difference]:
        if _is_verdict(recorded) and _is_verdict(found):
            ours, theirs = ((one["status"], one["basis"]) for one in (found, recorded))
            yield from [Difference(path, theirs, ours)] * (ours != theirs)
            return
        invented = [key for key in recorded if key in _BY_INPUT | _BY_PROVER and key not in found]
        for key in [*invented, *found]:
            # Not all LaTeX can be read back, and then it counts as wording.
            is_wording = key == "latex" and not same_meaning(found["formula"], found[key])
            if key not in _IGNORED and not is_wording:
                pair = recorded.get(key, ABSENT), found.get(key, ABSENT)
                yield from self.differences(*pair, (*path, key))

    def _agree(self, recorded: object, found: object, path: tuple) -> bool:
        if isinstance(found, float) and type(recorded) in (int, float):
            assert isinstance(recorded, int | float)
            noise = 1e-13 if {"x", "y", "average_x", "average_y"} & set(path) else self.gap_noise
            finite = abs(recorded) <= sys.float_info.max
            return finite and math.isclose(recorded, found, rel_tol=1e-9, abs_tol=noise)
        if recorded == found:
            return isinstance(recorded, bool) == isinstance(found, bool)
        return bool({*_FORMULAS, "latex"} & set(path)) and same_meaning(recorded, found)


def _claims_less(one: Difference, record: Record, again: Record) -> bool:
    """An earlier version may have known less, and a weaker bound is still a bound."""
    path, recorded, found = one.path, one.recorded, one.found
    if recorded is ABSENT or (path == ("rounds_needed",) and recorded == []):
        return True
    if recorded == ("unknown", None):
        return "certificate" not in _at(record, path)
    if path[0] in ("guarantee", "guarantee_details") and record.get("guarantee") in _LEVELS:
        if _LEVELS.index(record["guarantee"]) < _LEVELS.index(again["guarantee"]):
            return _at(record, ("theorem", "basis")) != "proof" and _is_consistent(record)
        is_silent = path[-1] in ("rate", "exact_rate", "refuted_by") and recorded is None
        return is_silent or (path[-1] == "rests_on" and _within(recorded, found))
    if path[-1] == "structure":
        return _within(recorded, found)
    if isinstance(recorded, tuple) and isinstance(found, tuple):
        return recorded == (found[0], "evidence") and found[1] == "proof"
    is_bound = path[-1] == "bound" or (path[0], path[-1]) == ("rounds_needed", "rounds")
    numbers = int, float
    return (
        is_bound
        and isinstance(recorded, numbers)
        and isinstance(found, numbers)
        and recorded >= found
    )


def _rests_on_a_sampled_bound(one: Difference, record: Record) -> bool:
    family = record.get("family", record)
    is_sampled = isinstance(family, dict) and family.get("bound_basis") == "evidence"
    return is_sampled and bool({"bound", "bound_basis", "rounds_needed"} & set(one.path))


def _is_consistent(record: Record) -> bool:
    details = record.get("guarantee_details")
    rests_on = details.get("rests_on") if isinstance(details, dict) else None
    return (record["guarantee"] == "none") == (rests_on == [])


def _within(some: object, others: object) -> bool:
    return isinstance(some, list) and isinstance(others, list) and all(x in others for x in some)


def _at(record: Record, path: tuple) -> Record:
    return reduce(getitem, path, record)


def _excuse(one: Difference, record: Record, again: Record) -> str | None:
    if one.path in _BUDGETED and None in (one.recorded, one.found):
        return "it was found within the time budget only once of the two times"
    if _may_have_parted(one, record, again):
        return "the record comes from another processor, and its path is not certain that far"
    if from_another_version(record) and _is_estimate(one, record):
        return f"that is an estimate of version {brief(record.get('version', 'unknown'))}"
    return None


def _may_have_parted(one: Difference, record: Record, again: Record) -> bool:
    """Another processor rounds differently, and may take another path once it is uncertain."""
    ours, theirs = (
        r["run"] if record["kind"] == "verify" and "run" in again else r for r in (again, record)
    )
    if "processor" not in ours or theirs.get("processor") == ours["processor"]:
        return False
    if record["kind"] == "tune" or ours["digits"]:
        return record["kind"] == "tune"
    sure = sum(window["last"] <= ours["certain_until"] for window in ours["windows"])
    if sure == len(ours["windows"]) or one.path[0] not in _AFTER_THE_PATH:
        return False
    after = one.path[one.path.index("windows") + 1 :] if "windows" in one.path else ()
    return after[0] >= sure if after else not _is_proof(one.recorded)


def _is_proof(outcome: object) -> bool:
    return isinstance(outcome, tuple) and outcome[1] == "proof"


def _is_estimate(one: Difference, record: Record) -> bool:
    if isinstance(one.recorded, tuple) and isinstance(one.found, tuple):
        # A proof that is no longer found is not thereby false; but no run ever gave one.
        by_prover = one.path[0] not in ("fit", "rate", "claim", "theorem")
        return not _is_proof(one.recorded) or (by_prover and one.found[0] == "unknown")
    if _ESTIMATES & set(one.path) or (one.found is ABSENT and one.path[-1] in _BY_PROVER):
        return True
    family = record.get("family", record)
    clauses = family.get("clauses") if isinstance(family, dict) else None
    verdicts = clauses.values() if isinstance(clauses, dict) else ()
    is_sampled = any(_is_verdict(clause) and clause["basis"] != "proof" for clause in verdicts)
    # The exponents of such a family are fitted, and the schedule was checked for them.
    about_exponents = any(str(key).split("_")[0] in ("eps", "q", "limit") for key in one.path)
    return (is_sampled and about_exponents) or (one.recorded is None and one.found is not None)
