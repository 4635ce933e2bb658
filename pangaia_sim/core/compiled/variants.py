"""The pipeline with one part changed, for `benchmarks/`.

Each lasts for the process. The cache cannot tell its code from the usual, so give it a folder of
its own.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba.core import codegen

from pangaia_sim.core.compiled import compiler, libraries, lowering


def keep_kernels_apart() -> None:
    """Merge only the `inline_kernel`s into their callers, so that the rest keep their names."""
    kind: Any = libraries.KernelLibrary
    merge = kind.add_ir_module

    def add(library: Any, module: Any) -> None:
        for function in module.functions:
            if function.blocks and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        merge(library, module)

    kind.add_ir_module = add


def object_file(code: compiler.Code) -> bytes:
    """Return the machine code in a serialised library, as the linker's tools read it."""
    return code[0][2][0]


def _replacing(owner: Any, name: str, value: Any) -> Callable[[], None]:
    return lambda: setattr(owner, name, value)


class _OptimisedAlone(codegen.JITCodeLibrary):
    can_raise = True


NEVER = property(lambda self: False, lambda self, value: None)
# By the name of a part, what takes it out.
WITHOUT = {
    "optimising once": _replacing(compiler, "KernelLibrary", _OptimisedAlone),
    "private kernels": _replacing(libraries, "PRIVATE", "linkonce_odr"),
    "short indexing": _replacing(lowering.Lower, "place_of", lambda *arguments: None),
    "one integer type": _replacing(compiler, "_widened", compiler.unliteral),
    "inline_kernel": _replacing(compiler.Kernel, "inline", NEVER),
}
