"""The notebooks, and the examples in the README and docs/, run as they are written."""

import doctest
import json
import re
import shlex

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient

import theorycheck as tc
from docs.generate import PAGES as GENERATED

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = [page for page in PAGES if re.search("```(console|pycon|toml)", page.read_text("utf-8"))]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
@pytest.mark.long
def test_examples(page, cli, tmp_path):
    """A toml block is saved under the name on its first line. In shown output, … is any text."""
    names = {}
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language == "toml":
            name = text.split()[1]
            (tmp_path / name).write_text(text, "utf-8")
            assert cli("family", name)[0] == 0
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names = test.globs
        elif language == "console":
            for command, *shown in map(str.splitlines, text.split("$ theorycheck ")[1:]):
                command, _, target = command.partition(" > ")
                status, out, err = cli(*shlex.split(command))
                assert status != 2, err
                if target:
                    (tmp_path / target).write_text(json.dumps(out))
                    continue
                for line in shown:
                    pattern = ".*".join(map(re.escape, " ".join(line.split()).split("…")))
                    assert re.search(pattern, " ".join(out.split())), (command, line)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_headings():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8")):
            assert anchor in anchors(page.parent / file if file else page), (page.name, anchor)


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda p: p.stem)
@pytest.mark.long
def test_notebooks(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = re.sub(r"(?m)^ROUNDS = .*", "ROUNDS = 2000", cell.source)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("name", GENERATED)
def test_generated_pages_are_current(name):
    assert (ROOT / "docs" / name).read_text("utf-8") == GENERATED[name](), "run docs/generate.py"


def test_the_code_cites_every_lemma_and_no_other():
    written = re.findall(r"^### (.+)", (ROOT / "proofs/lemmas.md").read_text("utf-8"), re.MULTILINE)
    source = "".join(file.read_text("utf-8") for file in (ROOT / "theorycheck").rglob("*.py"))
    assert set(re.findall(r'Lemma\s"([^"]+)"', source)) == set(written)


def test_the_citation_has_this_version():
    assert f"\nversion: {tc.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
