"""The vector environment for JAX, to step inside `jit` and `lax.scan`. It needs the extra `jax`."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.envs.vector import SeatVectorEnv

try:
    import jax
    from jax.experimental import io_callback
except ImportError as error:
    raise ImportError("this needs JAX: pip install 'pangaia-sim[jax]'") from error


class TimeStep(NamedTuple):
    """Arrays by game. Where `terminated` is set, the first three are already of the next game."""

    observation: Any
    action_mask: Any
    seat: Any  # Whose observation it is.
    reward: Any  # For the seat that has just acted,
    rewards: Any  # and for every seat.
    terminated: Any


class JaxEnv:
    """`num_envs` games, with the keywords of a vector environment, which is `envs`.

    The games stay on the CPU, and `step` reaches them by an ordered callback. So it can be traced,
    but is no pure function: it cannot be mapped with `vmap`, or taken back to an earlier state.
    """

    def __init__(self, game: str | Game, num_envs: int, version: int = 1, **options: Any) -> None:
        for key in options.keys() & {"autoreset_mode", "copy"}:
            raise InputError(f"JAX leaves no choice of {key}")
        self.envs = SeatVectorEnv(
            game, num_envs, autoreset_mode="same_step", version=version, **options
        )
        self.game, self.layout = self.envs.game, self.envs.layout
        by_game = functools.partial(_by_game, self.envs.num_envs)
        self.shapes = TimeStep(
            by_game(self.layout.dtype, self.layout.size), by_game(bool, self.game.num_actions),
            by_game(np.int32), by_game(np.float32),
            by_game(np.float32, max(one.players for one in self.envs.games)), by_game(bool),
        )  # fmt: skip

    def reset(self, seed: int | None = None) -> TimeStep:
        """Deal new games. Call it outside `jit`, where it would happen only once, as it traces."""
        jax.effects_barrier()  # Steps that are still on their way belong to the old games.
        seen, infos = self.envs.reset(seed=seed)
        nothing = np.zeros(len(seen))
        return jax.device_put(self._time_step(seen, nothing, infos["rewards"], nothing, infos))

    def step(self, actions: Any) -> TimeStep:
        """Play one action a game."""
        return io_callback(self._step, self.shapes, actions, ordered=True)

    def _step(self, actions: Any) -> TimeStep:
        seen, reward, ended, _, infos = self.envs.step(np.asarray(actions))
        last = infos["final_info"]["rewards"] if ended.any() else 0
        return self._time_step(seen, reward, infos["rewards"] + last, ended, infos)

    def _time_step(self, seen: Any, reward: Any, rewards: Any, ended: Any, infos: Any) -> TimeStep:
        parts = seen, infos["action_mask"], infos["seat"], reward, rewards, ended
        return TimeStep(*map(np.asarray, parts, (shape.dtype for shape in self.shapes)))


def _by_game(games: int, dtype: Any, *sizes: int) -> Any:
    return jax.ShapeDtypeStruct((games, *sizes), dtype)
