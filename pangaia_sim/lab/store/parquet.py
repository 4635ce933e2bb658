"""Parquet files with a checksum of every byte.

Parquet's own checksums leave out the page headers and the footer, which holds the provenance. Ours
lies between the data and the footer, where no reader looks and no program that rewrites the file
carries it along:

    data | MARK | CRC-32 of all other bytes | footer | the footer's length | PAR1
"""

from __future__ import annotations

import json
import mmap
import os
import zlib
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pangaia_sim.core.errors import InputError

MAGIC = b"PAR1"
MARK = b"pangaia crc32 v1"
SEAL_SIZE = len(MARK) + 4


def write(frame: pd.DataFrame, path: Path) -> None:
    """Write a DataFrame, whose `attrs` are JSON data, as pandas would, and seal it."""
    try:
        arrow = pa.Table.from_pandas(frame, preserve_index=False)
        attrs = {"PANDAS_ATTRS": json.dumps(frame.attrs)}
        with _opened(path, "wb") as file:
            pq.write_table(arrow.replace_schema_metadata(arrow.schema.metadata | attrs), file)
    except (ValueError, TypeError, NotImplementedError) as error:
        raise InputError(f"Parquet cannot hold it ({error})") from None
    seal(path)


def seal(path: Path) -> None:
    """Put the checksum into a finished Parquet file."""
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            start = _footer_start(data)
            ending = MARK + _checksum(data, start, start) + data[start:]
        file.seek(start)
        file.write(ending)


def read(path: Path, before: int | None = None, columns: list[str] | None = None) -> pd.DataFrame:
    """Read a file, sealed or not. `before` keeps the rows with a lower `game_id`."""
    filters = None if before is None else [("game_id", "<", before)]
    try:
        check_seal(path)
        with _opened(path, "rb") as file:
            return pd.read_parquet(
                file, columns=columns, filters=filters, page_checksum_verification=True
            )
    except MemoryError:
        raise
    except Exception as error:  # Damaged metadata makes pandas fail in many ways.
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"it is damaged, or is no Parquet file ({cause})") from None


def _opened(path: Path, mode: str) -> pa.OSFile:
    """Given a name, pyarrow would take `run-17:30` for a URI."""
    return pa.OSFile(os.fsencode(path), mode)


def _footer_start(data: mmap.mmap) -> int:
    return len(data) - 8 - int.from_bytes(data[-8:-4], "little")


def _checksum(data: mmap.mmap, data_end: int, footer_start: int) -> bytes:
    with memoryview(data) as view:
        return zlib.crc32(view[footer_start:], zlib.crc32(view[:data_end])).to_bytes(4, "little")


def check_seal(path: Path) -> None:
    """Raise `ValueError` if a file has a checksum that does not match."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start = _footer_start(data)
        found = data[start - SEAL_SIZE : start]
        if found.startswith(MARK) and found != MARK + _checksum(data, start - SEAL_SIZE, start):
            raise ValueError("its checksum does not match")
