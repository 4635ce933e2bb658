"""Our short ways to LLVM IR give what Python and NumPy do."""

import itertools
from types import FunctionType

import numba
import numpy as np
import pytest

from pangaia_sim.core.jit import entry, kernel
from pangaia_sim.core.records import Array, Record, field

pytestmark = pytest.mark.rules
TURNED = np.arange(6).reshape(2, 3).T  # Not in C's order.


class Sheet(Record):
    small: int = field(np.int8)
    large: int = field(np.int32)
    cube: Array = field(np.int16, 2, 3, 4)
    out: Array = field(np.int64, 12)


@kernel
def half(n):
    return None if n & 1 else n // 2


@kernel
def fill(s, i):
    def doubled(n):
        return 2 * n

    s.out[0], s.out[1] = min(s.small, s.large), max(s.small, s.large, -3)
    s.out[2], s.out[3] = s.small in (-2, 300, i), s.large not in (44, 70_000)
    s.cube[1, i, 3] = s.small
    s.cube[0][i][2] += 5
    s.out[4], s.out[5], s.out[6] = s.cube[1][i, 3], s.cube[-1, -1, -2], s.cube[0, 1:, i][1]
    s.out[7], s.out[8], s.out[9] = TURNED[i, 1], s.large >> i, doubled(i)
    s.out[10], s.out[-1] = half(i) is None, s.small < s.large


@entry
def filled(s: Sheet, i: int) -> int:
    fill(s, i)
    return 0


def test_indexing_and_arithmetic_are_numpys():
    as_python = FunctionType(fill.py_func.__code__, {"TURNED": TURNED, "half": half.py_func})
    for small, large, i in itertools.product((-128, -2, 44), (-2, 44, 70_000), range(3)):
        ours = np.zeros(1, Sheet.dtype)
        ours[0] = small, large, np.arange(24).reshape(2, 3, 4), 0
        theirs = ours.copy().view(np.recarray)
        filled(ours, i)
        as_python(theirs[0], i)
        assert ours == theirs


@kernel
def twice(n):
    return half(4 * n)


def test_a_function_of_numbas_own_can_call_a_kernel():
    assert numba.njit(lambda n: twice(n))(21) == 42
