"""Recheck a result: its certificates independently, and all the rest by doing the job again."""

import inspect
import json
import math
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

import theorycheck as tc
from theorycheck.core.errors import InputError, at, brief
from theorycheck.core.files import read_text
from theorycheck.core.result import FORMAT, Result
from theorycheck.core.verdict import Verdict, all_of, evidence, proof, unknown
from theorycheck.dynamics.windows import Window
from theorycheck.formula.reading import parse
from theorycheck.games.matrix import Matrix
from theorycheck.referee.certificates import Check, growth_checks, nash_checks
from theorycheck.referee.form import FORMS, Malformed, faults
from theorycheck.theorem.fit import fit_windows, predicted_exponent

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
_BUDGETED = ("vertices",), ("sharpness",)
_MISSING = "missing"
_RUN = ("run", "fit", "theorem", "claim", "x", "y", "gap", "windows", "inequality")


@dataclass(frozen=True, repr=False)
class RecheckResult(Result):
    """`checks` says how far each check goes."""

    certificates: Verdict
    checks: list[Check]
    kind = "recheck"

    def deciding(self) -> list[Verdict]:
        return [self.certificates]

    def fields(self) -> dict[str, Any]:
        checks = [{"check": label} | verdict.to_dict() for label, verdict in self.checks]
        return {"certificates": self.certificates, "checks": checks}


def recheck(result: Any) -> RecheckResult:
    """Check a result, given as the path of its JSON, as its dict, or as itself.

    An internal error is raised, and never becomes a verdict.
    """
    if isinstance(result, str | os.PathLike):
        with at(result):
            try:
                record = json.loads(read_text(result))
            except (ValueError, RecursionError) as error:
                cause = error if isinstance(error, InputError) else f"is not JSON ({error})"
                raise InputError(f"{cause}; save a result with --json") from None
    else:
        record = result.to_dict() if isinstance(result, Result) else result
    if not isinstance(record, Mapping) or not {"format", "kind", "inputs"} <= record.keys():
        raise InputError("this is not a saved result with its inputs; save one with --json")
    if record["format"] != FORMAT:
        raise InputError(
            f"this release reads format {FORMAT}, not {brief(record['format'])}; upgrade"
        )
    if (kind := str(record["kind"])) not in FORMS:
        raise InputError(f"a result of the kind '{brief(kind)}' cannot be rechecked")
    try:
        if fault := next(faults(record, FORMS[kind]), None):
            raise Malformed(fault)
        checks = list(_checks(dict(record)))
    except Malformed as error:
        checks = [("form", proof(False, f"the record is incomplete or malformed: {error}"))]
    except InputError as error:
        if not _from_another_version(record):
            raise
        checks = [("repeat", unknown(f"this version refuses the record's inputs: {error}"))]
    # Evaluation may be out of reach; that limits the check, and does not count against the record.
    deciding = [v for label, v in checks if label != "growth" or v.status != "unknown"]
    return RecheckResult(all_of(deciding, "every check agrees with the record"), checks)


def _from_another_version(record: Mapping[str, object]) -> bool:
    return record.get("version") != tc.__version__


def _checks(record: dict[str, Any]) -> Iterator[Check]:
    kind, inputs = record["kind"], record["inputs"]
    if kind == "sweep":
        yield from _sweep_checks(record)
        return
    if kind == "nash":
        yield from nash_checks(record)
    if kind in ("schedule", "verify"):
        yield from growth_checks(record["schedule"] if kind == "verify" else record)
    if '{"function":' in json.dumps(inputs):
        yield "repeat", unknown("the study has a Python function, which a record cannot hold")
        return
    if kind == "falsify" and record["verification"]:
        yield from _checks(record["verification"])
        shown = record["verification"]
        broken = (
            shown.get("claim", shown["theorem"])["status"] == record["claim"]["status"] == "fails"
        )
        agrees = (
            broken
            and shown["hypotheses"]["status"] == "holds"
            and record["study"] == shown["inputs"]
        )
        agrees = agrees and record["claim"]["basis"] == "evidence"
        yield (
            "claim",
            evidence(
                agrees, f"the counterexample {'shows' if agrees else 'does not show'} the verdict"
            ),
        )
        return
    label, scope, again = _repeat(record)
    yield label, _compare(record, again.to_dict(), scope)


