"""The files that a command will write, checked before it starts to work."""

import os
from argparse import Namespace
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from theorycheck.core.errors import InputError, suggest
from theorycheck.io import outputs
from theorycheck.io.text import PathLike

_KINDS = {
    "plot": outputs.PICTURE,
    "report": outputs.REPORT,
    "latex": outputs.LATEX,
    "series": outputs.SERIES,
    "counterexample": outputs.COUNTEREXAMPLE,
}


def _destinations(args: Namespace) -> dict[str, str]:
    given = {option: getattr(args, option) for option in _KINDS}
    return {
        k: path for k, path in given.items() if path is not None and (k, path) != ("latex", "-")
    }


def _same(one: PathLike, other: PathLike) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.isfile(one) and os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def check_destinations(args: Namespace) -> None:
    if args.latex == "-" and args.json:
        raise InputError("--json and --latex both want standard output; give --latex a file")
    if args.picture and not args.plot:
        raise InputError("--picture chooses what --plot saves; give --plot a file")
    if args.plot:
        from theorycheck.present.figures import picture_format

        picture_format(args.plot)
        if args.picture not in (None, *args.pictures):
            remedy = suggest(args.picture, args.pictures)
            raise InputError(f"there is no picture '{args.picture}'; {remedy}")
    if args.coq is not None:
        from theorycheck.export.folder import check_folder

        check_folder(args.coq)
    spare_inputs(args, filter(None, [args.file, args.study]))
    destinations = _destinations(args)
    for one, other in combinations(destinations.values(), 2):
        if _same(one, other):
            raise InputError(f"{one} is named for two outputs; give each its own file")
    for option, path in destinations.items():
        # A sweep makes its own folder.
        if not (args.out and not os.path.exists(args.out) and Path(path).parent == Path(args.out)):
            outputs.check_destination(path, _KINDS[option])


def spare_inputs(args: Namespace, inputs: Iterable[PathLike]) -> None:
    for file in filter(os.path.exists, inputs):
        for path in _destinations(args).values():
            if _same(file, path):
                raise InputError(f"{path} is an input of this command; name another file")
