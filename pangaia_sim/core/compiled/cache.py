"""The disk cache of compiled code.

numba's own cache notices an edit to a function's file, but not one to a helper in another file.
This one is keyed on all that an entry can reach: code, constants and record layouts.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import pickle
import re
import sys
import tempfile
import uuid
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import platformdirs

from pangaia_sim.core.compiled import compiler, libraries, lowering, wrappers
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.records import Record

LIBRARIES = {"builtins", "ctypes", "llvmlite", "math", "numba", "numpy", "operator"}
MAX_BYTES = 256 << 20
PATIENCE = 120  # Seconds to wait for another process that compiles the same code.
# The folder may be one that the user chose, so only files with such names are ever deleted.
OURS = re.compile(r".+_[0-9a-f]{24}\.code")
Seen = dict[int, int]  # By the id of a function or a class: how many were met before it.


def fingerprint(*values: Any) -> str:
    """Hash functions and data together with everything that they refer to."""
    digest = hashlib.sha256()
    seen: Seen = {}
    for value in values:
        for part in _parts(value, seen):
            digest.update(part.encode() + b"\0")
    return digest.hexdigest()[:24]


def _parts(value: Any, seen: Seen) -> Iterator[str]:
    if isinstance(value, compiler.Kernel):
        yield f"inline={value.inline} rare={value.rare}"
    if hasattr(value, "targetoptions"):  # A function that numba's own decorators made.
        yield from _parts(value.targetoptions, seen)
    value = getattr(value, "py_func", None) or getattr(value, "_defn", None) or value
    if compiler.is_subclass(value, Record) and value is not Record:
        yield str(value.dtype.descr)
    elif isinstance(value, FunctionType | type):
        yield from _definition_parts(value, seen)
    elif isinstance(value, CodeType):
        yield (value.co_code + value.co_exceptiontable).hex()
        yield repr((value.co_names, value.co_varnames[: value.co_argcount]))
        yield from _parts(value.co_consts, seen)
    elif isinstance(value, tuple | list):
        yield f"{len(value)} items {getattr(value, '_fields', '')}"
        for item in value:
            yield from _parts(item, seen)
    elif isinstance(value, dict):
        yield from _parts(list(value.items()), seen)
    elif isinstance(value, np.ndarray | np.generic):
        yield f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    elif isinstance(value, set | frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, ModuleType):
        yield value.__name__
    else:
        yield repr(value)


def _definition_parts(value: FunctionType | type, seen: Seen) -> Iterator[str]:
    if _is_library(value.__module__):
        yield f"{value.__module__}.{value.__name__}"
    elif id(value) in seen:
        yield f"definition {seen[id(value)]}"
    else:
        seen[id(value)] = len(seen)
        yield value.__name__
        if isinstance(value, FunctionType):
            yield from _function_parts(value, seen)
        else:
            yield from _class_parts(value, seen)


def _class_parts(kind: type, seen: Seen) -> Iterator[str]:
    if issubclass(kind, Enum):
        members = {name: member.value for name, member in kind.__members__.items()}  # And aliases.
    elif issubclass(kind, tuple):
        members = {name: getattr(kind, name, None) for name in ("_fields", "_field_defaults")}
    else:  # One that helps an intrinsic to write its code.
        members = {name: it for name, it in vars(kind).items() if isinstance(it, FunctionType)}
    yield from _parts(members, seen)


def _function_parts(function: FunctionType, seen: Seen) -> Iterator[str]:
    yield from _parts((function.__code__, function.__defaults__, function.__kwdefaults__), seen)
    names = list(dict.fromkeys(_names(function.__code__)))
    closure = {n: cell.cell_contents for n, cell in enumerate(function.__closure__ or ())}
    scopes: list[dict[Any, Any]] = [closure, function.__globals__]
    for scope in scopes:  # The list grows, so `package.module.helper` is followed to its end.
        reached = scope if scope is closure else {n: scope[n] for n in names if n in scope}
        for name, value in reached.items():
            yield str(name)
            yield from _parts(value, seen)
            ours = isinstance(value, ModuleType) and not _is_library(value.__name__)
            if ours and not any(vars(value) is known for known in scopes):
                scopes.append(vars(value))


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in LIBRARIES


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@functools.cache
def toolchain() -> str:
    """Hash the compiler: Python, numba, the processor, the bounds-check flag and our pipeline."""
    modules = compiler, libraries, lowering, wrappers
    sources = (Path(str(module.__file__)).read_bytes() for module in modules)
    pipeline = [compile(source, "", "exec", optimize=2) for source in sources]  # Without its prose.
    return fingerprint(sys.version, compiler.host(), pipeline)


def _writable(path: Path) -> bool:
    """Try it, since `os.access` ignores Windows' access lists, and `tempfile` relies on that."""
    probe = path / f".probe-{uuid.uuid4().hex}"
    try:
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


@functools.cache
def folder() -> Path | None:
    """Return the first usable cache folder, or None if this user can write nowhere."""
    chosen = os.environ.get("PANGAIA_CACHE_DIR") or os.environ.get("NUMBA_CACHE_DIR")
    user = os.getuid() if hasattr(os, "getuid") else None
    with contextlib.suppress(OSError):
        path = Path(chosen) if chosen else platformdirs.user_cache_path("pangaia-sim")
        path.mkdir(parents=True, exist_ok=True)
        if _writable(path) or (chosen and any(path.glob("*.code"))):
            return path
    with contextlib.suppress(OSError):
        path = Path(tempfile.gettempdir(), f"pangaia-sim-{user}")
        path.mkdir(mode=0o700, exist_ok=True)
        # The cache holds code, so a folder that someone else could have filled is not used.
        status = path.lstat()
        private = user is None or (status.st_uid == user and not status.st_mode & 0o077)
        if private and _writable(path):
            return path
    return None


def load(symbol: str) -> compiler.Code | None:
    """Return cached code, or None if there is none or it is damaged."""
    home, stored = folder(), b""
    if home:
        path = home / f"{symbol}.code"
        with contextlib.suppress(OSError):
            stored = path.read_bytes()
            os.utime(path)  # For `_trim`.
    checksum, data = stored[:32], stored[32:]
    return pickle.loads(data) if hashlib.sha256(data).digest() == checksum else None


@contextlib.contextmanager
def claimed(symbol: str) -> Iterator[None]:
    """Wait for any other process that is compiling this code, and make later ones wait."""
    import filelock

    with contextlib.ExitStack() as held:
        if home := folder():
            with contextlib.suppress(OSError, NotImplementedError):  # At worst both compile.
                held.enter_context(filelock.FileLock(path := home / f"{symbol}.lock", PATIENCE))
                held.callback(_remove, path)
        yield


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def save(symbol: str, code: compiler.Code) -> None:
    """Store code if the disk allows. A failure only costs the next start its speed."""
    if home := folder():
        data = pickle.dumps(code)
        with contextlib.suppress(OSError), write_atomically(home / f"{symbol}.code") as draft:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
        with contextlib.suppress(OSError):  # Another process may be trimming too.
            _trim(home)


def _trim(home: Path) -> None:
    """Keep the code that was used last, up to `MAX_BYTES`."""
    files = {path: path.stat() for path in home.iterdir() if OURS.fullmatch(path.name)}
    size = 0
    for path in sorted(files, key=lambda path: files[path].st_mtime, reverse=True):
        size += files[path].st_size
        if size > MAX_BYTES:
            path.unlink(missing_ok=True)
