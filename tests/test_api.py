"""The public names: their types, and their agreement with the JSON."""

import ast
import dataclasses
import inspect
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import numpy as np
import pytest
import sympy as sp
from conftest import PENNIES, ROOT

import theorycheck as tc
from theorycheck import testing
from theorycheck.asymptotics import branches
from theorycheck.core.budget import within

STUDY = tc.Study(C=[["1 + 1/t", 0], [0, 1]], schedule="t^0.75", rounds=300, rate="1/sqrt(t)")
RESULTS = {
    "schedule": lambda: tc.check_schedule(eps=1, q=1),
    "nash": lambda: tc.nash_set(PENNIES, point=[1, 0]),
    "family": lambda: tc.check_family(tc.Study(A=[["(2 + (-1)^t)/t", 0], [0, "2/t"]])),
    "sampled": lambda: tc.check_family(tc.Study(A=lambda t: [[1 + 1 / t, 0], [0, 1]])),
    "simulate": lambda: tc.simulate(STUDY.replace(method="ogda")),
    "fit": lambda: tc.fit_rate(np.arange(1.0, 999) ** -0.6, schedule="t^0.7"),
    "verify": lambda: tc.verify(STUDY),
    "falsify": lambda: tc.falsify("theorem-a", examples=1),
    "sweep": lambda: tc.sweep(STUDY, {"method": ["none"]}),
    "recheck": lambda: tc.recheck(tc.nash_set(PENNIES)),
}


def missing(value, saved, place):
    """The keys of the JSON that the object lacks, at any depth."""
    if isinstance(saved, list) and isinstance(value, list | tuple):
        for item, part in zip(value, saved):
            yield from missing(item, part, place)
    elif isinstance(saved, dict) and not isinstance(value, dict | tc.Study):
        for key, part in saved.items():
            if not hasattr(value, key):
                yield f"{place}.{key}"
            else:
                yield from missing(getattr(value, key), part, f"{place}.{key}")


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.long
def test_every_key_is_an_attribute(name):
    result = RESULTS[name]()
    assert type(result) is getattr(tc, type(result).__name__)
    assert list(missing(result, result.to_dict(), name)) == []


def test_like_things_have_like_types():
    verified, sampled = tc.verify(STUDY), RESULTS["sampled"]()
    exponents = verified.schedule.eps, verified.family.eps, sampled.q, *sampled.limit_point
    assert all(isinstance(exponent, sp.Expr) for exponent in exponents)
    assert verified.schedule.formula == tc.t ** sp.Rational(3, 4)
    for digits in (None, 30):
        run = tc.simulate(STUDY, digits=digits)
        assert isinstance(run.x, np.ndarray) and run.x.shape == (2,)


def test_no_public_signature_says_any():
    public = [getattr(module, name) for module in (tc, tc.testing) for name in module.__all__]
    functions = list(filter(inspect.isfunction, public))
    for cls in filter(inspect.isclass, public):
        members = (
            getattr(m, "fget", m) for n, m in vars(cls).items() if n[0] != "_" or "init" in n
        )
        functions += filter(inspect.isfunction, members)
    assert len(functions) > 60
    # A certificate is JSON, whose form depends on its kind.
    signatures = (re.sub(r"certificate: .*?\]", "", str(inspect.signature(f))) for f in functions)
    assert [text for text in signatures if re.search(r"\bAny\b", text)] == []


def test_results_are_built_by_keyword():
    fields = (
        f for cls in (tc.ScheduleResult, tc.RunResult, tc.Window) for f in dataclasses.fields(cls)
    )
    assert all(field.kw_only for field in fields)


SCRIPT = """
import numpy as np
import theorycheck as tc
from theorycheck import testing

def game(t: int) -> list[list[float]]:
    return [[1 + 1 / t, 0], [0, 1]]

study = tc.Study(A=game, E=np.zeros((2, 2)), schedule=tc.t**0.75, start=[0.5, "1/2"], rounds=99)
result: tc.VerifyResult = tc.verify(study.replace(method="pgd"), gaps=[0.1])
proved: bool = result.theorem.proved and result.family.decomposable.status == "holds"
late: float = result.run.windows[-1].max_gap + float(result.run.x[0])
horizons: list[int | None] = [item.rounds for item in result.rounds_needed]
distance: float = tc.nash_set([[1, -1], [-1, "1/2"]]).distance([1, 0])
errors = [cell.get("error") for cell in tc.sweep("paper", {"alpha": [0.6]}).cells]
result.plot(kind="gap").set_title(testing.assert_rate(study).guarantee)
tc.Study(A="P", shedule="t")  # wrong
tc.verify(study).theorems  # wrong
tc.simulate(study, rounds="many")  # wrong
tc.verfy  # wrong
"""


@pytest.mark.long
def test_a_users_script_passes_mypy_strict(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", ROOT / ".mypy_cache/user"]
    checked = subprocess.run([*command, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    flagged = set(map(int, re.findall(r"^script.py:(\d+): error", checked.stdout, re.MULTILINE)))
    wrong = {n for n, line in enumerate(SCRIPT.split("\n"), 1) if line.endswith("# wrong")}
    assert flagged == wrong and checked.stdout.count(": error") == len(wrong), checked.stdout


def test_a_bug_is_not_an_unknown(monkeypatch):
    monkeypatch.setattr(branches, "periodic_atoms", lambda exprs: len(None))
    with pytest.raises(TypeError):
        tc.check_schedule("t^0.71", eps=1, q=1)


def test_waiting_uses_up_no_budget():
    assert (
        within(0.05, lambda: subprocess.call([sys.executable, "-c", "import time; time.sleep(.3)"]))
        == 0
    )


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions count too. Only two files load a module by its name."""
    graph, by_name = {}, set()
    for file in (ROOT / "theorycheck").rglob("*.py"):
        name = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        graph[name] = set()
        for node in ast.walk(ast.parse(text := file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module != name:
                graph[name] |= {f"{node.module}.{alias.name}" for alias in node.names}
                graph[name] |= {node.module}
            elif isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
        by_name |= {name} if re.search(r"import_module\(|globals\(\)", text) else set()
    TopologicalSorter(graph).prepare()
    assert by_name == {"theorycheck", "theorycheck.theorems.catalog"}


@pytest.mark.parametrize("module", [tc, testing])
def test_every_public_signature_can_be_inspected(module):
    """Editors and notebooks evaluate the annotations to show them."""
    public = [getattr(module, name) for name in module.__all__]
    functions = list(filter(inspect.isfunction, public))
    for kind in filter(inspect.isclass, public):
        methods = inspect.getmembers(kind, inspect.isfunction)
        functions += [f for name, f in methods if name == "__init__" or name[0] != "_"]
    assert functions and all(str(inspect.signature(f)).startswith("(") for f in functions)
