"""Do a record's job again."""

import inspect

from theorycheck.core.errors import InputError
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict, evidence
from theorycheck.evidence.claims import read_claim
from theorycheck.formula.domain import first_round, step_range
from theorycheck.formula.reading import parse
from theorycheck.games.matrix import Matrix
from theorycheck.jobs.falsify import falsify
from theorycheck.jobs.family import check_family
from theorycheck.jobs.fit import fit_windows
from theorycheck.jobs.schedule import check_schedule
from theorycheck.jobs.simulate import simulate
from theorycheck.jobs.tune import tune
from theorycheck.jobs.verify import verify
from theorycheck.referee.comparison import from_another_version
from theorycheck.referee.form import Malformed, has_cases
from theorycheck.results.base import Result
from theorycheck.results.fit import SAVED_WINDOW, saved_window
from theorycheck.results.nash import NashResult
from theorycheck.studies.study import Study
from theorycheck.theorems.guarantee import refuting
from theorycheck.theorems.premises import premises_of
from theorycheck.theorems.theorem import Conclusion


def repeat(record: Record, folder: str | None) -> tuple[str, str, Result]:
    """The name of the check, what agreement would show, and the new result."""
    kind, inputs = record["kind"], record["inputs"]
    if kind == "nash":
        matrix = Matrix.of(inputs["matrix"])
        again = NashResult(matrix, maximize=inputs["maximize"], point=inputs["point"])
        return "repeat", "exact arithmetic finds the same set again, so no vertex is missing", again
    if kind == "schedule":
        scope = "the same prover gives the same verdicts"
        return "repeat", scope, check_schedule(inputs["formula"], eps=inputs["eps"], q=inputs["q"])
    if kind == "fit":
        for numbers in inputs["windows"]:
            if len(numbers) != len(SAVED_WINDOW) or None in (*numbers[:2], numbers[3]):
                raise Malformed(f"a window has {len(numbers)} numbers, or lacks a round")
        windows = tuple(map(saved_window, inputs["windows"]))
        scope = "the recorded window maxima give the same fit; the log itself is not in the record"
        return "repeat", scope, fit_windows(windows, parse(inputs["schedule"]))
    if kind == "falsify":
        if not inputs.keys() <= inspect.signature(falsify).parameters.keys() - {
            "progress",
            "studies",
            "assume",
        }:
            raise Malformed("record.inputs has a key that is no option of the search")
        return "repeat", "the same search again finds nothing", falsify(**inputs)
    if kind == "tune":
        given = Study.from_dict(inputs["study"], folder=folder)
        tuned = tune(given, gap=inputs["gap"], rounds=inputs["rounds"])
        return "replay", "the same search finds the same schedules", tuned
    study = Study.from_dict(inputs, folder=folder)
    if has_cases(record) != bool(study.free) and kind != "simulate":
        raise Malformed("it has cases if and only if its study has free parameters")
    if study.free and kind == "verify":
        return "repeat", "the same provers give the same cases", verify(study)
    if kind == "family":
        scope = "the same prover gives the same verdicts and exponents"
        return "repeat", scope, check_family(study)
    run = record["run"] if kind == "verify" else record
    _require_the_same_start(record, run, study)
    horizon = {"rounds": run["rounds"], "digits": run["digits"]}
    scope = f"a replay of all {run['rounds']:,} rounds gives the same gaps"
    gaps = [item["gap"] for item in run.get("reached") or record.get("rounds_needed", ())]
    if kind == "simulate":
        return "replay", scope, simulate(study, gaps=gaps, **horizon)
    marks = [item["at"] for item in record.get("bounds", ())]
    marks += [item["by"] for item in record.get("some_round", ())]
    scope += ", and the provers the same verdicts"
    return "replay", scope, verify(study, gaps=gaps, at=marks, **horizon)


def _require_the_same_start(record: Record, run: Record, study: Study) -> None:
    """Version 0.1.0 began after the last step of 0, wherever that was."""
    schedule, first = study.learner.schedule, run.get("first_round")
    is_after_a_zero = step_range(schedule).first != first == first_round(schedule, positive=True)
    if is_after_a_zero and from_another_version(record) and not step_range(schedule).ends:
        raise InputError("its run began after a step of 0, which is now played")


def counterexample_finding(record: Record) -> Verdict:
    """The search is not repeated, so its counts are not confirmed; its counterexample is enough."""
    shown, inputs = record["verification"], record["inputs"]
    claim = read_claim(inputs.get("claim"), any_players="opponent" in inputs)
    study = Study.from_dict(shown["inputs"], folder=None)
    rate = study.document["run"].get("rate")
    known = premises_of(study.family, study.match)
    is_refuted = (
        refuting(known) is not None
        if claim.rate is None
        else shown.get("claim", {}).get("basis") == "proof"
    )
    facts = {
        "its study is the one verified": record["study"] == shown["inputs"],
        "it is about the claim": rate == claim.rate
        and (record.get("statement") == claim.theorem.statement or from_another_version(record)),
        "it meets the hypotheses": claim.theorem.applies(known),
        "it breaks the conclusion": shown.get("claim", shown["theorem"])["status"]
        == ("holds" if claim.theorem.conclusion is Conclusion.FAILURE else "fails"),
        "that is the verdict": (record["claim"]["status"], record["claim"]["basis"])
        in [("fails", "evidence"), *[("fails", "proof")] * is_refuted],
    }
    if false := [fact for fact, true in facts.items() if not true]:
        return evidence(False, f"of the counterexample it is not true that {false[0]}")
    return evidence(True, "the counterexample meets the claim's hypotheses, and breaks it")
