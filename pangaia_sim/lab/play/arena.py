"""The arena: plays given deals with given seatings, on threads.

A game depends only on its setup, its deal and who sits where: not on the workers, on the batch or
on the other games of a run.
"""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.agents import Agent, CompiledAgent, PythonAgent
from pangaia_sim.core.asking import Asker
from pangaia_sim.core.batch import Batch
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import address, as_bytes
from pangaia_sim.core.seats import Seat
from pangaia_sim.core.topics import declared
from pangaia_sim.lab.play import referee
from pangaia_sim.lab.play.referee import COUNTS, WAITING, Match, Slot

Progress: TypeAlias = Callable[[int], None]  # Told how many more games have ended.
BATCH = 1024  # Games stepped together when Python plays a seat.
FIRST_BATCH = 16  # Batches double from this size, unless an agent takes whole batches.
MOVES_ROOM = 1 << 14
CHUNK_SECONDS = 0.02
WAKE_SECONDS = 0.1  # On Windows, Ctrl-C is not heard during a wait.


@dataclass
class Played:
    """The results of a run, by game and then by seat."""

    numbers: NDArray[np.int64]  # Each game's place among those that were asked for.
    deals: NDArray[np.int64]
    seatings: NDArray[np.int16]  # The index of the agent in each seat.
    wins: NDArray[np.float64]
    counts: NDArray[np.int32]  # By column first: `COUNTS`, then the game's own.
    moves: list[NDArray[np.int16]] | None = None  # Of the first games, or of all.
    visits: NDArray[np.float32] | None = None  # By move, in the order of `moves`, and action.


class _Places:
    """Memory for games under way."""

    def __init__(self, game: Game, size: int) -> None:
        # The spare rows keep another thread's memory off these cache lines.
        self.slots = np.zeros(size + 2, Slot.dtype)[1:-1]
        self.states = Batch.blank(game, size + 1)


class _Worker:
    """One thread's agents and view of the run."""

    def __init__(
        self, game: Game, agents: Sequence[Agent], played: Played, recorded: int, visits: bool,
        places: _Places,
    ) -> None:  # fmt: skip
        self.calls, self.places = game.engine.calls, places
        self.players = [a.prepare(game) if isinstance(a, CompiledAgent) else None for a in agents]
        seats = b"".join(as_bytes(p.seat if p else Seat()) for p in self.players)
        self.seats = np.frombuffer(seats, Seat.dtype)
        self.report = game.rules.columns()
        self.buffer = np.empty((MOVES_ROOM, 2), np.int32)
        self.moves: list[NDArray[np.int32]] = []
        self.visit_buffer = np.zeros((MOVES_ROOM if visits else 0, game.num_actions), np.float32)
        self.visits: list[NDArray[np.float32]] = []
        self.match = Match(
            packed=address(game.table), players=game.players, games=len(played.deals),
            deals=address(played.deals), seatings=address(played.seatings),
            seats=address(self.seats), wins=address(played.wins), counts=address(played.counts),
            report=address(self.report), slots=address(places.slots),
            positions=places.states.rows.positions, tables=places.states.rows.tables,
            stride=len(places.slots) > 1, recorded=recorded, moves=address(self.buffer),
            moves_room=MOVES_ROOM, visits=address(self.visit_buffer) if visits else 0,
        )  # fmt: skip
        if key := declared(game.rules, "HEAD_START"):
            self.match.handicaps[: game.players] = game.setup_dict[key][: game.players]

    def play(self, first: int, last: int) -> None:
        while first < last and not self.match.stop:
            first = referee.play_games(self.calls, self.match, first, last)
            if used := self.match.moves_used:
                self.moves.append(self.buffer[:used].copy())
                self.visits.append(self.visit_buffer[:used].copy())
                self.match.moves_used = self.visit_buffer[:used] = 0

    def stop(self) -> None:
        """Make `play` return soon, in whichever thread it runs."""
        self.match.stop = 1
        for player in filter(None, self.players):
            player.halt[0] = 1


def play(
    game: Game,
    agents: Sequence[Agent],
    deals: NDArray[Any],
    seatings: NDArray[Any],
    *,
    workers: int = 1,
    record: bool = False,
    record_first: int = 0,
    visits: bool = False,
    progress: Progress | None = None,
    keep: Callable[[Played], None] | None = None,
) -> Played:
    """Play one game for each deal; `seatings[g, seat]` is an index into `agents`.

    `record` keeps all moves, and with it `visits` what a search made of each action. Without it,
    the moves of `record_first` games are kept. However the run ends, `keep` is given the first
    deals, as far as they were finished in all their seatings: so it is a shorter run.
    """
    if not (progress is None or callable(progress)):
        raise InputError(f"progress must be a function of a number of games, not {shown(progress)}")
    if visits and not record:
        raise ValueError("visits are kept with the moves, so they need record")
    deals, seatings = np.array(deals, np.int64), np.array(seatings, np.int16, order="C")
    shape = (len(deals), game.players)
    if seatings.shape != shape or not np.all((seatings >= 0) & (seatings < len(agents))):
        raise ValueError(f"seatings must hold an agent's index for each of {shape} games and seats")
    columns = len(COUNTS) + len(game.rules.columns.fields)
    wins, counts = np.zeros(shape), np.zeros((columns, *shape), np.int32)
    played = Played(np.arange(len(deals)), deals, seatings, wins, counts)
    finished = np.zeros(len(deals), bool)
    recorded = len(deals) if record else min(max(record_first, 0), len(deals))

    compiled = all(isinstance(agent, CompiledAgent) for agent in agents)
    shared = None if compiled else _Places(game, BATCH)
    crew = [
        _Worker(game, agents, played, recorded, visits, shared or _Places(game, 1))
        for _ in range(max(1, min(workers, len(deals))))
    ]
    _ = referee.play_games.raw  # Compile here, where Ctrl-C is heard.
    report = progress or (lambda games: None)
    try:
        with ThreadPoolExecutor(len(crew)) as pool:
            try:
                if compiled:
                    _play_whole_games(pool, crew, finished, report)
                else:
                    for games in _batches(agents, len(deals)):
                        _Batch(agents, played, crew, games).play(pool, report)
                        finished[games] = True  # Only now: those that end first are the short ones.
            finally:
                for worker in crew:
                    worker.stop()
    finally:
        if not finished.all():
            played = _deals_before(played, int(finished.argmin()))
        _collect_moves(crew, played, min(recorded, len(played.deals)), visits)
        if keep:
            keep(played)
    return played


