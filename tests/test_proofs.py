import runpy

import pytest
from conftest import ROOT

FILES = sorted(path for path in (ROOT / "proofs").glob("*.py") if path.stem != "machine")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_step_holds_and_rejects_its_false_variant(path, monkeypatch):
    monkeypatch.syspath_prepend(path.parent)
    proof = runpy.run_path(path)
    assert all(word in proof["__doc__"] for word in ("Statement.", "Proof.", "Machine:", "Prose:"))
    outcomes = {step.__name__: (bool(step()), bool(step(wrong=True))) for step in proof["STEPS"]}
    assert outcomes and outcomes == dict.fromkeys(outcomes, (True, False))
