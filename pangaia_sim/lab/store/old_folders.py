"""The store of a folder that an earlier release began. It copies old work to today's keys.

Such a folder kept only a hash of each setup, from which no key can be made. So its work is
converted when a job first names the setup, and from then on it is an ordinary hit.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.progress import Bar
from pangaia_sim.lab.nets import handicaps_of
from pangaia_sim.lab.store.jobs import Play, Train
from pangaia_sim.lab.store.keys import all_built_in
from pangaia_sim.lab.store.shards import Shard
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.store.tasks import Runner
from pangaia_sim.legacy.folders import OldFolder, old_folder


def converting(folder: Path, runner: Runner, bar: Bar) -> Store | None:
    """Return the store of an old folder, or None for any other."""
    old = old_folder(folder)
    return _Converting(old, runner, bar) if old else None


class _Converting(Store):
    def __init__(self, old: OldFolder, runner: Runner, bar: Bar) -> None:
        super().__init__(old.path, old.path, runner, bar)
        self.trainings.shared = None  # Another learner had a hand in these networks.
        self.old, self.lacking = old, set[str]()

    def train(self, jobs: Sequence[Train], shown: bool = True) -> None:
        for job in jobs:
            if not (self.trainings.is_finished(job) or self.trainings.checkpoint(job)):
                start = job.start.options(job.game)["checksum"], handicaps_of(job.start)
                if found := self.old.training(job.game, *start, job.games, job.seed):
                    self.trainings.save(job, found)
        super().train(jobs, shown)

    def _fill_gaps(self, jobs: Mapping[str, Play], label: str | None) -> None:
        for key, job in jobs.items():
            self.lacking |= self.old.lacks(job.lineup.game, job.seed)
            # Nothing says which version of a user's own agent played there.
            if all_built_in(job.lineup.agents):
                self._convert(key, job)
        super()._fill_gaps(jobs, label)

    def _convert(self, key: str, job: Play) -> None:
        checksums = [self.trainings.checksums[training.key] for _, training in job.adapting]
        gaps = self.shards.gaps(key, job.games)
        for first, last, read in self.old.shards(job.lineup, job.seed, job.record, checksums):
            if any(gap.first <= first < gap.last for gap in gaps) and (rows := read()) is not None:
                self.shards.save(shard := Shard(key, first, last), shard.file_of(rows))

    def write_results(
        self, folder: Path, frames: Iterable[pd.DataFrame], attrs: Mapping[str, Any]
    ) -> Path:
        """Columns that the old games lack are left out for all."""
        kept = (rows.drop(columns=list(self.lacking), errors="ignore") for rows in frames)
        return super().write_results(folder, kept, attrs)
