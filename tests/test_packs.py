"""Code that runs on floats gives the same in each lane of a pack."""

import mpmath
import numpy as np
from numba import njit

from theorycheck.dynamics.mirrors.arithmetic import OPTIONS, anywhere, choose, exp, larger, smaller
from theorycheck.dynamics.mirrors.packs import WIDTH, from_each, lane, packs, take


@njit(**OPTIONS)
def everything(rows, arrays, numbers):
    a, b, places, out = packs(rows)[0], packs(rows)[1], packs(rows)[2], packs(rows)[3:]
    out[0], out[1], out[2] = (a - 2) * b / (1 + abs(b)), larger(a, b), smaller(a, b)
    out[3], out[4] = choose(a > b, 7, a), (a < 0) != (b < 0)
    out[5], out[6], out[7] = take(numbers, places), from_each(arrays, 1), exp(a)
    return lane(a, 5), anywhere(a > 1e3), anywhere(a != b), anywhere(a < -690)


def test_each_lane_gets_what_numpy_gives():
    rng = np.random.default_rng(0)
    a, b, numbers = rng.normal(size=(3, WIDTH)) * 20
    a[-1], places, arrays = -699, rng.integers(WIDTH, size=WIDTH), rng.normal(size=(WIDTH, 3))
    rows = np.vstack([a, b, places, np.zeros((8, WIDTH))])
    assert everything(rows, tuple(arrays), numbers) == (a[5], False, True, True)
    expected = [(a - 2) * b / (1 + abs(b)), np.maximum(a, b), np.minimum(a, b)]
    expected += [np.where(a > b, 7, a), (a < 0) != (b < 0), numbers[places], arrays[:, 1]]
    assert (rows[3:-1] == expected).all()
    powers = [float(mpmath.exp(x)) for x in a[:-1]]
    np.testing.assert_allclose(rows[-1], [*powers, 0], rtol=2e-14)
