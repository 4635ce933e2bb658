"""From the LLVM IR of many kernels to the machine code of one entry.

By itself numba links, optimises and assembles every helper together with all that it calls, so a
deep call tree pays for its leaves many times. Here each kernel is linked into an entry once, and
the whole tree is optimised there.
"""

from __future__ import annotations

import functools
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, config
from numba.core.llvm_bindings import create_pass_builder

PRIVATE = "internal"  # The linkage of all but an entry and its wrappers.


def _can_raise(function: ir.Function) -> bool:
    ends = (block.terminator for block in function.blocks)
    statuses = (end.return_value for end in ends if isinstance(end, ir.Ret))
    return any(getattr(status, "constant", None) != 0 for status in statuses)


@functools.cache
def _untuned(generator: Any) -> Any:
    """This processor's instructions, without its appetite for unrolled loops."""
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu="generic", features=generator._tm_features)


@functools.cache
def _tidying(generator: Any) -> Any:
    return generator._pass_builder()


class KernelLibrary(codegen.CodeLibrary):
    """One function's IR, which waits to be linked into an entry."""

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self.modules: list[Any] = []
        self.called: dict[Any, None] = {}
        self.can_raise = self.rare = False

    def add_ir_module(self, module: ir.Module) -> None:
        self.can_raise |= any(map(_can_raise, module.functions))
        for function in module.functions:
            if self.rare and function.blocks:
                function.attributes.add("noinline")
                function.attributes.add("cold")
        parsed = llvm.parse_assembly(cgutils.normalize_ir_text(str(module)))
        parsed.verify()
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(parsed, _tidying(self._codegen))
        self.modules.append(parsed)

    def add_linking_library(self, library: Any) -> None:
        self.called[library] = None

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """It and all that it calls."""
        reached, seen, others = [self], {self}, dict[Any, None]()
        for library in reached:  # The list grows.
            for called in library.called:
                if not isinstance(called, KernelLibrary):
                    others[called] = None
                elif called not in seen:
                    seen.add(called)
                    reached.append(called)
        modules = [module.clone() for library in reached for module in library.modules]
        while len(modules) > 1:  # In pairs, since a link takes as long as its target is large.
            first, second, *rest = modules
            first.link_in(second)
            modules = [*rest, first]
        for library in others:
            modules[0].link_in(library._get_module_for_linking(), preserve=True)
        return modules[0]

    get_function = get_llvm_str = get_asm_str = None  # numba requires them, and never calls them.


class EntryLibrary(codegen.JITCodeLibrary):
    """Machine code that exports one function, under the library's name, and its wrappers.

    The rest is private, for LLVM to merge and drop. Otherwise a search takes 6% more instructions.
    """

    function = ""  # Its name until then.
    short_loops = False

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        module = self._final_module
        for symbol in (*module.functions, *module.global_variables):
            if symbol.name == self.function:
                symbol.name = self.name
            elif not (symbol.is_declaration or symbol.name.startswith(self.name)):
                symbol.linkage = PRIVATE
        if self.short_loops:
            builder = create_pass_builder(_untuned(self._codegen), min(config.OPT, 2))
        else:
            builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(module, builder)
