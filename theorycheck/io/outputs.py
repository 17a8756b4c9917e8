"""Writing that loses nothing: not to a slip in a file's name, nor to a failure halfway."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from uuid import uuid4

from theorycheck.core.errors import InputError
from theorycheck.io.text import PathLike

_GLANCE = 4096


@dataclass(frozen=True)
class Kind:
    """An output replaces a file that has the mark `ours`. It also replaces one that has one of
    its `endings`, unless that shows the mark of someone's own `work`."""

    name: str
    endings: tuple[str, ...]
    ours: bytes
    work: bytes | None = None

    def may_replace(self, file: Path) -> bool:
        with open(file, "rb") as opened:
            glance = opened.read(_GLANCE)
            opened.seek(max(_GLANCE, file.stat().st_size - _GLANCE))
            glance += opened.read()
        if not glance.strip() or re.search(self.ours, glance):
            return True
        is_work = self.work is not None and re.search(self.work, glance)
        return file.suffix.lower() in self.endings and not is_work


COUNTEREXAMPLE_MARK = "# A counterexample, found by theorycheck falsify.\n"

REPORT = Kind("a report", (".html", ".htm"), rb"<title>theorycheck: ")
LATEX = Kind("an appendix", (".tex",), rb"\\def\\theorycheckend", work=rb"\\[a-z]")
PICTURE = Kind("a picture", (".png", ".svg", ".pdf"), rb"Matplotlib v", work=rb"\A%PDF")
SERIES = Kind("a series", (".csv",), rb"\Around,gap,x1\b", work=rb"\d")
SWEEP_TABLE = Kind("a sweep's table", (".csv",), rb"theorem_basis", work=rb"\d")
RECORD = Kind("a result", (".json",), rb'\A\{\s*"format":')
SWEEP_RECORD = Kind("a sweep's result", (".json",), rb'"kind": "sweep"', work=rb"[:,]")
STUDY = Kind("a study", (".toml",), rb"(?m)^\[game\]$")
COUNTEREXAMPLE = Kind(
    "a counterexample", (".toml",), re.escape(COUNTEREXAMPLE_MARK.encode()), work=rb"="
)


def check_destination(path: PathLike, kind: Kind) -> None:
    """Refuse a bad destination; called also before the work that would be lost."""
    with _errors_named(path):
        if _is_stream(path):
            return
        target = Path(os.path.realpath(path))
        if target.is_dir() or not target.parent.is_dir() or str(path).endswith(("/", os.sep)):
            raise InputError(f"{path}: cannot be written; name a file in a folder that exists")
        if not os.access(target.parent, os.W_OK) or (target.exists() and _is_read_only(target)):
            raise InputError(f"{path}: is read-only, or its folder is; name another file")
        if target.exists() and not kind.may_replace(target):
            raise InputError(
                f"{path} exists, and is not {kind.name} that theorycheck wrote; "
                "name another file, or delete this one first"
            )


def write(path: PathLike, content: str | bytes, kind: Kind) -> None:
    with writing(path, kind) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def writing(path: PathLike, kind: Kind) -> Iterator[IO[bytes]]:
    """A draft, which takes the place of `path` only once it is whole."""
    check_destination(path, kind)
    with _errors_named(path), (_poured if _is_stream(path) else _swapped)(path) as draft:
        yield draft


@contextmanager
def _swapped(path: PathLike) -> Iterator[IO[bytes]]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _poured(path: PathLike) -> Iterator[IO[bytes]]:
    with TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        with open(path, "ab") as stream:
            shutil.copyfileobj(draft, stream)


def _is_stream(path: PathLike) -> bool:
    """A pipe, a device, or whatever file an open descriptor leads to."""
    file = Path(path)
    is_descriptor = re.fullmatch(r"/dev/(std(out|err)|fd/\d+)", str(file))
    return file.exists() and bool(is_descriptor or not (file.is_file() or file.is_dir()))


def _is_read_only(file: Path) -> bool:
    # The mode is asked too, since root may write anything.
    return not (os.access(file, os.W_OK) and file.stat().st_mode & 0o222)


@contextmanager
def _errors_named(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}); check the path") from None
