"""Results are data: whatever reads them follows a new file."""

import numpy as np
import pytest
from conftest import PENNIES, ROOT, RPS
from hypothesis import given

import theorycheck as tc
from theorycheck import testing
from theorycheck.theorems import results
from theorycheck.theorems.catalog import theorems

NEW = """
from theorycheck.core.verdict import proof
from theorycheck.theorems.hypotheses import STANDING
from theorycheck.theorems.theorem import Conclusion, Theorem, hypothesis

@hypothesis("two rows", "The learner has two rows.")
def two_rows(study):
    return proof(len(study.match.learner.start) == 2, "there are two rows")

THEOREM = Theorem(
    name="Theorem Z", statement="two rows are enough", source="a test", proof="none.py",
    hypotheses=(*STANDING, two_rows), conclusion=Conclusion.LAST_ITERATE,
)
"""


def test_adding_a_theorem_is_adding_a_file(tmp_path, monkeypatch):
    (tmp_path / "theorem_z.py").write_text(NEW)
    monkeypatch.setattr(results, "__path__", [*results.__path__, str(tmp_path)])
    keys = {"matrices": {"P": PENNIES, "R": RPS}, "schedule": "t^0.75", "rounds": 50}
    result = tc.verify(tc.Study(A="P sin(sqrt(t))", **keys))
    assert result.guarantee_details.rests_on == ("Theorem Z",)
    assert "there are two rows" in result.theorem.reason
    result.save_report(tmp_path / "report.html")
    assert "The learner has two rows." in (tmp_path / "report.html").read_text("utf-8")
    missing = tc.verify(tc.Study(A="R sin(sqrt(t))", **keys)).guarantee_details.missing
    assert "two rows, for Theorem Z" in missing
    search = tc.falsify("theorem-z", games="fixed", schedules="power", examples=2)
    assert search.statement == "two rows are enough"


@pytest.mark.parametrize("theorem", theorems(), ids=lambda theorem: theorem.key)
def test_a_result_that_guarantees_has_a_proof_and_an_inequality(theorem):
    if theorem.proof is None:
        assert theorem.key == "theorem-1"
    else:
        assert theorem.inequalities and theorem.name in (ROOT / "proofs" / theorem.proof).read_text(
            "utf-8"
        )


@given(testing.studies(method="hedge"))
def test_hedge_contracts(study):
    testing.assert_contraction(study)


def test_the_contraction_is_more_than_a_bounded_divergence():
    study = tc.Study(A=PENNIES, schedule="100", start=[0.7, 0.3])
    with pytest.raises(AssertionError, match=r"inequality \(D\)"):
        testing.assert_contraction(study, lambda x, matrix, eta: np.array([0.7, 0.3]))
