"""A hint to the processor that some memory is about to be used."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.compiled.memory import BYTES

CACHE_LINE = 64


@intrinsic
def _prefetch_line(typing: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [BYTES, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, into_every_cache, as_data = flag(0), flag(3), flag(1)
        line = builder.inttoptr(values[0], BYTES)
        builder.call(hint, [line, for_reading, into_every_cache, as_data])
        return context.get_dummy_value()

    return types.none(types.int64), emit


@inline_kernel
def prefetch(address: int, size: int) -> None:
    """Start loading `size` bytes into the cache. Any address is safe, since nothing is read."""
    for offset in range(0, size, CACHE_LINE):
        _prefetch_line(address + offset)
