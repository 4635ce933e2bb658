"""A float32 vector as one value of a kernel, for the layers of a network.

LLVM unrolls a short loop before it can vectorise it, so these ask for vectors outright. Nothing is
fused or reordered, so every processor gives the same numbers. A `place` is an address or a float32
array that holds at least as many numbers as the vector; that is not checked.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from pangaia_sim.core.compiled.bits import _as_set, _repeated
from pangaia_sim.core.compiled.memory import _word

Vector: TypeAlias = Any
LANE = ir.IntType(32)
TALLY_UNIT = 2.0**-15
_TALLY_LIMIT = 2**22 * TALLY_UNIT
_ROUNDER = 1.5 * 2**23 * TALLY_UNIT  # Near it, one float32 is a `TALLY_UNIT` from the next.


class _Vector(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"vector of {width}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.FloatType(), kind.width))


def _pointer(context: Any, builder: Any, place: Any, kind: Any, vector: Any) -> Any:
    return builder.inttoptr(_word(context, builder, place, kind), vector.as_pointer())


def _lanes(builder: Any, vector: Any, lanes: Any) -> Any:
    chosen = list(lanes)
    return builder.shuffle_vector(vector, vector, ir.VectorType(LANE, len(chosen))(chosen))


@intrinsic(prefer_literal=True)
def _load(typing: Any, place: Any, width: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_pointer(context, builder, values[0], place, vector), align=4)

    if isinstance(width, types.IntegerLiteral):
        return _Vector(width.literal_value)(place, width), emit
    return None


@intrinsic
def _store(typing: Any, place: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target = _pointer(context, builder, values[0], place, values[1].type)
        builder.store(values[1], target, align=4)
        return context.get_dummy_value()

    return types.none(place, vector), emit


@intrinsic
def _tally(typing: Any, place: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole, rounder = ir.VectorType(LANE, vector.width), values[1].type(_ROUNDER)
        numbers = values[1]
        for side, limit in (("<", _TALLY_LIMIT), (">", -_TALLY_LIMIT)):
            limits = numbers.type(limit)
            numbers = builder.select(builder.fcmp_ordered(side, numbers, limits), numbers, limits)
        rounded = builder.bitcast(builder.fadd(numbers, rounder), whole)
        units = builder.sub(rounded, builder.bitcast(rounder, whole))
        target = _pointer(context, builder, values[0], place, whole)
        builder.store(builder.add(builder.load(target, align=4), units), target, align=4)
        return context.get_dummy_value()

    return types.none(place, vector), emit


@intrinsic
def _add(typing: Any, first: Any, second: Any) -> Any:
    return first(first, first), lambda _, builder, __, values: builder.fadd(*values)


@intrinsic
def _multiply(typing: Any, first: Any, second: Any) -> Any:
    return first(first, first), lambda _, builder, __, values: builder.fmul(*values)


@intrinsic
def _scale(typing: Any, vector: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fmul(values[0], _repeated(builder, values[1], vector.width))

    return vector(vector, types.float32), emit


@intrinsic
def _dot(typing: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total, width = builder.fmul(*values), first.width
        while (width := width // 2) > 0:
            halves = (_lanes(builder, total, range(at, at + width)) for at in (0, width))
            total = builder.fadd(*halves)
        return builder.extract_element(total, LANE(0))

    return types.float32(first, first), emit


@intrinsic
def _where_positive(typing: Any, test: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        zero = values[0].type(None)
        return builder.select(builder.fcmp_ordered(">", values[0], zero), values[1], zero)

    return test(test, test), emit


@intrinsic
def _positive(typing: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_set(builder, builder.fcmp_ordered(">", values[0], values[0].type(None)))

    return types.int64(vector), emit


# load(place, WIDTH): the width is a constant, and a power of two.
load: Callable[[Any, int], Vector] = _load
store: Callable[[Any, Vector], None] = _store
# tally(place, vector): add numbers, cut off at 128 either way, to int32s, as whole `TALLY_UNIT`s.
# Unlike a sum of floats, the total does not depend on the order. It wraps at 65,536.
tally: Callable[[Any, Vector], None] = _tally
add: Callable[[Vector, Vector], Vector] = _add
multiply: Callable[[Vector, Vector], Vector] = _multiply
scale: Callable[[Vector, float], Vector] = _scale
dot: Callable[[Vector, Vector], float] = _dot
# where_positive(test, vector): the vector, with 0 in each lane where `test` is not above 0.
where_positive: Callable[[Vector, Vector], Vector] = _where_positive
# positive(vector): the set of its lanes that are above 0. It has 64 lanes at most.
positive: Callable[[Vector], int] = _positive
