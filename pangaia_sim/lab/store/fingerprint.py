"""Telling one version of a user's agent from another, by all that can be reached from it.

The walk follows attributes as `pickle` does, and from a function the globals, closures and imports
that its code uses. It stops at libraries, of which it takes only names.
"""

from __future__ import annotations

import contextlib
import dis
import functools
import hashlib
import inspect
import os
import random
import site
import sys
import sysconfig
from collections import ChainMap
from collections.abc import Iterable, Iterator, MutableMapping
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from pangaia_sim.core.compiled.jit import Entry

OUR_PACKAGES = ("pangaia_sim", "pangaia_agents")
MAX_PATH = 4096
_SCRIPTS = ("__main__", "__mp_main__")
_SCALARS = (type(None), bool, int, float, complex, str, bytes)
# Where a generator stands says nothing about the agent's version.
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


class Fingerprint(NamedTuple):
    """`memory` hashes all the code and data. `parts` hashes, by name, what any machine can check.

    The parts are files, and the source, functions and constants of modules that can be imported.
    """

    memory: str
    parts: dict[str, str]


def package_of(thing: Any) -> str:
    """Return the top package that defines a function, a class, or an object's class."""
    thing = thing.func if isinstance(thing, functools.partial) else thing
    thing = inspect.getattr_static(thing, "__wrapped__", thing)
    named = thing if inspect.isroutine(thing) or inspect.isclass(thing) else type(thing)
    return str(getattr(named, "__module__", "")).partition(".")[0]


def fingerprint(agent: Any, options: Any) -> Fingerprint:
    """Hash an agent. One of ours is known by its options and the files that they name."""
    package = package_of(agent)
    walk = _Walk(package)
    walk.take([options] if package in OUR_PACKAGES else [agent, options])
    walk.hash_files()
    parts = {label: part for label, part in walk.parts.items() if label not in walk.variables}
    return Fingerprint(walk.hash.hexdigest()[:16], parts)


