"""The games behind a Gymnasium environment, one or many: memory, opponents and input checks."""

from __future__ import annotations

import copy
import threading
import weakref
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from pangaia_sim.core.agents import CompiledAgent, PythonAgent, agent
from pangaia_sim.core.asking import Asker
from pangaia_sim.core.batch import Batch, seeds_by_row
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import InputError, tidy, whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import address, as_bytes
from pangaia_sim.core.seats import Seat
from pangaia_sim.core.state import State
from pangaia_sim.envs import host, options
from pangaia_sim.envs.host import Episode, Host, Report
from pangaia_sim.envs.rewards import reward_of, scheme_of

OPTIONS = (*options.OPTIONS, "opponents", "seat")
SEARCHES_PER_CALL = 4  # Rows at a time when an opponent searches, so that Ctrl-C is heard.
FEW_NUMBERS = 1 << 22  # For a larger array, malloc may ask the system for fresh pages each time.


def game_against(
    game: str | Game, opponents: Any, setup: Mapping[str, Any], others: tuple[str, ...] = ()
) -> Game:
    """Make the game. Unless the setup says otherwise, several opponents get a seat each."""
    several = isinstance(opponents, list | tuple) and len(opponents) > 1
    if several and not isinstance(game, Game) and "players" not in map(tidy, setup):
        setup = {**setup, "players": len(opponents) + 1}
    return options.game_from(game, setup, (*OPTIONS, *others))


def _opponents(game: Game, given: Any) -> list[Any]:
    """Return an agent for each seat after the learner's. Equal names share one agent."""
    if given is None:
        return []
    specs = list(given) if isinstance(given, list | tuple) else [given]
    others = game.players - 1
    if len(specs) not in (1, others):
        raise InputError(
            f"{len(specs)} opponents for {game.players} players: give one for each other seat, "
            "or a single one for all"
        )
    keys = [spec if isinstance(spec, str) else id(spec) for spec in specs]
    made = {key: agent(spec) for key, spec in dict(zip(keys, specs, strict=True)).items()}
    for one in made.values():
        one.options(game)
    return [made[keys[index % len(keys)]] for index in range(others)]


def _seat(game: Game, seat: Any, self_play: bool) -> int:
    if seat is None or (isinstance(seat, str) and tidy(seat) == "random"):
        return host.ANY_SEAT
    if self_play:
        raise InputError("with opponents=None the caller plays every seat, so give no seat")
    return whole(seat, "a seat that is not 'random'", 0, game.players - 1)


def _seeds(seed: Any, n: int) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Return a seed for each row, and which rows were given one. The others' are random."""
    if not isinstance(seed, list | tuple) or all(one is not None for one in seed):
        return seeds_by_row(seed, n), np.full(n, seed is not None)
    given = np.array([one is not None for one in seed])
    return seeds_by_row(list(map(checked_seed, seed)), n), given