def _repeat(record: dict[str, Any]) -> tuple[str, str, Result]:
    kind, inputs = record["kind"], record["inputs"]
    if kind == "nash":
        scope = "exact arithmetic finds the same set again, so no vertex is missing"
        return (
            "repeat",
            scope,
            tc.nash_set(
                Matrix.of(inputs["matrix"]), maximize=inputs["maximize"], point=inputs["point"]
            ),
        )
    if kind == "schedule":
        formula = None if "recommended" in record else inputs["formula"]
        return (
            "repeat",
            "the same prover gives the same verdicts",
            tc.check_schedule(formula, eps=inputs["eps"], q=inputs["q"]),
        )
    if kind == "fit":
        schedule, windows = parse(inputs["schedule"]), tuple(map(_window, inputs["windows"]))
        scope = "the recorded window maxima give the same fit; the log itself is not in the record"
        return "repeat", scope, fit_windows(windows, schedule, predicted_exponent(schedule))
    if kind == "falsify":
        if not inputs.keys() <= inspect.signature(tc.falsify).parameters.keys() - {"progress"}:
            raise Malformed("record.inputs has a key that is no option of the search")
        return "repeat", "the same search again finds nothing", tc.falsify(**inputs)
    study = tc.Study.from_dict(inputs)
    if kind == "family":
        return (
            "repeat",
            "the same prover gives the same verdicts and exponents",
            tc.check_family(study),
        )
    run = record["run"] if kind == "verify" else record
    horizon = {"rounds": run["rounds"], "digits": run["digits"]}
    scope = f"a replay of all {run['rounds']:,} rounds gives the same gaps"
    if kind == "simulate":
        return "replay", scope, tc.simulate(study, **horizon)
    gaps = [item["gap"] for item in record["rounds_needed"]]
    return (
        "replay",
        f"{scope}, and the provers the same verdicts",
        tc.verify(study, gaps=gaps, **horizon),
    )


def _window(numbers: list) -> Window:
    """JSON holds null for an infinite number."""
    filled: list = [math.inf if number is None else number for number in numbers]
    try:
        return Window(*filled)
    except TypeError:
        raise Malformed(f"a window has {len(numbers)} numbers") from None


def _sweep_checks(record: dict[str, Any]) -> Iterator[Check]:
    base = tc.Study.from_dict(record["inputs"]["study"])
    for number, cell in enumerate(record["cells"], 1):
        if "result" in cell:
            verdicts = [recheck(cell["result"]).certificates]
            if base.replace(cell["parameters"]).to_dict() != cell["result"]["inputs"]:
                reason = "its study is not the one that its parameters give"
                other = _from_another_version(record)
                verdicts.append(unknown(reason) if other else proof(False, reason))
            yield f"cell {number}", all_of(verdicts, "a replay agrees")


def _compare(record: dict[str, Any], again: dict[str, Any], scope: str) -> Verdict:
    places = list(_differences(record, again, ()))
    if _from_another_version(record):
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
    if _from_another_version(record) and record["kind"] != "nash":
        version = brief(record.get("version", "unknown"))
        return unknown(f"{where} differs, but the record is from version {version}")
    return (proof if record["kind"] == "nash" else evidence)(
        False, f"{where} is recorded as {brief(recorded)}, but is {brief(found)}"
    )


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


def _differences(recorded: Any, found: Any, path: tuple) -> Iterator[tuple[tuple, Any, Any]]:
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
    elif recorded != found:
        yield path, recorded, found
