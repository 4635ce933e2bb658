"""A folder that belongs to one study, and that one run writes at a time."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import PathLike, read_text, write_atomically
from pangaia_sim.lab.results import check_writable
from pangaia_sim.lab.studies.identity import difference

FOLDER_FORMAT = 1
MANIFEST = "study.json"
SHARDS = "shards"
MAX_JSON_BYTES = 1 << 26
# A folder that has no manifest and holds such files may hold someone's work.
_OURS = (".parquet", ".csv", ".png", ".html", ".json")


def read_json(path: Path) -> dict[str, Any]:
    """Read one of a folder's own files, after a look at its format."""
    text = read_text(path, MAX_JSON_BYTES)
    try:
        data = json.loads(text)
        newer = data["format"] > FOLDER_FORMAT
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(f"{path} is damaged, or is not ours; choose another folder") from None
    if newer:
        raise InputError(f"{path} has format {data['format']}; upgrade pangaia-sim to read it")
    return data


def write_json(path: Path, data: Mapping[str, Any]) -> None:
    with write_atomically(path) as draft:
        draft.write_text(json.dumps({"format": FOLDER_FORMAT, **data}, indent=1), "utf-8")


def check_folder(out: PathLike, identity: Mapping[str, Any]) -> None:
    """Refuse a folder that cannot be written, or that holds other work. Change nothing."""
    out = Path(out)
    check_writable(out / MANIFEST, [".json"])
    if (out / MANIFEST).exists():
        theirs = read_json(out / MANIFEST)
        other_kind = theirs.get("kind") != identity["kind"] and f"no {identity['kind']}"
        if cause := other_kind or difference(identity, theirs):
            raise InputError(f"{out} holds another study, with {cause}; choose another folder")
        return
    for path in sorted(out.glob("[!.]*")):
        if path.suffix.casefold() in _OURS or path.name in (SHARDS, *identity.get("writes", ())):
            raise InputError(f"{out} holds {path.name}, which is no part of this study; "
                             "choose an empty or new folder")  # fmt: skip


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold a folder's lock, which the system frees if the process dies."""
    out.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(out / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"another run is writing {out}; wait, or choose another folder") from None
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def claimed(out: PathLike, identity: Mapping[str, Any]) -> Iterator[Path]:
    """Make a folder this study's, or find that it is, and keep other runs out."""
    out = Path(out)
    check_folder(out, identity)
    with locked(out):
        check_folder(out, identity)  # Another run may have come and gone since the first look.
        if not (out / MANIFEST).exists():
            write_json(out / MANIFEST, identity)
        for draft in (*out.glob(".draft-*"), *out.glob(f"{SHARDS}/.draft-*")):
            draft.unlink()
        yield out
