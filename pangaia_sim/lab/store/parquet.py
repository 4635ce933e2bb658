"""Parquet files that are written one frame at a time, and in which damage is noticed.

Parquet's own checksums leave out the pages' headers and the footer, where one flipped bit can give
a column the values of another. So an entry of the metadata holds a CRC of all other bytes. It is no
part of the Arrow schema: a program that rewrites the file drops it, and its file is read unchecked.
"""

from __future__ import annotations

import contextlib
import json
import mmap
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.legacy.parquet_seals import seal_holds

MAGIC = b"PAR1"
ATTRS, CHECKSUM = b"PANDAS_ATTRS", b"checksum"
LABEL, DIGITS = b"pangaia crc32 v2 ", 8  # The entry is the label, and then the CRC in hexadecimal.


def write(
    frames: Iterable[pd.DataFrame],
    path: Path,
    attrs: Mapping[str, Any],
    notes: Mapping[str, str] = {},
) -> None:
    """Write one or more frames of the same columns as one file, which is whole or absent.

    `attrs`, which is JSON data, comes back with the rows, and `notes` can be read without them.
    """
    tables = map(_as_arrow, frames)
    first = next(tables)
    schema = first.schema.with_metadata(first.schema.metadata | {ATTRS: json.dumps(attrs)})
    with write_atomically(path) as draft:
        with (
            _opened(draft, "wb") as file,
            pq.ParquetWriter(file, schema, compression="zstd") as out,
        ):
            for table in chain([first], tables):
                out.write_table(table.cast(schema))
            out.add_key_value_metadata({**notes, CHECKSUM.decode(): LABEL + b"0" * DIGITS})
        with _mapped(draft, "r+b") as data:
            digits = _place_of_checksum(data)
            assert digits is not None
            data[digits] = _checksum(data, digits)


def read(path: Path, before: int | None = None, columns: list[str] | None = None) -> pd.DataFrame:
    """Return a file's rows, with its `attrs`. `before` keeps those with a lower `game_id`."""
    filters = None if before is None else [("game_id", "<", before)]
    with _reading(path) as file:
        with _mapped(path, "rb") as data:
            digits = _place_of_checksum(data)
            if not (
                seal_holds(data) if digits is None else data[digits] == _checksum(data, digits)
            ):
                raise ValueError("its checksum does not match")
        return pd.read_parquet(
            file, columns=columns, filters=filters, page_checksum_verification=True
        )


def notes(path: Path) -> dict[str, str]:
    """Return the notes that a file was written with. Only its footer is read, so unchecked."""
    with _reading(path) as file:
        others = (ATTRS, CHECKSUM, b"pandas", b"ARROW:schema")
        entries = (pq.read_metadata(file).metadata or {}).items()
        return {key.decode(): text.decode() for key, text in entries if key not in others}


def shape(path: Path) -> tuple[int, list[str]]:
    """Return the number of a file's rows and the names of its columns, from its footer."""
    with _reading(path) as file:
        footer = pq.read_metadata(file)
        return footer.num_rows, footer.schema.to_arrow_schema().names


def _opened(path: Path, mode: str) -> pa.OSFile:
    """Given a name, pyarrow would take `run-17:30` for a URI."""
    return pa.OSFile(os.fsencode(path), mode)


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[pa.OSFile]:
    """Damage makes pyarrow and pandas fail in many ways. Only the disk's faults have an `errno`."""
    try:
        with _opened(path, "rb") as file:
            yield file
    except Exception as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            raise
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"it is damaged, or is no Parquet file ({cause})") from None


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    bare = frame.copy(deep=False)
    bare.attrs = {}
    try:
        table = pa.Table.from_pandas(bare, preserve_index=False)
        pq.write_metadata(
            table.schema, pa.MockOutputStream()
        )  # Parquet has fewer types than Arrow.
    except (ValueError, TypeError, NotImplementedError) as error:
        raise InputError(f"Parquet cannot hold it ({error})") from None
    return table


@contextlib.contextmanager
def _mapped(path: Path, mode: str) -> Iterator[mmap.mmap]:
    access = mmap.ACCESS_READ if mode == "rb" else mmap.ACCESS_WRITE
    with path.open(mode) as file, mmap.mmap(file.fileno(), 0, access=access) as data:
        yield data


def _place_of_checksum(data: mmap.mmap) -> slice | None:
    footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    label = data.rfind(LABEL, max(footer, 0))
    return None if label < 0 else slice(label + len(LABEL), label + len(LABEL) + DIGITS)


def _checksum(data: mmap.mmap, digits: slice) -> bytes:
    with memoryview(data) as view:
        return b"%08x" % zlib.crc32(view[digits.stop :], zlib.crc32(view[: digits.start]))
