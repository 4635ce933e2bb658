"""The checksum of the Parquet files of 542cdb3. Those of 30d8c41 have none.

data | MARK | CRC-32 of all other bytes | footer | the footer's length | PAR1
"""

from __future__ import annotations

import mmap
import zlib

MARK = b"pangaia crc32 v1"


def seal_holds(data: mmap.mmap | bytes) -> bool:
    """Whether a file's checksum matches, or it has none."""
    footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    seal = footer - len(MARK) - 4
    if data[seal : footer - 4] != MARK:
        return True
    with memoryview(data) as view:
        found = zlib.crc32(view[footer:], zlib.crc32(view[:seal]))
    return found == int.from_bytes(data[footer - 4 : footer], "little")
