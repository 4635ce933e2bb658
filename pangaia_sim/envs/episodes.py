"""The games behind a Gymnasium environment, one or many: memory, opponents and input checks."""

from __future__ import annotations

import copy
import functools
import os
import threading
import weakref
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from pangaia_sim.core.agents import PythonAgent
from pangaia_sim.core.asking import Asker
from pangaia_sim.core.batch import Batch, by_row, seeds_by_row
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import ActionError, InputError, tidy, whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.observations import checked_version, observer_of
from pangaia_sim.core.records import address
from pangaia_sim.core.state import State
from pangaia_sim.envs import host, old_pickles, options
from pangaia_sim.envs.host import Episode, Host, Report
from pangaia_sim.envs.league import League
from pangaia_sim.envs.rewards import reward_of, scheme_of
from pangaia_sim.envs.setups import MixedBatch

OPTIONS = (*options.OPTIONS, "opponents", "seat")
SEARCHES_PER_CALL = 4  # Rows at a time when an opponent searches, so that Ctrl-C is heard.
PARTS_PER_WORKER = 8
FEW_BYTES = 1 << 24  # For a larger array, malloc may ask the system for fresh pages each time.
BY_SEAT = {"rewards": np.float64, "opponents": np.int32}
Seen = tuple[NDArray[Any], NDArray[np.int8]]  # Observations and masks.


def _seat(games: Sequence[Game], seat: Any, self_play: bool) -> int:
    if seat is None or (isinstance(seat, str) and tidy(seat) == "random"):
        return host.ANY_SEAT
    if self_play:
        raise InputError("with opponents=None the caller plays every seat, so give no seat")
    return whole(seat, "a seat that is not 'random'", 0, min(game.players for game in games) - 1)


def _seeds(seed: Any, n: int) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Return a seed for each row, and which rows were given one. The others' are random."""
    if not isinstance(seed, list | tuple) or all(one is not None for one in seed):
        return seeds_by_row(seed, n), np.full(n, seed is not None)
    given = np.array([one is not None for one in seed])
    return seeds_by_row(list(map(checked_seed, seed)), n), given


@functools.cache
def _threads(count: int, process: int) -> ThreadPoolExecutor:
    """Starting one takes as long as a step. A fork inherits none, so each process has its own."""
    return ThreadPoolExecutor(count)


