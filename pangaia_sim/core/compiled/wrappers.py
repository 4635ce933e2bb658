"""The C functions through which Python calls an entry, and gets its exception if it raises one.

An entry itself returns a status beside its result, as every kernel does, so an exception passes
through the entries that called it by address. A wrapper turns it into Python's exception.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba.core import types

HOLDING, RELEASING = "holding", "releasing"  # What a wrapper does with the GIL during the call.


def wrapper_name(symbol: str, wrapper: str) -> str:
    return f"{symbol}_{wrapper}"


def wrap(context: Any, function: Any, symbol: str) -> ir.Module:
    """Write both wrappers of a lowered function. They are called with the GIL held."""
    module, convention = context.create_module("wrappers"), context.call_conv
    kind = convention.get_function_type(types.int64, function.argtypes)
    callee = ir.Function(module, kind, function.llvm_func_name)
    c_kind = ir.FunctionType(ir.IntType(64), map(context.get_value_type, function.argtypes))
    for name in (HOLDING, RELEASING):
        wrapper = ir.Function(module, c_kind, wrapper_name(symbol, name))
        builder = ir.IRBuilder(wrapper.append_basic_block())
        python = context.get_python_api(builder)
        thread = python.save_thread() if name == RELEASING else None
        status, result = convention.call_function(
            builder, callee, types.int64, function.argtypes, wrapper.args, attrs=("noinline",)
        )
        if thread is not None:
            python.restore_thread(thread)
        with builder.if_then(status.is_error, likely=False):
            convention.raise_error(builder, python, status)
        builder.ret(result)
    return module
