"""Running tasks on a Dask cluster. Shards and networks travel as bytes, so no disk is shared."""

from __future__ import annotations

import contextlib
import queue
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.learning import learner
from pangaia_sim.lab.store.fingerprint import OUR_PACKAGES, package_of
from pangaia_sim.lab.store.jobs import Play, Train
from pangaia_sim.lab.store.keys import AgentKeys, game_key, installation, layers_of
from pangaia_sim.lab.store.tasks import SHARD_SECONDS, Advance, Learning, Playing, Task

CONNECT_SECONDS = 10
WORKER_SECONDS = 120  # How long to wait when the scheduler has no worker.
CHECKPOINT_SECONDS = 25
TASKS_PER_THREAD = 2


def _code_of(job: Play | Train, agents: AgentKeys) -> dict[str, str]:
    """Return, by name, the hashes of what a job uses and does not take along to a worker."""
    code = {"pangaia-sim": installation()}
    if isinstance(job, Train):
        return code | {"the rules": game_key(job.game), "the learner": digest(learner().version())}
    game = job.lineup.game
    for one in job.lineup.agents:
        for found in agents.fingerprints(one, game):
            code |= found.parts
    return code | {"the rules": game_key(game)}


@dataclass(eq=False)
class _Work:
    """A task as a worker gets it, with the `code` that it must have too."""

    task: Task
    code: dict[str, str]
    threads: int

    def __call__(self) -> tuple[Any, int]:
        """Return the task's result, and its number of games."""
        from distributed import get_worker

        worker, games = get_worker(), list[int]()
        for name, here in _code_of(self.task.job, AgentKeys()).items():
            if self.code.get(name, here) != here:
                raise InputError(
                    f"the worker {worker.address} has another version of {name}. Install the same "
                    "pangaia-sim and agents on every machine, and restart its worker"
                )
        return self.task.run(min(self.threads, worker.state.nthreads), games.append), sum(games)


def _named(spec: str, name: str) -> Agent:
    made = agent(spec)
    made.name = name
    return made


class _Import(NamedTuple):
    """Becomes a user's agent when it is unpickled, since the agent itself may have no pickle."""

    spec: str
    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.spec, self.name)


def _portable(task: Task) -> Task:
    if isinstance(task, Learning):
        return task
    imports: dict[str, Any] = {
        one.name: _Import(one.spec, one.name)
        for one in task.job.lineup.agents
        if one.spec and package_of(next(layers_of(one))) not in (*OUR_PACKAGES, "__main__")
    }
    return Playing(task.job.with_agents(imports), task.shard)


class Cluster:
    """`workers` is the most of the cluster's threads to use."""

    threads = 1

    def __init__(self, client: Any, workers: int | None) -> None:
        self.client, self.workers, self.agents = client, workers, AgentKeys()
        self.shard_seconds: float = SHARD_SECONDS
        self.checkpoint_seconds: float = CHECKPOINT_SECONDS

    def run(
        self, take: Callable[[], Task | None], advance: Advance, jobs: int
    ) -> Iterator[tuple[Any, Any]]:
        """Dask does again the tasks of a worker that dies."""
        running: dict[Any, Task] = {}
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        while True:
            with self._explained():
                threads = self._wait_for_threads()
                room = self.workers or TASKS_PER_THREAD * threads
                while len(running) < room and (task := take()):
                    share = (self.workers or threads) // jobs if isinstance(task, Learning) else 1
                    work = _Work(_portable(task), _code_of(task.job, self.agents), max(share, 1))
                    future = self.client.submit(work, pure=False)
                    running[future] = task
                    future.add_done_callback(ended.put)
                if not running:
                    return
                try:
                    future = ended.get(timeout=1)
                except queue.Empty:
                    continue
                result, games = future.result()
            advance(games)
            yield running.pop(future), result

    def _wait_for_threads(self) -> int:
        began, told = time.monotonic(), False
        while not (threads := sum(self.client.nthreads().values())):
            if time.monotonic() - began > WORKER_SECONDS:
                raise InputError(
                    f"the scheduler had no worker for {WORKER_SECONDS} seconds. "
                    "Start one, and the same command goes on from here"
                )
            if not told:
                warnings.warn("the scheduler has no worker; waiting for one", stacklevel=1)
                told = True
            time.sleep(0.2)
        return threads

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        """Word a failure of the scheduler, of the network or of a task."""
        from distributed.comm import CommClosedError

        try:
            yield
        except InputError:
            raise
        except Exception as error:
            if isinstance(error, CommClosedError) or self.client.status != "running":
                cause = "the scheduler was lost"
            else:
                cause = (
                    f"the cluster failed: {type(error).__name__}: {error}. The scheduler and its "
                    "workers need the same pangaia-sim and agents as this machine"
                )
            raise InputError(f"{cause}. The same command goes on from here") from error


@contextlib.contextmanager
def connected(address: str, workers: int | None) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install '.[cluster]' in a clone") from None
    if not (isinstance(address, str) and address.strip()):  # Dask would start a cluster of its own.
        raise InputError(f"a scheduler's address is like tcp://HOST:8786, not {shown(address)}")
    try:
        client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the scheduler {shown(address)}: {error}") from None
    with contextlib.closing(client):
        yield Cluster(client, workers)
