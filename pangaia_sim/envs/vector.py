"""The native Gymnasium vector environment: thousands of games in one compiled call."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import InputError, lookup, shown, whole
from pangaia_sim.core.game import Game
from pangaia_sim.envs import screen
from pangaia_sim.envs.episodes import OPTIONS, Episodes
from pangaia_sim.envs.layout import Layout
from pangaia_sim.envs.seat_options import SeatOptions, fixed
from pangaia_sim.envs.setups import games_against

MAX_ENVS = 1 << 17
MAX_WORKERS = 256
RENDER_MODES = ("ansi", "rgb_array")
KEYWORDS = (*OPTIONS, "autoreset_mode", "copy", "wait", "setups", "version", "workers")
Observations = NDArray[Any]


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    if mode in (*AutoresetMode, *(member.value for member in AutoresetMode)):
        return AutoresetMode(mode)
    names = [member.name.lower() for member in AutoresetMode]
    return AutoresetMode[lookup(mode, names, "autoreset mode").upper()]


def _flagged(infos: dict[str, Any], rows: NDArray[np.bool_]) -> dict[str, Any]:
    """Add Gymnasium's `_key` arrays, which say which rows hold a value."""
    return infos | {f"_{name}": rows.copy() for name in infos}


class SeatVectorEnv(SeatOptions, VectorEnv):
    """Many `SeatEnv`s as one, with the same keywords and the same games.

    `autoreset_mode` is any of Gymnasium's three. With `copy=False` each step overwrites the
    observations that the last one returned. With `wait=False` a step asks each Python opponent
    once, and a row in which one is still to move has an empty mask. `workers` threads share
    the rows, with the same results.
    """

    metadata = screen.metadata(modes=RENDER_MODES) | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        *,
        opponents: Any = "random",
        seat: int | str | None = "random",
        reward: str = "win",
        illegal: str = "random",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        render_mode: str | None = None,
        wait: bool = True,
        setups: Any = None,
        version: int = 0,
        workers: int = 1,
        **setup: Any,
    ) -> None:
        games = games_against(game, opponents, setup, setups, KEYWORDS)
        self.game = game = games[0]
        self.num_envs = n = whole(num_envs, "num_envs", 1, MAX_ENVS)
        mode = _autoreset_mode(autoreset_mode)
        for name, flag in (("copy", copy), ("wait", wait)):
            if flag not in (True, False):
                raise InputError(f"{name} must be True or False, not {shown(flag)}")
        self._screen = screen.Screen(render_mode, RENDER_MODES)
        self.layout = Layout(game, version)
        self.metadata = screen.metadata(self.layout, RENDER_MODES) | {"autoreset_mode": mode}
        self._episodes = Episodes(
            games, n, opponents, seat, reward, illegal, version,
            same_step=mode is AutoresetMode.SAME_STEP, waits=bool(wait),
            workers=whole(workers, "workers", 1, MAX_WORKERS),
        )  # fmt: skip
        self.single_observation_space = self.layout.box()
        self.single_action_space = Discrete(game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, n)
        self.action_space = batch_space(self.single_action_space, n)
        self._reused = None if copy else np.empty((n, self.layout.size), self.layout.dtype)
        self._every_row = np.ones(n, bool)

    @property
    def autoreset_mode(self) -> AutoresetMode:
        return self.metadata["autoreset_mode"]

    @autoreset_mode.setter
    def autoreset_mode(self, mode: AutoresetMode | str) -> None:
        if _autoreset_mode(mode) is not self.autoreset_mode:
            raise fixed("autoreset_mode")

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Start new games in all rows, or in those of `options["reset_mask"]`.

        A list of seeds gives each row the games of a `SeatEnv` with its seed, which may be None.
        One seed is spread over the rows in such a way that neighbouring seeds share no games.
        """
        start = self._episodes.start_from(options, ("reset_mask",))
        rows = self._reset_rows((options or {}).get("reset_mask"))
        if seed is not None and not np.ndim(seed):
            super().reset(seed=checked_seed(seed))
        episodes = self._episodes
        with episodes.lock:
            observations, masks = episodes.reset(seed, start, rows)
            infos = episodes.infos(masks)
        return observations, _flagged(infos, self._every_row if rows is None else rows)

    def _reset_rows(self, mask: Any) -> NDArray[np.bool_] | None:
        rows = np.asarray(mask)
        if mask is not None and (rows.dtype != bool or rows.shape != (self.num_envs,)):
            raise InputError(f"reset_mask must be {self.num_envs} booleans, not {shown(mask)}")
        return None if mask is None or rows.all() else rows

    def step(self, actions: Any) -> tuple[Observations, Any, Any, Any, dict[str, Any]]:
        """Play one action a row, and the opponents' moves up to each row's next choice."""
        episodes, reports = self._episodes, self._episodes.reports
        with episodes.lock:
            if self.autoreset_mode is AutoresetMode.DISABLED and reports["terminated"].any():
                raise ResetNeeded("some games are over: call reset(options={'reset_mask': ...})")
            observations, masks = episodes.step(actions, self._reused)
            rewards, ended = reports["reward"].copy(), reports["terminated"].view(bool).copy()
            infos = _flagged(episodes.infos(masks), self._every_row)
            if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
                infos |= _flagged(self._endings(ended), ended)
        return observations, rewards, ended, np.zeros(self.num_envs, bool), infos

    def _endings(self, ended: NDArray[np.bool_]) -> dict[str, Any]:
        episodes = self._episodes
        observations = np.full(self.num_envs, None, object)
        for row in np.flatnonzero(ended):
            observations[row] = episodes.final_observations[row].copy()
        episodes.final_reports[~ended] = 0
        infos = episodes.infos(
            np.zeros((self.num_envs, self.game.num_actions), np.int8), final=True
        )
        return {"final_obs": observations, "final_info": _flagged(infos, ended)}

    def action_masks(self) -> NDArray[np.int8]:
        """A new array with 1 for each legal action, by row. A row that has ended has none."""
        with self._episodes.lock:
            return self._episodes.masks()

    @property
    def game_states(self) -> Any:
        """A copy of the positions, secrets included: a `Batch`, or with `setups` a list."""
        with self._episodes.lock:
            return self._episodes.states()

    def render(self) -> tuple[Any, ...]:
        with self._episodes.lock:
            states, seats = self.game_states, self._episodes.reports["seat"].tolist()
        return tuple(map(self._screen.render, states, seats))
