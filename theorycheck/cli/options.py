"""The commands and their options."""

import re
from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Sequence
from typing import Any

from theorycheck.core.version import VERSION

_CONVENTION = "The row player minimises, and the step is 1/λ_t."
_EXIT = "Exit status: 0 holds, 1 fails, 2 bad input, 3 unknown, 70 internal error."
# Every command has these, so that one place can check and write the files.
_FILE_OPTIONS = [
    "file",
    "study",
    "plot",
    "picture",
    "report",
    "coq",
    "latex",
    "series",
    "counterexample",
    "out",
]


class _Command:
    def __init__(self, commands: _SubParsersAction, name: str, summary: str) -> None:
        description = f"{summary[0].upper()}{summary[1:]}. {_CONVENTION}"
        self.parser = commands.add_parser(name, help=summary, description=description, epilog=_EXIT)
        self.parser.set_defaults(**dict.fromkeys(_FILE_OPTIONS))
        self.flag("--json", help="print the result as JSON")

    def add(self, name: str, value: str, text: str, **more: Any) -> None:
        self.parser.add_argument(name, metavar=value, help=text, **more)

    def flag(self, *names: str, help: str) -> None:
        self.parser.add_argument(*names, action="store_true", help=help)

    def study(self) -> None:
        self.add("study", "STUDY", "a TOML file, or the name of a shipped study")
        self.add("--set", "NAME=VALUE", "change a parameter or key", action="append", default=[])

    def free(self) -> None:
        text = "free a parameter, within a range if one is given"
        self.add("--free", "NAME[=LOW..HIGH]", text, action="append", default=[])

    def run(self) -> None:
        self.study()
        self.add("--rounds", "N", "the last round to play")
        self.add("--digits", "D", "simulate in mpmath to this many digits")

    def step(self) -> None:
        self.add("--step", "FORMULA", "give the step 1/λ_t instead", nargs="?", const=True)

    def latex(self) -> None:
        self.add("--latex", "FILE.tex", "write the checks as LaTeX", nargs="?", const="-")

    def plot(self, *kinds: str) -> None:
        self.add("--plot", "FILE", "save a picture as .png, .svg or .pdf")
        self.add("--picture", "KIND", f"which one: {', '.join(kinds)}")
        self.parser.set_defaults(pictures=kinds)


def _define(commands: _SubParsersAction) -> None:
    c = _Command(commands, "verify", "check the assumptions, name the guarantee, run and fit")
    c.run()
    c.free()
    c.add("--at", "T,…", "prove a bound on the gap of every round from T on")
    c.add("--gap", "G,…", "say from which round this gap is guaranteed")
    c.add("--coq", "DIR", "write a folder in which `make` has Coq check the guarantee")
    c.add("--report", "FILE.html", "write a self-contained page")
    c.latex()
    c.plot("gap", "family", "path", "region")

    c = _Command(commands, "schedule", "decide Assumption 1 for a schedule")
    c.add("formula", "FORMULA", "λ_t; without it, t^a", nargs="?")
    c.add("--eps", "E", "the exponent of E_t: a number, oo, or a name (default: left free)")
    c.add("--q", "Q", "the exponent of the Nash sets, likewise")
    c.step()
    c.latex()
    c.plot("steps", "region")

    c = _Command(commands, "family", "decide whether a game family is decomposable")
    c.study()
    c.free()
    c.latex()
    c.plot("family", "region")

    c = _Command(commands, "nash", "find the exact Nash set of one game")
    c.add("file", "FILE", "a table, brackets or LaTeX; or .xlsx, .npy, .npz, .mat or .nfg")
    c.add("--point", "a,b,…", "also give this point's distance and projection")
    c.flag("--maximize", "--maximise", help="let the row player maximise")
    c.plot("set")

    c = _Command(commands, "simulate", "play a study")
    c.run()
    c.add("--gap", "G,…", "say when the run reaches this gap, and from when it stays")
    c.add("--series", "FILE.csv", "write every round's gap and strategy")
    c.plot("gap", "path")

    c = _Command(commands, "tune", "find the admissible schedule that keeps a gap soonest")
    c.study()
    c.free()
    c.add("--gap", "G", "the gap to stay below", required=True)
    c.add("--rounds", "N", "the round up to which it must stay there")
    c.plot("gap")

    c = _Command(commands, "fit", "fit the rate of a gap log")
    c.add("file", "FILE", "a table of rounds and gaps, or of gaps alone")
    c.add("--schedule", "FORMULA", "λ_t")
    c.step()
    c.add("--column", "NAME", "the column that holds the gaps")
    c.add("--round-column", "NAME", "the column that holds the rounds")
    c.plot("gap")

    c = _Command(commands, "falsify", "search for a counterexample to a claim")
    claims = "a theorem, such as theorem-1 (default) or theorem-b, or a rate such as o(1/lambda_t)"
    c.add("--claim", "NAME", claims, default="theorem-1")
    c.add("--games", "a,b,…", "the kinds of family to search")
    c.add("--schedules", "a,b,…", "the kinds of schedule to search")
    c.add("--method", "NAME", "the one method to search")
    c.add("--seed", "N", "the seed of the search (default: 0)", default=0)
    c.add("--examples", "N", "the most studies to try (default: 300)", default=300)
    c.add("--out", "STUDY", "write the counterexample here", dest="counterexample")

    c = _Command(commands, "sweep", "verify a study over a grid")
    c.run()
    c.add("--vary", "NAME=a,b,…", "one axis of the grid", action="append", required=True)
    c.add("--out", "DIR", "the folder for cells, sweep.csv and sweep.png", required=True)
    c.add("--gap", "G,…", "say when each cell reaches this gap, and from when it stays")
    c.add("--workers", "N", "the number of local processes (default: all cores)")
    c.add("--scheduler", "ADDRESS", "run on this Dask scheduler")
    c.plot("gap", "map", "panels")

    c = _Command(commands, "recheck", "check a saved result")
    c.add("file", "RESULT.json", "the output of any command with --json")
    c.flag("--allow-files", help="open the local files that the record names")

    c = _Command(commands, "examples", "list the shipped studies, or copy one out")
    c.add("name", "NAME", "the study to print or copy", nargs="?")
    c.add("--out", "STUDY", "copy it here", dest="copy")


def parse(argv: Sequence[str]) -> Namespace:
    summary = f"Check last-iterate guarantees in time-varying zero-sum games. {_CONVENTION}"
    parser = ArgumentParser(prog="theorycheck", description=summary, epilog=_EXIT)
    parser.add_argument("--version", action="version", version=VERSION)
    _define(parser.add_subparsers(dest="command", required=True, metavar="COMMAND"))
    # A value such as -1+t is not an option; a leading space keeps argparse from taking it for one.
    return parser.parse_args([f" {a}" if re.match(r"-(?!-|h$).", a) else a for a in argv])
