"""The command line. Results go to standard output; progress and messages to standard error."""

import json
import sys
import traceback
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from theorycheck.cli import commands, streams
from theorycheck.cli.destinations import check_destinations
from theorycheck.cli.options import parse
from theorycheck.core.errors import InputError, NotCovered
from theorycheck.io import outputs
from theorycheck.results.base import Result

if TYPE_CHECKING:
    from theorycheck.results.verify import VerifyResult

# EX_SOFTWARE of sysexits.h. Python's own status for an exception is 1, which here means "fails".
INTERNAL_ERROR = 70


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 1 if a deciding verdict fails, else 3 if one is unknown, or 0.

    Bad input gives 2, and an internal error 70.
    """
    streams.spell_out_symbols()
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        check_destinations(args)
        if (result := getattr(commands, args.command)(args)) is None:
            return 0
        statuses = {verdict.status for verdict in result.deciding()}
        _deliver(result, args)
    except NotCovered as error:
        streams.message(f"theorycheck: nothing is written for Coq, since {error}")
        return 3
    except InputError as error:
        streams.message(f"theorycheck: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        streams.message(traceback.format_exc())
        streams.message(
            "theorycheck: internal error. This is a fault of the program, and not a verdict; "
            "please report it with the traceback above"
        )
        return INTERNAL_ERROR
    return 1 if "fails" in statuses else 3 if "unknown" in statuses else 0


def _deliver(result: Result, args: Namespace) -> None:
    if args.json:
        streams.output(json.dumps(result.to_dict(), indent=1, allow_nan=False) + "\n")
        for part in (result, *(getattr(result, name, None) for name in ("schedule", "run"))):
            for note in getattr(part, "notes", ()):
                streams.message(f"note: {note}")
    elif args.latex == "-":
        streams.output(result.to_latex())
    else:
        from theorycheck.present.terminal import for_terminal

        streams.output(for_terminal(result.sections()))
    if args.latex and args.latex != "-":
        outputs.write(args.latex, result.to_latex(), outputs.LATEX)
    if args.report:
        cast("VerifyResult", result).save_report(args.report)
    if args.plot:
        result.save_plot(args.plot, kind=args.picture)
    if args.coq is not None:
        cast("VerifyResult", result).save_coq(args.coq)
        streams.message(f"to have Coq check the guarantee, run: make -C {args.coq}")
