"""Recheck a result: its certificates independently, and all the rest by doing the job again."""

import inspect
import json
import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import theorycheck as tc
from theorycheck.core.errors import InputError, at, brief
from theorycheck.core.result import FORMAT, Result
from theorycheck.core.verdict import Verdict, all_of, evidence, proof, unknown
from theorycheck.dynamics.windows import Window
from theorycheck.formula.reading import parse
from theorycheck.games.matrix import Matrix
from theorycheck.io.text import read_text
from theorycheck.referee.certificates import Check, growth_checks, nash_checks
from theorycheck.referee.comparison import compare, from_another_version
from theorycheck.referee.form import FORMS, Malformed, faults
from theorycheck.studies.document import FileNotAllowed
from theorycheck.theorem.fit import fit_windows, predicted_exponent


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


def recheck(result: Any, *, allow_files: bool = False) -> RecheckResult:
    """Check a result, given as the path of its JSON, as its dict, or as itself.

    A record may come from anyone, so the local files that it names are opened only with
    `allow_files`. An internal error is raised, and never becomes a verdict.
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
        checks = list(_checks(dict(record), "." if allow_files else None))
    except Malformed as error:
        checks = [("form", proof(False, f"the record is incomplete or malformed: {error}"))]
    except FileNotAllowed as error:
        checks = [("repeat", _not_allowed(error))]
    except InputError as error:
        if not from_another_version(record):
            raise
        checks = [("repeat", unknown(f"this version refuses the record's inputs: {error}"))]
    # Evaluation may be out of reach; that limits the check, and does not count against the record.
    deciding = [v for label, v in checks if label != "growth" or v.status != "unknown"]
    return RecheckResult(all_of(deciding, "every check agrees with the record"), checks)


def _not_allowed(error: FileNotAllowed) -> Verdict:
    return unknown(f"{error}; if you trust the record, allow that (--allow-files, allow_files=)")


def _checks(record: dict[str, Any], folder: str | None) -> Iterator[Check]:
    kind, inputs = record["kind"], record["inputs"]
    if kind == "sweep":
        yield from _sweep_checks(record, folder)
        return
    if kind == "nash":
        yield from nash_checks(record)
    if kind in ("schedule", "verify"):
        yield from growth_checks(record["schedule"] if kind == "verify" else record)
    if '{"function":' in json.dumps(inputs):
        yield "repeat", unknown("the study has a Python function, which a record cannot hold")
        return
    if kind == "falsify" and record["verification"]:
        yield from _checks(record["verification"], folder)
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
    label, scope, again = _repeat(record, folder)
    yield label, compare(record, again.to_dict(), scope)


def _repeat(record: dict[str, Any], folder: str | None) -> tuple[str, str, Result]:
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
    study = tc.Study.from_dict(inputs, folder=folder)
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


def _sweep_checks(record: dict[str, Any], folder: str | None) -> Iterator[Check]:
    base = tc.Study.from_dict(record["inputs"]["study"], folder=folder)
    for number, cell in enumerate(record["cells"], 1):
        if "result" in cell:
            verdicts = [recheck(cell["result"], allow_files=folder is not None).certificates]
            if base.replace(cell["parameters"]).to_dict() != cell["result"]["inputs"]:
                reason = "its study is not the one that its parameters give"
                other = from_another_version(record)
                verdicts.append(unknown(reason) if other else proof(False, reason))
            yield f"cell {number}", all_of(verdicts, "a replay agrees")
