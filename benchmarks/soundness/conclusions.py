"""The theorems against each other, and against the studies whose truth is known."""

from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

from benchmarks import known
from theorycheck.studies.beyond import any_studies
from theorycheck.theorems.catalog import theorems
from theorycheck.theorems.premises import premises_of
from theorycheck.theorems.theorem import BEYOND, Conclusion


def _conclusions(study):
    """Every theorem is tried, and not only the first that applies."""
    premises = premises_of(study.family, study.match)
    return {one.conclusion for one in theorems() if one.proof and one.applies(premises)}


def exclusive(rng):
    drawn = []

    @seed(rng.getrandbits(64))
    @settings(max_examples=3, database=None, derandomize=False, phases=[Phase.generate])
    @given(any_studies(st.sampled_from(BEYOND.methods)))
    def draw(study):
        drawn.append(study)

    draw()
    found = _conclusions(drawn[-1]) - {Conclusion.DENSITY_ONE}
    return ("unknown", "right", "wrong")[len(found)], drawn[-1].to_dict()


def against_the_truth(rng):
    *_, case = known.studies(rng.getrandbits(32), rng.randint(1, len(known.KINDS)))
    found = _conclusions(case.study) - {Conclusion.DENSITY_ONE}
    right = {Conclusion.LAST_ITERATE if case.holds else Conclusion.FAILURE}
    outcome = "right" if found == right else "wrong" if found else "unknown"
    return outcome, (case.kind, case.study.to_dict())
