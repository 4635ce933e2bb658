"""Reading files as people save them, and writing files that are whole or absent."""

from __future__ import annotations

import codecs
import contextlib
import os
import tomllib
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from pangaia_sim.core.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
MAX_TEXT_BYTES = 1 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What word processors and web pages put in place of quotes, spaces and minus signs.
_PLAIN = str.maketrans("\u201c\u201d\u2018\u2019\u00a0\u2212", "\"\"'' -", "\u200b\ufeff\x1a")


def read_text(path: PathLike, limit: int = MAX_TEXT_BYTES) -> str:
    """Read UTF-8, UTF-16 or Windows text of at most `limit` bytes, with plain line ends."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes")
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ("utf-8-sig", "cp1252"):
        with contextlib.suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path} is not a text file; save it as UTF-8")


class Parts(dict[str, Any]):
    """A table that a TOML file wrote as dotted keys: it names parts of a value, not the whole."""


def read_toml(path: PathLike) -> dict[str, Any]:
    """Read a TOML file. Curly quotes and the like are mended if it cannot be read as it is."""
    import tomlkit

    text = read_text(path)
    try:
        try:
            data = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            data = tomllib.loads(text := text.translate(_PLAIN))
        _mark_parts(data, tomlkit.parse(text))
    except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    return data


def _mark_parts(data: dict[str, Any], written: Any) -> None:
    """To tomllib `a.b = 1` is `a = { b = 1 }`. Only tomlkit's tree tells them apart."""
    for key, item in written.body:
        if key is not None and isinstance(data[key.key], dict):
            if key.is_dotted() and not isinstance(data[key.key], Parts):
                data[key.key] = Parts(data[key.key])
            _mark_parts(data[key.key], item.value)


@contextlib.contextmanager
def write_atomically(path: PathLike) -> Iterator[Path]:
    """Yield a draft with the same suffix, which takes the place of `path` once it is written."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
