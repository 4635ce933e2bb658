"""Files that we name ourselves in a folder of the user's, such as a report's tables.

A hidden list there holds the hash of each. A file that is as we wrote it is replaced, and any other
that is in the way is moved to a folder `kept-N`. So nothing is lost, and nothing is refused.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.paths import free_name

HASHES, FORMAT = ".pangaia-files", 1


class OutputWarning(UserWarning):
    """A file was moved out of the way, or could not be replaced."""


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files then replace all our earlier ones in `folder`."""
    with tempfile.TemporaryDirectory() as temporary:
        yield (stage := Path(temporary))
        files = (path for path in sorted(stage.rglob("*")) if path.is_file())
        new = {path.relative_to(stage).as_posix(): _hash(path) for path in files}
        old = _unchanged(folder)
        _move_aside(folder, [name for name in new if name not in old])
        # The list comes first and knows both versions, so a kill leaves every file ours.
        hashes = {n: sorted({known[n] for known in (old, new) if n in known}) for n in old | new}
        with write_atomically(folder / HASHES) as draft:
            draft.write_text(json.dumps({"format": FORMAT, "files": hashes}), "utf-8")
        for name in hashes:
            if old.get(name) != new.get(name):
                _replace(folder / name, stage / name)


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _unchanged(folder: Path) -> dict[str, str]:
    """Return the hash of each listed file in a folder that is still as we wrote it."""
    try:
        listed = json.loads((folder / HASHES).read_bytes())["files"].items()
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return {}
    found = {}
    for name, hashes in listed:
        with contextlib.suppress(OSError, TypeError):
            inside = (folder / name).resolve().is_relative_to(folder.resolve())
            if inside and (now := _hash(folder / name)) in hashes:
                found[name] = now
    return found


def _move_aside(folder: Path, names: list[str]) -> None:
    """Make room for new files, also where a file has the name of one of their folders."""
    blocking = {part for name in names for part in Path(name).parents if (folder / part).is_file()}
    blocking |= {Path(name) for name in names if os.path.lexists(folder / name)}
    kept, moved = free_name(folder, "kept", ""), []
    for name in sorted(blocking):
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).rename(kept / name)
        moved.append(name.as_posix())
    if moved:
        message = f"{', '.join(moved)}: edited or not ours, and so moved to {kept}"
        warnings.warn(message, OutputWarning, stacklevel=1)


def _replace(path: Path, staged: Path) -> None:
    try:
        if staged.exists():
            with write_atomically(path) as draft:
                draft.write_bytes(staged.read_bytes())
        else:
            path.unlink()
    except PermissionError:
        if not path.exists():
            raise
        message = f"{path} is open in another program, and keeps its earlier contents"
        warnings.warn(f"{message}; close it, and run this again", OutputWarning, stacklevel=1)
