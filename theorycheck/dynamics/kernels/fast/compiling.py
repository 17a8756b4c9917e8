"""Compilation, cached on disk between processes."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from numba import njit

from theorycheck.dynamics.mirrors.arithmetic import OPTIONS
from theorycheck.dynamics.mirrors.maps import MirrorMap

# Each operation is rounded as written, and infinities and NaN behave as in NumPy.
STRICT = {"error_model": "numpy"}


@cache
def _sources() -> str:
    files = sorted(Path(__file__).parents[2].rglob("*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def compiled[**P, R](
    function: Callable[P, R], variant: str = "", keep: bool = True, options: dict = OPTIONS
) -> Callable[P, R]:
    """The function allocates nothing, which spares it all reference counting.

    numba's cache watches only the function's own file, so the name carries a hash of the others.
    """
    function.__qualname__ = f"{function.__name__}_{variant}_{_sources()}"
    dispatcher = njit(nogil=True, **{"_nrt": False} | options)(function)
    if keep:
        with suppress(RuntimeError):  # no folder can be written, so each process compiles
            dispatcher.enable_caching()
    return dispatcher


def compiled_for[**P, R](
    mirrors: tuple[MirrorMap, ...], function: Callable[P, R], variant: str
) -> Callable[P, R]:
    """A loop around the mirrors' steps. Generated steps differ, so those are not kept on disk."""
    kinds = list(map(type, mirrors))
    names = "".join(kind.__name__ for kind in kinds)
    return compiled(function, names + variant, keep=MirrorMap not in kinds)
