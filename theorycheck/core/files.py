"""Reading text, and writing so that a failure never damages what was there."""

import json
import os
from pathlib import Path
from uuid import uuid4

from theorycheck.core import limits
from theorycheck.core.errors import InputError

PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limits.FILE_BYTES else file.read(size or limits.FILE_BYTES)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot be read ({cause}); check the path") from None
    if size > limits.FILE_BYTES:
        raise InputError(f"is larger than the limit of {limits.FILE_BYTES:,} bytes")
    return data.decode(json.detect_encoding(data), "replace")


def write(path: PathLike, content: str | bytes) -> None:
    target = Path(path)
    draft = target.parent / f".{uuid4().hex}.part"
    try:
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}); check the path") from None


def check_writable(path: PathLike) -> None:
    """Refuse a bad destination before the work that would be lost."""
    target = Path(path)
    if target.is_dir() or not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError(f"{path}: cannot be written; name a file in a folder that exists")
