"""The PettingZoo environment, in which the caller plays every seat in turn."""

from __future__ import annotations

import copy
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import AECEnv

from pangaia_sim.core.chance import checked_seed, deal_of
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at, at, call
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import NO_ACTION, Calls, apply, is_legal, write_mask
from pangaia_sim.core.errors import ActionError, InputError, unknown
from pangaia_sim.core.game import Game
from pangaia_sim.core.observations import observer_of
from pangaia_sim.core.records import address, as_bytes, field
from pangaia_sim.core.state import State
from pangaia_sim.envs import screen
from pangaia_sim.envs.layout import Layout
from pangaia_sim.envs.options import (
    NO_GAME,
    OPTIONS,
    action_index,
    game_from,
    replaces_illegal,
    start_from,
)
from pangaia_sim.envs.rewards import Account, open_account, pay, reward_of, scheme_of

ILLEGAL = -1
DUE = 8  # Added to the next seat when there are rewards to hand out.
OPEN = -2  # In place of an action: start the game's account.


class Desk(Account):
    """All that one step needs, so that it is a single call. All but `scheme` are addresses."""

    game: int = field(np.int64)
    position: int = field(np.int64)
    table: int = field(np.int64)
    observation: int = field(np.int64)
    mask: int = field(np.int64)
    scheme: int = field(np.int64)
    observe: int = field(np.int64)


@entry
def take_turn(desk: Desk, action: int) -> int:
    """Play an action, write the next seat's observation and mask, and return that seat."""
    game, s = at(Calls, desk.game), at(Header, desk.position)
    if action == OPEN:
        open_account(game, desk, s, desk.table)
    elif action != NO_ACTION:
        if not is_legal(s, action):
            return ILLEGAL
        apply(game, desk.position, desk.table, action)
    due = pay(game, desk, desk.scheme, s, desk.table)
    call(desk.observe, s, desk.table, s.player, desk.observation)
    write_mask(game, s, array_at(np.int8, desk.mask, game.actions))
    return s.player + DUE * due


@entry
def nth_deal(seed: int, index: int) -> int:
    return deal_of(seed, index)


def _info(score: int = 0, win: float = 0.0, truncated: bool = False) -> dict[str, Any]:
    # TorchRL needs numbers, under the same keys throughout.
    return {"final_score": score, "win": win, "truncated": truncated, "illegal_action": False}


