"""The family check of a study."""

from dataclasses import replace

from theorycheck.certify.families import certify_family
from theorycheck.families.check import check
from theorycheck.results.family import FamilyResult
from theorycheck.studies.study import StudyLike, as_study


def check_family(study: StudyLike) -> FamilyResult:
    """Is the study's split C_t = A_t + E_t decomposable? Given C_t alone, find a split."""
    study = as_study(study)
    found = certify_family(check(study.family), study.family.c)
    notes = (*study.files.notes, *found.notes)
    return FamilyResult(study=study, analysis=replace(found, notes=notes))
