"""Short ways from a kernel's commonest steps to LLVM IR. Any other step goes numba's way.

numba takes an array apart on the stack for each index, and gives each call a handful of blocks.
LLVM then spends most of its time undoing that.
"""

from __future__ import annotations

import functools
import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, errors, ir, lowering, registry, types
from numba.core.types.containers import BaseTuple
from numba.core.typing import signature

BYTE, WORD = llvm.IntType(8), llvm.IntType(64)
DATA, SHAPE = 4, 5  # Of the members of an array.
EXTREMES = {min: "<", max: ">"}
# Operators that are one instruction under any of numba's options.
PLAIN = {operator.add, operator.sub, operator.mul, operator.lshift, operator.rshift}
PLAIN |= {operator.and_, operator.or_, operator.xor}
PLAIN |= {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge}
SCALARS = (types.Integer, types.Float, types.Boolean)


def _are_signed(kinds: Any) -> bool:
    return all(isinstance(kind, types.Integer) and getattr(kind, "signed", False) for kind in kinds)


def extreme_of(function: Any, kinds: Any) -> Any:
    """The signature of a `min` or `max` of integers, for which numba would compile a function."""
    if getattr(function, "typing_key", None) in (min, max) and kinds[1:] and _are_signed(kinds):
        widest = types.Integer.from_bitwidth(max(kind.bitwidth for kind in kinds))
        return signature(widest, *[widest] * len(kinds))
    return None


def unsigned(kind: Any) -> Any:
    """An index's type. Counting from the end costs Sprout's playouts 16% more instructions."""
    if isinstance(kind, BaseTuple):
        return BaseTuple.from_types([unsigned(part) for part in kind])
    return types.uint64 if isinstance(kind, types.Integer) else kind


def _is_forward(index: Any) -> bool:
    parts = index if isinstance(index, tuple) else (index,)
    return all(type(part) is int and part >= 0 for part in parts)


@functools.cache
def _operation(function: Any, kinds: tuple[Any, ...]) -> Any:
    """What writes one of the `PLAIN` operators."""
    context = registry.cpu_target.target_context
    typed = context.typing_context.resolve_value_type(function)
    return context.get_function(typed, typed.get_call_type(context.typing_context, kinds, {}))