class TableEnv(screen.Rendered, AECEnv):
    """A game as a PettingZoo AEC environment. Other keywords are setup keys.

    `reward` is "win" or "score". `illegal` is "raise", or "random" to play a random legal action
    in place of an illegal one.
    """

    metadata = screen.metadata()

    def __init__(
        self,
        game: str | Game,
        *,
        render_mode: str | None = None,
        reward: str = "win",
        illegal: str = "raise",
        version: int = 0,
        **setup: Any,
    ) -> None:
        super().__init__()
        self.game = game = game_from(game, setup, (*OPTIONS, "version"))
        self._screen = screen.Screen(render_mode)
        self._lenient = replaces_illegal(illegal)
        self._desk = Desk(scheme=scheme_of(game, reward))
        self.layout = Layout(game, version)
        self.metadata = screen.metadata(self.layout) | {"is_parallelizable": False}

        self.possible_agents = names = [f"player_{seat}" for seat in range(game.players)]
        self.action_spaces = {name: spaces.Discrete(game.num_actions) for name in names}
        self.observation_spaces = {name: self._new_observation_space() for name in names}
        self.state_space = self.layout.box(game.players)
        self.agents: list[str] = []
        self._state: State | None = None
        self._mover: str | None = None  # Whose observation and mask are at hand; None at the end.
        self._seed: int | None = None
        self._games = 0  # Dealt since the seed.
        self._replaced = 0  # Illegal actions in this game.
        self._stale = False  # Whether `rewards` or `infos` hold anything from the last step.
        # The kernels run without the GIL. What every step calls avoids `with`, at half the cost.
        self._lock = threading.RLock()

    @property
    def reward(self) -> str:
        return reward_of(self._desk.scheme)

    @reward.setter
    def reward(self, reward: str) -> None:
        with self._lock:
            self._desk.scheme = scheme_of(self.game, reward)

    @property
    def illegal(self) -> str:
        return "random" if self._lenient else "raise"

    @illegal.setter
    def illegal(self, illegal: str) -> None:
        self._lenient = replaces_illegal(illegal)

    def _new_observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self.game.num_actions,), np.int8)
        return spaces.Dict({"observation": self.layout.box(), "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start `game.new(seed)`, or the next game of that seed, or `options["state"]`."""
        start = start_from(self.game, options)
        with self._lock:
            self._start(seed, start)

    def _start(self, seed: int | None, start: State | None) -> None:
        if seed is not None or self._seed is None:
            self._seed, self._games = checked_seed(seed), 0
        deal = nth_deal.raw(self._seed, self._games) if self._games else self._seed
        self._games += 1
        self._state = state = start or self.game.new(deal)
        self.agents = names = list(self.possible_agents)
        self.rewards = dict.fromkeys(names, 0.0)
        self._cumulative_rewards = dict.fromkeys(names, 0.0)
        self.terminations = dict.fromkeys(names, False)
        self.truncations = dict.fromkeys(names, False)
        self.infos = {name: _info() for name in names}
        self._replaced, self._stale, self._skip_agent_selection = 0, False, None
        self._bind(state)
        self.agent_selection = self._mover = names[self._turn(self._desk_at, OPEN) % DUE]
        if state.over:  # A setup may leave no choice at all.
            self._hand_out()
        if self._screen.mode == "human":
            self.render()

    def _bind(self, state: State) -> None:
        game, desk = self.game, self._desk
        observer = observer_of(game.rules, self.layout.version)
        self._observation, desk.observe = observer.empty(), observer.entry.address
        self._mask = np.empty(game.num_actions, np.int8)
        desk.game, desk.position = address(game.engine.calls), address(state.position)
        desk.table, desk.mask = address(state.table), address(self._mask)
        desk.observation = address(self._observation)
        self._desk_at, self._turn, self._actions = address(desk), take_turn.raw, game.num_actions

    def step(self, action: Any) -> None:
        """Play an action, by index or name. After the end, each agent steps once with None."""
        self._lock.acquire()
        try:
            mover = self._mover
            if (
                mover is None
                or self.terminations[self.agent_selection]
                or self.truncations[self.agent_selection]
            ):
                self._retire(action)
            else:
                self._play(mover, action)
        finally:
            self._lock.release()

    def _play(self, mover: str, action: Any) -> None:
        if type(action) is not int or not 0 <= action < self._actions:
            action = action_index(self.game, action)
        seat = self._turn(self._desk_at, action)
        replaced = seat == ILLEGAL
        if replaced:
            seat = self._turn(self._desk_at, self._replacement(action))

        self._cumulative_rewards[mover] = 0.0
        if self._stale:
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self._stale = False
        self.agent_selection = self._mover = self.possible_agents[seat % DUE]
        if self._replaced:
            self.infos[mover] = self.infos[mover] | {"illegal_action": replaced}
        if seat >= DUE:
            self._hand_out()
        if self._screen.mode == "human":
            self.render()

    def _replacement(self, action: int) -> int:
        """Return a legal action for an illegal one, or raise the reason that it is illegal."""
        state = self._live_state()
        if not self._lenient:
            return state.checked(action)
        self._replaced += 1
        legal = state.legal_actions()
        draw = nth_deal.raw(nth_deal.raw(self._seed, -self._games), self._replaced)
        return legal[draw % len(legal)]

    def _hand_out(self) -> None:
        desk, names, state = self._desk, self.possible_agents, self._live_state()
        self.rewards = dict(zip(names, desk.rewards[: len(names)], strict=True))
        self._accumulate_rewards()
        self._stale = True
        if state.over:
            self._mover, self.agent_selection = None, names[0]
            self.terminations = dict.fromkeys(names, True)
            for seat, name in enumerate(names):
                flag = {"illegal_action": self.infos[name]["illegal_action"]}
                self.infos[name] = _info(desk.scores[seat], desk.wins[seat], state.truncated) | flag

    def _retire(self, action: Any) -> None:
        """Let the selected agent leave. If a wrapper ended its game, that ends the others' too."""
        self._live_state()
        if not self.agents:
            raise ResetNeeded("the game is over and every agent has left: call reset()")
        if action is not None:
            raise ActionError("the game is over, so the only valid action is None")
        self._mover = None
        for name in self.agents:
            if not self.terminations[name]:
                self.truncations[name] = True
        self._was_dead_step(None)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Return new arrays. The mask is empty unless it is this agent's turn."""
        self._lock.acquire()
        try:
            if agent == self._mover and agent is not None:
                return {"observation": self._observation.copy(), "action_mask": self._mask.copy()}
        finally:
            self._lock.release()
        if agent not in self.possible_agents:
            raise InputError(unknown("agent", agent, self.possible_agents))
        observation = self.game_state.observe(
            self.possible_agents.index(agent), self.layout.version
        )
        return {"observation": observation, "action_mask": np.zeros_like(self._mask)}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._lock.acquire()
        try:
            if not self.agents:
                self._retire(None)
            agent = self.agent_selection
            return (
                self.observe(agent) if observe else None, self._cumulative_rewards[agent],
                self.terminations[agent], self.truncations[agent], self.infos[agent],
            )  # fmt: skip
        finally:
            self._lock.release()

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        self._live_state()
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def state(self) -> NDArray[Any]:
        """Every seat's observation, end to end, for a central critic."""
        state, seats = self.game_state, range(self.game.players)
        return np.concatenate([state.observe(seat, self.layout.version) for seat in seats])

    @property
    def game_state(self) -> State:
        """A copy of the position, secrets included, for agents, searches and `reset`."""
        with self._lock:
            return self._live_state().copy()

    def _live_state(self) -> State:
        if self._state is None:
            raise ResetNeeded(NO_GAME)
        return self._state

    def render(self) -> Any:
        return self._screen.render(self.game_state, None)

    def close(self) -> None:
        self._screen.close()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            changing = (State, dict, list)
            kept = {
                k: copy.copy(v) if isinstance(v, changing) else v for k, v in vars(self).items()
            }
            return kept | {"_desk": as_bytes(self._desk), "_turn": None, "_lock": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        desk = saved["_desk"].ljust(Desk.dtype.itemsize, b"\0")  # That of 0.1.0 was shorter.
        self.__dict__.update(saved, _desk=Desk.copy_of(desk), _lock=threading.RLock())
        if self._state is not None:
            self._bind(self._state)
            self._turn(self._desk_at, NO_ACTION)
