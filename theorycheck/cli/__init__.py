"""The command line. Results go to standard output; progress and messages to standard error."""

import io
import json
import os
import sys
import traceback
from argparse import Namespace
from collections.abc import Sequence

from theorycheck.cli import commands
from theorycheck.cli.options import parse
from theorycheck.core.errors import InputError
from theorycheck.core.files import check_writable, write
from theorycheck.core.result import Result

# EX_SOFTWARE of sysexits.h. Python's own status for an exception is 1, which here means "fails".
INTERNAL_ERROR = 70


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 1 if a deciding verdict fails, else 3 if one is unknown, or 0.

    Bad input gives 2, and an internal error 70.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        _check_destinations(args)
        if (result := getattr(commands, args.command)(args)) is None:
            return 0
        statuses = {verdict.status for verdict in result.deciding()}
        _deliver(result, args)
    except InputError as error:
        print(f"theorycheck: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception:
        traceback.print_exc()
        print(
            "theorycheck: internal error. This is a fault of the program, and not a verdict; "
            "please report it with the traceback above",
            file=sys.stderr,
        )
        return INTERNAL_ERROR
    return 1 if "fails" in statuses else 3 if "unknown" in statuses else 0


def _check_destinations(args: Namespace) -> None:
    for option in ("plot", "report", "latex", "series", "study_out"):
        if (path := getattr(args, option, None)) and path != "-":
            check_writable(path)
    if getattr(args, "latex", None) == "-" and args.json:
        raise InputError("--json and --latex both want standard output; give --latex a file")
    if getattr(args, "plot", None):
        from theorycheck.present.plots import picture_format

        picture_format(args.plot)


def _deliver(result: Result, args: Namespace) -> None:
    latex = getattr(args, "latex", None)
    if args.json:
        print(json.dumps(result.to_dict(), indent=1, allow_nan=False), flush=True)
        for part in (result, *(getattr(result, name, None) for name in ("schedule", "run"))):
            for note in getattr(part, "notes", ()):
                print(f"note: {note}", file=sys.stderr)
    elif latex == "-":
        print(result.to_latex(), end="")
    else:
        from theorycheck.present.terminal import show

        show(result)
    if latex and latex != "-":
        write(latex, result.to_latex())
    if getattr(args, "plot", None):
        result.save_plot(args.plot, kind=args.picture)
    if getattr(args, "report", None):
        result.save_report(args.report)  # type: ignore[attr-defined]
