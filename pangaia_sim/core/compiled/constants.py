"""Reading a field that never changes, so that LLVM tests it once for a loop, or never."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pangaia_sim.core.compiled.memory import WORD

KEPT = "pangaia_bits_of_heads"  # Each kernel defines it weakly, so that an entry can overrule it.


def _kept(module: Any, bits: int, linkage: str) -> Any:
    if KEPT not in module.globals:
        kept = cgutils.add_global_variable(module, WORD, KEPT)
        kept.initializer, kept.linkage, kept.global_constant = WORD(bits), linkage, True
    return module.globals[KEPT]


@intrinsic
def _constant_head(typing: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = builder.load(builder.bitcast(values[0], WORD.as_pointer()))
        word.set_metadata("invariant.load", builder.module.add_metadata([]))
        return builder.and_(word, builder.load(_kept(builder.module, -1, "weak")))

    return types.int64(record), emit


@intrinsic
def _zero_heads(typing: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _kept(builder.module, 0, "")
        return context.get_dummy_value()

    return types.none(), emit


# constant_head(record): its first int64, which nothing may write while the entry runs.
constant_head: Callable[[Any], int] = _constant_head
# zero_heads(): as an entry's first line, it makes every `constant_head` in that entry the number 0.
zero_heads: Callable[[], None] = _zero_heads
