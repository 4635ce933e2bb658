"""The numba pipeline that turns an entry and its kernels into one piece of machine code.

A kernel only becomes LLVM IR, by way of lowering.py, and libraries.py optimises the whole tree of
them once, inside the entry that uses it. `benchmarks.hotspots pipeline` measures the parts.
"""

from __future__ import annotations

import contextlib
import functools
import gc
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
from numba.core import compiler, errors, ir, ir_utils, registry, typed_passes, types, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.types.misc import unliteral
from numba.extending import models, register_model

from pangaia_sim.core.compiled.libraries import EntryLibrary, KernelLibrary
from pangaia_sim.core.compiled.lowering import Lower, extreme_of
from pangaia_sim.core.compiled.wrappers import wrap
from pangaia_sim.core.records import Record

# No reference counting, so no allocation; no checks for division by zero. No debug information,
# whatever NUMBA_DEBUGINFO says: with it, numba looks for variables where lowering.py keeps none.
OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "debug": False}
NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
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


class Typing:
    """numba's typing context, with a memory: it would try every overload of `+` at each sum."""

    def __init__(self, context: Any) -> None:
        self.context, self.calls = context, dict[Any, Any]()
        for name in ("resolve_getattr", "resolve_setattr", "resolve_setitem", "unify_pairs"):
            setattr(self, name, functools.cache(getattr(context, name)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        key = function, tuple(arguments)
        if keywords:
            return self.context.resolve_function_type(function, arguments, keywords)
        if self.calls.get(key) is None:
            self.calls[key] = extreme_of(*key) or self.context.resolve_function_type(*key, {})
        return self.calls[key]


@functools.cache
def _typing() -> Typing:
    return Typing(registry.cpu_target.typing_context)


@register_pass(mutates_CFG=True, analysis_only=False)
class InlineClosures(untyped_passes.InlineClosureLikes):
    """Only where there are any."""

    _name = "pangaia_inline_closures"

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks.values()
        has_any = any(any(block.find_exprs("make_function")) for block in blocks)
        return has_any and super().run_pass(state)


@register_pass(mutates_CFG=True, analysis_only=False)
class Lowering(typed_passes.NativeLowering):
    _name = "pangaia_lowering"
    lowering_class = Lower


# What takes the place of some of numba's passes. Those that go serve `with`, whole-array
# expressions and reference counts, none of which a kernel has.
PASSES: dict[Any, list[Any]] = {
    untyped_passes.IRProcessing: [untyped_passes.IRProcessing, FoldNames],
    untyped_passes.WithLifting: [],
    untyped_passes.InlineClosureLikes: [InlineClosures],
    typed_passes.NopythonRewrites: [],
    typed_passes.IRLegalization: [],
    typed_passes.NativeLowering: [Lowering],
}


class Passes(PassManager):
    def _runPass(self, index: int, step: Any, state: Any) -> None:
        """Without numba's timers, events and checks of itself."""
        step.analysis = self._analysis
        step.run_pass(state)


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        usual = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state).passes
        passes = Passes("nopython")
        passes.passes = [(step, about) for own, about in usual for step in PASSES.get(own, [own])]
        passes.finalize()
        return [passes]


class Lowered(NamedTuple):
    """All that is kept of a function. The rest would give the garbage collector much to look at."""

    signature: Any
    fndesc: Any
    library: Any


def _lower(
    function: Any, arguments: Any, result: Any, rare: bool = False, **options: bool
) -> Lowered:
    target, flags = registry.cpu_target, compiler.Flags()
    library = KernelLibrary(target.target_context.codegen(), function.__name__)
    library.rare = rare
    target.options.parse_as_flags(flags, OPTIONS | NO_WRAPPERS | options)
    flags.no_compile = True
    whole = compiler.compile_extra(
        _typing(), target.target_context, function, arguments, result, flags, {},
        library=library, pipeline_class=Pipeline,
    )  # fmt: skip
    whole.fndesc.typemap = whole.fndesc.calltypes = None
    return Lowered(whole.signature, whole.fndesc, library)


class Kernel:
    """A function that only compiled code can call."""

    def __init__(self, function: Callable[..., Any], inline: bool, rare: bool = False) -> None:
        self.rare = rare
        self.py_func, self.inline, self.__doc__ = function, inline, function.__doc__
        self.compiled: dict[Any, Lowered] = {}  # By the types of its arguments.

    @functools.cached_property
    def _numba_type_(self) -> KernelType:
        return KernelType(self)

    def signature(self, arguments: tuple[Any, ...]) -> Any:
        if arguments not in self.compiled:
            result = _lower(self.py_func, arguments, None, self.rare, forceinline=self.inline)
            context = registry.cpu_target.target_context
            context.insert_user_function((self, arguments), result.fndesc, [result.library])
            self.compiled[arguments] = result
        return self.compiled[arguments].signature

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
        return [result.signature for result in self.kernel.compiled.values()], True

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
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@global_compiler_lock
@_collecting_seldom()
def build(
    function: Callable[..., Any], annotations: list[Any], symbol: str, short_loops: bool
) -> Code:
    """Compile a function that returns an int64, under the name `symbol`, and its wrappers."""
    context = registry.cpu_target.target_context
    library = EntryLibrary(context.codegen(), symbol)
    library.enable_object_caching()
    library.short_loops = short_loops
    with _jit_enabled():
        lowered = _lower(function, tuple(map(numba_type, annotations)), types.int64)
    library.function = lowered.fndesc.llvm_func_name
    library.add_ir_module(wrap(context.subtarget(enable_nrt=False), lowered.fndesc, symbol))
    library.add_linking_library(lowered.library)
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
