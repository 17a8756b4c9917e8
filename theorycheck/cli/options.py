"""The commands and their options."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from theorycheck import __version__

_OPTIONS: dict[str, dict[str, Any]] = {
    "study": {"metavar": "STUDY", "help": "a TOML file, or the name of a shipped study"},
    "file": {"metavar": "FILE"},
    "formula": {"metavar": "FORMULA", "nargs": "?", "help": "λ_t; without it, recommend a schedule"},
    "name": {"metavar": "NAME", "nargs": "?", "help": "the study to print or copy"},
    "--eps": {"metavar": "E", "help": "the exponent of E_t: a number, oo or a name (default: free)"},
    "--q": {"metavar": "Q", "help": "the exponent of the Nash sets, likewise"},
    "--schedule": {"metavar": "FORMULA", "help": "λ_t"},
    "--step": {"metavar": "FORMULA", "nargs": "?", "const": True, "help": "the step 1/λ_t instead"},
    "--point": {"metavar": "a,b,…", "help": "also give this point's distance and projection"},
    "--maximize --maximise": {"action": "store_true", "help": "the row player maximises"},
    "--column": {"metavar": "NAME", "help": "the column that holds the gaps"},
    "--set": {"metavar": "NAME=VALUE", "action": "append", "default": [], "help": "change a parameter or key"},
    "--rounds": {"metavar": "N", "help": "the last round to play"},
    "--digits": {"metavar": "D", "help": "simulate in mpmath to this many digits"},
    "--gap": {"metavar": "G", "help": "also say how many rounds guarantee this gap"},
    "--series": {"metavar": "FILE.csv", "help": "write every round's gap and strategy"},
    "--report": {"metavar": "FILE.html", "help": "write a self-contained page"},
    "--latex": {"metavar": "FILE.tex", "nargs": "?", "const": "-", "help": "write the checks as LaTeX"},
    "--plot": {"metavar": "FILE", "help": "save a picture as .png, .svg or .pdf"},
    "--picture": {"metavar": "KIND", "help": "which one: gap, family, path, steps, region or map"},
    "--claim": {"metavar": "NAME", "default": "theorem-1", "help": "theorem-1 (default), theorem-a to theorem-d, or a rate such as 1/lambda_t"},
    "--games": {"metavar": "a,b,…", "help": "the kinds of family to search"},
    "--schedules": {"metavar": "a,b,…", "help": "the kinds of schedule to search"},
    "--method": {"metavar": "NAME", "help": "the one method to search"},
    "--seed": {"metavar": "N", "default": 0},
    "--examples": {"metavar": "N", "default": 300, "help": "the most studies to try (default: 300)"},
    "--out:study": {"metavar": "STUDY", "dest": "study_out", "help": "write the study here"},
    "--out:folder": {"metavar": "DIR", "required": True, "help": "for cells, sweep.csv and sweep.png"},
    "--vary": {"metavar": "NAME=a,b,…", "action": "append", "required": True, "help": "one axis of the grid"},
    "--workers": {"metavar": "N", "help": "local processes (default: all cores)"},
    "--scheduler": {"metavar": "ADDRESS", "help": "run on this Dask scheduler"},
    "--json": {"action": "store_true", "help": "print the result as JSON"},
}  # fmt: skip
_RUN, _PICTURE = "study,--set,--rounds,--digits", "--plot,--picture"
_COMMANDS = {
    "verify": ("check the assumptions, name the guarantee, run and fit", f"{_RUN},--gap,--report,--latex,{_PICTURE}"),
    "schedule": ("decide Assumption 1 for a schedule", f"formula,--eps,--q,--step,--latex,{_PICTURE}"),
    "family": ("decide whether a game family is decomposable", f"study,--set,--latex,{_PICTURE}"),
    "nash": ("the exact Nash set of a .csv, .tsv, .npy or .nfg game", f"file,--point,--maximize --maximise,{_PICTURE}"),
    "simulate": ("play a study", f"{_RUN},--series,{_PICTURE}"),
    "fit": ("fit the rate of a gap log", f"file,--schedule,--step,--column,{_PICTURE}"),
    "falsify": ("search for a counterexample to a claim", "--claim,--games,--schedules,--method,--seed,--examples,--out:study"),
    "sweep": ("verify a study over a grid", f"{_RUN},--vary,--out:folder,--workers,--scheduler,{_PICTURE}"),
    "recheck": ("check a saved JSON result", "file"),
    "examples": ("list the shipped studies, or copy one out", "name,--out:study"),
}  # fmt: skip
_CONVENTION = "The row player minimises, and the step is 1/λ_t."
_EXIT = "Exit status: 0 holds, 1 fails, 2 bad input, 3 unknown."


def parse(argv: Sequence[str]) -> Namespace:
    summary = "Check last-iterate guarantees in time-varying zero-sum games."
    parser = ArgumentParser(prog="theorycheck", description=f"{summary} {_CONVENTION}", epilog=_EXIT)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, options) in _COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}. {_CONVENTION}"
        command = commands.add_parser(name, help=summary, description=description, epilog=_EXIT)
        for option in [*options.split(","), "--json"]:
            command.add_argument(*option.partition(":")[0].split(), **_OPTIONS[option])
    # A value such as -1+t is not an option; a leading space keeps argparse from taking it for one.
    return parser.parse_args([f" {a}" if re.match(r"-(?!-|h$).", a) else a for a in argv])
