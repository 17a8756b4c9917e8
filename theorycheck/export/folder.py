"""The folder that stands alone: Study.v, the files of the library that it needs, and a Makefile."""

import re
from pathlib import Path

from theorycheck.core.errors import InputError
from theorycheck.io import outputs
from theorycheck.io.text import PathLike

_KIND = outputs.Kind("a file of an exported study", (".v", ""), rb"")
_ASSUMPTIONS = """From Theorycheck Require Import Study.

Definition results := (guarantee, a_run_exists, steps_have_no_finite_sum).
Print Assumptions results.
"""


def _library() -> Path:
    """A wheel has a copy of proofs/coq here."""
    packed = Path(__file__).parent / "library"
    return packed if packed.is_dir() else Path(__file__).parents[2] / "proofs" / "coq"


def _with_imports(source: str, found: dict[str, str]) -> dict[str, str]:
    for names in re.findall(r"From Theorycheck Require \w+ ([\w ]+)\.", source):
        for name in (f"{name}.v" for name in names.split()):
            if name not in found:
                found[name] = (_library() / name).read_text("utf-8")
                _with_imports(found[name], found)
    return found


def check_folder(path: PathLike) -> None:
    """It must be new, or empty, or an earlier export."""
    folder, marker = Path(path), Path(path) / "Assumptions.v"
    if folder.is_dir():
        is_ours = marker.is_file() and marker.read_bytes() == _ASSUMPTIONS.encode()
        if not is_ours and any(folder.iterdir()):
            raise InputError(f"{path} holds other files; name a new or an empty folder")
    elif folder.exists() or not folder.absolute().parent.is_dir():
        raise InputError(f"{path} cannot be a folder; name a new one inside one that exists")


def write_folder(path: PathLike, study: str) -> None:
    check_folder(path)
    makefile = (_library() / "Makefile").read_text("utf-8")
    own = {"Assumptions.v": _ASSUMPTIONS, "Study.v": study, "Makefile": makefile}
    try:
        Path(path).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: the folder cannot be made ({error.strerror})") from None
    for name, text in _with_imports(study, own).items():
        outputs.write(Path(path) / name, text, _KIND)
