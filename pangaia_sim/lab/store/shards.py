"""The games of play jobs, in Parquet files that are whole or absent.

A game depends only on its job and its number, so shards may have any size.
"""

from __future__ import annotations

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.lab.store import parquet
from pangaia_sim.lab.store.jobs import FORMAT

_NAME = re.compile(r"([0-9a-f]{16})-(\d{10})-(\d{10})")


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
        return f"{self.key}-{self.first:010}-{self.last:010}"

    @property
    def notes(self) -> dict[str, str]:
        """What its file says of itself."""
        return {"format": str(FORMAT), "shard": self.name}

    def file_of(self, rows: pd.DataFrame) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            parquet.write([rows], path := Path(folder, self.name), {}, self.notes)
            return path.read_bytes()


class Shards:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._by_key: defaultdict[str, set[Shard]] = defaultdict(set)
        self._sound: set[Shard] = set()
        for path in folder.glob("*.parquet"):
            if match := _NAME.fullmatch(path.stem):
                self._by_key[match[1]].add(Shard(match[1], int(match[2]), int(match[3])))

    def path(self, shard: Shard) -> Path:
        return self.folder / f"{shard.name}.parquet"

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

    def rows(self, key: str, games: int) -> Iterator[pd.DataFrame]:
        """Yield the rows of a finished job, a shard at a time."""
        for shard in self._stored(key, games):
            try:
                rows = self._read(shard)
            except InputError:
                raise InputError(
                    f"{self.path(shard)} was damaged; the same command plays it again"
                ) from None
            yield rows[rows["game_id"] < games]

    def _stored(self, key: str, games: int) -> Iterator[Shard]:
        reached = 0
        for shard in sorted(self._by_key[key]):
            if reached <= shard.first < games and self._is_sound(shard):
                reached = shard.last
                yield shard

    def _is_sound(self, shard: Shard) -> bool:
        if shard not in self._sound:
            try:
                self._read(shard)
            except InputError:  # A fault of the disk is an `OSError`, and no damage.
                self.path(shard).unlink()
                self._by_key[shard.key].remove(shard)
                return False
            self._sound.add(shard)
        return True

    def _read(self, shard: Shard) -> pd.DataFrame:
        rows = parquet.read(self.path(shard))
        if not shard.notes.items() <= parquet.notes(self.path(shard)).items():
            raise InputError("it holds other games")
        return rows


class StoredGames(NamedTuple):
    """The result of a play job."""

    shards: Shards
    key: str
    games: int

    def parts(self) -> Iterator[pd.DataFrame]:
        """Yield its rows a shard at a time, for a job that may not fit in memory."""
        return self.shards.rows(self.key, self.games)

    def rows(self) -> pd.DataFrame:
        return pd.concat(self.parts(), ignore_index=True)
