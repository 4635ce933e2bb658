"""An entry checks what Python gives it, and its exceptions reach the caller."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pangaia_sim.core.compiled.memory import array_at, call
from pangaia_sim.core.jit import entry, kernel
from pangaia_sim.core.records import Record, address, field


class Tally(Record):
    n = field(np.int64)


class LongerTally(Tally):
    more = field(np.int64)


class Other(Record):
    n = field(np.int8)


@kernel
def not_negative(x):
    if x < 0:
        raise ValueError("below zero")
    return x


@entry
def add(tally: Tally, x: int) -> int:
    tally.n += not_negative(x)
    return tally.n


@entry
def add_twice(adder: int, tally: Tally, x: int, y: int) -> int:
    call(adder, tally, x)
    call(adder, tally, y)
    tally.n += 100
    return tally.n


@entry
def echo(x: int) -> int:
    return array_at(np.int64, x, 1)[0]


def test_an_exception_in_a_kernel_reaches_the_caller():
    tally = Tally()
    with pytest.raises(ValueError, match="below zero"):
        add(tally, -1)
    assert add(tally, 3) == 3


@pytest.mark.parametrize("wrapper", ["raw", "atomic"])
def test_an_exception_passes_the_unchecked_wrappers_too_in_its_own_thread(wrapper):
    tally, function = Tally(), getattr(add, wrapper)
    with ThreadPoolExecutor(2) as pool:
        bad, good = (pool.submit(function, address(tally), x) for x in (-1, 2))
    assert isinstance(bad.exception(), ValueError)
    assert good.result() == 2


def test_an_exception_stops_the_entry_that_called_by_address():
    tally = Tally()
    with pytest.raises(ValueError, match="below zero"):
        add_twice(add.address, tally, 5, -1)
    assert tally.n == 5
    assert add_twice(add.address, tally, 1, 1) == 107


@pytest.mark.parametrize("value", [-(2**63), -1, 0, 2**63 - 1])
def test_no_result_is_taken_for_a_failure(value):
    assert echo(np.array([value], np.int64)) == value


@pytest.mark.parametrize("wrong", [Other(), np.zeros(1, Other.dtype), np.zeros(8, np.uint8)])
def test_a_record_of_another_kind_is_refused(wrong):
    with pytest.raises(TypeError, match=r"argument 1 of add must be a record of the kind .*Tally"):
        add(wrong, 0)


@pytest.mark.parametrize("nothing", [0, None, np.zeros(0, Tally.dtype)])
def test_what_holds_no_record_is_refused(nothing):
    with pytest.raises(TypeError, match="must be a record"):
        add(nothing, 0)


def test_a_longer_record_an_array_of_records_and_a_numpy_integer_are_taken():
    assert add(LongerTally(n=1), 2) == 3
    assert add(np.zeros(2, Tally.dtype), np.int8(4)) == 4


def test_too_many_arguments_are_refused():
    with pytest.raises(TypeError, match="add takes 2 arguments, not 3"):
        add(Tally(), 1, 2)
