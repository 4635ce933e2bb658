"""The vector environment as Stable-Baselines3 wants it. It needs the `rl` extra."""

from __future__ import annotations

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.batch import seeds_by_row
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.envs.episodes import OPTIONS, Episodes
from pangaia_sim.envs.seat_options import Option, fixed
from pangaia_sim.envs.vector import SeatVectorEnv

try:
    from stable_baselines3.common.vec_env import VecEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"training needs the rl extra, and {error.name} is missing: pip install '.[rl]' in a clone",
        name=error.name,
    ) from None


class SeatVecEnv(VecEnv):
    """`num_envs` games for `MaskablePPO`. The other keywords are those of `SeatEnv`.

    A game's last info has `episode` and `is_success`, so training logs returns and wins.
    """

    opponents, seat, reward, illegal = Option(), Option(), Option(), Option()

    def __init__(self, game: str | Game, num_envs: int = 1, **options: Any) -> None:
        for key in options.keys() & {"autoreset_mode", "copy", "wait"}:
            raise InputError(f"Stable-Baselines3 leaves no choice of {key}")
        self.env = env = SeatVectorEnv(game, num_envs, autoreset_mode="same_step", **options)
        self.game, self.layout = env.game, env.layout
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)
        self._returns, self._lengths = np.zeros(env.num_envs), np.zeros(env.num_envs, np.int64)
        self._began = time.monotonic()
        self._actions: Any = None

    @property
    def _episodes(self) -> Episodes:
        return self.env._episodes

    def seed(self, seed: int | None = None) -> list[int]:
        self._seeds = seeds_by_row(seed, self.num_envs).tolist()
        return self._seeds

    def reset(self) -> NDArray[Any]:
        if any(options != self._options[0] for options in self._options):
            raise InputError("all games take the same reset options")
        observations, infos = self.env.reset(seed=self._seeds, options=self._options[0])
        self.reset_infos = [_info(infos, row) for row in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        observations, rewards, ended, _, batched = self.env.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        flags = batched["illegal_action"].tolist()
        infos = [{"illegal_action": flag, "TimeLimit.truncated": False} for flag in flags]
        for row in np.flatnonzero(ended).tolist():
            infos[row] |= self._ending(batched, row)
            self.reset_infos[row] = _info(batched, row)
        self._returns[ended] = self._lengths[ended] = 0
        return observations, rewards.astype(np.float32), ended, infos

    def _ending(self, batched: dict[str, Any], row: int) -> dict[str, Any]:
        info = _info(batched["final_info"], row)
        seconds = time.monotonic() - self._began
        return info | {
            "terminal_observation": batched["final_obs"][row],
            "episode": {"r": self._returns.item(row), "l": self._lengths.item(row), "t": seconds},
            "is_success": info["win"] == 1,
        }

    def action_masks(self) -> NDArray[np.int8]:
        return self.env.action_masks()

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"the games have action_masks and render, not {method_name!r}")
        rows = getattr(self.env, method_name)(*args, **kwargs)
        return [rows[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """Return for each game what a `SeatEnv` of its own would have."""
        rows = list(self._get_indices(indices))
        if attr_name == "game_state":
            states = self.env.game_states
            return [states[row] for row in rows]
        if attr_name in ("observation_space", "action_space"):
            attr_name = f"single_{attr_name}"
        return [getattr(self.env, attr_name)] * len(rows)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if attr_name not in OPTIONS:
            raise fixed(attr_name)
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise InputError("the games share their attributes, so they are set for all at once")
        setattr(self.env, attr_name, value)
        self.render_mode = self.env.render_mode

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return list(self.env.render())

    def close(self) -> None:
        self.env.close()


def _info(batched: dict[str, Any], row: int) -> dict[str, Any]:
    names = ("seat", "deal", "final_score", "win", "truncated", "illegal_action")
    met = {name: batched[name][row].tolist() for name in ("setup", "opponents") if name in batched}
    return {name: batched[name].item(row) for name in names} | met
