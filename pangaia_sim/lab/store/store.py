"""`Store`: give it jobs, and it does those whose results it does not have.

A changed input is another key, and so a miss. That is all there is to resuming a study, to growing
it, and to noticing an edited agent.
"""

from __future__ import annotations

import json
import warnings
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.paths import SHARDS, STUDY_RESULTS, free_name
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.lab import nets
from pangaia_sim.lab.store import parquet
from pangaia_sim.lab.store.jobs import Play, Train
from pangaia_sim.lab.store.keys import AgentKeys, all_built_in
from pangaia_sim.lab.store.shards import Shards, StoredGames
from pangaia_sim.lab.store.tasks import Learning, Pace, Playing, Runner
from pangaia_sim.lab.store.trainings import Trainings
from pangaia_sim.lab.store.unseen_edits import key_after_replay


class Store:
    """Games and results lie in `folder`, and networks under `root`, which is usually the same."""

    def __init__(self, folder: Path, root: Path, runner: Runner, bar: Bar) -> None:
        self.folder, self.runner, self.bar = folder, runner, bar
        self.shards, self.trainings = Shards(folder / SHARDS), Trainings(root)
        self._agents, self._pace = AgentKeys(), Pace(runner)
        self._asked: dict[str, int] = {}  # The games of each play job so far, by its key.

    def play(self, jobs: Sequence[Play], label: str | None) -> list[StoredGames]:
        """Train and play what is lacking, and return each job's games. A `label` shows a bar."""
        self.train([training for job in jobs for training in job.nets.values()], bool(label))
        keyed = list(zip(self._keys(jobs), jobs, strict=True))
        longest: dict[str, Play] = {}
        for key, job in keyed:
            longest[key] = max(longest.get(key, job), job, key=lambda one: one.games)
            self._asked[key] = max(self._asked.get(key, 0), job.games)
        self._fill_gaps(longest, label)
        return [StoredGames(self.shards, key, job.games) for key, job in keyed]

    def _fill_gaps(self, jobs: Mapping[str, Play], label: str | None) -> None:
        """Play the games that no shard holds, in tasks of a few seconds, and save each at once."""
        gaps = [gap for key, job in jobs.items() for gap in self.shards.gaps(key, job.games)]
        tasks = (task for gap in gaps for task in self._pace.cut(self._ready(jobs[gap.key]), gap))
        total = sum(job.games for job in jobs.values())
        done = total - sum(gap.games for gap in gaps)
        with (self.bar if label else no_bar)(label or "", total, done) as advance:
            task: Playing
            for task, (data, seconds) in self.runner.run(lambda: next(tasks, None), advance, 1):
                self.shards.save(task.shard, data)
                self._pace.note(task, seconds)

    def train(self, jobs: Sequence[Train], shown: bool = True) -> None:
        """Train the networks that are not finished, each from its last checkpoint."""
        distinct = {job.key: job for job in jobs if job.key not in self.trainings.paths}.values()
        waiting = deque(job for job in distinct if not self.trainings.is_finished(job))
        if not waiting:
            return
        self.train([job.after for job in waiting if job.after], shown)

        def take() -> Learning | None:
            if not waiting:
                return None
            job = waiting.popleft()
            if job.after:
                job = replace(job, start=self.trained(job.start, job.after))
            return Learning(job, self.trainings.checkpoint(job), self.runner.checkpoint_seconds)

        total = sum(job.games for job in distinct)
        begun = sum(saved.games for saved in map(self.trainings.checkpoint, waiting) if saved)
        done = total - sum(job.games for job in waiting) + begun
        label = f"training to {max(job.all_games for job in waiting):,} games each"
        with (self.bar if shown else no_bar)(label, total, done) as advance:
            for task, checkpoint in self.runner.run(take, advance, len(waiting)):
                self.trainings.save(task.job, checkpoint)
                if not checkpoint.finished:
                    waiting.appendleft(task.job)

    def trained(self, agent: Agent, job: Train, search: bool = True) -> Agent:
        """Return a `net` with its name and options, and the network of a finished job."""
        options = self.trainings.options(agent, job, search)
        return nets.kept_net(agent.name, options, self.trainings.root)

    def _ready(self, job: Play) -> Play:
        """Return a job whose adapting agents have loaded their networks."""
        adapted = {one.name: self.trained(one, training) for one, training in job.adapting}
        return job.with_agents(adapted)

    def _keys(self, jobs: Sequence[Play]) -> list[str]:
        keys = []
        for job in jobs:
            adapted = {one.name: self.trainings.options(one, own) for one, own in job.adapting}
            keys.append(job.key(self._agents, adapted))
        # Only now may an agent play, since it may change itself when it does.
        return [
            key
            if key in self._asked or all_built_in(job.lineup.agents)
            else key_after_replay(key, self._ready(job), self.shards, self.runner.threads)
            for key, job in zip(keys, jobs, strict=True)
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
