"""Reading files as people save them, and writing files that are whole or absent."""

from __future__ import annotations

import contextlib
import errno
import json
import math
import os
import shutil
import stat
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from pangaia_sim.core.errors import InputError, shown

PathLike: TypeAlias = str | os.PathLike[str]
MAX_TEXT_BYTES = 1 << 20
MAX_COMMAS = 100_000  # In TOML, which takes some two seconds to parse so many items.
MAX_SUFFIX = 16
WAITS = (0.01, 0.03, 0.1, 0.3, 1.0)  # In seconds, for another program to let go of a file.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]  # Of those that fit, the first is meant.
# What word processors and web pages put in place of quotes, spaces and minus signs.
_PLAIN = str.maketrans("\u201c\u201d\u2018\u2019\u00a0\u2212", "\"\"'' -", "\u200b\ufeff\x1a")


def expanded(path: PathLike) -> Path:
    """Return a path in which a leading `~` is the user's home, as it is in a shell."""
    return Path(os.path.expanduser(path))  # noqa: PTH111, as pathlib fails on a name like ~draft


def read_text(path: PathLike, limit: int = MAX_TEXT_BYTES) -> str:
    """Read UTF-8, UTF-16, UTF-32 or Windows text of at most `limit` bytes, with plain line ends."""
    from charset_normalizer import from_bytes

    try:
        with expanded(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes")
    # No threshold, and not `best`: by how its text looks, sound UTF-8 can lose to cp1252.
    fits = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not fits or "\0" in (text := str(min(fits, key=lambda fit: ENCODINGS.index(fit.encoding)))):
        raise InputError(f"{path} is not a text file; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json.loads`, which would keep the last value of a key that is given twice."""
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise ValueError(f"the key {shown(key)} is given twice")
        data[key] = value
    return data


def read_json(path: PathLike, limit: int = MAX_TEXT_BYTES) -> Any:
    """Read a JSON file. Curly quotes and the like are mended if it cannot be read as it is."""
    text = read_text(path, limit)
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text, object_pairs_hook=without_repeats)
    try:
        return json.loads(text.translate(_PLAIN), object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        fault = f"is not valid JSON: {error}" if text.strip() else "is empty"
        raise InputError(f"{path} {fault}") from None


class Parts(dict[str, Any]):
    """A table that a TOML file wrote as dotted keys: it names parts of a value, not the whole."""


def read_toml(path: PathLike) -> dict[str, Any]:
    """Read a TOML file. Curly quotes and the like are mended if it cannot be read as it is."""
    text = read_text(path)
    if text.count(",") > MAX_COMMAS:
        raise InputError(f"{path} lists more than the limit of {MAX_COMMAS:,} items")
    with contextlib.suppress(InputError):
        return parse_toml(text, path)
    return parse_toml(text.translate(_PLAIN), path)


def parse_toml(text: str, source: PathLike) -> dict[str, Any]:
    """Parse with tomlkit, since to tomllib `a.b = 1` is the same as `a = { b = 1 }`."""
    import tomlkit

    try:
        written = tomlkit.parse(text)
        data = written.unwrap()
    except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
        raise InputError(f"{source} is not valid TOML: {error}") from None
    _mark_parts(data, written)
    return data


def _mark_parts(data: dict[str, Any], written: Any) -> None:
    for key, item in written.body:
        if key is not None and isinstance(data[key.key], dict):
            if key.is_dotted() and not isinstance(data[key.key], Parts):
                data[key.key] = Parts(data[key.key])
            _mark_parts(data[key.key], item.value)


def target_of(path: Path) -> Path:
    """Return the file that writing to `path` would make or replace, with all links followed."""
    with contextlib.suppress(FileNotFoundError):
        if not stat.S_ISREG(path.stat().st_mode):
            kind = "a folder" if path.is_dir() else "a pipe or a device"
            raise OSError(errno.EINVAL, f"it is {kind}", str(path))
    return Path(os.path.realpath(path))


@contextlib.contextmanager
def write_atomically(path: PathLike) -> Iterator[Path]:
    """Yield a draft with the same suffix, which takes the place of `path` once it is written.

    A link is followed, a file keeps its permissions, and an `OSError` names `path`.
    """
    path = expanded(path)
    target = target_of(path)
    draft = target.parent / f".draft-{uuid.uuid4().hex[:12]}{path.suffix[:MAX_SUFFIX]}"
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        for seconds in WAITS:  # On Windows, a virus scanner holds each new file for a moment.
            with contextlib.suppress(PermissionError):
                return _replace(target, draft)
            time.sleep(seconds)
        _replace(target, draft)
    except OSError as error:
        if error.errno is None or draft.name not in str(error.filename or draft.name):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _replace(target: Path, draft: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    with contextlib.suppress(OSError):  # There is no old file, or the disk knows no permissions.
        shutil.copymode(target, draft)
    draft.replace(target)
