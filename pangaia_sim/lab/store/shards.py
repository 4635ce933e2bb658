"""The games of play jobs, in files that are whole or absent.

A game depends only on its job and its number, so shards may have any size. A shard's file is a CRC
of its name and its rows, and then the rows as an Arrow stream in zstd. Opening a small Parquet file
takes over ten times as long, and one process reads all that a cluster plays.
"""

from __future__ import annotations

import itertools
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically

CRC_BYTES = 4
ROWS_AT_ONCE = 10_000  # Smaller shards are joined, since pandas takes as long over a few rows.
_NAME = re.compile(r"([0-9a-f]{16})-(\d{10})-(\d{10})\.shard")


class Shard(NamedTuple):
    """Games `first` to `last - 1` of the job with this key."""

    key: str
    first: int
    last: int

    @property
    def games(self) -> int:
        return self.last - self.first

    @property
    def name(self) -> str:
        return f"{self.key}-{self.first:010}-{self.last:010}.shard"

    def crc(self, body: bytes) -> bytes:
        return zlib.crc32(body, zlib.crc32(self.name.encode())).to_bytes(CRC_BYTES)

    def file_of(self, rows: pd.DataFrame) -> bytes:
        bare = rows.copy(deep=False)
        bare.attrs = {}
        table, sink = pa.Table.from_pandas(bare, preserve_index=False), pa.BufferOutputStream()
        with (
            pa.CompressedOutputStream(sink, "zstd") as packed,
            pa.ipc.new_stream(packed, table.schema) as stream,
        ):
            stream.write(table)
        body: bytes = sink.getvalue().to_pybytes()
        return self.crc(body) + body


class Shards:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._by_key: defaultdict[str, set[Shard]] = defaultdict(set)
        self._sound: set[Shard] = set()
        for path in folder.glob("*.shard"):
            if match := _NAME.fullmatch(path.name):
                self._by_key[match[1]].add(Shard(match[1], int(match[2]), int(match[3])))

    def path(self, shard: Shard) -> Path:
        return self.folder / shard.name

    def save(self, shard: Shard, data: bytes) -> None:
        with write_atomically(self.path(shard)) as draft:
            draft.write_bytes(data)
        self._by_key[shard.key].add(shard)
        self._sound.add(shard)

    def gaps(self, key: str, games: int) -> list[Shard]:
        """Return the stretches of a job's games that no sound shard holds."""
        gaps, reached = [], 0
        for shard in self._stored(key, games):
            if reached < shard.first:
                gaps.append(Shard(key, reached, shard.first))
            reached = shard.last
        return [*gaps, Shard(key, reached, games)] if reached < games else gaps

    def first_games(self, key: str, most: int) -> int:
        """Return how many of a job's first games are stored without a gap."""
        return next((gap.first for gap in self.gaps(key, most)), most)

    def tables(self, key: str, games: int) -> Iterator[pa.Table]:
        """Yield the rows of a finished job, a shard at a time."""
        for shard in self._stored(key, games):
            if (body := self._body(shard)) is None:
                raise InputError(f"{self.path(shard)} was damaged; the same command plays it again")
            unpacked = pa.CompressedInputStream(pa.BufferReader(body), "zstd").read_buffer()
            table = pa.ipc.open_stream(unpacked).read_all()
            yield table[: len(table) // shard.games * (games - shard.first)]

    def _stored(self, key: str, games: int) -> Iterator[Shard]:
        reached = 0
        for shard in sorted(self._by_key[key]):
            if reached <= shard.first < games and self._is_sound(shard):
                reached = shard.last
                yield shard

    def _is_sound(self, shard: Shard) -> bool:
        if shard not in self._sound:
            if self._body(shard) is None:
                self.path(shard).unlink()
                self._by_key[shard.key].remove(shard)
                return False
            self._sound.add(shard)
        return True

    def _body(self, shard: Shard) -> bytes | None:
        """Return what follows a file's CRC, or None if it is damaged or holds other games."""
        data = self.path(shard).read_bytes()
        body = data[CRC_BYTES:]
        return body if data[:CRC_BYTES] == shard.crc(body) else None


class StoredGames(NamedTuple):
    """The result of a play job."""

    shards: Shards
    key: str
    games: int

    def columns(self) -> list[str]:
        return next(self.shards.tables(self.key, self.games)).column_names

    def parts(self) -> Iterator[pd.DataFrame]:
        """Yield its rows a part at a time, for a job that may not fit in memory."""
        tables = self.shards.tables(self.key, self.games)
        # An earlier release's games may have other columns.
        for _, alike in itertools.groupby(tables, lambda table: table.schema):
            for first in alike:
                joined, rows = [first], len(first)
                while rows < ROWS_AT_ONCE and (table := next(alike, None)) is not None:
                    joined.append(table)
                    rows += len(table)
                yield pa.concat_tables(joined).combine_chunks().to_pandas()

    def rows(self) -> pd.DataFrame:
        return pd.concat(self.parts(), ignore_index=True)
