"""Disable each guard of the provers in turn, and see whether a test notices.

python -m benchmarks.mutation [PART OF A FILE NAME]

A guard is a condition on which a prover gives up, or a use of one of the CHECKS. All guards are
instrumented at import. A first pass notes the tests in which each one changes the course of the
program; only those are run without it. Each run is a forked process, so this needs a Unix.
"""

import ast
import multiprocessing
import sys
import time
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

PACKAGE = Path(__file__).resolve().parent.parent / "theorycheck"
PROVERS = {
    "asymptotics": "branches crosscheck expansion growth independence monotone series size tail "
    "wobbles",
    "families": "check clauses",
    "families/prove": "clusters degenerate germs prover regimes structure",
    "games": "solve",
    "schedules": "conditions region schedule",
    "theorems": "assumption hypotheses standing",
}
FILES = [
    PACKAGE / folder / f"{name}.py" for folder, names in PROVERS.items() for name in names.split()
]
# Elsewhere only the CHECKS count.
OTHER_FILES = [PACKAGE / "dynamics/kernels/fast/engine.py", *PACKAGE.glob("theorems/results/*.py")]
# Methods, functions and attributes, each with the answer that lets an argument go on.
CHECKS = {
    **dict.fromkeys(["recurs", "dense", "meets", "takes", "_is_nearly_smooth", "_saddle"], True),
    **dict.fromkeys(["nondegenerate", "persistent", "whole_is_all", "can_move_into_e"], True),
    "crosscheck": None,
    "over": 0.0,
}
# These conditions only save work: a later guard gives the same answer without them.
SHORTCUTS = {
    "count > most_cells",
    "seen not in (POSITIVE, NEGATIVE)",
    "max(shares) < fmpq(1, 1 << 40)",
    "not sampling",
    "rows * columns > _LARGEST",
}
TESTS = ["guards", "schedules", "families", "nash", "certainty", "traps", "verdicts"]
TESTS += ["conclusions", "hard_families", "parameters", "large", "opponents", "numbers"]
SECONDS = 60

guards = []
disabled, active = None, set()


def guard(number, value, neutral):
    """What an instrumented guard evaluates to."""
    if number == disabled:
        return neutral
    try:
        found = value()
    except Exception:
        active.add(number)
        raise
    if bool(found) != bool(neutral):
        active.add(number)
    return found


def gives_up(statement):
    text = ast.unparse(statement)
    if isinstance(statement, ast.Raise):
        return any(name in text for name in ("Undecided", "Shallow", "NotReal", "doubt"))
    return text in ("return", "return None", "return False", "return {}") or "unknown(" in text


class Instrument(ast.NodeTransformer):
    def __init__(self, path):
        self.path = path

    def wrap(self, node, neutral):
        if ast.unparse(node) in SHORTCUTS:
            return node
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            return self.visit(node)  # it binds a name that later lines need
        guards.append((f"{self.path.relative_to(PACKAGE)}:{node.lineno}", ast.unparse(node)))
        call = f"__guard__({len(guards) - 1}, lambda: ({ast.unparse(node)}), {neutral})"
        return ast.copy_location(ast.parse(call, mode="eval").body, node)

    def visit_If(self, node):
        if not (self.path in FILES and len(node.body) == 1 and gives_up(node.body[0])):
            return self.generic_visit(node)
        is_or = isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.Or)
        reasons = [self.wrap(part, False) for part in (node.test.values if is_or else [node.test])]
        node.test = ast.BoolOp(ast.Or(), reasons) if is_or else reasons[0]
        return node

    def visit_Call(self, node):
        name = getattr(node.func, "attr", getattr(node.func, "id", None))
        is_check = name in CHECKS and (name != "over" or self.path in OTHER_FILES)
        return self.wrap(node, CHECKS[name]) if is_check else self.generic_visit(node)

    def visit_Attribute(self, node):
        is_check = node.attr in CHECKS and isinstance(node.ctx, ast.Load)
        return self.wrap(node, CHECKS[node.attr]) if is_check else self.generic_visit(node)


def instrument():
    plain = SourceFileLoader.get_code
    code = {}
    for path in FILES + OTHER_FILES:
        tree = Instrument(path).visit(ast.parse(path.read_text("utf-8")))
        code[path] = compile(ast.unparse(ast.fix_missing_locations(tree)), path, "exec")
    SourceFileLoader.get_code = lambda self, name: code.get(Path(self.path)) or plain(self, name)
    sys.modules["builtins"].__guard__ = guard


def forked(item, without=None):
    """Whether the test passes, and the guards that acted in it. Caches start empty each time."""
    receiver, sender = multiprocessing.Pipe(False)

    def run():
        global disabled
        disabled = without
        active.clear()
        sender.send((not any(r.failed for r in runtestprotocol(item, log=False)), active))

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    answer = receiver.recv() if receiver.poll(SECONDS) else (False, set())
    child.kill()
    child.join()
    return answer


class Campaign:
    def __init__(self, wanted):
        self.chosen = [number for number, (place, _) in enumerate(guards) if wanted in place]
        self.survivors = []

    def pytest_runtestloop(self, session):
        left = set(self.chosen)
        for item in session.items:
            start = time.perf_counter()
            passed, acted = forked(item)
            assert passed, f"{item.nodeid} fails with every guard in place"
            # A slow test is not worth repeating for each guard.
            if time.perf_counter() - start < 3 or "guards" in item.nodeid:
                left -= {number for number in acted & left if not forked(item, number)[0]}
            if not left:
                break
        self.survivors = [guards[number] for number in sorted(left)]
        return True


def main(wanted=""):
    instrument()
    import theorycheck.jobs.verify  # noqa: F401  (once, and not in each process)

    campaign = Campaign(wanted)
    status = pytest.main(["-qq", *(f"tests/test_{name}.py" for name in TESTS)], [campaign])
    for place, text in campaign.survivors:
        print(f"{place}: no test needs `{text}`")
    print(f"{len(campaign.chosen)} guards, of which {len(campaign.survivors)} are not tested")
    return status or bool(campaign.survivors)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
