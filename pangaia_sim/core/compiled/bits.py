"""Sets of up to 64 things as one int64. Bit 63 makes a set negative: compare with 0 by `!=`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.compiled.memory import WORD, _word


@intrinsic
def _count(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, values: builder.ctpop(values[0])


@intrinsic
def _lowest(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), emit


@intrinsic
def _highest(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sub(WORD(63), builder.ctlz(values[0], cgutils.false_bit))

    return types.int64(types.int64), emit


def _drop_lowest(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, WORD(1)))


@intrinsic
def _but_lowest(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: _drop_lowest(builder, values[0])


@intrinsic
def _nth(typing: Any, bits: Any, n: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits, n = values
        if "+bmi2" in context.codegen().magic_tuple()[2]:
            kind = ir.FunctionType(WORD, [WORD, WORD])
            deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
            left = builder.call(deposit, [builder.shl(WORD(1), n), bits])
        else:
            slot = cgutils.alloca_once_value(builder, bits)
            with cgutils.for_range(builder, n):
                builder.store(_drop_lowest(builder, builder.load(slot)), slot)
            left = builder.load(slot)
        return builder.cttz(left, cgutils.false_bit)

    return types.int64(types.int64, types.int64), emit


def _pieces(width: int) -> Iterator[tuple[int, int]]:
    """Where each piece of so many flags starts, and its size: 16, 32, 64, or else under 8.

    For some processors, LLVM aborts on a vector of flags with an odd length.
    """
    start = 0
    while left := width - start:
        size = 1 << left.bit_length() - 1 if left >= 16 else min(left, 7)
        yield start, size
        start += size


def _pointer(builder: Any, address: Any, offset: int, kind: Any) -> Any:
    return builder.inttoptr(builder.add(address, WORD(offset)), kind.as_pointer())


def _as_bytes(builder: Any, bits: Any, size: int) -> Any:
    low = builder.trunc(bits, ir.IntType(size))
    if size >= 16:
        flags = builder.bitcast(low, ir.VectorType(ir.IntType(1), size))
        return builder.zext(flags, ir.VectorType(ir.IntType(8), size))
    copies = builder.mul(builder.zext(low, WORD), WORD(0x0000_0408_1020_4081))  # 7 bits apart.
    return builder.trunc(builder.and_(copies, WORD(0x0101_0101_0101_0101)), ir.IntType(8 * size))


@intrinsic(prefer_literal=True)
def _spell(typing: Any, place: Any, bits: Any, width: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _word(context, builder, values[0], place)
        for start, size in _pieces(width.literal_value):
            spelt = _as_bytes(builder, builder.lshr(values[1], WORD(start)), size)
            builder.store(spelt, _pointer(builder, address, start, spelt.type), align=1)
        return context.get_dummy_value()

    if isinstance(width, types.IntegerLiteral):
        return types.none(place, types.int64, width), emit
    return None


def _repeated(builder: Any, value: Any, n: int) -> Any:
    lane = ir.IntType(32)
    first = builder.insert_element(ir.VectorType(value.type, n)(None), value, lane(0))
    return builder.shuffle_vector(first, first, ir.VectorType(lane, n)(None))


def _as_set(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), WORD)


@intrinsic(prefer_literal=True)
def _meeting(typing: Any, place: Any, width: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        n = width.literal_value
        address = _word(context, builder, values[0], place)
        sets = builder.load(_pointer(builder, address, 0, ir.VectorType(WORD, n)), align=1)
        shared = builder.and_(sets, _repeated(builder, values[2], n))
        return _as_set(builder, builder.icmp_signed("!=", shared, shared.type(None)))

    if isinstance(width, types.IntegerLiteral):
        return types.int64(place, width, types.int64), emit
    return None


@intrinsic
def _at_least(typing: Any, numbers: Any, least: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, found = _word(context, builder, values[0], numbers), WORD(0)
        for start, size in _pieces(numbers.nitems):
            bound = _repeated(builder, values[1], size)
            items = builder.load(_pointer(builder, address, start, bound.type), align=1)
            part = _as_set(builder, builder.icmp_signed(">=", items, bound))
            found = builder.or_(found, builder.shl(part, WORD(start)))
        return found

    if numbers.dtype == types.int8 and numbers.nitems % 16 == 0:
        return types.int64(numbers, types.int8), emit
    return None


class _Members(types.SimpleIteratorType):
    """What `each` returns: a pointer to the members that are left."""


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@intrinsic
def _each(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once_value(builder, values[0])

    return _Members("members", types.int64)(types.int64), emit


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    left = builder.load(values[0])
    any_left = builder.icmp_signed("!=", left, WORD(0))
    result.set_valid(any_left)
    with builder.if_then(any_left):
        result.yield_(builder.cttz(left, cgutils.true_bit))
        builder.store(_drop_lowest(builder, left), values[0])


each: Callable[[int], Iterable[int]] = _each  # For a loop over the members, smallest first.
count: Callable[[int], int] = _count  # How many members.
lowest: Callable[[int], int] = _lowest  # The smallest member, or 64 if there is none.
highest: Callable[[int], int] = _highest  # The largest member, or -1 if there is none.
but_lowest: Callable[[int], int] = _but_lowest  # The set without its smallest member.
nth: Callable[[int, int], int] = _nth  # The member with `n` smaller ones.
# spell(place, bits, WIDTH): write a byte, 0 or 1, for each of so many members, at an address or
# into an array. The width is a constant, and the room is not checked.
spell: Callable[[Any, int, int], None] = _spell
# meeting(place, WIDTH, bits): which of so many sets at a place share a member with `bits`.
# The width is a constant, and a power of two.
meeting: Callable[[Any, int, int], int] = _meeting
# at_least(numbers, least): the indices of those bytes of a record's field that are so large.
# It has 16, 32, 48 or 64 of them.
at_least: Callable[[Any, int], int] = _at_least


@inline_kernel
def bit(member: int) -> int:
    """The set of one member, from 0 to 63."""
    return 1 << member


@inline_kernel
def has(bits: int, member: int) -> bool:
    return (bits >> member) & 1 != 0


def members(bits: int) -> list[int]:
    """List a set in Python."""
    bits &= (1 << 64) - 1
    found = []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return found


def bitset(items: Iterable[int]) -> int:
    """Make a set in Python."""
    bits = sum(1 << item for item in set(items))
    return bits - (bits >> 63 << 64)
