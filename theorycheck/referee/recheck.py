"""Recheck a result: its certificates independently, and all the rest by doing the job again."""

import json
import os
from collections.abc import Iterator, Mapping

from theorycheck.core.errors import InputError, at, brief
from theorycheck.core.forms import Record, faults
from theorycheck.core.records import FORMAT
from theorycheck.core.verdict import Verdict, all_of, proof, unknown
from theorycheck.io.text import PathLike, read_text
from theorycheck.referee import certificates
from theorycheck.referee.certificates import Finding
from theorycheck.referee.comparison import compare, from_another_version
from theorycheck.referee.form import FORMS, Malformed, form_of, has_cases
from theorycheck.referee.replay import counterexample_finding, repeat
from theorycheck.referee.sweeps import grid_findings
from theorycheck.results.base import Result
from theorycheck.results.family import FamilyResult
from theorycheck.results.recheck import Check, RecheckResult
from theorycheck.studies.document import FileNotAllowed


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
        if fault := next(faults(record, form_of(record)), None):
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
    return RecheckResult(
        certificates=_overall(dict(record), checks),
        checks=[Check(v.status, v.basis, v.reason, check=label) for label, v in checks],
    )


def _not_allowed(error: FileNotAllowed) -> Verdict:
    return unknown(f"{error}; if you trust the record, allow that (--allow-files, allow_files=)")


def _checks(record: Record, folder: str | None) -> Iterator[Finding]:
    kind = record["kind"]
    if kind == "nash":
        yield from certificates.nash_findings(record)
    elif kind == "schedule":
        yield from certificates.schedule_findings(record)
    elif kind == "verify" and not has_cases(record):
        yield from certificates.schedule_findings(record["schedule"], record["family"])
    if '{"function":' in json.dumps(record["inputs"]):
        yield (
            "repeat",
            unknown("the study has a Python function or class, which a record cannot hold"),
        )
    elif kind == "sweep":
        yield from grid_findings(record, folder)
        for number, cell in enumerate(record["cells"], 1):
            if "result" in cell:
                whole = recheck(cell["result"], allow_files=folder is not None)
                yield f"cell {number}", whole.certificates
    elif kind == "falsify" and record["verification"]:
        yield from _checks(record["verification"], folder)
        yield "claim", counterexample_finding(record)
    else:
        yield from _replayed(record, folder)


def _replayed(record: Record, folder: str | None) -> Iterator[Finding]:
    label, scope, again = repeat(record, folder)
    if has_cases(record):
        yield label, compare(record, again.to_dict(), scope)
        return
    if isinstance(family := getattr(again, "family", again), FamilyResult):
        saved = record.get("family", record)
        # Only a split of our own is taken from the replay, and the checker adds it up again.
        split, c = family._analysis.family, family.study.family.c
        yield from certificates.family_findings(saved, split, c)
        if family.alternative is not None and "alternative" in saved:
            offered = family.alternative._analysis.family
            for name, verdict in certificates.family_findings(saved["alternative"], offered, c):
                yield f"alternative {name}", verdict
    if record["kind"] == "verify":
        yield from certificates.hypotheses_findings(record)
    yield label, compare(record, again.to_dict(), scope)


def _overall(record: Record, checks: list[Finding]) -> Verdict:
    overall = all_of([verdict for _, verdict in checks], "every check agrees with the record")
    *confirmed, _ = (verdict.proved for _, verdict in checks or [("", overall)])
    main = {"schedule": "assumption1", "family": "decomposable"}.get(record["kind"])
    is_certified = confirmed and all(confirmed) and main in dict(checks)
    if overall.status == "holds" and is_certified:
        return proof(True, "the checker confirms every proved verdict, and a replay the rest")
    return overall
