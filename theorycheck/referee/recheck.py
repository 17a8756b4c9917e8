"""Recheck a result: its certificates independently, and all the rest by doing the job again."""

import json
import os
from collections.abc import Iterator, Mapping

from theorycheck.core.errors import InputError, at, brief
from theorycheck.core.records import FORMAT
from theorycheck.core.verdict import Verdict, all_of, evidence, proof, unknown
from theorycheck.io.text import PathLike, read_text
from theorycheck.referee.certificates import Finding, growth_checks, nash_checks
from theorycheck.referee.comparison import compare, from_another_version
from theorycheck.referee.form import FORMS, Malformed, Record, faults
from theorycheck.referee.replay import repeat
from theorycheck.results.base import Result
from theorycheck.results.recheck import Check, RecheckResult
from theorycheck.studies.document import FileNotAllowed
from theorycheck.studies.study import Study


def recheck(
    result: Result | Mapping[str, object] | PathLike, *, allow_files: bool = False
) -> RecheckResult:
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
    return RecheckResult(
        certificates=all_of(deciding, "every check agrees with the record"),
        checks=[Check(v.status, v.basis, v.reason, check=label) for label, v in checks],
    )


def _not_allowed(error: FileNotAllowed) -> Verdict:
    return unknown(f"{error}; if you trust the record, allow that (--allow-files, allow_files=)")


def _checks(record: Record, folder: str | None) -> Iterator[Finding]:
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
    label, scope, again = repeat(record, folder)
    yield label, compare(record, again.to_dict(), scope)


def _sweep_checks(record: Record, folder: str | None) -> Iterator[Finding]:
    base = Study.from_dict(record["inputs"]["study"], folder=folder)
    for number, cell in enumerate(record["cells"], 1):
        if "result" in cell:
            verdicts = [recheck(cell["result"], allow_files=folder is not None).certificates]
            if base.replace(cell["parameters"]).to_dict() != cell["result"]["inputs"]:
                reason = "its study is not the one that its parameters give"
                other = from_another_version(record)
                verdicts.append(unknown(reason) if other else proof(False, reason))
            yield f"cell {number}", all_of(verdicts, "a replay agrees")
