"""Running a study on a Dask cluster. Shards and networks travel as bytes, so no disk is shared."""

from __future__ import annotations

import contextlib
import functools
import itertools
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pangaia_sim.core.agents import agent
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.games import rules_of
from pangaia_sim.lab.nets import NET
from pangaia_sim.lab.studies.design import Design
from pangaia_sim.lab.studies.identity import difference, identity
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.shards import Played, Shard, play_shard
from pangaia_sim.lab.studies.terms import terms_of
from pangaia_sim.lab.studies.training import NET_FILE, Leg, Nets, Training

CONNECT_SECONDS = 10
WORKER_SECONDS = 120
TASKS_PER_THREAD = 2

_checked: set[str] = set()  # On a worker: the runs that it has been found fit for.
_checking = threading.Lock()
_kept = threading.local()  # A thread has its own plan, as a user's agent need not be thread-safe.


class Order(NamedTuple):
    """All that a worker needs, sent with each task so that it may join at any time."""

    run: str
    design: Design
    identity: dict[str, Any]


def _plan_here(order: Order) -> Plan:
    if getattr(_kept, "run", None) != order.run:
        from distributed import get_worker

        try:
            plan = Plan(order.design, terms_of(rules_of(order.design.game), order.identity))
            with _checking:
                if order.run not in _checked:
                    if cause := difference(plan, identity(plan), order.identity, memory=False):
                        raise InputError(f"it has {cause}")
                    _checked.add(order.run)
        except InputError as error:
            raise InputError(
                f"the worker {get_worker().address} is refused: {error}. "
                "Install the same pangaia-sim and agents on every machine, and restart its worker"
            ) from None
        _kept.plan, _kept.run = plan, order.run
    return _kept.plan


def _check(order: Order) -> None:
    _plan_here(order)


def _play(order: Order, shard: Shard, networks: dict[str, bytes]) -> Played:
    plan = _plan_here(order)
    with tempfile.TemporaryDirectory() as home:
        nets = Nets(Path(home))
        for training in plan.work[shard.cell].nets.values():
            nets.save(training, NET_FILE, networks[training.key])
            nets.finished(training)
        return play_shard(plan, shard, nets)


def _train(
    order: Order, training: Training, checkpoint: bytes | None, threads: int
) -> tuple[str, Leg]:
    from distributed import get_worker

    _check(order)
    return training.key, training.leg(checkpoint, min(threads, get_worker().state.nthreads))


class Cluster:
    def __init__(self, client: Any, plan: Plan, order: Order, workers: int | None) -> None:
        self.client, self.plan, self.order, self.workers = client, plan, order, workers

    def check_workers(self) -> None:
        with self._explained():
            try:
                self.client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except TimeoutError:
                raise InputError(
                    f"the scheduler had no worker for {WORKER_SECONDS} seconds"
                ) from None
            checks = [
                self.client.submit(
                    _check, self.order, workers=[w], allow_other_workers=True, pure=False
                )
                for w in self.client.nthreads()
            ]
            for check in checks:
                check.result()

    def _threads(self) -> int:
        return max(sum(self.client.nthreads().values()), 1)

    def _results(self, more: Callable[[int], list[tuple[Any, ...]]]) -> Iterator[Any]:
        """Yield tasks' results as they come. Dask does again the tasks of a worker that dies.

        `more` gives at most so many further tasks, each a function and what it takes after `order`.
        """
        from distributed import as_completed

        running = as_completed(loop=self.client.loop)
        while True:
            with self._explained():
                room = (self.workers or TASKS_PER_THREAD * self._threads()) - running.count()
                for function, *given in more(max(room, 0)):
                    running.add(self.client.submit(function, self.order, *given, pure=False))
                if running.is_empty():
                    return
                result = next(running).result()
            yield result

    def play(self, shards: Iterator[Shard], nets: Nets) -> Iterator[Played]:
        def task(shard: Shard) -> tuple[Any, ...]:
            trainings = self.plan.work[shard.cell].nets.values()
            return _play, shard, {one.key: (nets.home / one.path).read_bytes() for one in trainings}

        return self._results(lambda room: list(map(task, itertools.islice(shards, room))))

    def train(
        self, trainings: Sequence[Training], nets: Nets, advance: Callable[[int], None]
    ) -> None:
        """Train in legs, so that a lost worker, scheduler or command costs one leg at most."""
        by_key, waiting = {one.key: one for one in trainings}, list(trainings)
        games = dict.fromkeys(by_key, 0)

        def more(room: int) -> list[tuple[Any, ...]]:
            threads = max((self.workers or self._threads()) // max(len(games), 1), 1)
            taken, waiting[:] = waiting[:room], waiting[room:]
            return [(_train, one, nets.checkpoint(one), threads) for one in taken]

        for key, leg in self._results(more):
            nets.save(by_key[key], leg.file, leg.data)
            advance(leg.games - games.pop(key))
            if leg.file != NET_FILE:
                games[key] = leg.games
                waiting.insert(0, by_key[key])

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
                    "workers need the same pangaia-sim as this machine"
                )
            raise InputError(f"{cause}. The same command goes on from here") from error


def _portable(design: Design) -> Design:
    """Make here the agents that no worker can: those of this script, and networks in its files."""
    made = functools.cache(agent)

    def local(spec: str) -> bool:
        ours = spec.partition(":")[0].strip().casefold() == NET and "path" in spec.casefold()
        return ours or spec.strip().startswith("__main__")

    def portable(specs: list[Any]) -> list[Any]:
        return [made(spec) if isinstance(spec, str) and local(spec) else spec for spec in specs]

    lineups = design.lineups and [portable(specs) for specs in design.lineups]
    changed = {"lineups": lineups} if lineups else {"agents": portable(design.agents)}
    return design.model_copy(update=changed)


@contextlib.contextmanager
def connected(
    address: str, plan: Plan, known: dict[str, Any], workers: int | None
) -> Iterator[Cluster]:
    """Connect to a scheduler, and refuse it unless all its workers would play the same games.

    `workers` is the most of the cluster's threads to use.
    """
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
        order = Order(uuid.uuid4().hex, _portable(plan.design), known)
        cluster = Cluster(client, plan, order, workers)
        cluster.check_workers()
        yield cluster
