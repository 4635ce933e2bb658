"""Shards: runs of one cell's games, each in a Parquet file that is whole or absent.

A game depends only on its cell and its number, so shards may have any size. They are cut to take a
few seconds, which is all that a kill can lose.
"""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.lab.studies.folder import FOLDER_FORMAT, SHARDS
from pangaia_sim.lab.studies.plan import Plan

SHARD_SECONDS = 3.0
MAX_SHARD_GAMES = 20_000
GROWTH = 16  # The most that one quick shard lets the next one grow.


class Shard(NamedTuple):
    cell: int
    first: int
    last: int  # The first game that it does not hold.

    @property
    def games(self) -> int:
        return self.last - self.first


class Played(NamedTuple):
    shard: Shard
    parquet: bytes
    seconds: float


def play_shard(plan: Plan, shard: Shard, **how: Any) -> Played:
    began = time.perf_counter()
    rows = plan.play(plan.cells[shard.cell], shard.first, shard.last, **how)
    seconds = time.perf_counter() - began
    table = pa.Table.from_pandas(rows, preserve_index=False)
    table = table.replace_schema_metadata(table.schema.metadata | {"format": str(FOLDER_FORMAT)})
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return Played(shard, sink.getvalue().to_pybytes(), seconds)


class Store:
    """A study's shards on disk, and those that are still to be played."""

    def __init__(self, plan: Plan, out: Path) -> None:
        self.plan, self.home = plan, out / SHARDS
        self.sizes: dict[str, int] = {}  # The games in a shard, by line-up.

    def _path(self, shard: Shard) -> Path:
        return self.home / f"{shard.cell:04}-{shard.first:010}-{shard.last:010}.parquet"

    def _whole(self, shard: Shard) -> bool:
        players = self.plan.cells[shard.cell].lineup.game.players
        try:
            return pq.read_metadata(self._path(shard)).num_rows == shard.games * players
        except (OSError, ValueError):
            return False

    def _layout(self) -> Iterator[tuple[Shard, bool]]:
        """Yield the stretches of all games in order, and whether each is a stored shard."""
        stored: dict[int, list[Shard]] = {}
        for path in sorted(self.home.glob("*.parquet")):
            if match := re.fullmatch(r"(\d{4})-(\d{10})-(\d{10})", path.stem):
                shard = Shard(*map(int, match.groups()))
                stored.setdefault(shard.cell, []).append(shard)
        for cell in self.plan.cells:
            reached = 0
            for shard in stored.get(cell.number, ()):
                if reached <= shard.first < cell.games and self._whole(shard):
                    if reached < shard.first:
                        yield Shard(cell.number, reached, shard.first), False
                    yield shard, True
                    reached = shard.last
            if reached < cell.games:
                yield Shard(cell.number, reached, cell.games), False

    def gaps(self) -> list[Shard]:
        return [stretch for stretch, stored in self._layout() if not stored]

    def cut(self, gaps: list[Shard], least: int) -> Iterator[Shard]:
        """Cut gaps into shards of `least` games or more, sized by the pace of those saved."""
        for cell, first, last in gaps:
            while first < last:
                size = max(self.sizes.get(self.plan.cells[cell].lineup.label, 0), least)
                yield Shard(cell, first, first := min(first + size, last))

    def save(self, played: Played) -> None:
        shard = played.shard
        with write_atomically(self._path(shard)) as draft:
            draft.write_bytes(played.parquet)
        lineup = self.plan.cells[shard.cell].lineup.label
        paced = int(shard.games * SHARD_SECONDS / max(played.seconds, 1e-6))
        known = max(shard.games * GROWTH, self.sizes.get(lineup, 0))
        self.sizes[lineup] = min(paced, known, MAX_SHARD_GAMES)

    def _read(self, shard: Shard) -> pa.Table:
        cell, path = self.plan.cells[shard.cell], self._path(shard)
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                table = file.read()
        except (OSError, ValueError):
            path.unlink(missing_ok=True)
            raise InputError(f"{path} was damaged; run the same command to play it again") from None
        return table.slice(0, (cell.games - shard.first) * cell.lineup.game.players)

    def assemble(self, path: Path) -> None:
        """Join the shards into one file of results, one at a time."""
        shards = [shard for shard, _ in self._layout()]
        schema = self._read(shards[0]).schema
        attrs = json.dumps({"pangaia": self.plan.provenance()}, default=str)
        schema = schema.with_metadata({"PANDAS_ATTRS": attrs})
        with (
            write_atomically(path) as draft,
            pq.ParquetWriter(draft, schema, compression="zstd") as writer,
        ):
            for shard in shards:
                writer.write_table(self._read(shard).cast(schema))
