"""A file as text."""

import json
import os

from theorycheck.core import limits
from theorycheck.core.errors import InputError

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limits.FILE_BYTES else file.read(size or limits.FILE_BYTES)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot be read ({cause}); check the path") from None
    check_size(size)
    return data


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(f"is larger than the limit of {limits.FILE_BYTES:,} bytes")


def read_text(path: PathLike) -> str:
    """Lines end in \\n, whichever system wrote them."""
    data = read_bytes(path)
    text = data.decode(json.detect_encoding(data), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
