"""The two decorators of compiled code: `kernel` for helpers, `entry` for what Python calls."""

from __future__ import annotations

import ctypes
import functools
import inspect
import operator
import sys
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from pangaia_sim.core.compiled import cache, compiler, wrappers
from pangaia_sim.core.errors import shown
from pangaia_sim.core.records import Record, address, holds

F = TypeVar("F", bound=Callable[..., Any])
WHOLE = (int, np.integer)
_lock = threading.RLock()
_announced: set[str] = set()
compiled: list[str] = []  # The entries that this process had to compile.
before_compiling: list[Callable[[], None]] = []  # Each is called once, if it comes to that.
loaded: dict[str, int] = {}  # The address of each one in use, by its name in the cache.


def kernel(function: F) -> F:
    """Compile a function for other kernels to call. It cannot allocate or recurse."""
    return cast(F, compiler.Kernel(function, inline=False))


def inline_kernel(function: F) -> F:
    """A `kernel` that is always merged into its callers, for where a profile shows the need.

    Left to LLVM's choice, Sprout's playouts take 24% more instructions.
    """
    return cast(F, compiler.Kernel(function, inline=True))


def rare_kernel(function: F) -> F:
    """A `kernel` that is kept out of its callers' way, since they hardly ever come to it."""
    return cast(F, compiler.Kernel(function, inline=False, rare=True))


class Entry:
    """A compiled function that Python calls without the GIL, and kernels by its address.

    An argument annotated with a record class is a pointer to one; any other is an int64, which
    may be an array's address. It returns an int. It is compiled, or loaded, on first use.
    An exception in it reaches the caller, and leaves its records as far as it had got.

    With `short_loops`, as over a few seats or cards, LLVM makes no vector code or unrolled copies
    for long ones. That saves a quarter of its time or more.
    """

    def __init__(
        self,
        function: Callable[..., int],
        label: str = "",
        annotations: list[Any] | None = None,
        short_loops: bool = False,
    ) -> None:
        self.function = cast(FunctionType, function)
        self.label = label or "code that all games share"
        self._annotations, self.short_loops = annotations, short_loops

    def __repr__(self) -> str:
        """Without its address, since a key that names an entry must be alike in every process."""
        return f"<entry {self.function.__qualname__}>"

    @functools.cached_property
    def annotations(self) -> list[Any]:
        if self._annotations is not None:
            return self._annotations
        parameters = inspect.signature(self.function, eval_str=True).parameters
        return [parameter.annotation for parameter in parameters.values()]

    @functools.cached_property
    def _name(self) -> str:
        """Its name in the cache, and in this process from now on."""
        key = cache.fingerprint(
            cache.toolchain(), self.function, self.annotations, self.short_loops
        )
        return f"{self.function.__name__}_{key}"

    @property
    def is_stored(self) -> bool:
        return cache.load(self._name) is not None

    @functools.cached_property
    def _symbol(self) -> str:
        """Its name, once it is loaded."""
        with _lock:
            compiler.link(cache.load(self._name) or self._compile(), self._name)
            loaded[self._name] = compiler.address_of(self._name)
        return self._name

    def _compile(self) -> compiler.Code:
        self._announce()
        while before_compiling:
            before_compiling.pop()()
        with cache.claimed(self._name):
            code = cache.load(self._name)
            if code is None:
                code = compiler.build(self.function, self.annotations, self._name, self.short_loops)
                compiled.append(self.function.__name__)
                cache.save(self._name, code)
        return code

    @functools.cached_property
    def address(self) -> int:
        """For `call` in a kernel."""
        return loaded[self._symbol]

    @functools.cached_property
    def raw(self) -> Callable[..., int]:
        """The bare function, for hot paths: it takes addresses and ints, and checks nothing."""
        return self._wrapper(wrappers.RELEASING)

    @functools.cached_property
    def atomic(self) -> Callable[..., int]:
        """`raw` for a brief call. It keeps the GIL, so no Python thread sees it half done."""
        return self._wrapper(wrappers.HOLDING)

    def _wrapper(self, gil: str) -> Callable[..., int]:
        # ctypes converts an int to a pointer faster than to an int64, and both fill one register.
        kind = ctypes.PYFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * len(self.annotations))
        return kind(compiler.address_of(wrappers.wrapper_name(self._symbol, gil)))

    @functools.cached_property
    def _kinds(self) -> list[type[Record] | None]:
        return [kind if compiler.is_subclass(kind, Record) else None for kind in self.annotations]

    def __call__(self, *arguments: Any) -> int:
        """Call it with ints, records and NumPy arrays; the last two are passed by address."""
        name = self.function.__name__
        if len(arguments) != len(self._kinds):
            raise TypeError(f"{name} takes {len(self._kinds)} arguments, not {len(arguments)}")
        words: list[int] = []
        for given, kind in zip(arguments, self._kinds, strict=True):
            if kind is not None and not holds(given, kind):
                raise TypeError(
                    f"argument {len(words) + 1} of {name} must be a record of the kind "
                    f"{kind.__module__}.{kind.__qualname__}, not {shown(given)}"
                )
            words.append(operator.index(given) if isinstance(given, WHOLE) else address(given))
        return self.raw(*words)

    def _announce(self) -> None:
        if self.label not in _announced:
            _announced.add(self.label)
            kept = "first use only" if cache.folder() else "no folder can keep it"
            print(f"pangaia-sim: compiling {self.label} ({kept})", file=sys.stderr, flush=True)


def entry(function: Callable[..., int]) -> Entry:
    """Make a function an `Entry`."""
    return Entry(function)
