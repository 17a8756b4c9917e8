"""Arrays for compiled loops. A vector that spans two cache lines costs two loads or stores."""

from collections.abc import Callable

import numpy as np

_LINE = 64


def aligned(rows: int, width: int, kind: type, make: Callable = np.zeros) -> np.ndarray:
    """Each row is widened, so that it starts a cache line."""
    size = np.dtype(kind).itemsize
    width += -width % (_LINE // size)
    room: np.ndarray = make(rows * width + _LINE // size, kind)
    return room[-room.ctypes.data % _LINE // size :][: rows * width].reshape(rows, width)
