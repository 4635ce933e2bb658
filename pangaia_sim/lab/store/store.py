"""`Store`: give it jobs, and it does those whose results it does not have.

A changed input is another key, and so a miss. That is all there is to resuming a study, to growing
it, and to noticing an edited agent.
"""

from __future__ import annotations

import contextlib
import json
import tempfile
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.locks import locked
from pangaia_sim.core.paths import SHARDS, STUDY_RESULTS, check_writable, checked_path, free_name
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab import nets
from pangaia_sim.lab.store import cluster, parquet
from pangaia_sim.lab.store.jobs import Play, Train
from pangaia_sim.lab.store.keys import AgentKeys, all_built_in
from pangaia_sim.lab.store.shards import Shards, StoredGames
from pangaia_sim.lab.store.tasks import Learning, Local, Playing, Runner, Shard
from pangaia_sim.lab.store.trainings import Trainings
from pangaia_sim.legacy.folders import old_folder

SHARD_SECONDS = 3.0
MAX_SHARD_GAMES = 20_000
GAMES_PER_THREAD = 4  # In the smallest shard, so that threads seldom wait for its last game.
GROWTH = 16  # The most that one quick shard lets the next one grow.
REPEATED_GAMES = 16
LARGEST_FIRST_SHARD = 64  # Games a thread: a setup may be far slower than the one before it.
_DRAFT = ".draft-" + "[0-9a-f]" * 12 + "*"