class Lower(lowering.Lower):
    def lower_block(self, block: Any) -> None:
        self.pre_block(block)
        for line in block.body:
            self.loc = line.loc
            try:
                self.lower_inst(line)
            except errors.NumbaError as error:
                raise error.add_context(f'lowering "{line}" at {line.loc}') from None
        self.post_block(block)

    def lower_inst(self, line: Any) -> None:
        if isinstance(line, ir.Assign):
            name = line.target.name
            self.storevar(self.lower_assign(self.typeof(name), line), name)
        elif isinstance(line, ir.SetItem):
            self.set_item(line, line.index)
        elif isinstance(line, ir.StaticSetItem) and self.counts_forward(line.target, line):
            self.set_item(line, line.index_var)
        else:
            super().lower_inst(line)

    def storevar(self, value: Any, name: str, argidx: Any = None) -> None:
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def lower_expr(self, result: Any, expr: Any) -> Any:
        if expr.op == "getitem":
            return self.get_item(result, expr, expr.index)
        if expr.op == "static_getitem" and self.counts_forward(expr.value, expr):
            return self.get_item(result, expr, expr.index_var)
        if expr.op == "getattr":
            record = self.typeof(expr.value.name)
            if isinstance(record, types.Record) and record.aligned and expr.attr in record.fields:
                return self.get_field(result, expr.value, record, expr.attr)
        return super().lower_expr(result, expr)

    def get_field(self, result: Any, variable: Any, record: Any, name: str) -> Any:
        context, builder, kind = self.context, self.builder, record.typeof(name)
        start = builder.bitcast(self.loadvar(variable.name), BYTE.as_pointer())
        place = builder.gep(start, [WORD(record.offset(name))])
        if isinstance(kind, types.NestedArray):
            array = context.get_value_type(kind)
            known = array([None, None, kind.nitems, kind.size, None, kind.shape, kind.strides])
            value = builder.insert_value(known, builder.bitcast(place, array.elements[DATA]), DATA)
        else:
            place = builder.bitcast(place, context.get_data_type(kind).as_pointer())
            value = context.unpack_value(builder, kind, place)
        return context.cast(builder, value, kind, result)

    def counts_forward(self, container: Any, line: Any) -> bool:
        """Whether a constant index is of an array, from its start."""
        is_array = isinstance(self.typeof(container.name), types.Array)
        return is_array and line.index_var is not None and _is_forward(line.index)

    def place_of(self, container: Any, index: Any) -> Any:
        """Where one number of a contiguous array lies; None for any other kind of indexing."""
        array, kind, builder = self.typeof(container.name), self.typeof(index.name), self.builder
        kinds = tuple(kind) if isinstance(kind, BaseTuple) else (kind,)
        if not (
            isinstance(array, types.Array) and isinstance(array.dtype, types.Number)
            and array.layout == "C" and array.aligned and len(kinds) == array.ndim
            and all(isinstance(part, types.Integer) for part in kinds)
        ):  # fmt: skip
            return None
        members, given, offset = self.loadvar(container.name), self.loadvar(index.name), None
        parts = cgutils.unpack_tuple(builder, given) if isinstance(kind, BaseTuple) else [given]
        for axis, part in enumerate(parts):
            part = self.context.cast(builder, part, kinds[axis], types.int64)
            if axis or self.context.enable_boundscheck:
                length = builder.extract_value(members, [SHAPE, axis])
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, builder, part, length, axis)
            offset = builder.add(builder.mul(offset, length), part) if axis else part
        return builder.gep(builder.extract_value(members, DATA), [offset])

    def forward(self, line: Any) -> Any:
        """The signature of an indexing, with an array's index unsigned."""
        typed = self.fndesc.calltypes[line]
        container, index, *rest = typed.args
        is_array = isinstance(container, types.Array)
        return typed.replace(args=(container, unsigned(index), *rest)) if is_array else typed

    def get_item(self, result: Any, expr: Any, index: Any) -> Any:
        place = self.place_of(expr.value, index)
        if place is None:
            return self.lower_getitem(result, expr, expr.value, index, self.forward(expr))
        kind = self.typeof(expr.value.name).dtype
        return self.context.cast(self.builder, self.builder.load(place), kind, result)

    def set_item(self, line: Any, index: Any) -> None:
        is_number = isinstance(self.typeof(line.value.name), SCALARS)
        place = self.place_of(line.target, index) if is_number else None
        if place is None:
            self.lower_setitem(line.target, index, line.value, self.forward(line))
        else:
            kind = self.typeof(line.target.name).dtype
            self.builder.store(self._cast_var(line.value, kind), place)

    def lower_binop(self, result: Any, expr: Any, function: Any) -> Any:
        typed, builder = self.fndesc.calltypes[expr], self.builder
        first, second = typed.args
        is_among = function is operator.contains and isinstance(first, BaseTuple)
        if is_among and _are_signed([*first, second]):
            sought, value = self._cast_var(expr.rhs, types.int64), cgutils.false_bit
            items = cgutils.unpack_tuple(builder, self._cast_var(expr.lhs, first))
            for item, kind in zip(items, first, strict=True):
                item = self.context.cast(builder, item, kind, types.int64)
                value = builder.or_(value, builder.icmp_signed("==", item, sought))
        elif function in PLAIN and _are_signed(typed.args):
            operands = self._cast_var(expr.lhs, first), self._cast_var(expr.rhs, second)
            value = _operation(function, typed.args)(builder, operands)
        else:
            return super().lower_binop(result, expr, function)
        return self.context.cast(builder, value, typed.return_type, result)

    def lower_call(self, result: Any, expr: Any) -> Any:
        function, typed = self.typeof(expr.func.name), self.fndesc.calltypes[expr]
        if expr.vararg or expr.kws or hasattr(self.builder, "_in_try_block"):
            return super().lower_call(result, expr)
        if hasattr(function, "kernel") and not isinstance(typed.return_type, types.optional):
            value = self.call_kernel(function.kernel.compiled[typed.args], expr.args)
        elif extreme_of(function, typed.args):
            value, *others = map(self._cast_var, expr.args, typed.args)
            for other in others:
                wins = self.builder.icmp_signed(EXTREMES[function.typing_key], other, value)
                value = self.builder.select(wins, other, value)
        elif getattr(function, "typing_key", None) is bool and typed.args == (types.boolean,):
            value = self._cast_var(expr.args[0], types.boolean)
        else:
            return super().lower_call(result, expr)
        return self.context.cast(self.builder, value, typed.return_type, result)

    def call_kernel(self, compiled: Any, variables: Any) -> Any:
        """The kernel gets its caller's own place for an exception, so only a status comes back."""
        context, builder, called = self.context, self.builder, compiled.fndesc
        function = self.module.globals.get(called.mangled_name)
        function = function or context.declare_function(self.module, called)
        given = list(map(self._cast_var, variables, called.argtypes))
        arguments = context.get_arg_packer(called.argtypes).as_arguments(builder, given)
        with builder.goto_entry_block():
            answer = builder.alloca(function.args[0].type.pointee)
        status = builder.call(function, [answer, self.function.args[1], *arguments])
        if compiled.library.can_raise:
            with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
                builder.ret(status)
        self.library.add_linking_library(compiled.library)
        if called.restype == types.none:
            return context.get_dummy_value()
        return context.get_returned_value(builder, called.restype, builder.load(answer))
