"""How kernels reach memory and other entries by address. Nothing here is checked."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pangaia_sim.core.records import Array

R = TypeVar("R")
WORD = ir.IntType(64)
BYTES = ir.IntType(8).as_pointer()


def _word(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Return a record's or an array's address, or an integer, as an int64."""
    if isinstance(kind, types.Record):
        return builder.ptrtoint(value, WORD)
    if isinstance(kind, types.Array):
        return builder.ptrtoint(context.make_array(kind)(context, builder, value).data, WORD)
    return context.cast(builder, value, kind, types.int64)


def _vector(context: Any, builder: Any, kind: Any, data: Any, length: Any) -> Any:
    array = context.make_array(kind)(context, builder)
    size = WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    data = builder.bitcast(data, array.data.type)
    context.populate_array(
        array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None
    )
    return array._getvalue()


def _stack(builder: Any, size: int) -> Any:
    room = cgutils.alloca_once(builder, WORD, size=-(-size // 8))
    return builder.bitcast(room, BYTES)


@intrinsic
def _at(typing: Any, kind: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[1], context.get_value_type(signature.return_type))

    return kind.instance_type(kind, types.int64), emit


@intrinsic
def _row(typing: Any, kind: Any, address: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        offset = builder.mul(values[2], WORD(signature.return_type.size))
        pointer = context.get_value_type(signature.return_type)
        return builder.inttoptr(builder.add(values[1], offset), pointer)

    return kind.instance_type(kind, types.int64, types.int64), emit


@intrinsic
def _array_at(typing: Any, kind: Any, address: Any, length: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = builder.inttoptr(values[1], BYTES)
        return _vector(context, builder, signature.return_type, data, values[2])

    return types.Array(kind.instance_type, 1, "C")(kind, types.int64, types.int64), emit


@intrinsic
def _local(typing: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        record = signature.return_type
        return builder.bitcast(_stack(builder, record.size), context.get_value_type(record))

    return kind.instance_type(kind), emit


@intrinsic
def _address_of(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _word(context, builder, values[0], signature.args[0])

    return types.int64(value), emit


@intrinsic
def _clear(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = signature.args[0]
        if isinstance(kind, types.Record):
            data, size = values[0], WORD(kind.size)
        else:
            array = context.make_array(kind)(context, builder, values[0])
            data, size = array.data, builder.mul(array.nitems, array.itemsize)
        cgutils.memset(builder, data, size, 0)
        return context.get_dummy_value()

    return types.none(value), emit


@intrinsic
def _copy_bytes(typing: Any, target: Any, source: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        to, origin, count = (
            _word(context, builder, *pair) for pair in zip(values, signature.args, strict=True)
        )
        to, origin = builder.inttoptr(to, BYTES), builder.inttoptr(origin, BYTES)
        cgutils.raw_memcpy(builder, to, origin, count, 1)
        return context.get_dummy_value()

    return types.none(target, source, size), emit


def _words(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments that follow a call's address."""
    given = zip(cgutils.unpack_tuple(builder, values[1]), signature.args[1], strict=True)
    return [_word(context, builder, *pair) for pair in given]


@intrinsic
def _call(typing: Any, address: Any, *arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = _words(context, builder, signature, values)
        convention, kinds = context.call_conv, [types.int64] * len(words)
        pointer = convention.get_function_type(types.int64, kinds).as_pointer()
        callee = builder.inttoptr(values[0], pointer)
        status, result = convention.call_function(builder, callee, types.int64, kinds, words)
        # An entry never returns None, so any code but 0 is an exception: one test, not two.
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status.code)):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, types.StarArgTuple.from_types(arguments)), emit


@intrinsic
def _call_c(typing: Any, address: Any, *arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = _words(context, builder, signature, values)
        pointer = ir.FunctionType(WORD, [WORD] * len(words)).as_pointer()
        return builder.call(builder.inttoptr(values[0], pointer), words)

    return types.int64(types.int64, types.StarArgTuple.from_types(arguments)), emit


class _At:
    def __call__(self, kind: type[R], address: int, index: int = 0, /) -> R: ...  # type: ignore[empty-body]


# at(Header, address): the record that lies there.
at: _At = _at
# row(Node, address, i): record `i` of the array that starts there.
row: _At = _row
# array_at(np.int32, address, n): the `n` numbers that start there.
array_at: Callable[[type, int, int], Array] = _array_at
# local(Scratch): an uncleared record on the stack. It dies when the kernel returns.
local: Callable[[type[R]], R] = _local
# address_of(x): where a record or an array lies.
address_of: Callable[[Any], int] = _address_of
# clear(x): zero a record or a contiguous array.
clear: Callable[[Any], None] = _clear
# copy_bytes(target, source, n): each of the two is a record, an array or an address.
copy_bytes: Callable[[Any, Any, int], None] = _copy_bytes
# call(address, *arguments): run the `Entry` at that address; records and arrays go by address.
# An exception in it is raised here.
call: Callable[..., int] = _call
# call_c(address, *arguments): the same for a plain C function, which an `Entry` is not.
call_c: Callable[..., int] = _call_c
