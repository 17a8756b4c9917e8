"""The family check of a study."""

from dataclasses import replace

from theorycheck.certify.families import certify_family
from theorycheck.families.check import check
from theorycheck.results.family import FamilyResult
from theorycheck.studies.study import StudyLike, as_study


def check_family(study: StudyLike) -> FamilyResult:
    """Is the study's split C_t = A_t + E_t decomposable? Given C_t alone, find a split.

    With free parameters, the result has the `region` in which it is, and their `cases`.
    """
    study = as_study(study)
    if study.free:
        from theorycheck.results.regions import FamilyRegion
        from theorycheck.theorems.cases import family_cases

        return FamilyRegion(study, family_cases(study.family, study.free))
    found = certify_family(check(study.family), study.family.c)
    notes = (*study.files.notes, *found.notes)
    return FamilyResult(study=study, analysis=replace(found, notes=notes))
