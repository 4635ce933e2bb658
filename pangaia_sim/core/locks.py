"""One run writes a folder at a time."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from pangaia_sim.core.errors import InputError

LOCK = ".pangaia-lock"
ELSEWHERE = "choose another folder"


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """Make a folder and hold its lock, which is free again if the process dies.

    On a disk that has no locks, the file names its process instead. Only the same machine can then
    tell that this process is gone.
    """
    out.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(out / LOCK)
    try:
        lock.acquire(timeout=0.2)  # Time to take over from a process that is gone.
    except filelock.Timeout:
        raise InputError(
            f"another run is writing {out}; wait, or {ELSEWHERE}. "
            f"If no run is left on any machine, delete {out / LOCK}"
        ) from None
    try:
        yield
    finally:
        lock.release()