def _deals_before(played: Played, game: int) -> Played:
    """Return the games before the deal that this one belongs to."""
    others = np.flatnonzero(played.deals[:game] != played.deals[game])
    kept = slice(others[-1] + 1 if len(others) else 0)
    return Played(
        played.numbers[kept], played.deals[kept], played.seatings[kept], played.wins[kept],
        played.counts[:, kept],
    )  # fmt: skip


def waiting_for(futures: Iterable[Future[None]]) -> Iterator[None]:
    """Yield now and then until all are done, and raise the first one's error."""
    running = set(futures)
    while running:
        ended, running = wait(running, timeout=WAKE_SECONDS, return_when=FIRST_EXCEPTION)
        for future in ended:
            future.result()
        yield


def _play_whole_games(
    pool: ThreadPoolExecutor, crew: list[_Worker], finished: NDArray[np.bool_], report: Progress
) -> None:
    lock, games = threading.Lock(), len(finished)
    claimed = ended = told = 0

    def work(worker: _Worker) -> None:
        nonlocal claimed, ended
        size = 1
        while claimed < games and not worker.match.stop:
            with lock:
                first, claimed = claimed, min(claimed + size, games)
                last = claimed
            began = time.perf_counter()
            worker.play(first, last)
            size *= 2 if time.perf_counter() - began < CHUNK_SECONDS else 1
            finished[first:last] = not worker.match.stop  # A halted search plays a hasty move.
            with lock:
                ended += last - first

    for _ in waiting_for(pool.submit(work, worker) for worker in crew):
        fresh = ended - told
        told += fresh
        report(fresh)


def _batches(agents: Sequence[Agent], games: int) -> Iterator[slice]:
    """Small batches come first where they cost little, so that a stop loses fewer games."""
    batched = any(isinstance(agent, PythonAgent) and agent.batched for agent in agents)
    first, size = 0, BATCH if batched else FIRST_BATCH
    while first < games:
        yield slice(first, first + size)
        first, size = first + size, min(2 * size, BATCH)


class _Batch:
    """Games stepped together, so that a Python agent gets all its pending decisions at once."""

    def __init__(
        self, agents: Sequence[Agent], played: Played, crew: list[_Worker], games: slice
    ) -> None:
        self.agents, self.crew, self.base = agents, crew, games.start
        self.deals, self.seatings = played.deals[games], played.seatings[games]
        self.places = crew[0].places
        self.places.slots[:] = 0
        self.asker = Asker()
        for worker in crew:
            worker.match.base = self.base

    def play(self, pool: ThreadPoolExecutor, report: Progress) -> None:
        live, slots, states = len(self.deals), self.places.slots, self.places.states
        # A game stays with one worker, whose record of its moves is then in order.
        edges = np.linspace(self.base, self.base + live, len(self.crew) + 1).astype(int).tolist()
        while live:
            shares = zip(self.crew, edges, edges[1:], strict=False)
            list(waiting_for(pool.submit(_Worker.play, *share) for share in shares))
            waiting = np.flatnonzero(slots["status"] == WAITING)
            report(live - len(waiting))
            live = len(waiting)
            movers = self.seatings[waiting, states.player[waiting]]
            for index, agent in enumerate(self.agents):
                rows = waiting[movers == index]
                if len(rows) and isinstance(agent, PythonAgent):
                    answers = self.asker.ask(agent, states, rows, self.deals, slots["streams"])
                    slots["answer"][rows] = answers


def _collect_moves(crew: list[_Worker], played: Played, games: int, visits: bool) -> None:
    pairs = np.concatenate([np.empty((0, 2), np.int32), *(m for w in crew for m in w.moves)])
    order = np.argsort(pairs[:, 0], kind="stable")
    edges = np.searchsorted(pairs[order, 0], np.arange(games + 1)).tolist()
    order = order[: edges[-1]]
    actions = pairs[order, 1].astype(np.int16)
    played.moves = [actions[first:last] for first, last in itertools.pairwise(edges)]
    if visits:
        rows = [crew[0].visit_buffer[:0], *(v for worker in crew for v in worker.visits)]
        played.visits = np.concatenate(rows)[order]
