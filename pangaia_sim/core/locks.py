"""One run writes a folder at a time."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from pangaia_sim.core.errors import InputError

ELSEWHERE = "choose another folder"


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold a folder's lock, which the system frees if the process dies."""
    out.mkdir(parents=True, exist_ok=True)
    path = out / ".lock"
    if path.exists() and path.stat().st_size:  # Taking the lock would empty it.
        raise InputError(f"{out} holds a file .lock that is not ours; {ELSEWHERE}")
    lock = filelock.FileLock(path)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"another run is writing {out}; wait, or {ELSEWHERE}") from None
    try:
        yield
    finally:
        lock.release()
