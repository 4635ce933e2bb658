"""Shards: runs of one cell's games, each in a Parquet file that is whole or absent.

A game depends only on its cell and its number, so shards may have any size. They are cut to take a
few seconds, which is all that a kill can lose.
"""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.lab.parquet import check_seal, seal
from pangaia_sim.lab.studies.folder import FOLDER_FORMAT, SHARDS
from pangaia_sim.lab.studies.identity import plays_as_before
from pangaia_sim.lab.studies.plan import Plan

SHARD_SECONDS = 3.0
MAX_SHARD_GAMES = 20_000
GROWTH = 16  # The most that one quick shard lets the next one grow.
ATTRS = b"PANDAS_ATTRS"  # The only metadata of a study's results. pandas adds its own.
REPLAYED = 16  # Stored games of a line-up, to notice what no fingerprint of an agent can.
_DAMAGE = (
    OSError,
    ValueError,
    NotImplementedError,
    TypeError,
    LookupError,
)  # As pyarrow raises it.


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
    stored = _as_arrow(rows).replace_schema_metadata({"format": str(FOLDER_FORMAT)})
    sink = pa.BufferOutputStream()
    pq.write_table(stored, sink, compression="zstd", write_page_checksum=True)
    return Played(shard, sink.getvalue().to_pybytes(), seconds)


def check_results(path: Path) -> None:
    """Refuse to replace results that someone else saved under a study's own name for them."""
    try:
        with path.open("rb") as file:
            notes = pq.read_schema(file).metadata or {}
    except _DAMAGE:
        return
    if list(notes) != [ATTRS]:
        raise InputError(f"this would replace {path}, which the study did not write; move it")


def _as_arrow(rows: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(rows, preserve_index=False)


class Store:
    """A study's shards on disk, and those that are still to be played.

    Python opens every file, as pyarrow would take some paths for addresses. So an `OSError` is a
    fault of the disk and is passed on, and only bytes that were read can be found damaged.
    """

    def __init__(self, plan: Plan, out: Path) -> None:
        self.plan, self.home = plan, out / SHARDS
        self.sizes: dict[str, int] = {}  # The games in a shard, by line-up.
        self.schema = _as_arrow(plan.blank()).schema.remove_metadata()

    def _path(self, shard: Shard) -> Path:
        return self.home / f"{shard.cell:04}-{shard.first:010}-{shard.last:010}.parquet"

    def _whole(self, shard: Shard) -> bool:
        players = self.plan.cells[shard.cell].lineup.game.players
        data = pa.BufferReader(self._path(shard).read_bytes())
        try:
            return pq.read_metadata(data).num_rows == shard.games * players
        except _DAMAGE:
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
            seal(draft)
        lineup = self.plan.cells[shard.cell].lineup.label
        paced = int(shard.games * SHARD_SECONDS / max(played.seconds, 1e-6))
        known = max(shard.games * GROWTH, self.sizes.get(lineup, 0))
        self.sizes[lineup] = min(paced, known, MAX_SHARD_GAMES)

    def _sound(self, shard: Shard) -> pa.Table | None:
        """Return a shard's rows, unless they are damaged or are those of other games."""
        cell, data = self.plan.cells[shard.cell], self._path(shard).read_bytes()
        try:
            check_seal(self._path(shard))
        except ValueError:
            return None
        try:
            rows = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True).read()
            rows.validate(full=True)
            rows = rows.cast(self.schema)
        except _DAMAGE:
            return None
        deals, _ = cell.lineup.schedule(self.plan.design.seed, shard.first, shard.games)
        due = {
            "game_id": self.plan.game_ids(cell, np.arange(shard.first, shard.last)),
            "deal": deals,
        }
        players = cell.lineup.game.players
        placed = all(np.array_equal(rows[name], due[name].repeat(players)) for name in due)
        return rows if placed and not any(column.null_count for column in rows.columns) else None

    def _read(self, shard: Shard) -> pa.Table:
        cell, path = self.plan.cells[shard.cell], self._path(shard)
        rows = self._sound(shard)
        if rows is None:
            path.unlink()
            raise InputError(f"{path} was damaged; run the same command to play it again")
        return rows.slice(0, (cell.games - shard.first) * cell.lineup.game.players)

    def replays(self, workers: int) -> bool:
        """Whether each line-up in which Python plays repeats the first of its stored games."""
        left: dict[str, int] = {}
        for shard, stored in self._layout():
            cell = self.plan.cells[shard.cell]
            games = min(
                left.get(cell.lineup.label, REPLAYED), shard.games, cell.games - shard.first
            )
            if stored and games and self.plan.checked_by_replay(cell):
                left[cell.lineup.label] = left.get(cell.lineup.label, REPLAYED) - games
                before = self._read(shard).slice(0, games * cell.lineup.game.players)
                part = shard._replace(last=shard.first + games)
                if not plays_as_before(partial(self._again, part, workers), before.to_pydict()):
                    return False
        return True

    def _again(self, shard: Shard, workers: int) -> dict[str, list[Any]]:
        rows = self.plan.play(self.plan.cells[shard.cell], shard.first, shard.last, workers=workers)
        return _as_arrow(rows).to_pydict()

    def assemble(self, path: Path) -> None:
        """Join the shards into one file of results, one at a time."""
        attrs = json.dumps({"pangaia": self.plan.provenance()})
        schema = self.schema.with_metadata({ATTRS: attrs})
        with write_atomically(path) as draft:
            with (
                draft.open("wb") as file,
                pq.ParquetWriter(file, schema, compression="zstd") as out,
            ):
                for shard, _ in self._layout():
                    out.write_table(self._read(shard))
            seal(draft)