class Episodes:
    """`n` games, each waiting for the learner or ended.

    `reset` and `step` return observations and masks, and leave the rest in `reports`.
    """

    def __init__(
        self, games: Sequence[Game], n: int, opponents: Any, seat: Any, reward: str, illegal: str,
        version: int = 0, same_step: bool = False, waits: bool = True, workers: int = 1,
    ) -> None:  # fmt: skip
        self.games, self.game, self.n = games, games[0], n
        self.version, self.same_step, self.waits = checked_version(version), same_step, waits
        self.lenient = options.replaces_illegal(illegal)
        self.league = League(games, workers)
        self.league.change(opponents)
        self._seat = _seat(games, seat, opponents is None)
        self._reward = reward_of(scheme_of(self.game, reward))
        self.episodes = np.zeros(n, Episode.dtype)
        self.episodes["opponents"] = host.NOBODY
        self.batch = self._new_batch() if self.is_mixed else Batch.new(self.game, n, 0)
        self.reports, self.final_reports = np.zeros(n, Report.dtype), np.zeros(n, Report.dtype)
        self.started = False  # Also False after a step that was broken off.
        self._seeded = False
        self._asker = Asker()
        self._allocate()

    @property
    def is_mixed(self) -> bool:
        return len(self.games) > 1

    def _new_batch(self) -> MixedBatch:
        return MixedBatch(self.games, self.episodes["setup"])

    def _allocate(self) -> None:
        self._observer = observer_of(self.game.rules, self.version)
        self.final_observations = self._observer.empty(self.n * self.same_step)
        self._kept = np.zeros((self.n, self._observer.kept_size), np.uint8)
        self._spare: deque[NDArray[Any]] = deque(maxlen=1)
        self.lock = threading.RLock()  # The kernels run without the GIL.
        self._bind()

    def _bind(self) -> None:
        """Put the options, and the addresses of all memory, where the kernels read them."""
        league, observer = self.league, self._observer
        setups = [(address(g.table), g.players, scheme_of(g, self._reward)) for g in self.games]
        self._setups = np.array(setups, host.Setup.dtype)
        self._host = first = Host(
            seat=self._seat, self_play=league.given is None, same_step=self.same_step,
            waits=self.waits, setup_count=len(self.games), pool_size=len(league.shares),
            observation_size=observer.record.dtype.itemsize, kept_size=observer.kept_size,
            observe=(observer.keeping or observer.entry).address, kept=address(self._kept),
            setups=address(self._setups), members=address(league.members),
            shares=address(league.shares), episodes=address(self.episodes),
            reports=address(self.reports), final_reports=address(self.final_reports),
            final_observations=address(self.final_observations),
        )  # fmt: skip
        self._hosts = [first, *(Host.copy_of(first) for _ in league.seats[1:])]
        for h, seats in zip(self._hosts, league.seats, strict=True):
            h.seats = address(seats)
        self._places = [address(h) for h in self._hosts]
        self._columns = self._columns_of(self.reports)
        parts = 1 if league.workers == 1 else PARTS_PER_WORKER * league.workers
        self._rows_per_call = SEARCHES_PER_CALL if league.searches else -(-self.n // parts)

    @property
    def opponents(self) -> Any:
        return self.league.given

    @opponents.setter
    def opponents(self, given: Any) -> None:
        _seat(self.games, self.seat, given is None)
        had_none, episodes = self.league.given is None, self.episodes
        self.league.change(given, np.unique(episodes["opponents"]).tolist())
        self._bind()
        if given is None and self.started and np.any(episodes["status"] == host.ANSWERED):
            self.started = False  # The caller was not told what those seats may do.
        if had_none or not self.league.is_pool:
            host.reseat(self._host, self.n)

    @property
    def seat(self) -> Any:
        return "random" if self._seat == host.ANY_SEAT else self._seat

    @seat.setter
    def seat(self, seat: Any) -> None:
        self._seat = _seat(self.games, seat, self.league.given is None)
        self._bind()

    @property
    def reward(self) -> str:
        return self._reward

    @reward.setter
    def reward(self, reward: str) -> None:
        self._reward = reward_of(scheme_of(self.game, reward))
        self._bind()

    @property
    def illegal(self) -> str:
        return "random" if self.lenient else "raise"

    @illegal.setter
    def illegal(self, illegal: str) -> None:
        self.lenient = options.replaces_illegal(illegal)

    def _next_observations(self) -> NDArray[Any]:
        """Large ones take over the memory of earlier ones, once nothing refers to those."""
        if self.n * self._host.observation_size < FEW_BYTES:
            return self._observer.empty(self.n)
        memory = self._spare.pop() if self._spare else self._observer.empty(self.n)
        observations = np.asarray(memory.data)  # All its views keep it alive, not just `memory`.
        weakref.finalize(observations, self._spare.append, memory)
        return observations

    def _new_masks(self) -> NDArray[np.int8]:
        return np.empty((self.n, self.game.num_actions), np.int8)

    def masks(self) -> NDArray[np.int8]:
        """Return those of the last step again. The caller may have written into that array."""
        self.check_started()
        masks = self.batch.mask()
        if not self.waits:
            masks[self.episodes["status"] > host.ENDED] = 0
        return masks

    def start_from(self, given: Any, others: tuple[str, ...] = ()) -> State | None:
        """Return the position that the options of `reset` ask for, if any."""
        start = options.start_from(self.game, given, others)
        if start is not None and self.is_mixed:
            raise InputError("only an environment of one setup can start from a given position")
        return start

    def reset(self, seed: Any, start: State | None, rows: Any = None) -> Seen:
        """Start new games in all rows, or in those of a boolean mask.

        `seed` is one for all, or a list with one a row. A row with None goes on to its next deal.
        """
        seeds, given = _seeds(seed, self.n)
        if rows is None:
            rows, seen = np.ones(self.n, bool), (self._observer.empty(self.n), self._new_masks())
        else:
            self.check_started()
            seen = self.batch.observe(self.episodes["seat"], self.version), self.masks()
        episodes = self.episodes
        anew = np.flatnonzero(rows & given if self._seeded else rows)
        if len(anew):
            self._seeded = True
            episodes["seed"][anew], episodes["games"][anew] = seeds[anew], 0
            self._asker.forget(anew)
        if start is not None:
            self.batch[rows] = start
        episodes["status"][rows] = host.TO_DEAL if start is None else host.GIVEN
        episodes["redeals"][rows] = 0
        self.reports[rows] = 0
        return self._run(None, seen)

    def step(self, actions: Any, out: NDArray[Any] | None = None) -> Seen:
        """Play an action in each live row, and start a new game in each other."""
        self.check_started()
        if not self.waits:
            answered = self.episodes["status"] == host.ANSWERED
            given = by_row(actions, self.n, "actions", error=ActionError)
            actions = np.where(answered, self.episodes["answer"], given)
        actions = self.batch.checked(actions, self.lenient)
        observations = self._next_observations() if out is None else out
        return self._run(actions, (observations, self._new_masks()))

    def _run(self, actions: Any, seen: Seen) -> Seen:
        self.started = False
        for h in self._hosts:
            h.observations, h.masks = map(address, seen)
        while self._play_rows(actions):
            actions = None
            self._answer()
            if not self.waits:
                break
        self.started = True
        return seen

    def _play_rows(self, actions: Any) -> int:
        """Give all rows to the workers, part by part. Return how many of them need Python."""
        calls, rows = self.batch.places
        run, n, size = host.run.raw, self.n, self._rows_per_call
        given = 0 if actions is None else address(actions)
        firsts, (own, *others) = iter(range(0, n, size)), self._places

        def work(h: int) -> int:
            return sum(run(calls, h, rows, given, at, min(at + size, n)) for at in firsts)

        if not others:
            return work(own)
        helped = [_threads(len(others), os.getpid()).submit(work, h) for h in others]
        try:
            return work(own) + sum(future.result() for future in helped)
        finally:
            deque(firsts, maxlen=0)  # After Ctrl-C, no further part is begun.
            wait(helped)

    def _answer(self) -> None:
        episodes = self.episodes
        if np.any(episodes["status"] == host.STUCK):
            raise InputError(
                "the game ends before the learner's seat has a choice to make: "
                "change the seat, the setup or the starting position"
            )
        waiting = np.flatnonzero(episodes["status"] == host.WAITING)
        numbers = episodes["opponents"][waiting, self.batch.player[waiting]]
        for number in np.unique(numbers).tolist():
            rows, one = waiting[numbers == number], self.league.agents[number]
            if isinstance(one, PythonAgent):
                episodes["answer"][rows] = self._asker.ask(
                    one, self.batch, rows, episodes["deal"], episodes["streams"]
                )
        episodes["status"][waiting] = host.ANSWERED

    def check_started(self) -> None:
        if not self.started:
            raise ResetNeeded(options.NO_GAME)

    def _columns_of(self, reports: NDArray[np.void]) -> dict[str, NDArray[Any]]:
        """Views of what an `info` holds. A row's seats are one item, which copies faster."""
        names = ["seat", "deal", "final_score", "win", "truncated", "illegal_action", "rewards"]
        if self.version > 0 or self.is_mixed or self.league.is_pool:
            names += ["setup", "opponents"]
        columns = {name: reports[name] for name in names}
        columns |= {name: reports[name].view(bool) for name in ("truncated", "illegal_action")}
        for name in BY_SEAT.keys() & columns:
            seats = columns[name][:, : self.batch.game.players]
            columns[name] = seats.view(f"V{seats[0].nbytes}")
        return columns

    def infos(self, masks: NDArray[np.int8], final: bool = False) -> dict[str, Any]:
        """Return all that an `info` holds, in new arrays by row; or of the games set aside."""
        columns = self._columns_of(self.final_reports) if final else self._columns
        infos = {name: column.copy() for name, column in columns.items()}
        for name in BY_SEAT.keys() & infos:
            infos[name] = infos[name].view(BY_SEAT[name])
        infos["action_mask"] = masks
        return infos

    def states(self) -> Any:
        """Return a copy of the positions: a `Batch`, or of several setups a list."""
        self.check_started()
        return list(self.batch) if self.is_mixed else self.batch.copy()

    def __getstate__(self) -> dict[str, Any]:
        made = ["_observer", "_host", "_hosts", "_places", "_setups", "_columns", "_kept", "_spare"]
        made += ["final_observations", "lock"]
        changing = ("episodes", "reports", "final_reports", "_asker")
        with self.lock:
            kept = {name: value for name, value in vars(self).items() if name not in made}
            kept |= {name: copy.deepcopy(kept[name]) for name in changing}
            batch = list(self.batch) if self.is_mixed else self.batch.copy()
            return kept | {"batch": batch, "league": copy.copy(self.league)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved if "league" in saved else old_pickles.upgraded(saved))
        self.episodes = old_pickles.widened(self.episodes, Episode)
        vars(self).pop("masks", None)  # Earlier releases kept these, and a live game's deal.
        self.reports["deal"][(self.reports["terminated"] == 0) | self.same_step] = host.UNTOLD
        if self.is_mixed:
            self.batch = self._new_batch()
            self.batch.put(saved["batch"])
        self._allocate()
        if "league" not in saved:
            host.reseat(self._host, self.n)
