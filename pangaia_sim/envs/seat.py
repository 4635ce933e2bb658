"""The Gymnasium environment: one seat of a game, with agents in the others."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.game import Game
from pangaia_sim.core.state import State
from pangaia_sim.envs import screen
from pangaia_sim.envs.episodes import OPTIONS, Episodes
from pangaia_sim.envs.layout import Layout
from pangaia_sim.envs.options import action_index
from pangaia_sim.envs.seat_options import SeatOptions
from pangaia_sim.envs.setups import games_against

Observation = NDArray[Any]


class SeatEnv(SeatOptions, gymnasium.Env):
    """A game as one seat meets it. Other keywords are setup keys.

    `opponents` is an agent, a list of agents for the seats after the learner's, a dict of agents
    and their weights to draw them from, or None to play every seat. `seat` is a number, or "random"
    for a new one in each game. `reward` is "win" or "score". `illegal` is "random", to play a
    random legal action in its place, or "raise". Each game draws one of any `setups`.
    """

    metadata = screen.metadata()

    def __init__(
        self,
        game: str | Game,
        *,
        opponents: Any = "random",
        seat: int | str | None = "random",
        reward: str = "win",
        illegal: str = "random",
        render_mode: str | None = None,
        setups: Any = None,
        version: int = 0,
        **setup: Any,
    ) -> None:
        games = games_against(game, opponents, setup, setups, (*OPTIONS, "setups", "version"))
        self.game = game = games[0]
        self._screen = screen.Screen(render_mode)
        self.layout = Layout(game, version)
        self.metadata = screen.metadata(self.layout)
        self._episodes = Episodes(games, 1, opponents, seat, reward, illegal, version)
        self.observation_space = self.layout.box()
        self.action_space = gymnasium.spaces.Discrete(game.num_actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start `game.new(seed)`, or the next game of that seed, or `options["state"]`."""
        start = self._episodes.start_from(options)
        seed = None if seed is None else checked_seed(seed)
        super().reset(seed=seed)
        with self._episodes.lock:
            observations, masks = self._episodes.reset([seed], start)
            return observations[0], self._report(masks)[2]

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play an action, by index or name, and the opponents' moves up to the next choice."""
        episodes = self._episodes
        with episodes.lock:
            if episodes.reports["terminated"][0]:
                raise ResetNeeded("the game is over: call reset()")
            index = action_index(self.game, action)
            if episodes.started and not (episodes.lenient or episodes.masks()[0, index]):
                self.game_state.checked(index)
            observations, masks = episodes.step([index])
            reward, terminated, info = self._report(masks)
        return observations[0], reward, terminated, False, info

    def _report(self, masks: NDArray[np.int8]) -> tuple[float, bool, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        reports = self._episodes.reports
        infos = self._episodes.infos(masks)
        info = {name: rows[0] if rows.ndim > 1 else rows.item() for name, rows in infos.items()}
        return reports["reward"].item(), bool(reports["terminated"][0]), info

    def action_masks(self) -> NDArray[np.int8]:
        """A new array with 1 for each legal action."""
        with self._episodes.lock:
            return self._episodes.masks()[0]

    @property
    def game_state(self) -> State:
        """A copy of the position, secrets included, for agents, searches and `reset`."""
        with self._episodes.lock:
            self._episodes.check_started()
            return self._episodes.batch[0]

    def set_wrapper_attr(self, name: str, value: Any, **how: Any) -> bool:
        """What `set_attr` of Gymnasium's own vector environments calls."""
        self.refuse_fixed(name)
        return super().set_wrapper_attr(name, value, **how)

    def render(self) -> Any:
        with self._episodes.lock:
            return self._screen.render(self.game_state, self._episodes.reports["seat"].item())

    def close(self) -> None:
        self._screen.close()
