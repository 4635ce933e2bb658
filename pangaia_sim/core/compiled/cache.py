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
from enum import IntEnum
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import platformdirs

from pangaia_sim.core.compiled import compiler, doors
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.records import Record

LIBRARIES = {"builtins", "ctypes", "llvmlite", "math", "numba", "numpy", "operator"}
MAX_BYTES = 256 << 20
PATIENCE = 120  # Seconds to wait for another process that compiles the same code.
# The folder may be one that the user chose, so only files with such names are ever deleted.
OURS = re.compile(r".+_[0-9a-f]{24}\.code")


def fingerprint(*values: Any) -> str:
    """Hash functions and data together with everything that they refer to."""
    digest = hashlib.sha256()
    seen: set[int] = set()
    for value in values:
        for part in _parts(value, seen):
            digest.update(part.encode() + b"\0")
    return digest.hexdigest()[:24]


def _parts(value: Any, seen: set[int]) -> Iterator[str]:
    if isinstance(value, compiler.Kernel):
        yield f"inline={value.inline}"
    value = getattr(value, "py_func", None) or getattr(value, "_defn", None) or value
    if isinstance(value, FunctionType):
        yield value.__name__
        if id(value) not in seen and value.__module__.split(".")[0] not in LIBRARIES:
            seen.add(id(value))
            yield from _function_parts(value, seen)
    elif isinstance(value, CodeType):
        yield value.co_code.hex() + repr(value.co_names)
        yield from _parts(value.co_consts, seen)
    elif isinstance(value, tuple | list):
        yield f"{len(value)} items"
        for item in value:
            yield from _parts(item, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    elif compiler.is_subclass(value, Record):
        yield str(value.dtype.descr)
    elif compiler.is_subclass(value, IntEnum):
        yield repr(list(value))
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, ModuleType | type):
        yield value.__name__
    else:
        yield repr(value)


def _function_parts(function: FunctionType, seen: set[int]) -> Iterator[str]:
    yield from _parts((function.__code__, function.__defaults__), seen)
    names = list(dict.fromkeys(_names(function.__code__)))
    reached = [function.__globals__[name] for name in names if name in function.__globals__]
    reached += [cell.cell_contents for cell in function.__closure__ or ()]
    for value in reached:  # The list grows, so `package.module.helper` is followed to its end.
        if isinstance(value, ModuleType) and value.__name__.split(".")[0] not in LIBRARIES:
            members = [vars(value)[name] for name in names if name in vars(value)]
            reached += [m for m in members if not any(m is known for known in reached)]
        yield from _parts(value, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@functools.cache
def toolchain() -> str:
    """Hash the compiler: Python, numba, the processor, the bounds-check flag and our pipeline."""
    sources = (Path(str(module.__file__)).read_bytes() for module in (compiler, doors))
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
