"""The numba pipeline that turns an entry and its kernels into one piece of machine code.

By itself numba optimises and assembles every helper together with all that it calls, so a deep
call tree pays for its leaves many times. Here a kernel only becomes LLVM IR, and the whole tree
is optimised once, inside the entry that uses it. Without that, Forests takes half as long again to
compile. `benchmarks.hotspots pipeline` measures each part; instructions below are Sprout's.
"""

from __future__ import annotations

import contextlib
import functools
import gc
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core import codegen, compiler, errors, ir, ir_utils, registry, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites
from numba.core.types.containers import BaseTuple
from numba.core.types.misc import unliteral
from numba.core.untyped_passes import GenericRewrites, IRProcessing
from numba.extending import intrinsic, models, register_model

from pangaia_sim.core.compiled.wrappers import wrap
from pangaia_sim.core.records import Record

# No reference counting, so no allocation; no checks for division by zero.
OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}
NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
PRIVATE = "internal"  # The linkage of all but an entry and its wrappers.
Code = tuple[Any, list[str]]  # A serialised library, and the outside symbols that it needs.


def is_subclass(value: Any, parent: type) -> bool:
    return isinstance(value, type) and issubclass(value, parent)


class RecordType(types.Record):
    """numba words its types as it compiles. Listing a record's fields takes 7% of the time."""

    def __repr__(self) -> str:
        return f"record of {self.size} bytes"


register_model(RecordType)(models.RecordModel)


@functools.cache
def numba_type(annotation: Any) -> Any:
    """Return the numba type of an entry's argument: a record by pointer, or else an int64."""
    if not is_subclass(annotation, Record):
        return types.int64
    plain: Any = numba.from_dtype(annotation.dtype)
    fields: Any = [(k, {"type": it.type, "offset": it.offset}) for k, it in plain.fields.items()]
    return RecordType(fields, plain.size, plain.aligned)


@register_pass(mutates_CFG=False, analysis_only=False)
class FoldNames(FunctionPass):
    """Make `Phase.GROW` a plain integer, and a record class its numba type, as kernels need."""

    _name = "pangaia_fold_names"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        enums = {}
        for block in state.func_ir.blocks.values():
            for line in block.find_insts(ir.Assign):
                value = line.value
                if isinstance(value, ir.Global | ir.FreeVar):
                    if is_subclass(value.value, IntEnum):
                        enums[line.target.name] = value.value
                    elif is_subclass(value.value, Record):
                        value.value = numba_type(value.value)
                    elif isinstance(value.value, IntEnum):
                        value.value = int(value.value)
                elif getattr(value, "op", None) == "getattr" and value.value.name in enums:
                    line.value = ir.Const(int(enums[value.value.name][value.attr]), line.loc)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


def _unsigned(kind: Any) -> Any:
    if isinstance(kind, BaseTuple):
        return BaseTuple.from_types([_unsigned(part) for part in kind])
    return types.uint64 if isinstance(kind, types.Integer) else kind


@intrinsic
def _forward(typing: Any, container: Any, index: Any) -> Any:
    result = _unsigned(index) if isinstance(container, types.Array) else index

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, values[1], index, result)

    return result(container, index), emit


@register_pass(mutates_CFG=False, analysis_only=False)
class IndexForward(FunctionPass):
    """Make arrays' indices unsigned. Counting from the end costs playouts 16% more instructions."""

    _name = "pangaia_index_forward"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            lines, block.body = block.body, []
            for line in lines:
                if isinstance(line, ir.SetItem):
                    line.index = self.cast(block, line.target, line.index)
                elif isinstance(line, ir.Assign) and getattr(line.value, "op", "") == "getitem":
                    line.value.index = self.cast(block, line.value.value, line.value.index)
                block.append(line)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True

    @staticmethod
    def cast(block: Any, container: Any, index: Any) -> Any:
        function, result = (block.scope.make_temp(index.loc) for _ in range(2))
        block.append(ir.Assign(ir.Global("forward", _forward, index.loc), function, index.loc))
        call = ir.Expr.call(function, (container, index), (), index.loc)
        block.append(ir.Assign(call, result, index.loc))
        return result


