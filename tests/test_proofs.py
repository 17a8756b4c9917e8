import re
import runpy

import pytest
from conftest import ROOT

FILES = sorted(path for path in (ROOT / "proofs").glob("*.py") if path.stem != "machine")


WRITTEN = FILES + sorted(set((ROOT / "proofs").glob("*.md")) - {ROOT / "proofs/lemmas.md"})


@pytest.mark.parametrize("path", WRITTEN, ids=lambda path: path.stem)
def test_each_proof_names_what_coq_checks(path):
    text = path.read_text("utf-8")
    assert "Statement." in text and "Proof." in text
    claim = re.search(r"(?ms)^Coq: (.*?)(^Machine:|\Z)", text)[1]
    files = re.findall(r"coq/\w+\.v", claim)
    library = "".join((ROOT / "proofs" / name).read_text("utf-8") for name in files)
    names = re.findall(r"`(\w+)`", claim)
    assert names or "prose only" in claim
    assert all(re.search(rf"(Theorem|Lemma) {name}\b", library) for name in names)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_step_holds_and_rejects_its_false_variant(path, monkeypatch):
    monkeypatch.syspath_prepend(path.parent)
    proof = runpy.run_path(path)
    outcomes = {step.__name__: (bool(step()), bool(step(wrong=True))) for step in proof["STEPS"]}
    assert outcomes and outcomes == dict.fromkeys(outcomes, (True, False))
