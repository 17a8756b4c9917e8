"""Recheck a result: its certificates independently, and all the rest by doing the job again."""

import json
import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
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
    """Check a result, given as the path of its JSON, as its dict, or as itself."""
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
    try:
        checks = list(_checks(dict(record)))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        checks = [("form", proof(False, f"the record is incomplete or malformed ({error!r})"))]
    # Evaluation may be out of reach; that limits the check, and does not count against the record.
    deciding = [v for label, v in checks if label != "growth" or v.status != "unknown"]
    return RecheckResult(all_of(deciding, "every check agrees with the record"), checks)


def _checks(record: dict[str, Any]) -> Iterator[Check]:
    kind, inputs = record["kind"], record["inputs"]
    if kind == "sweep":
        yield from _sweep_checks(record)
        return
    if kind == "nash":
        yield from nash_checks(record)
    if kind in ("schedule", "verify"):
        yield from growth_checks(record.get("schedule", record))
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
        schedule, windows = parse(inputs["schedule"]), tuple(Window(*w) for w in inputs["windows"])
        scope = "the recorded window maxima give the same fit; the log itself is not in the record"
        return "repeat", scope, fit_windows(windows, schedule, predicted_exponent(schedule))
    if kind == "falsify":
        return "repeat", "the same search again finds nothing", tc.falsify(**inputs)
    study = tc.Study.from_dict(inputs)
    if kind == "family":
        return (
            "repeat",
            "the same prover gives the same verdicts and exponents",
            tc.check_family(study),
        )
    if kind not in ("simulate", "verify"):
        raise InputError(f"a result of the kind '{brief(kind)}' cannot be rechecked")
    run = record.get("run", record)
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


def _sweep_checks(record: dict[str, Any]) -> Iterator[Check]:
    base = tc.Study.from_dict(record["inputs"]["study"])
    for number, cell in enumerate(record["cells"], 1):
        if "result" in cell:
            verdicts = [recheck(cell["result"]).certificates]
            if base.replace(cell["parameters"]).to_dict() != cell["result"]["inputs"]:
                verdicts.append(proof(False, "its study is not the one that its parameters give"))
            yield f"cell {number}", all_of(verdicts, "a replay agrees")


def _compare(record: dict[str, Any], again: dict[str, Any], scope: str) -> Verdict:
    places = list(_differences(record, again, ()))
    if not places:
        return proof(True, scope) if record["kind"] == "nash" else evidence(True, scope)
    ours, theirs = again.get("run", again), record.get("run", record)
    if theirs.get("processor") != ours.get("processor") and not ours["digits"]:
        # Another processor rounds differently, and may take another path once it is uncertain.
        sure = sum(window["last"] <= ours["certain_until"] for window in ours["windows"])
        early = [
            p
            for p in places
            if "windows" in p[0][:2] and p[0][0] != "fit" and p[0][-2] in range(sure)
        ]
        if not early and sure < len(ours["windows"]) and all(p[0][0] in _RUN for p in places):
            return unknown(
                f"the replay agrees up to round {ours['certain_until']:,}, where the path stops "
                "being certain; the record comes from another processor"
            )
    path, recorded, found = places[0]
    where = ".".join(map(str, path))
    if record["version"] != tc.__version__ and record["kind"] != "nash":
        return unknown(
            f"{where} differs, but the record is from version {brief(record['version'])}"
        )
    return (proof if record["kind"] == "nash" else evidence)(
        False, f"{where} is recorded as {brief(recorded)}, but is {brief(found)}"
    )


def _differences(recorded: Any, found: Any, path: tuple) -> Iterator[tuple[tuple, Any, Any]]:
    if isinstance(found, dict) and isinstance(recorded, dict):
        for key in found:
            if key not in _IGNORED and key != "inputs":
                yield from _differences(recorded.get(key, "missing"), found[key], (*path, key))
    elif isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        for k, pair in enumerate(zip(recorded, found)):
            yield from _differences(*pair, (*path, k))
    elif isinstance(found, float) and isinstance(recorded, int | float):
        noise = 1e-13 if set(path) & set(_RUN) else 0
        if not math.isclose(recorded, found, rel_tol=1e-9, abs_tol=noise):
            yield path, recorded, found
    elif recorded != found:
        yield path, recorded, found
