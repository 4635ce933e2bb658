"""Running tasks on a Dask cluster. Shards and networks travel as bytes, so no disk is shared."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import itertools
import pickle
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
from pangaia_sim.lab.store.tasks import SHARD_SECONDS, Advance, Learning, Task

CONNECT_SECONDS = 10
WORKER_SECONDS = 120  # How long to wait when the scheduler has no worker.
CHECKPOINT_SECONDS = 25
TASKS_PER_THREAD = 2
# One process saves every shard, so a large cluster gets longer ones.
SHARDS_A_SECOND, MAX_SHARD_SECONDS = 64, 15
ROUND_SECONDS = 0.1  # Tasks are sent and fetched in rounds, since each message costs milliseconds.
LARGE_JOB = 100_000  # Bytes of a pickle. Only one that holds a network is larger.


def shard_seconds(threads: int) -> float:
    return min(max(threads / SHARDS_A_SECOND, SHARD_SECONDS), MAX_SHARD_SECONDS)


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
    """A task as a worker gets it, but for its job, which many tasks share."""

    kind: type[Task]
    details: tuple[Any, ...]
    threads: int


def _do(work: _Work, packed: bytes) -> tuple[Any, int]:
    """Run a task on a worker. Return its result, and its number of games."""
    from distributed import get_worker

    (job, code), worker, games = pickle.loads(packed), get_worker(), list[int]()
    for name, here in _code_of(job, AgentKeys()).items():
        if code.get(name, here) != here:
            raise InputError(
                f"the worker {worker.address} has another version of {name}. Install the same "
                "pangaia-sim and agents on every machine, and restart its worker"
            )
    task = work.kind(job, *work.details)
    return task.run(min(work.threads, worker.state.nthreads), games.append), sum(games)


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


def _portable(job: Play | Train) -> Play | Train:
    if isinstance(job, Train):
        return job
    imports: dict[str, Any] = {
        one.name: _Import(one.spec, one.name)
        for one in job.lineup.agents
        if one.spec and package_of(next(layers_of(one))) not in (*OUR_PACKAGES, "__main__")
    }
    return job.with_agents(imports)


class Cluster:
    """`workers` is the most of the cluster's threads to use."""

    threads = 1

    def __init__(self, client: Any, workers: int | None) -> None:
        self.client, self.workers, self.agents = client, workers, AgentKeys()
        self.shard_seconds: float = SHARD_SECONDS
        self.checkpoint_seconds: float = CHECKPOINT_SECONDS
        self._sent: tuple[Play | Train | None, Any] = None, None  # The last job, and its pickle.

    def run(
        self, take: Callable[[], Task | None], advance: Advance, jobs: int
    ) -> Iterator[tuple[Any, Any]]:
        """Dask does again the tasks of a worker that dies."""
        running: dict[Any, Task] = {}
        while True:
            with self._explained():
                threads = self._wait_for_threads()
                self.shard_seconds = shard_seconds(min(threads, self.workers or threads))
                room = (self.workers or TASKS_PER_THREAD * threads) - len(running)
                tasks = list(itertools.islice(iter(take, None), max(room, 0)))
                running |= self._submit(tasks, max((self.workers or threads) // jobs, 1))
                if not running:
                    return
                time.sleep(ROUND_SECONDS)
                ended = self._fetch([future for future in running if future.done()])
            for future, (result, games) in ended.items():
                advance(games)
                yield running.pop(future), result

    def _submit(self, tasks: list[Task], training_threads: int) -> dict[Any, Task]:
        if not tasks:
            return {}
        works = [
            _Work(type(task), task[1:], training_threads if isinstance(task, Learning) else 1)
            for task in tasks
        ]
        jobs = [self._packed(task.job) for task in tasks]
        if isinstance(tasks[0], Learning):  # Each is megabytes, so each has a message of its own.
            pairs = zip(works, jobs, strict=True)
            futures = [self.client.submit(_do, *pair, pure=False) for pair in pairs]
        else:
            futures = self.client.map(_do, works, jobs, pure=False)
        return dict(zip(futures, tasks, strict=True))

    def _packed(self, job: Play | Train) -> Any:
        """Return a job's pickle, with the code that a worker must have too.

        A large cluster gets a large one only once, as a future that its workers pass on. Dask then
        takes a second or so to spread the tasks, which a small cluster's short shards would feel.
        """
        from distributed.protocol.pickle import dumps

        if job is not self._sent[0]:
            data = dumps((_portable(job), _code_of(job, self.agents)))
            large = len(data) > LARGE_JOB and self.shard_seconds > SHARD_SECONDS
            shared = large and isinstance(job, Play)
            self._sent = job, self.client.submit(bytes, data, pure=False) if shared else data
        return self._sent[1]

    def _fetch(self, futures: list[Any]) -> dict[Any, Any]:
        """A result is lost if its worker dies just now, and then needs another worker."""
        if not futures:
            return {}
        results = asyncio.run_coroutine_threadsafe(
            self.client.gather(futures, asynchronous=True), self.client.loop.asyncio_loop
        )
        while concurrent.futures.wait([results], timeout=1).not_done:
            self._wait_for_threads()
        return dict(zip(futures, results.result(), strict=True))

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
        import dask
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install '.[cluster]' in a clone") from None
    if not (isinstance(address, str) and address.strip()):  # Dask would start a cluster of its own.
        raise InputError(f"a scheduler's address is like tcp://HOST:8786, not {shown(address)}")
    try:
        client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the scheduler {shown(address)}: {error}") from None
    # Networks have to travel, so Dask's advice on large messages is of no use.
    quiet = {"distributed.admin.large-graph-warning-threshold": "1 GB"}
    with contextlib.closing(client), dask.config.set(quiet):
        yield Cluster(client, workers)