class Episodes:
    """`n` games, each waiting for the learner or ended.

    `reset` and `step` return new observations, and leave the rest in `masks` and `reports`.
    """

    def __init__(
        self, game: Game, n: int, opponents: Any, seat: Any, reward: str, illegal: str,
        same_step: bool = False,
    ) -> None:  # fmt: skip
        self.game, self.n = game, n
        self.lenient = options.replaces_illegal(illegal)
        self._given, self._agents = opponents, _opponents(game, opponents)
        self._host = Host(
            players=game.players, seat=_seat(game, seat, opponents is None),
            self_play=opponents is None, scheme=scheme_of(game, reward), same_step=same_step,
        )  # fmt: skip
        self.batch = Batch.new(game, n, 0)
        self.episodes = np.zeros(n, Episode.dtype)
        self.reports, self.final_reports = np.zeros(n, Report.dtype), np.zeros(n, Report.dtype)
        self.masks = np.zeros((n, game.num_actions), np.int8)
        self.started = False  # Also False after a step that was broken off.
        self._seeded = False
        self._asker = Asker()
        self._bind()

    def _bind(self) -> None:
        h = self._host
        self._seat_opponents(self._agents)
        self.final_observations = self._new_observations(self.n * h.same_step)
        self._spare: deque[NDArray[np.float32]] = deque(maxlen=1)
        self.lock = threading.RLock()  # The kernels run without the GIL.
        h.packed = address(self.game.table)
        h.episodes, h.reports = address(self.episodes), address(self.reports)
        h.masks, h.final_reports = address(self.masks), address(self.final_reports)
        h.final_observations = address(self.final_observations)

    def _seat_opponents(self, agents: list[Any]) -> None:
        distinct = {id(one): one for one in agents if isinstance(one, CompiledAgent)}
        players = {key: one.prepare(self.game) for key, one in distinct.items()}
        seats = [players[id(one)].seat if id(one) in players else Seat() for one in agents]
        self._agents, self._players = agents, players
        self._seats = np.frombuffer(b"".join(map(as_bytes, seats)), Seat.dtype)
        self._host.opponents = address(self._seats)
        searches = any(player.visits is not None for player in players.values())
        self._rows_per_call = SEARCHES_PER_CALL if searches else self.n

    @property
    def opponents(self) -> Any:
        return self._given

    @opponents.setter
    def opponents(self, given: Any) -> None:
        _seat(self.game, self.seat, given is None)
        self._seat_opponents(_opponents(self.game, given))
        self._given, self._host.self_play = given, given is None

    @property
    def seat(self) -> Any:
        return "random" if self._host.seat == host.ANY_SEAT else self._host.seat

    @seat.setter
    def seat(self, seat: Any) -> None:
        self._host.seat = _seat(self.game, seat, bool(self._host.self_play))

    @property
    def reward(self) -> str:
        return reward_of(self._host.scheme)

    @reward.setter
    def reward(self, reward: str) -> None:
        self._host.scheme = scheme_of(self.game, reward)

    @property
    def illegal(self) -> str:
        return "random" if self.lenient else "raise"

    @illegal.setter
    def illegal(self, illegal: str) -> None:
        self.lenient = options.replaces_illegal(illegal)

    def _new_observations(self, n: int) -> NDArray[np.float32]:
        return np.empty((n, self.game.observation_size), np.float32)

    def _next_observations(self) -> NDArray[np.float32]:
        """Large ones take over the memory of earlier ones, once nothing refers to those."""
        if self.n * self.game.observation_size < FEW_NUMBERS:
            return self._new_observations(self.n)
        memory = self._spare.pop() if self._spare else self._new_observations(self.n)
        observations = np.asarray(memory.data)  # All its views keep it alive, not just `memory`.
        weakref.finalize(observations, self._spare.append, memory)
        return observations

    def reset(self, seed: Any, start: State | None, rows: Any = None) -> NDArray[np.float32]:
        """Start new games in all rows, or in those of a boolean mask.

        `seed` is one for all, or a list with one a row. A row with None goes on to its next deal.
        """
        seeds, given = _seeds(seed, self.n)
        if rows is None:
            rows, observations = np.ones(self.n, bool), self._new_observations(self.n)
        else:
            self.check_started()
            observations = self.batch.observe(self.episodes["seat"])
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
        return self._run(0, observations)

    def step(self, actions: Any, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """Play an action in each live row, and start a new game in each other."""
        self.check_started()
        actions = self.batch.checked(actions, self.lenient)
        return self._run(actions, self._next_observations() if out is None else out)

    def _run(self, actions: Any, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        calls, h, n, size = self.game.engine.calls, self._host, self.n, self._rows_per_call
        self.started = False
        h.observations = address(observations)
        while sum(
            host.run(calls, h, self.batch.rows, actions, first, min(first + size, n))
            for first in range(0, n, size)
        ):
            actions = 0
            self._answer()
        self.started = True
        return observations

    def _answer(self) -> None:
        episodes = self.episodes
        if np.any(episodes["status"] == host.STUCK):
            raise InputError(
                "the game ends before the learner's seat has a choice to make: "
                "change the seat, the setup or the starting position"
            )
        waiting = np.flatnonzero(episodes["status"] == host.WAITING)
        places = (self.batch.player - episodes["seat"] - 1)[waiting] % self.game.players
        for one in {id(one): one for one in self._agents}.values():
            rows = waiting[np.array([other is one for other in self._agents])[places]]
            if len(rows) and isinstance(one, PythonAgent):
                episodes["answer"][rows] = self._asker.ask(
                    one, self.batch, rows, episodes["deal"], episodes["streams"]
                )
        episodes["status"][waiting] = host.ANSWERED

    def check_started(self) -> None:
        if not self.started:
            raise ResetNeeded(options.NO_GAME)

    def infos(self, reports: NDArray[np.void], masks: NDArray[np.int8]) -> dict[str, Any]:
        """Return new arrays, by row, of all that an `info` holds."""
        infos = {name: reports[name].copy() for name in ("seat", "deal", "final_score", "win")}
        infos |= {name: reports[name] != 0 for name in ("truncated", "illegal_action")}
        rewards = reports["rewards"][:, : self.game.players]
        return infos | {"rewards": rewards.copy(), "action_mask": masks.copy()}

    def __getstate__(self) -> dict[str, Any]:
        made = ("_players", "_seats", "final_observations", "_spare", "lock")
        changing = ("batch", "episodes", "reports", "final_reports", "masks", "_asker")
        with self.lock:
            kept = {name: value for name, value in vars(self).items() if name not in made}
            kept |= {name: copy.deepcopy(kept[name]) for name in changing}
            return kept | {"_host": as_bytes(self._host)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self.__dict__.update(saved, _host=Host.copy_of(saved["_host"]))
        if "opponents" in saved:  # As version 0.1.0 pickled it.
            self._agents = self.__dict__.pop("opponents")
            self._given = None if self._host.self_play else self._agents or "random"
        self._bind()
