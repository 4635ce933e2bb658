"""The pieces into which jobs are cut, and running them on this machine.

A task takes a few seconds, which is all that a kill can lose. It needs no folder, and gives the
bytes of a file.
"""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol, TypeAlias

from pangaia_sim.core.learning import Checkpoint, learner
from pangaia_sim.lab.store.jobs import Play, Train
from pangaia_sim.lab.store.shards import Shard

Advance: TypeAlias = Callable[[int], None]  # Told how many more games have ended.
SHARD_SECONDS, CHECKPOINT_SECONDS = 3.0, 10
MAX_SHARD_GAMES = 20_000
GAMES_PER_THREAD = 4  # In the smallest shard, so that threads seldom wait for its last game.
LARGEST_FIRST_SHARD = 64  # Games a thread: a setup may be far slower than the one before it.
GROWTH = 16  # The most that one quick shard lets the next one grow.


class Playing(NamedTuple):
    job: Play  # Whose agents have loaded their networks.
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
    """Where tasks run: `Local`, or a `Cluster`."""

    threads: int  # That share one shard.
    shard_seconds: float
    checkpoint_seconds: float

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
        self.shard_seconds: float = SHARD_SECONDS
        self.checkpoint_seconds: float = CHECKPOINT_SECONDS

    def run(
        self, take: Callable[[], Task | None], advance: Advance, jobs: int
    ) -> Iterator[tuple[Any, Any]]:
        while task := take():
            yield task, task.run(self.threads, advance)


class Pace:
    """Sizes each shard by how long those of its line-up have taken."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self._sizes: dict[str, int] = {}  # Games, by line-up.

    def cut(self, job: Play, gap: Shard) -> Iterator[Playing]:
        label, threads, first = job.lineup.label, self.runner.threads, gap.first
        self._sizes[label] = min(self._sizes.get(label, 0), LARGEST_FIRST_SHARD * threads)
        while first < gap.last:
            size = max(self._sizes[label], GAMES_PER_THREAD * threads)
            yield Playing(job, Shard(gap.key, first, first := min(first + size, gap.last)))

    def note(self, task: Playing, seconds: float) -> None:
        games, label = task.shard.games, task.job.lineup.label
        paced = int(games * self.runner.shard_seconds / max(seconds, 1e-6))
        self._sizes[label] = min(paced, max(games * GROWTH, self._sizes[label]), MAX_SHARD_GAMES)
