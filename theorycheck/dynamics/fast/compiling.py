"""Compilation, cached on disk between processes."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba import njit

from theorycheck.dynamics.methods.arithmetic import OPTIONS


@cache
def _sources() -> str:
    files = sorted(Path(__file__).parent.parent.glob("[fm]*/*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def compiled(function: Callable[..., Any], variant: str = "", keep: bool = True) -> Any:
    """The function allocates nothing, which spares it all reference counting.

    numba's cache watches only the function's own file, so the name carries a hash of the others.
    """
    function.__qualname__ = f"{function.__name__}_{variant}_{_sources()}"
    dispatcher = njit(nogil=True, _nrt=False, **OPTIONS)(function)
    if keep:
        with suppress(RuntimeError):  # no folder can be written, so each process compiles
            dispatcher.enable_caching()
    return dispatcher
