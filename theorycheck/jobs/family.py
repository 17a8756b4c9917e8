"""The family check of a study."""

from dataclasses import replace
from typing import Any

from theorycheck.families.check import check
from theorycheck.families.result import FamilyResult
from theorycheck.studies.study import as_study


def check_family(study: Any) -> FamilyResult:
    """Is the study's split C_t = A_t + E_t decomposable? Given C_t alone, find a split."""
    study = as_study(study)
    result = check(study.family)
    return replace(result, study=study, notes=(*study.files.notes, *result.notes))
