"""The pieces into which jobs are cut, and running them on this machine.

A task takes a few seconds, which is all that a kill can lose. It needs no folder, and gives the
bytes of a file.
"""

from __future__ import annotations

import copy
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

import pandas as pd

from pangaia_sim.core.learning import Checkpoint, learner
from pangaia_sim.lab.store import parquet
from pangaia_sim.lab.store.jobs import FORMAT, Play, Train

Advance: TypeAlias = Callable[[int], None]  # Told how many more games have ended.
CHECKPOINT_SECONDS = 10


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


class Playing(NamedTuple):
    job: Play  # With its trained agents seated.
    shard: Shard

    def run(self, threads: int, advance: Advance) -> tuple[bytes, float]:
        """Return the shard's file, and the seconds that its games took."""
        job, lineup, began = self.job, copy.copy(self.job.lineup), time.perf_counter()
        # Another setup of the study may need these columns, though this one does not.
        lineup.named = lineup.game.rules.named_columns.names(lineup.game.setup)
        rows = lineup.play(
            job.seed, self.shard.first, self.shard.games,
            workers=threads, record=job.record, progress=advance,
        )  # fmt: skip
        seconds = time.perf_counter() - began
        return self.shard.file_of(rows), seconds


class Learning(NamedTuple):
    """Train for so many seconds, from one checkpoint to the next."""

    job: Train
    checkpoint: Checkpoint | None
    seconds: float

    def run(self, threads: int, advance: Advance) -> Checkpoint:
        return learner().train(
            self.job.training, self.checkpoint, threads, seconds=self.seconds, advance=advance
        )


Task: TypeAlias = Playing | Learning


class Runner(Protocol):
    threads: int  # That share one shard.

    @property
    def checkpoint_seconds(self) -> float: ...

    def run(
        self, take: Callable[[], Task | None], advance: Advance, jobs: int
    ) -> Iterator[tuple[Any, Any]]:
        """Yield each task with its result. `take` gives the next task, or None if none is ready.

        The tasks are those of so many `jobs`.
        """


class Local:
    """Runs one task after another, each on all threads."""

    def __init__(self, threads: int) -> None:
        self.threads = threads

    @property
    def checkpoint_seconds(self) -> float:
        return CHECKPOINT_SECONDS

    def run(
        self, take: Callable[[], Task | None], advance: Advance, jobs: int
    ) -> Iterator[tuple[Any, Any]]:
        while task := take():
            yield task, task.run(self.threads, advance)