class KernelLibrary(codegen.JITCodeLibrary):
    """IR that waits to be linked into an entry."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class EntryLibrary(codegen.JITCodeLibrary):
    """Machine code that exports one function, under the library's name, and its wrappers.

    The rest is private, for LLVM to merge and drop. Otherwise a search takes 6% more instructions.
    """

    function = ""  # Its name until then.

    def _optimize_final_module(self) -> None:
        module = self._final_module
        for symbol in (*module.functions, *module.global_variables):
            if symbol.name == self.function:
                symbol.name = self.name
            elif not (symbol.is_declaration or symbol.name.startswith(self.name)):
                symbol.linkage = PRIVATE
        super()._optimize_final_module()


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(FoldNames, IRProcessing)
        passes.add_pass_after(IndexForward, GenericRewrites)  # Which sets constant indices apart.
        # Those rewrites only fuse expressions of whole arrays, which would allocate.
        passes.passes = [step for step in passes.passes if step[0] is not NopythonRewrites]
        passes.finalize()
        return [passes]


def _lower(function: Any, arguments: Any, result: Any, library: Any, **options: bool) -> Any:
    target, flags = registry.cpu_target, compiler.Flags()
    target.options.parse_as_flags(flags, OPTIONS | NO_WRAPPERS | options)
    flags.no_compile = True
    return compiler.compile_extra(
        target.typing_context, target.target_context, function, arguments, result, flags, {},
        library=library, pipeline_class=Pipeline,
    )  # fmt: skip


class Kernel:
    """A function that only compiled code can call."""

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        self.py_func, self.inline, self.__doc__ = function, inline, function.__doc__
        self.signatures: dict[Any, Any] = {}

    @functools.cached_property
    def _numba_type_(self) -> KernelType:
        return KernelType(self)

    def signature(self, arguments: tuple[Any, ...]) -> Any:
        if arguments not in self.signatures:
            context = registry.cpu_target.target_context
            library = KernelLibrary(context.codegen(), self.py_func.__name__)
            result = _lower(self.py_func, arguments, None, library, forceinline=self.inline)
            context.insert_user_function((self, arguments), result.fndesc, [library])
            self.signatures[arguments] = result.signature
        return self.signatures[arguments]

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"{self.py_func.__name__} is a kernel: call it from a kernel or an entry")


def _widened(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) else unliteral(kind)


class KernelType(types.Callable, types.Dummy):
    """Compiles a kernel when a call to it is typed, once for all kinds of integer.

    Once for each kind, Forests takes a fifth longer to compile.
    """

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        super().__init__(f"kernel {kernel.py_func.__qualname__} at {id(kernel):x}")

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if kws:
            raise errors.TypingError(f"{self} takes its arguments by position")
        return self.kernel.signature(tuple(map(_widened, args)))

    def get_call_signatures(self) -> Any:
        return list(self.kernel.signatures.values()), True

    def get_impl_key(self, signature: Any) -> Any:
        return self.kernel, tuple(signature.args)


register_model(KernelType)(models.OpaqueModel)


def host() -> Any:
    """Return what the machine code depends on besides its source."""
    target = registry.cpu_target.target_context.codegen().magic_tuple()
    return target, numba.__version__, numba.config.BOUNDSCHECK, int(numba.config.OPT)


@contextlib.contextmanager
def _jit_enabled() -> Iterator[None]:
    """Kernels cannot run as Python, so NUMBA_DISABLE_JIT is left to the user's own functions."""
    numba.config.reload_config()
    disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = disabled


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """At its usual rate, the garbage collector takes 5% of a compilation."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@global_compiler_lock
@_collecting_seldom()
def build(function: Callable[..., Any], annotations: list[Any], symbol: str) -> Code:
    """Compile a function that returns an int64, under the name `symbol`, and its wrappers."""
    context = registry.cpu_target.target_context
    library = EntryLibrary(context.codegen(), symbol)
    library.enable_object_caching()
    with _jit_enabled():
        lowered = _lower(function, tuple(map(numba_type, annotations)), types.int64, library).fndesc
    library.function = lowered.llvm_func_name
    library.add_ir_module(wrap(context.subtarget(enable_nrt=False), lowered, symbol))
    serialised = library.serialize_using_object_code()
    needs = [f.name for f in library._final_module.functions if f.is_declaration]
    return serialised, [name for name in needs if not name.startswith("llvm.")]


@global_compiler_lock
def link(code: Code, symbol: str) -> None:
    """Load compiled code into this process, unless it is there."""
    context = registry.cpu_target.target_context
    if not context.codegen()._engine.is_symbol_defined(symbol):
        serialised, needs = code
        if not all(map(llvm.address_of_symbol, needs)):
            with _jit_enabled():
                context.refresh()  # Slow: it loads all the rest of numba.
        context.codegen().unserialize_library(serialised)


@global_compiler_lock
def address_of(name: str) -> int:
    """Return where a linked function lies."""
    return registry.cpu_target.target_context.codegen()._engine.get_function_address(name)
