"""Whole-row arithmetic for the small networks that forecast a game.

LLVM unrolls a short loop before it can vectorise it, so these ask for vectors outright. All numbers
are float32, and a matrix is a record's field whose rows have a power of two as their length.
Nothing is fused or reordered, so every processor gives the same sums.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pangaia_sim.core.compiled.memory import WORD
from pangaia_sim.core.records import Array

LANE = ir.IntType(32)


class _Rows:
    """The arguments of an intrinsic: a matrix, the `terms` of its rows, how many, and a row."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        matrix, terms, _, row = (
            context.make_array(kind)(context, builder, value).data if index != 2 else None
            for index, (kind, value) in enumerate(zip(signature.args, values, strict=True))
        )
        self.builder, self.terms, self.n = builder, terms, values[2]
        self.vector = ir.VectorType(ir.FloatType(), signature.args[0].shape[1])
        self.matrix, self.row = (
            builder.bitcast(p, self.vector.as_pointer()) for p in (matrix, row)
        )

    def term(self, index: Any) -> tuple[Any, Any]:
        """A row of the matrix and its factor. An integer term is a row's index, with factor 1."""
        builder, term = self.builder, self.builder.load(self.builder.gep(self.terms, [index]))
        if isinstance(term.type, ir.IntType):
            return builder.gep(self.matrix, [builder.sext(term, WORD)]), self.vector(1.0)
        one = builder.insert_element(self.vector(None), term, LANE(0))
        everywhere = ir.VectorType(LANE, self.vector.count)(None)
        return builder.gep(self.matrix, [index]), builder.shuffle_vector(one, one, everywhere)

    def add(self, target: Any, source: Any, factor: Any) -> None:
        builder = self.builder
        total = builder.fadd(builder.load(target, align=4), builder.fmul(source, factor))
        builder.store(total, target, align=4)


@intrinsic
def _gather(typing: Any, matrix: Any, terms: Any, n: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = _Rows(context, builder, signature, values)
        total = cgutils.alloca_once_value(builder, builder.load(rows.row, align=4))
        with cgutils.for_range(builder, rows.n) as loop:
            source, factor = rows.term(loop.index)
            rows.add(total, builder.load(source, align=4), factor)
        builder.store(builder.load(total), rows.row, align=4)
        return context.get_dummy_value()

    return types.none(matrix, terms, types.int64, row), emit


@intrinsic
def _scatter(typing: Any, matrix: Any, terms: Any, n: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = _Rows(context, builder, signature, values)
        source = builder.load(rows.row, align=4)
        with cgutils.for_range(builder, rows.n) as loop:
            target, factor = rows.term(loop.index)
            rows.add(target, source, factor)
        return context.get_dummy_value()

    return types.none(matrix, terms, types.int64, row), emit


# gather(matrix, terms, n, row): row += terms[:n] @ matrix; with integer terms, the rows so named.
gather: Callable[[Array, Array, int, Array], None] = _gather
# scatter(matrix, terms, n, row): the reverse, which adds `row` to those rows of the matrix.
scatter: Callable[[Array, Array, int, Array], None] = _scatter
