"""The two decorators of compiled code: `kernel` for helpers, `entry` for what Python calls."""

from __future__ import annotations

import ctypes
import functools
import inspect
import sys
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

from pangaia_sim.core.compiled import cache, compiler
from pangaia_sim.core.records import address

F = TypeVar("F", bound=Callable[..., Any])
_lock = threading.RLock()
_announced: set[str] = set()
compiled: list[str] = []  # The entries that this process had to compile.
loaded: dict[str, int] = {}  # The address of each one in use, by its name in the cache.


def kernel(function: F) -> F:
    """Compile a function for other kernels to call. It cannot allocate or recurse."""
    return cast(F, compiler.Kernel(function, inline=False))


def inline_kernel(function: F) -> F:
    """A `kernel` that is always merged into its callers, for where a profile shows the need."""
    return cast(F, compiler.Kernel(function, inline=True))


class Entry:
    """A C function that Python calls without the GIL, and that kernels call by its address.

    An argument annotated with a record class is a pointer to one; any other is an int64, which
    may be an array's address. It returns an int. It is compiled, or loaded, on first use.
    """

    def __init__(
        self, function: Callable[..., int], label: str = "", annotations: list[Any] | None = None
    ) -> None:
        self.function = cast(FunctionType, function)
        self.label = label or "code that all games share"
        self._annotations = annotations

    @functools.cached_property
    def annotations(self) -> list[Any]:
        if self._annotations is not None:
            return self._annotations
        parameters = inspect.signature(self.function, eval_str=True).parameters
        return [parameter.annotation for parameter in parameters.values()]

    @functools.cached_property
    def address(self) -> int:
        key = cache.fingerprint(cache.toolchain(), self.function, self.annotations)
        symbol = f"{self.function.__name__}_{key}"
        with _lock:
            code = cache.load(symbol)
            if code is None:
                self._announce()
                code = compiler.build(self.function, self.annotations, symbol)
                compiled.append(self.function.__name__)
                cache.save(symbol, code)
            return loaded.setdefault(symbol, compiler.link(code, symbol))

    @functools.cached_property
    def raw(self) -> Callable[..., int]:
        """The bare function, for hot paths: it takes addresses and ints only."""
        # ctypes converts an int to a pointer faster than to an int64, and both fill one register.
        arguments = [ctypes.c_void_p] * len(self.annotations)
        return ctypes.CFUNCTYPE(ctypes.c_int64, *arguments)(self.address)

    def __call__(self, *arguments: Any) -> int:
        """Call it with ints, records and NumPy arrays; the last two are passed by address."""
        return self.raw(*(a if isinstance(a, int) else address(a) for a in arguments))

    def _announce(self) -> None:
        if self.label not in _announced:
            _announced.add(self.label)
            kept = "first use only" if cache.folder() else "no folder can keep it"
            print(f"pangaia-sim: compiling {self.label} ({kept})", file=sys.stderr, flush=True)


def entry(function: Callable[..., int]) -> Entry:
    """Make a function an `Entry`."""
    return Entry(function)
