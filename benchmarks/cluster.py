"""What a study's task costs those that hand it out: `python -m benchmarks.cluster`.

It starts a Dask scheduler and two workers on this machine, and runs studies of tiny tasks. Each
cost is the difference between a long study and a short one, so the start does not count.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import pangaia_sim as ps
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.lab.store import cluster, shards, tasks, trainings

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PLAIN: dict[str, Any] = {"game": "forests", "agents": ["heuristic"]}
ADAPTED: dict[str, Any] = {"game": "forests", "games": 2}
# By the kind of task: what saves its result, its seconds on a large cluster, and two studies.
TASKS = {
    "a shard": (
        shards.Shards,
        cluster.MAX_SHARD_SECONDS,
        [PLAIN | {"games": n} for n in (200, 2000)],
    ),
    "a shard of adapted play": (
        shards.Shards,
        cluster.MAX_SHARD_SECONDS,
        [ADAPTED | {"games": n, "adapt": {"games": 8, "runs": 9}} for n in (10, 60)],
    ),
    "a training task": (
        trainings.Trainings,
        cluster.CHECKPOINT_SECONDS,
        [ADAPTED | {"adapt": {"games": 8, "runs": n}} for n in (2, 12)],
    ),
}


def spent(client: Any, design: dict[str, Any], keeper: Any) -> Any:
    """Return a study's tasks of one kind, and the CPU seconds of the scheduler and the command."""

    def clocks() -> Any:
        return np.array([client.run_on_scheduler(time.process_time), time.process_time()])

    with (
        tempfile.TemporaryDirectory() as out,
        mock.patch.object(tasks, "MAX_SHARD_GAMES", 10),
        mock.patch.object(cluster, "SHARDS_A_SECOND", 0.1),  # Two threads count as a large cluster.
        mock.patch.object(trainings, "shared_folder", lambda: None),
        mock.patch.object(keeper, "save", autospec=True, side_effect=keeper.save) as save,
    ):
        before = clocks()
        ps.study(design, out, scheduler=client.scheduler.address)
        return np.array([save.call_count, *(clocks() - before)])


def main() -> None:
    from distributed import Client

    with tempfile.TemporaryDirectory() as home:
        found = ["--scheduler-file", str(Path(home, "scheduler.json"))]
        worker = ["worker", "--nthreads", "1", "--no-nanny"]
        commands = [["scheduler", "--port", "0"], worker, worker]
        processes = [
            subprocess.Popen([*DASK, *command, *LOCAL, *found], stderr=subprocess.DEVNULL)
            for command in commands
        ]
        try:
            with Client(scheduler_file=found[1], set_as_default=False) as client:
                rows = []
                for kind, (keeper, seconds, (short, long)) in TASKS.items():
                    spent(client, short, keeper)
                    count, *costs = spent(client, long, keeper) - spent(client, short, keeper)
                    each = np.array(costs) / count
                    cells = (f"{1000 * cost:.1f}" for cost in each)
                    busy = f"{seconds / each.max():.0f}"
                    rows.append([kind, f"{count:.0f}", *cells, str(seconds), busy])
        finally:
            for process in processes:
                process.kill()
                process.wait()
    columns = ["", "tasks", "scheduler", "command", "task's seconds", "threads kept busy"]
    print_table("CPU milliseconds for each task", columns, rows)


if __name__ == "__main__":
    main()
