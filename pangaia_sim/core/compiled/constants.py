"""Reading a field that never changes, so that LLVM tests it once for a whole loop."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from pangaia_sim.core.compiled.memory import WORD


@intrinsic
def _constant_head(typing: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = builder.load(builder.bitcast(values[0], WORD.as_pointer()))
        word.set_metadata("invariant.load", builder.module.add_metadata([]))
        return word

    return types.int64(record), emit


# constant_head(record): its first int64, which nothing may write while the entry runs.
constant_head: Callable[[Any], int] = _constant_head
