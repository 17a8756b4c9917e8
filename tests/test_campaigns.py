"""A seeded slice of each long campaign in benchmarks/."""

import pytest

from benchmarks import calibration, known, runs
from benchmarks.soundness import CAMPAIGNS, audit


# Two campaigns are property tests of their own.
@pytest.mark.long
@pytest.mark.parametrize("name", sorted(CAMPAIGNS.keys() - {"parameters", "bounds"}))
def test_the_provers_agree_with_their_oracles(name):
    tally = audit(name, {"values": 150, "games": 40}.get(name, 10), seed=1)
    assert tally["wrong"] == tally["traceback"] == 0 and tally["right"] > tally["unknown"]


@pytest.mark.long
def test_the_fit_of_sequences_with_a_known_rate():
    wrong, decided, covered = calibration.score(calibration.cases(7, 72), calibration.ours)
    assert wrong == 0 and decided >= 0.9 and covered >= 0.9


@pytest.mark.long
def test_the_fit_of_each_kind_of_study():
    tally = runs.score(known.studies(3, len(known.KINDS)), [10**3, 10**5])
    assert tally["verify", 10**3, "wrong"] == tally["verify", 10**5, "wrong"] == 0
    assert tally["verify", 10**5, "decided"] > tally["clear"] / 2
