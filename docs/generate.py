"""Write the pages that are read off the code: python docs/generate.py"""

import ast
import inspect
import re
import textwrap
from itertools import pairwise
from pathlib import Path

import theorycheck as tc
from theorycheck.theorems.catalog import theorems

NOTICE = "<!-- Written by docs/generate.py; edit the code instead. -->"
TYPES = {
    "Formula": "Text in the [grammar](studies.md#formulas), a number, or a SymPy expression",
    "MatrixLike": "A list of rows, a NumPy array, a SymPy matrix or a data frame",
    "GameLike": "Any [form of a game](studies.md#forms-of-a-game)",
    "StudyLike": "A `Study`, its path, the name of a shipped one, or its sections as a dict",
    "PointLike": "One number for each row",
    "PathLike": "A string or a path",
    "Progress": "A function of how much is done, and of the total or None",
    "Json": "What `json` reads and writes",
    "t": "The round, as a SymPy symbol",
}


def cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def table(header, rows):
    lines = [header, ["---"] * len(header), *([cell(part) for part in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def theorems_page():
    parts = ["# Theorems", NOTICE, "The [setting](mathematics.md) has the notation."]
    hypotheses = {}
    for theorem in theorems():
        hypotheses |= {one.name: one.statement for one in theorem.hypotheses}
        proof = f"[{theorem.proof}](../proofs/{theorem.proof})"
        rows = [
            ("Assumes", "; ".join(one.name for one in theorem.hypotheses)),
            ("Concludes", theorem.conclusion.text + theorem.addendum),
            *(
                (f"In finitely many rounds: {one.name}", one.statement)
                for one in theorem.inequalities
            ),
            ("Source", theorem.source),
            ("Proof", proof if theorem.proof else "None: there are counterexamples"),
            *[("Coq", f"`{theorem.coq}`" if theorem.coq else "Prose only")] * bool(theorem.proof),
            ("Attack it", f"`theorycheck falsify --claim {theorem.key}`"),
        ]
        statement = theorem.statement[0].upper() + theorem.statement[1:]
        parts += [
            f"## {theorem.name[0].upper()}{theorem.name[1:]}",
            f"{statement}.",
            table(["", ""], rows),
        ]
    return (
        "\n\n".join([*parts, "## Hypotheses", table(["Name", "Says"], hypotheses.items())]) + "\n"
    )


def definition(thing):
    source = textwrap.dedent(inspect.getsource(thing))
    return ast.parse(source).body[0]


def signature(node, name):
    arguments = re.sub(r"^(self|cls|draw: st.DrawFn)(, )?", "", ast.unparse(node.args))
    arguments = re.sub(r", \*\*\w+: Never", "", arguments)
    arguments = re.sub(r"=(?=\S)", " = ", arguments)
    returns = "" if node.name == "__init__" else f" -> {ast.unparse(node.returns)}"
    return f"{name}({arguments}){returns}"


def function_section(name, node):
    code = textwrap.fill(signature(node, name), 100, subsequent_indent="    ")
    return [f"### `{name}`", f"```python\n{code}\n```", ast.get_docstring(node) or ""]


def members(node):
    """A field is documented by the string after it, and only documented members are public."""
    for one, after in pairwise([*node.body, None]):
        if isinstance(one, ast.AnnAssign) and isinstance(after, ast.Expr):
            yield f"`{one.target.id}: {ast.unparse(one.annotation)}`", after.value.value
        elif isinstance(one, ast.FunctionDef) and one.name[0] != "_" and ast.get_docstring(one):
            is_property = any("property" in ast.unparse(item) for item in one.decorator_list)
            shown = f"{one.name}: {ast.unparse(one.returns)}"
            yield f"`{shown if is_property else signature(one, one.name)}`", ast.get_docstring(one)


def class_section(name, cls):
    parts = [f"### `{name}`", inspect.cleandoc(cls.__doc__)]
    if cls is tc.Study:
        parts.insert(1, function_section(name, definition(cls.__init__))[1])
    own = [base for base in cls.__mro__ if base.__module__.startswith("theorycheck")]
    shown = [cls, *(base for base in own[1:] if base not in (tc.Result, tc.Verdict))]
    rows = [row for base in shown for row in members(definition(base))]
    return parts + [table(["Member", "Meaning"], rows)] * bool(rows)


def api_page():
    public = {name: getattr(tc, name) for name in sorted(tc.__all__) if name not in TYPES}
    parts = ["# API reference", NOTICE, "All names belong to `import theorycheck as tc`."]
    parts.append("## Functions")
    for name in (name for name, thing in public.items() if inspect.isfunction(thing)):
        parts += function_section(name, definition(public[name]))
    parts += ["## Inputs", table(["Name", "Is"], ((f"`{k}`", v) for k, v in TYPES.items()))]
    parts.append("## Classes")
    for name in (name for name, thing in public.items() if inspect.isclass(thing)):
        parts += class_section(name, public[name])
    parts.append("## `theorycheck.testing`")
    for name in tc.testing.__all__:
        module = ast.parse(inspect.getsource(inspect.getmodule(getattr(tc.testing, name))))
        node = next(node for node in module.body if getattr(node, "name", None) == name)
        parts += function_section(name, node)
    return "\n\n".join(parts) + "\n"


PAGES = {"theorems.md": theorems_page, "api.md": api_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        Path(__file__).with_name(file).write_text(page(), "utf-8")