class Store:
    """Shards and results lie in `folder`. Results name their networks by paths from `home`."""

    def __init__(self, folder: Path, home: Path, runner: Runner, bar: Bar) -> None:
        self.folder, self.runner, self.bar = folder, runner, bar
        self.old = old_folder(folder)
        self.shards, self.trainings = Shards(folder / SHARDS), Trainings(home, self.old)
        self._agents = AgentKeys()
        self._sizes: dict[str, int] = {}  # The games in a shard, by line-up.
        self._asked: dict[str, int] = {}  # The games of each play job so far, by its key.
        nets.remember(home)

    def train(self, jobs: Iterable[Train], shown: bool = True) -> None:
        distinct = {job.key: job for job in jobs if job.key not in self.trainings.paths}.values()
        waiting = deque(job for job in distinct if not self.trainings.is_finished(job))
        if not waiting:
            return

        def take() -> Learning | None:
            if not waiting:
                return None
            job = waiting.popleft()
            return Learning(job, self.trainings.checkpoint(job), self.runner.checkpoint_seconds)

        total = sum(job.games for job in distinct)
        begun = sum(saved.games for saved in map(self.trainings.checkpoint, waiting) if saved)
        done = total - sum(job.games for job in waiting) + begun
        with (self.bar if shown else no_bar)("training", total, done) as advance:
            for task, checkpoint in self.runner.run(take, advance, len(waiting)):
                self.trainings.save(task.job, checkpoint)
                if not checkpoint.finished:
                    waiting.appendleft(task.job)

    def trained(self, agent: Agent, job: Train, search: bool = True) -> Agent:
        """Return a `net` with its name and options, and the network of a finished job."""
        held = nets.handicaps_of(agent)
        options = nets.without_network(agent.options(job.game)) if search else held
        path = {"path": self.trainings.paths[job.key]}
        return nets.kept_net(agent.name, options | path, self.trainings.home)

    def play(self, jobs: Sequence[Play], label: str | None) -> list[StoredGames]:
        """Train and play what is lacking, and return each job's games. A `label` shows a bar."""
        bar = self.bar if label else no_bar
        self.train((training for job in jobs for training in job.nets.values()), bool(label))
        # Every key is taken before an agent plays, and perhaps changes itself.
        keys = [self._seated(job).key(self._agents) for job in jobs]
        keys = [self._verified(key, job) for key, job in zip(keys, jobs, strict=True)]
        longest: dict[str, Play] = {}
        for key, job in zip(keys, jobs, strict=True):
            longest[key] = max(longest.get(key, job), job, key=lambda one: one.games)
            self._asked[key] = max(self._asked.get(key, 0), job.games)
        for key, job in longest.items():
            self._convert(key, job)
        gaps = [gap for key, job in longest.items() for gap in self.shards.gaps(key, job.games)]
        tasks, total = self._cut(gaps, longest), sum(job.games for job in longest.values())
        with bar(label or "", total, total - sum(gap.games for gap in gaps)) as advance:
            for task, (data, seconds) in self.runner.run(lambda: next(tasks, None), advance, 1):
                self.shards.save(task.shard, data)
                self._pace(task, seconds)
        return [
            StoredGames(self.shards, key, job.games) for key, job in zip(keys, jobs, strict=True)
        ]

    def write_results(
        self, folder: Path, frames: Iterable[pd.DataFrame], attrs: Mapping[str, Any]
    ) -> Path:
        """Write a study's results. Earlier ones are kept too, unless this run has their games."""
        path = folder / STUDY_RESULTS
        with write_atomically(path) as draft:
            parquet.write(frames, draft, attrs, {"jobs": json.dumps(self._asked)})
            if path.exists() and not self._holds(path):
                kept = path.rename(free_name(folder, path.stem, path.suffix))
                warnings.warn(f"the earlier results are kept as {kept}", stacklevel=1)
        return path

    def _holds(self, path: Path) -> bool:
        """Whether the shards have all the games of some results, under keys still in use."""
        try:
            jobs = json.loads(parquet.notes(path)["jobs"])
        except (InputError, KeyError, ValueError):
            return False
        return all(key in self._asked and not self.shards.gaps(key, n) for key, n in jobs.items())

    def _verified(self, key: str, job: Play) -> str:
        """A user's agent may read what no key can hold, such as a server or a folder of files.

        If it now plays its first stored games otherwise, those new games become part of the key.
        An agent that never repeats itself gives no such sign.
        """
        if all_built_in(job.lineup.agents) or key in self._asked:
            return key

        def moves(games: int) -> list[str]:
            rows = self._seated(job).lineup.play(job.seed, 0, games, workers=self.runner.threads)
            return rows["moves"].tolist()

        while games := self.shards.first_games(key, min(job.games, REPEATED_GAMES)):
            then, now = StoredGames(self.shards, key, games).rows()["moves"].tolist(), moves(games)
            if now == then or now != moves(games):
                break
            key = digest([key, now])
        return key

    def _seated(self, job: Play) -> Play:
        adapting = (one for one in job.lineup.agents if one.name in job.nets)
        return job.with_agents(
            {one.name: self.trained(one, job.nets[one.name]) for one in adapting}
        )

    def _cut(self, gaps: list[Shard], jobs: Mapping[str, Play]) -> Iterator[Playing]:
        """Cut gaps into shards, each sized by the pace of those before it."""
        least = GAMES_PER_THREAD * self.runner.threads
        for key, first, last in gaps:
            job = self._seated(jobs[key])
            label, most = job.lineup.label, LARGEST_FIRST_SHARD * self.runner.threads
            self._sizes[label] = min(self._sizes.get(label, 0), most)
            while first < last:
                size = max(self._sizes[label], least)
                yield Playing(job, Shard(key, first, first := min(first + size, last)))

    def _pace(self, task: Playing, seconds: float) -> None:
        games, lineup = task.shard.games, task.job.lineup.label
        known = max(games * GROWTH, self._sizes.get(lineup, 0))
        paced = int(games * SHARD_SECONDS / max(seconds, 1e-6))
        self._sizes[lineup] = min(paced, known, MAX_SHARD_GAMES)

    def _convert(self, key: str, job: Play) -> None:
        """Take over the games that an earlier release played for a job.

        Nothing says which version of a user's own agent played there, so those are played again.
        """
        lineup = job.lineup
        if not (self.old and all_built_in(lineup.agents)):
            return
        adapted = [one for one in self._seated(job).lineup.agents if one.name in job.nets]
        checksums = [one.options(lineup.game)["checksum"] for one in adapted]
        gaps = self.shards.gaps(key, job.games)
        for first, last, read in self.old.shards(lineup, job.seed, job.record, checksums):
            shard = Shard(key, first, last)
            if any(gap.first <= first < gap.last for gap in gaps) and (rows := read()) is not None:
                self.shards.save(shard, shard.file_of(rows))


@contextlib.contextmanager
def opened(
    out: PathLike | None, workers: int | None, scheduler: str | None = None, bar: Bar = no_bar
) -> Iterator[Store]:
    """Yield the store in a folder, and keep other runs out of it.

    Without a folder the games last as long as the store, and the networks until Python ends.
    """
    with contextlib.ExitStack() as stack:
        runner: Runner = Local(checked_workers(workers))
        if out is not None:
            check_writable(checked_path(out) / STUDY_RESULTS)
        if scheduler is not None:
            runner = stack.enter_context(cluster.connected(scheduler, workers))
        if out is None:
            home = nets.scratch_home()
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=home)))
        else:
            folder = home = checked_path(out)
            stack.enter_context(locked(folder))
            for place in ("", f"{SHARDS}/", f"{nets.NETS}/*/"):  # What a kill left behind.
                for draft in folder.glob(place + _DRAFT):
                    draft.unlink()
        yield Store(folder, home, runner, bar)