def _short(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@functools.cache
def _is_library(package: str) -> bool:
    """Whether a package comes with Python, or is installed beside it."""
    try:
        spec = find_spec(package)
    except ValueError:  # It was made in memory.
        spec = None
    origin = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    if not origin or origin in ("built-in", "frozen"):
        return bool(origin)
    folders = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    return any(Path(origin).resolve().is_relative_to(Path(folder).resolve()) for folder in folders)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _enclosed(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # It is empty.
            yield cell.cell_contents


class _Walk:
    def __init__(self, package: str) -> None:
        self.package = package  # The agent's own package counts even if it is installed.
        self.hash = hashlib.sha256()
        self.parts: dict[str, str] = {}
        self.seen: MutableMapping[int, Any] = {}  # Held here, so that no id is used twice.
        self.count = 0
        self.folders = {Path(): ""}  # Where a file's name may start from.
        self.names: set[str] = set()
        self.variables: set[str] = set()  # Globals that look like constants, but are assigned.

    def take(self, values: list[Any]) -> None:
        while values:  # A stack, as an agent may hold a tree too deep for recursion.
            value = values.pop()
            if type(value) in _SCALARS:
                self._scalar(value)
            elif id(value) in self.seen:
                self._add(f"again {self.seen[id(value)][0]}".encode())
            else:
                if not isinstance(value, tuple | frozenset):  # Python shares these as it likes.
                    self.seen[id(value)], self.count = (self.count, value), self.count + 1
                inside = list(self._inside(value))
                self._add(f"{type(value).__name__} {len(inside)}".encode())
                values += reversed(inside)

    def _add(self, data: bytes) -> None:
        self.hash.update(len(data).to_bytes(8, "little"))
        self.hash.update(data)

    def _scalar(self, value: Any) -> None:
        if isinstance(value, str) and len(value) < MAX_PATH:
            self.names.add(value)
        text = hex(value) if type(value) is int else value
        self._add(value if isinstance(value, bytes) else ascii(text).encode())

    def hash_files(self) -> None:
        """Hash each file that some text names, but for a log, which the agent writes itself."""
        for name in sorted(self.names):
            for folder, beside in self.folders.items():
                with contextlib.suppress(OSError, ValueError, RuntimeError):
                    path = folder / Path(name).expanduser()
                    if path.is_file() and path.stat().st_size and path.suffix != ".log":
                        with path.open("rb") as file:
                            content = hashlib.file_digest(file, "sha256").hexdigest()[:16]
                        self.parts[f"the file {name}{beside}"] = content
                        break

    def _followed(self, module: Any) -> bool:
        """Whether a module's name is that of the user's own code."""
        package = str(module).partition(".")[0]
        if package in OUR_PACKAGES:
            return False
        own = package == self.package and package not in sys.stdlib_module_names
        return own or package in _SCRIPTS or not _is_library(package)

    def _imported(self, name: Any) -> bool:
        """Whether a module has a source file. A script's may hold the design too, and is let be."""
        module = sys.modules.get(name)
        file = getattr(module, "__file__", None)
        if module is None or not file:
            return False
        self.folders.setdefault(Path(file).parent, f" beside {name}")
        if name in _SCRIPTS:
            return False
        if (label := f"the module {name}") not in self.parts:
            with contextlib.suppress(OSError, TypeError):
                self.parts[label] = _short(inspect.getsource(module).encode())
        return True

    def _inside(self, value: Any) -> Iterable[Any]:
        if type(value) in (list, tuple):
            return value
        if type(value) in (dict, MappingProxyType):
            return [part for pair in value.items() for part in pair]
        if isinstance(value, set | frozenset):  # Their order changes from process to process.
            return sorted(value, key=self._alone)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, value.co_consts
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, ModuleType):
            return [value.__name__.encode()]
        if isinstance(value, MethodType):
            return value.__func__, value.__self__
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, os.PathLike):
            return [os.fspath(value)]
        if isinstance(value, Entry):
            return [value.function]
        return () if isinstance(value, _GENERATORS) else self._object(value)

    def _alone(self, value: Any) -> str:
        """Hash one value by itself. It stops at the objects under way, which may hold it."""
        walk = _Walk(self.package)
        if not isinstance(value, CodeType):
            walk.seen = ChainMap({}, self.seen)
        walk.take([value])
        return walk.hash.hexdigest()[:16]

    def _object(self, value: Any) -> list[Any]:
        attributes = dict(getattr(value, "__dict__", None) or {})
        if not self._followed(type(value).__module__):
            # What compiles or caches a function is known by that function.
            for name in ("py_func", "__wrapped__"):
                if name in attributes:
                    return [attributes[name]]
        try:
            if "torch" in sys.modules and sys.modules["torch"].is_tensor(value):
                # Its pickle holds its address.
                return [value.detach().cpu().double().numpy()]
            reduced = value.__reduce_ex__(4)
        except Exception:  # Such as a lock, an open file or a connection.
            reduced = attributes if self._followed(type(value).__module__) else None
        if isinstance(reduced, tuple):
            reduced = (*reduced[1:3], *(list(items or ()) for items in reduced[3:5]))
        return [type(value), reduced]

    def _class(self, kind: type) -> Iterator[Any]:
        yield kind.__qualname__.encode()
        if self._followed(kind.__module__):
            self._imported(kind.__module__)
            yield kind.__bases__
            for name, member in vars(kind).items():
                hidden = name.startswith(("__", "_abc_"))  # Python's own notes, which come and go.
                if not hidden or inspect.isroutine(member):
                    yield name.encode(), member

    def _function(self, function: FunctionType) -> Iterator[Any]:
        code, module = function.__code__, function.__globals__.get("__name__")
        yield code.co_qualname.encode()
        followed = self._followed(module)
        if followed or "<locals>" in code.co_qualname:  # A library's decorator holds user's code.
            yield from (value for value in _enclosed(function) if followed or callable(value))
        if followed:
            yield code, function.__defaults__, function.__kwdefaults__, vars(function)
            if self._imported(module) and "<" not in code.co_qualname:
                self.parts.setdefault(f"{module}.{code.co_qualname}", self._alone(code))
            yield from self._reached(function)

    def _reached(self, function: FunctionType) -> Iterator[Any]:
        """Yield the globals that a function reads, and what it uses of the user's modules."""
        scope, codes = function.__globals__, list(_nested(function.__code__))
        values = []
        for code in codes:
            steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
            for index, step in enumerate(steps):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    values += self._member(scope, step.argval)
                elif step.opname == "STORE_GLOBAL":
                    self.variables.add(f"{scope.get('__name__')}.{step.argval}")
                elif step.opname == "IMPORT_NAME":
                    level, taken = (before.argval for before in steps[index - 2 : index])
                    values += self._import("." * level + step.argval, taken, scope)
        values += [value for value in _enclosed(function) if isinstance(value, ModuleType)]
        names = dict.fromkeys(name for code in codes for name in code.co_names)
        opened = set()
        for value in values:  # The list grows, so `package.module.helper` is followed to its end.
            yield value
            if isinstance(value, ModuleType) and value not in opened:
                opened.add(value)
                if self._followed(value.__name__):
                    self._imported(value.__name__)
                    values += [one for name in names for one in self._member(vars(value), name)]

    def _member(self, scope: dict[str, Any], name: str) -> list[Any]:
        if name not in scope or name.startswith("__"):
            return []
        value, module = scope[name], scope.get("__name__")
        if name.isupper() and isinstance(value, float | int) and self._imported(module):
            self.parts[f"{module}.{name}"] = _short(repr(value).encode())
        return [value]

    def _import(self, name: str, taken: Any, scope: dict[str, Any]) -> list[ModuleType]:
        """Import now what a function would import when it is called."""
        with contextlib.suppress(Exception):  # The call will report it, if it gets that far.
            name = resolve_name(name, scope.get("__package__"))
            if self._followed(name):
                __import__(name, fromlist=taken or ())
                return [import_module(name.partition(".")[0]), import_module(name)]
        return []
