"""Shards: runs of one cell's games, each in a Parquet file that is whole or absent.

A game depends only on its cell and its number, so shards may have any size. They are cut to take a
few seconds, which is all that a kill can lose. A shard holds its games as `simulate` would give
them, so that it outlasts any change to the study's other cells.
"""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.lab.store import parquet
from pangaia_sim.lab.studies.cells import Cell
from pangaia_sim.lab.studies.folder import FOLDER_FORMAT, SHARDS
from pangaia_sim.lab.studies.growth import slots_of
from pangaia_sim.lab.studies.identity import plays_as_before
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.training import Nets

SHARD_SECONDS = 3.0
MAX_SHARD_GAMES = 20_000
GROWTH = 16  # The most that one quick shard lets the next one grow.
ATTRS = b"PANDAS_ATTRS"  # The only metadata of a study's results. pandas adds its own.
MARK = b"cell"  # In the metadata of a shard, from format 3 on.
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


def _mark(cell: Cell, nets: Nets) -> bytes:
    """What a shard says of who played it."""
    return digest(
        [cell.key, sorted(nets.checksums[one.key] for one in cell.nets.values())]
    ).encode()


def play_shard(plan: Plan, shard: Shard, nets: Nets, **how: Any) -> Played:
    began, cell = time.perf_counter(), plan.work[shard.cell]
    rows = plan.play(cell, shard.first, shard.last, nets, **how)
    seconds = time.perf_counter() - began
    notes = {"format": str(FOLDER_FORMAT), MARK: _mark(cell, nets)}
    stored = _as_arrow(rows).replace_schema_metadata(notes)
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

    def __init__(self, plan: Plan, manifest: Mapping[str, Any], nets: Nets) -> None:
        self.plan, self.nets, self.home = plan, nets, nets.home / SHARDS
        self.slots, self.stride = slots_of(manifest), manifest["stride"]
        self.sizes: dict[str, int] = {}  # The games in a shard, by line-up.

    def _path(self, shard: Shard) -> Path:
        slot = self.slots[self.plan.work[shard.cell].key]
        return self.home / f"{slot:04}-{shard.first:010}-{shard.last:010}.parquet"

    def _stored(self) -> dict[int, list[tuple[int, int]]]:
        """Return the first and last games of the files in each slot."""
        stored: dict[int, list[tuple[int, int]]] = {}
        for path in sorted(self.home.glob("*.parquet")):
            if match := re.fullmatch(r"(\d{4,})-(\d{10})-(\d{10})", path.stem):
                slot, first, last = map(int, match.groups())
                stored.setdefault(slot, []).append((first, last))
        return stored

    def _fits(self, shard: Shard) -> bool:
        """Whether a file is whole, is this cell's, and has the named columns that are needed."""
        cell, data = self.plan.work[shard.cell], pa.BufferReader(self._path(shard).read_bytes())
        try:
            file = pq.ParquetFile(data)
            rows, schema = file.metadata.num_rows, file.schema_arrow
            mark, names = (schema.metadata or {}).get(MARK), schema.names
        except _DAMAGE:
            return False
        ours = mark == _mark(cell, self.nets) if mark else self.slots[cell.key] < self.stride
        named = not self.plan.named or set(cell.lineup.named) <= set(names)
        return ours and named and rows == shard.games * cell.lineup.game.players

    def _layout(self, cells: list[Cell]) -> Iterator[tuple[Shard, bool]]:
        """Yield the stretches of some cells' games in order, and whether each is a stored shard."""
        stored = self._stored()
        for cell in cells:
            reached, files = 0, stored.get(self.slots[cell.key], ())
            for shard in (Shard(cell.number, *ends) for ends in files):
                if reached <= shard.first < cell.games and self._fits(shard):
                    if reached < shard.first:
                        yield Shard(cell.number, reached, shard.first), False
                    yield shard, True
                    reached = shard.last
            if reached < cell.games:
                yield Shard(cell.number, reached, cell.games), False

    def distinct(self) -> list[Cell]:
        """Return the cells to play. Those that are the same share the longest one's shards."""
        cells = sorted(self.plan.work, key=lambda cell: (cell.games, -cell.number))
        return sorted({cell.key: cell for cell in cells}.values(), key=lambda cell: cell.number)

    def gaps(self) -> list[Shard]:
        return [stretch for stretch, stored in self._layout(self.distinct()) if not stored]

    def cut(self, gaps: list[Shard], least: int) -> Iterator[Shard]:
        """Cut gaps into shards of `least` games or more, sized by the pace of those saved."""
        for cell, first, last in gaps:
            while first < last:
                size = max(self.sizes.get(self.plan.work[cell].lineup.label, 0), least)
                yield Shard(cell, first, first := min(first + size, last))

    def save(self, played: Played) -> None:
        shard = played.shard
        with write_atomically(self._path(shard)) as draft:
            draft.write_bytes(played.parquet)
        lineup = self.plan.work[shard.cell].lineup.label
        paced = int(shard.games * SHARD_SECONDS / max(played.seconds, 1e-6))
        known = max(shard.games * GROWTH, self.sizes.get(lineup, 0))
        self.sizes[lineup] = min(paced, known, MAX_SHARD_GAMES)

    def _sound(self, shard: Shard) -> pd.DataFrame | None:
        """Return a shard's rows, unless they are damaged or are those of other games."""
        cell, data = self.plan.work[shard.cell], self._path(shard).read_bytes()
        try:
            parquet.read(self._path(shard))
        except ValueError:
            return None
        ids = numbers = np.arange(shard.first, shard.last).repeat(cell.lineup.game.players)
        blank = self.plan.blank(cell)
        try:
            rows = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True).read()
            rows.validate(full=True)
            if MARK not in (rows.schema.metadata or {}):  # It was stored in its place in a study.
                ids = numbers * self.stride + self.slots[cell.key]
                blank = blank.drop(columns=set(cell.lineup.named) - set(rows.column_names))
            blank = blank.drop(columns={"moves"} - set(rows.column_names))
            frame = rows.select(list(blank)).replace_schema_metadata().to_pandas()
            for name, kind in blank.dtypes.items():
                if isinstance(kind, pd.CategoricalDtype):
                    frame[name] = frame[name].astype("category").cat.set_categories(kind.categories)
            frame = frame.astype(blank.dtypes)
        except _DAMAGE:
            return None
        deals, _ = cell.lineup.schedule(self.plan.design.seed, shard.first, shard.games)
        due = {"game_id": ids, "deal": deals.repeat(cell.lineup.game.players)}
        placed = all(np.array_equal(frame[name], values) for name, values in due.items())
        return frame.assign(game_id=numbers) if placed and frame.notna().all(axis=None) else None

    def _read(self, shard: Shard) -> pd.DataFrame:
        cell, path = self.plan.work[shard.cell], self._path(shard)
        rows = self._sound(shard)
        if rows is None:
            path.unlink()
            raise InputError(f"{path} was damaged; run the same command to play it again")
        return rows.head((cell.games - shard.first) * cell.lineup.game.players)

    def replays(self, workers: int) -> bool:
        """Whether each line-up in which Python plays repeats the first of its stored games."""
        left: dict[str, int] = {}
        checked = [c for c in self.plan.cells if not c.run and self.plan.checked_by_replay(c)]
        for shard, stored in self._layout(checked):
            cell = self.plan.work[shard.cell]
            games = min(
                left.get(cell.lineup.label, REPLAYED), shard.games, cell.games - shard.first
            )
            if stored and games:
                left[cell.lineup.label] = left.get(cell.lineup.label, REPLAYED) - games
                before = self._read(shard).head(games * cell.lineup.game.players)
                again = partial(self._again, shard._replace(last=shard.first + games), workers)
                if not plays_as_before(again, self.plan.placed(before, cell).to_dict("list")):
                    return False
        return True

    def _again(self, shard: Shard, workers: int) -> dict[Any, list[Any]]:
        cell = self.plan.work[shard.cell]
        rows = self.plan.play(cell, shard.first, shard.last, workers=workers)
        return self.plan.placed(rows, cell).to_dict("list")

    def _rows(self, cell: Cell) -> pd.DataFrame:
        return pd.concat([self._read(shard) for shard, _ in self._layout([cell])])

    def assemble(self, path: Path, more: Mapping[str, Any]) -> None:
        """Join the shards into one file of results, one at a time, with `more` provenance."""
        plan, first = self.plan, self.plan.cells[0]
        attrs = json.dumps({"pangaia": {**plan.provenance(self.nets, self._rows), **more}})
        columns = _as_arrow(plan.placed(plan.blank(first), first)).schema.remove_metadata()
        schema = columns.with_metadata({ATTRS: attrs})
        with (
            write_atomically(path) as draft,
            draft.open("wb") as file,
            pq.ParquetWriter(file, schema, compression="zstd") as out,
        ):
            for shard, _ in self._layout(plan.cells):
                rows = plan.placed(self._read(shard), plan.cells[shard.cell])
                out.write_table(_as_arrow(rows).cast(columns))
