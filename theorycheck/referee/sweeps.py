"""Is a sweep's record that of its grid?"""

from collections.abc import Iterator
from itertools import product

from theorycheck.core.errors import InputError, brief
from theorycheck.core.forms import Record
from theorycheck.core.verdict import Verdict, proof, unknown
from theorycheck.jobs.verify import verify
from theorycheck.referee.certificates import Finding
from theorycheck.studies.document import FileNotAllowed
from theorycheck.studies.study import Study

_CRASHES = ("the worker failed", "the cell ", "interrupted")


def grid_findings(record: Record, folder: str | None) -> Iterator[Finding]:
    vary, cells = record["inputs"]["vary"], record["cells"]
    lists = all(isinstance(values, list) for values in vary.values())
    settings = (dict(zip(vary, values)) for values in product(*vary.values()))
    recorded = [*(cell["parameters"] for cell in cells), None]
    if not lists or not all(one == next(settings, None) for one in recorded):
        yield "grid", proof(False, "the cells are not those of the grid")
        return
    base = Study.from_dict(record["inputs"]["study"], folder=folder)
    for number, cell in enumerate(cells, 1):
        if verdict := _fault(base, cell):
            yield f"cell {number}", verdict[0]


def _fault(base: Study, cell: Record) -> list[Verdict]:
    try:
        study = base.replace(cell["parameters"])
        if "result" not in cell:
            verify(study)
    except FileNotAllowed:
        raise
    except InputError as error:
        return [unknown(f"this version refuses its study: {error}")] * ("result" in cell)
    if "result" in cell:
        is_its_own = study.to_dict() == cell["result"]["inputs"] and "error" not in cell
        return [proof(False, "its study is not the one that its parameters give")] * (
            not is_its_own
        )
    reason = f"it records the error '{brief(cell.get('error'))}', but has a result"
    return [
        unknown(reason) if str(cell.get("error")).startswith(_CRASHES) else proof(False, reason)
    ]
